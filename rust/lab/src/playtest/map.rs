//! Where testers went and where they were caught, as SVG.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use svg::node::element::{Circle, Line, Polyline, Rectangle, Text, Title};
use svg::{Document, Node};
use wary_core::brain::State;
use wary_core::recording::{Recording, guard_name};

use super::words::clock;
use crate::chart::{SERIES_COLOURS, round_step};
use crate::report::{number, one_line};

const SIDE: f32 = 720.0;
const MARGIN: f32 = 60.0;
const LEGEND_ROW: f32 = 20.0;
/// Points of a line that are nearer than this on the page add nothing to it.
const FINEST: f32 = 2.0;
const PATROL: &str = "#b9c0c7";
const CAUGHT: &str = "#d1242f";

/// The level of the first, from above or from the side. Each recording comes with its file's name.
pub fn to_svg(recordings: &[(&str, &Recording)]) -> String {
    let same_level = recordings.iter().filter(|it| it.1.scene == recordings[0].1.scene);
    let recordings = &same_level.copied().collect::<Vec<_>>();
    let flat = |recording: &Recording, point: Vec3| {
        recording.plane().map_or(point, |it| it.lay_flat(point)).xz()
    };
    let mut lines = Vec::<(&str, Vec<Vec2>)>::new();
    for (_, recording) in recordings {
        let patrols = recording.patrols();
        lines.extend(patrols.map(|(_, it)| (PATROL, it.map(|at| flat(recording, at)).collect())));
    }
    let colours = || SERIES_COLOURS.into_iter().cycle();
    for ((_, recording), colour) in recordings.iter().zip(colours()) {
        let routes = recording.routes().into_iter();
        lines.extend(
            routes.map(|it| (colour, it.iter().map(|at| flat(recording, at.feet)).collect())),
        );
    }
    let points = || lines.iter().flat_map(|it| it.1.iter().copied());
    let [low, high] = [Vec2::min, Vec2::max].map(|pick| points().reduce(pick).unwrap_or_default());
    let scale = SIDE / (high - low).max_element().max(10.0);
    let place = |point: Vec2| (point - low) * scale + MARGIN;
    let foot = place(high).y + MARGIN;
    let size = vec2(SIDE + 2.0 * MARGIN, foot + LEGEND_ROW * (recordings.len() + 3) as f32);

    let mut document = Document::new()
        .set("viewBox", (0, 0, size.x, size.y))
        .set("width", size.x)
        .set("height", size.y)
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .add(Title::new("Where players went, and where they were caught"))
        .add(Rectangle::new().set("width", size.x).set("height", size.y).set("fill", "white"));
    for (colour, points) in &lines {
        let mut points: Vec<_> = points.iter().map(|it| place(*it)).collect();
        points.dedup_by(|a, b| a.distance(*b) < FINEST);
        points.iter().take(1).for_each(|start| document.append(dot(*start, 4.0, colour)));
        let points: Vec<_> = points.iter().map(|it| format!("{:.1},{:.1}", it.x, it.y)).collect();
        let line = Polyline::new().set("points", points.join(" ")).set("fill", "none");
        document
            .append(line.set("stroke", *colour).set("stroke-width", 2).set("stroke-opacity", 0.8));
    }
    for (_, recording) in recordings.iter().take(1) {
        for (name, post) in
            recording.patrols().filter_map(|(name, mut it)| Some((name, it.next()?)))
        {
            let label = text(place(flat(recording, post)) + vec2(0.0, -8.0), name);
            document.append(label.set("fill", "#6a737d").set("text-anchor", "middle"));
        }
    }
    for (name, recording) in recordings {
        for change in recording.changes().filter(|it| it.to == State::Alert) {
            let (at, guard) = (place(flat(recording, change.at)), guard_name(change.guard));
            let label = text(at + vec2(10.0, 4.0), &format!("{guard} {}", clock(change.time)));
            document.append(label.set("fill", CAUGHT));
            let why = format!("{name} {}, {guard}: {}", clock(change.time), change.why);
            document.append(
                dot(at, 7.0, CAUGHT).set("fill-opacity", 0.6).add(Title::new(one_line(&why))),
            );
        }
    }
    let files = recordings.iter().map(|it| it.0).zip(colours());
    for (row, (name, colour)) in files
        .chain([("guards. Each line starts at its dot", PATROL), ("a guard became Alert", CAUGHT)])
        .enumerate()
    {
        let at = vec2(MARGIN, foot + LEGEND_ROW * row as f32);
        document.append(dot(at, 5.0, colour));
        document.append(text(at + vec2(12.0, 4.0), name));
    }
    let metres = round_step(80.0 / scale);
    let [start, end] = [metres * scale, 0.0].map(|it| size.x - MARGIN - it);
    let bar = Line::new().set("x1", start).set("x2", end).set("y1", foot).set("y2", foot);
    document.append(bar.set("stroke", "#1f2328").set("stroke-width", 2));
    document.append(text(vec2(start, foot + 18.0), &format!("{} m", number(metres))));
    format!("{document}\n")
}

fn dot(at: Vec2, radius: f32, colour: &str) -> Circle {
    Circle::new().set("cx", at.x).set("cy", at.y).set("r", radius).set("fill", colour)
}

fn text(at: Vec2, words: &str) -> Text {
    Text::new(one_line(words)).set("x", at.x).set("y", at.y).set("fill", "#1f2328")
}
