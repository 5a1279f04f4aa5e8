//! Targets, routes, cover, evidence, light zones and probes.

use glam::{Affine3A, Quat, Vec3};

use super::canvas::{Drawing, LIFT, circle, noise_text};
use super::handle::{Handle, Rail, Setting};
use super::ink::Ink;
use super::sensor::SensorPlan;
use crate::ids::Name;
use crate::light::{LightReading, Zone, ZoneEffect};
use crate::route::Route;
use crate::space::ARRIVAL_RADIUS;
use crate::target::{Appearance, CROUCHED_HEIGHT, SIGHT_POINT_NAMES};
use crate::wording::Plain;

/// Something in a level that is being edited, with all that decides how it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Sensor(Box<SensorPlan>),
    /// With the kinds of noise to show around it, and their radii.
    Target(Appearance, Vec<(Name, f32)>),
    Route(Route),
    Cover {
        at: Vec3,
        enabled: bool,
    },
    Evidence {
        at: Vec3,
        active: bool,
    },
    Zone {
        zone: Zone,
        enabled: bool,
    },
    Probe(Vec3, LightReading),
}

impl Subject {
    /// Quiet unless `selected`, so that a level of many guards stays readable.
    pub fn draw(&self, selected: bool) -> Drawing {
        let mut drawing = Drawing::default();
        match self {
            Self::Sensor(plan) => plan.draw(&mut drawing, selected),
            Self::Target(figure, noises) => drawing.target(figure, noises, selected),
            Self::Route(route) => drawing.route(route, selected),
            Self::Cover { at, enabled } => drawing.cover(*at, *enabled, selected),
            Self::Evidence { at, active } => drawing.evidence(*at, *active, selected),
            Self::Zone { zone, enabled } => drawing.zone(zone, *enabled, selected),
            Self::Probe(at, reading) => drawing.probe(*at, reading),
        }
        drawing
    }
}

pub(super) fn opacity(selected: bool) -> f32 {
    if selected { 1.0 } else { 0.6 }
}

impl Drawing {
    pub(super) fn target(&mut self, figure: &Appearance, noises: &[(Name, f32)], selected: bool) {
        // Feet first, since labels that collide are moved upwards.
        for (point, name) in figure.points().into_iter().zip(SIGHT_POINT_NAMES).rev() {
            self.diamond(point, 0.08, Ink::Target.pen(opacity(selected)));
            if selected {
                self.label(point, name, Ink::Target);
            }
        }
        if !selected {
            return;
        }
        for (index, (kind, radius)) in noises.iter().enumerate() {
            let centre = figure.feet + LIFT;
            self.ring(centre, *radius, Ink::Hearing.pen(0.9));
            // On several sides, since a wide ring is seldom all on the screen.
            for side in 0..if *radius > 10.0 { 4 } else { 1 } {
                let turn =
                    Quat::from_rotation_y((20.0 * index as f32 + 90.0 * side as f32).to_radians());
                let text = noise_text(kind, *radius);
                self.label(centre + turn * Vec3::X * *radius, text, Ink::Hearing);
            }
        }
    }

    pub(super) fn route(&mut self, route: &Route, selected: bool) {
        let pen = Ink::Route.pen(opacity(selected));
        for (index, waypoint) in route.waypoints.iter().enumerate() {
            let at = waypoint.position + LIFT;
            self.ring(at, ARRIVAL_RADIUS, pen);
            if let Some(facing) = waypoint.facing {
                self.line(at, at + facing, pen);
                self.arrowhead(at + facing, facing, pen);
            }
            if selected {
                self.label(at, (index + 1).to_string(), Ink::Route);
            }
        }
        // One lap, as a guard walks it.
        let mut ends = route.stops();
        let Some((_, mut from)) = ends.next() else { return };
        for (index, to) in ends {
            let (start, end) = (from.position + LIFT, to.position + LIFT);
            self.line(start, end, pen);
            self.arrowhead(start.lerp(end, 0.6), end - start, pen);
            from = to;
            if index == 0 {
                break;
            }
        }
    }

    pub(super) fn cover(&mut self, at: Vec3, enabled: bool, selected: bool) {
        let ink = Ink::Cover.unless_off(enabled);
        let (pen, top) = (ink.pen(opacity(selected)), Vec3::Y * CROUCHED_HEIGHT);
        let rim = circle(at + LIFT, Vec3::X * ARRIVAL_RADIUS, Vec3::Z * ARRIVAL_RADIUS);
        self.path(&rim, pen);
        self.fan(at + LIFT, &rim, pen.faded(0.3));
        self.line(at, at + top, pen);
        self.diamond(at + top, 0.12, pen);
        if selected {
            self.label(at + top, if enabled { "cover" } else { "cover (off)" }, ink);
        }
    }

    pub(super) fn evidence(&mut self, at: Vec3, active: bool, selected: bool) {
        let ink = Ink::Blocked.unless_off(active);
        self.diamond(at, 0.15, ink.pen(opacity(selected)));
        if selected {
            self.label(at, if active { "evidence" } else { "evidence (not active)" }, ink);
        }
    }

    pub(super) fn zone(&mut self, zone: &Zone, enabled: bool, selected: bool) {
        let text = match zone.effect {
            _ if !enabled => "light zone (off)".into(),
            ZoneEffect::Set(level) => format!("light = {}", Plain(level)),
            ZoneEffect::Scale(factor) => format!("light × {}", Plain(factor)),
        };
        self.sized_box((zone.to_local, zone.size), text, Ink::Light.unless_off(enabled), selected);
    }

    /// A box with a handle for each length, and a label on top.
    pub(super) fn sized_box(
        &mut self,
        (to_local, size): (Affine3A, Vec3),
        text: String,
        ink: Ink,
        selected: bool,
    ) {
        let to_level = to_local.inverse();
        let point = |corner: Vec3| to_level.transform_point3(corner * size / 2.0);
        for axis in 0..3 {
            let [along, a, b] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
            for edge in [a + b, a - b, b - a, -a - b] {
                self.line(point(edge - along), point(edge + along), ink.pen(opacity(selected)));
            }
            if selected {
                let unit = to_level.transform_vector3(along / 2.0);
                let rail = Rail::Line { zero: point(Vec3::ZERO), unit };
                let setting = Setting::ZoneSize(axis);
                self.handles.push(Handle { setting, at: point(along), rail });
            }
        }
        if selected {
            self.label(point(Vec3::Y), text, ink);
        }
    }

    /// Always labelled, so that it can be watched while a lamp is moved.
    pub(super) fn probe(&mut self, at: Vec3, reading: &LightReading) {
        self.diamond(at, 0.15, Ink::Light.pen(1.0));
        let source = reading.source.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        self.label(at, format!("light {}{source}", Plain(reading.level)), Ink::Light);
    }
}
