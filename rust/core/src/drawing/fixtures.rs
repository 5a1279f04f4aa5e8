//! Doors, alarms, waypoints, soft cover and surfaces.

use glam::Vec3;

use super::canvas::{Drawing, LIFT};
use super::ink::Ink;
use super::places::opacity;
use crate::door::Doorway;
use crate::ids::Name;
use crate::sight::SoftCover;
use crate::surroundings::Alarm;
use crate::tuning::DoorTuning;
use crate::wording::Plain;

const DOOR_HEIGHT: f32 = 2.1;

/// Like a `Subject`, which programs match in full, for what is newer than version 0.1.0.
#[derive(Clone, Debug, PartialEq)]
pub enum Fixture {
    Door(Doorway, DoorTuning),
    Alarm { alarm: Alarm, enabled: bool },
    Waypoint { at: Vec3, pause: (f32, f32), activity: Name },
    SoftCover { cover: SoftCover, enabled: bool },
    Surface { at: Vec3, step_scale: f32, muffling: Option<f32> },
}

impl Fixture {
    pub fn draw(&self, selected: bool) -> Drawing {
        let mut drawing = Drawing::default();
        match self {
            Self::Door(doorway, tuning) => drawing.door(doorway, tuning, selected),
            Self::Alarm { alarm: Alarm { at, radius }, enabled } => {
                let ink = Ink::Call.unless_off(*enabled);
                drawing.diamond(*at, 0.25, ink.pen(1.0));
                if selected {
                    drawing.sphere(*at, *radius, ink.pen(1.0));
                    drawing.label(*at + Vec3::Y * 0.4, format!("alarm {} m", Plain(*radius)), ink);
                }
            }
            Self::Waypoint { at, pause, activity } => {
                drawing.waypoint(*at, *pause, activity, selected)
            }
            Self::SoftCover { cover, enabled } => {
                let text = if *enabled {
                    format!("sight reaches {} m in", Plain(cover.depth))
                } else {
                    "soft cover (off)".into()
                };
                drawing.sized_box(
                    (cover.to_local, cover.size),
                    text,
                    Ink::Cover.unless_off(*enabled),
                    selected,
                )
            }
            Self::Surface { at, step_scale, muffling } => {
                let passes = muffling.map(|share| format!(", lets {} through", Plain(share)));
                drawing.diamond(*at, 0.15, Ink::Hearing.pen(opacity(selected)));
                if selected {
                    drawing.label(
                        *at,
                        format!("steps × {}{}", Plain(*step_scale), passes.unwrap_or_default()),
                        Ink::Hearing,
                    );
                }
            }
        }
        drawing
    }
}

impl Drawing {
    fn door(&mut self, doorway: &Doorway, tuning: &DoorTuning, selected: bool) {
        let (ink, word) = match (tuning.open, tuning.locked) {
            (true, _) => (Ink::Route, "open"),
            (false, false) => (Ink::Route, "closed"),
            (false, true) => (Ink::Blocked, "locked"),
        };
        let (pen, sill, up) =
            (ink.pen(opacity(selected)), doorway.middle + LIFT, Vec3::Y * DOOR_HEIGHT);
        let side = doorway.through.cross(Vec3::Y) * doorway.width / 2.0;
        let frame = [sill - side, sill - side + up, sill + side + up, sill + side, sill - side];
        self.path(&frame, pen);
        if !tuning.open {
            self.fan(sill + up / 2.0, &frame, pen.faded(0.2));
        }
        for doorstep in doorway.doorsteps().map(|it| it + LIFT) {
            self.line(sill, doorstep, pen);
            self.arrowhead(doorstep, doorstep - sill, pen);
        }
        if selected {
            self.label(sill + up, format!("door ({word})"), ink);
        }
    }

    fn waypoint(&mut self, at: Vec3, (least, most): (f32, f32), activity: &str, selected: bool) {
        let (pen, top) = (Ink::Route.pen(opacity(selected)), at + Vec3::Y);
        self.line(at, top, pen);
        self.diamond(top, 0.12, pen);
        let seconds = if least == most {
            Plain(least).to_string()
        } else {
            format!("{}–{}", Plain(least), Plain(most))
        };
        if selected || !activity.is_empty() {
            self.label(
                top,
                format!("{} {seconds} s", if activity.is_empty() { "pause" } else { activity }),
                Ink::Route,
            );
        }
    }
}
