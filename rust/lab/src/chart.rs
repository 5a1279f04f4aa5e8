//! The meter against distance, as marks that SVG and the editor both draw.

use glam::{Vec2, vec2};
use svg::node::element::{Circle, Polyline, Rectangle, Text, Title};
use svg::{Document, Node};
use wary_core::awareness::FULL;
use wary_core::profile::Profile;

use crate::detection::{Approach, WAYS};
use crate::report::{number, one_line};

/// Standing and crouched, each walking and running. Told apart with any kind of colour vision.
pub const SERIES_COLOURS: [&str; 4] = ["#2b8fd6", "#e07b00", "#12a67a", "#cc6fb0"];
const SVG_SIZE: Vec2 = vec2(920.0, 380.0);
const SVG_TITLE_HEIGHT: f32 = 40.0;
/// Room for the labels in a viewer whose font is wide.
const SVG_MARGIN: f32 = 28.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Text,
    Faint,
    Grid,
    Series(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Line {
        points: Vec<Vec2>,
        width: f32,
        ink: Ink,
    },
    Dot {
        at: Vec2,
        radius: f32,
        ink: Ink,
    },
    /// About 13 units high. `at` is on its baseline.
    Label {
        at: Vec2,
        text: String,
        anchor: Anchor,
        ink: Ink,
    },
}

fn label(at: Vec2, text: impl Into<String>, anchor: Anchor, ink: Ink) -> Mark {
    Mark::Label { at, text: text.into(), anchor, ink }
}

/// A plot for each light, side by side, above a legend.
pub fn marks(profile: &Profile, approaches: &[Approach; 8], size: Vec2) -> Vec<Mark> {
    let furthest = approaches.iter().flat_map(|it| &it.curve).map(|it| it[0]).fold(1.0, f32::max);
    let (left, gap) = (96.0, 28.0);
    let plot_size = vec2((size.x - left - gap - 20.0) / 2.0, size.y - 92.0);
    let step = round_step(furthest / (plot_size.x / 55.0).max(1.0));
    let threshold = profile.awareness.suspicious_threshold;
    let mut marks = Vec::new();
    for (column, series) in approaches.chunks(4).enumerate() {
        let corner = vec2(left + column as f32 * (plot_size.x + gap), 26.0);
        let plot = Plot { corner, size: plot_size, metres: (furthest / step).ceil() * step };
        marks.extend(plot.frame(step, threshold, series[0].light));
        marks.extend(
            series
                .iter()
                .enumerate()
                .flat_map(|(at, it)| plot.curve(it, threshold, Ink::Series(at))),
        );
        if column == 0 {
            let mut levels = vec![(0.0, "0".into()), (FULL, "Alert 100".into())];
            let has_room = (8.0..=92.0).contains(&threshold);
            levels
                .extend(has_room.then(|| (threshold, format!("Suspicious {}", number(threshold)))));
            marks.extend(levels.into_iter().map(|(meter, text): (f32, String)| {
                label(plot.at(plot.metres, meter) + vec2(-8.0, 4.0), text, Anchor::End, Ink::Faint)
            }));
        }
    }
    let spacing = ((size.x - 80.0) / 4.0).min(100.0);
    for (at, way) in WAYS.into_iter().enumerate() {
        let start = vec2(size.x / 2.0 + (at as f32 - 2.0) * spacing + 40.0, size.y - 14.0);
        marks.push(Mark::Dot { at: start, radius: 5.0, ink: Ink::Series(at) });
        marks.push(label(start + vec2(10.0, 4.0), way, Anchor::Start, Ink::Text));
    }
    marks
}

/// The first of 1, 2, 5, 10 and so on that is at least `least`.
pub(crate) fn round_step(least: f32) -> f32 {
    let decade = 10_f32.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|it| it * decade >= least).unwrap_or(10.0) * decade
}

/// The guard is at the right, so that a curve reads in the order in which it happens.
struct Plot {
    corner: Vec2,
    size: Vec2,
    metres: f32,
}

impl Plot {
    fn at(&self, distance: f32, meter: f32) -> Vec2 {
        self.corner + self.size * vec2(1.0 - distance / self.metres, 1.0 - meter / FULL)
    }

    fn frame(&self, step: f32, threshold: f32, light: &str) -> Vec<Mark> {
        let line = |from, to, ink| Mark::Line { points: vec![from, to], width: 1.0, ink };
        let title = if light == "dark" { "In the dark" } else { "In bright light" };
        let under = self.at(self.metres / 2.0, 0.0) + vec2(0.0, 36.0);
        let mut marks = vec![
            label(self.corner - vec2(0.0, 11.0), title, Anchor::Start, Ink::Text),
            label(under, "metres from the guard", Anchor::Middle, Ink::Faint),
        ];
        for metres in (0..=(self.metres / step).round() as u32).map(|it| it as f32 * step) {
            let foot = self.at(metres, 0.0);
            marks.push(line(foot, self.at(metres, FULL), Ink::Grid));
            marks.push(label(foot + vec2(0.0, 18.0), number(metres), Anchor::Middle, Ink::Faint));
        }
        let level = |meter| line(self.at(self.metres, meter), self.at(0.0, meter), Ink::Faint);
        marks.extend([0.0, threshold, FULL].map(level));
        marks
    }

    fn curve(&self, approach: &Approach, threshold: f32, ink: Ink) -> Vec<Mark> {
        let points = approach.curve.iter().map(|[distance, meter]| self.at(*distance, *meter));
        let crossings = [(approach.suspicious_at, threshold), (approach.alert_at, FULL)];
        let dots = crossings.into_iter().filter_map(|(distance, meter)| {
            Some(Mark::Dot { at: self.at(distance? as f32, meter), radius: 4.0, ink })
        });
        [Mark::Line { points: points.collect(), width: 2.5, ink }].into_iter().chain(dots).collect()
    }
}

pub fn to_svg(name: &str, profile: &Profile, approaches: &[Approach; 8]) -> String {
    let colour = |ink| match ink {
        Ink::Text => "#1f2328",
        Ink::Faint => "#6a737d",
        Ink::Grid => "#e6e9ec",
        Ink::Series(at) => SERIES_COLOURS[at],
    };
    let title = format!("{}: the meter as a target comes closer", one_line(name));
    let (top, width, height) =
        (-SVG_TITLE_HEIGHT, SVG_SIZE.x + SVG_MARGIN, SVG_SIZE.y + SVG_TITLE_HEIGHT + 8.0);
    let mut document = Document::new()
        .set("viewBox", (-SVG_MARGIN, top, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .add(Title::new(&title))
        .add(
            Rectangle::new()
                .set("x", -SVG_MARGIN)
                .set("y", top)
                .set("width", width)
                .set("height", height)
                .set("fill", "white"),
        )
        .add(
            Text::new(&title)
                .set("x", -8)
                .set("y", -12)
                .set("font-size", 17)
                .set("font-weight", "bold"),
        );
    for mark in marks(profile, approaches, SVG_SIZE) {
        match mark {
            Mark::Line { points, width, ink } => {
                let points: Vec<_> =
                    points.iter().map(|it| format!("{:.1},{:.1}", it.x, it.y)).collect();
                let line = Polyline::new().set("points", points.join(" ")).set("fill", "none");
                document.append(line.set("stroke", colour(ink)).set("stroke-width", width));
            }
            Mark::Dot { at, radius, ink } => document.append(
                Circle::new()
                    .set("cx", at.x)
                    .set("cy", at.y)
                    .set("r", radius)
                    .set("fill", colour(ink)),
            ),
            Mark::Label { at, text, anchor, ink } => {
                let text = Text::new(text).set("x", at.x).set("y", at.y).set("fill", colour(ink));
                document
                    .append(text.set("text-anchor", ["start", "middle", "end"][anchor as usize]));
            }
        }
    }
    format!("{document}\n")
}
