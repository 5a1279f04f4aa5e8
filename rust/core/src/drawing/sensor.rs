//! A sensor's reach: its cone, its ranges and its radii.

use glam::Vec3;

use super::canvas::{Drawing, LIFT, bearing, circle, sweep};
use super::handle::{Handle, Rail, Setting};
use super::ink::{Ink, Pen};
use crate::hearing::{Ear, Noise};
use crate::ids::View;
use crate::sight::Range;
use crate::space::Pose;
use crate::target::{Appearance, Gait};
use crate::tuning::SensorTuning;
use crate::wording::Plain;

#[derive(Clone, Debug, PartialEq)]
pub struct SensorPlan {
    pub tuning: SensorTuning,
    pub eye: Pose,
    /// How far a walking step carries.
    pub step_radius: f32,
    /// Where its guard stands, and how far it calls.
    pub call: Option<(Vec3, f32)>,
}

/// One way in which a target differs from someone who walks upright in full light.
struct Case {
    word: &'static str,
    property: &'static str,
    crouching: bool,
    gait: Gait,
    light: f32,
    /// The range that it would have if its own factor were 1.
    without_factor: fn(Range) -> Range,
    /// Where its label is across the cone, from -1 to 1, since two ranges are often equal.
    across: f32,
}

const USUAL: Case = Case {
    word: "sight",
    property: "sight_range",
    crouching: false,
    gait: Gait::Walk,
    light: 1.0,
    without_factor: |range| Range { base: 1.0, ..range },
    across: 0.0,
};

const CASES: [Case; 4] = [
    Case {
        word: "running",
        property: "range_running",
        gait: Gait::Run,
        without_factor: |range| Range { gait: 1.0, ..range },
        across: 0.2,
        ..USUAL
    },
    Case {
        word: "dark",
        property: "range_in_dark",
        light: 0.0,
        without_factor: |range| Range { light: 1.0, ..range },
        across: 0.6,
        ..USUAL
    },
    Case {
        word: "still",
        property: "range_still",
        gait: Gait::Still,
        without_factor: |range| Range { gait: 1.0, ..range },
        across: -0.6,
        ..USUAL
    },
    Case {
        word: "crouched",
        property: "range_crouched",
        crouching: true,
        without_factor: |range| Range { posture: 1.0, ..range },
        across: -0.1,
        ..USUAL
    },
];

impl Case {
    fn range(&self, tuning: &SensorTuning) -> Range {
        let target = Appearance::person(Vec3::ZERO, self.crouching, self.gait, self.light);
        Range::of(tuning, &target, false)
    }
}

/// How far it sees someone who walks upright in full light.
pub(super) fn usual_range(tuning: &SensorTuning) -> f32 {
    USUAL.range(tuning).metres()
}

impl SensorPlan {
    pub(super) fn draw(&self, drawing: &mut Drawing, selected: bool) {
        let (tuning, eye) = (&self.tuning, &self.eye);
        if tuning.sight_enabled {
            let pen = self.ink(Ink::Sight).pen(if selected { 1.0 } else { 0.45 });
            drawing.cone_slice(tuning, eye, usual_range(tuning), pen);
            if selected {
                drawing.cone_shell(tuning, eye, usual_range(tuning), pen.faded(0.5));
                self.mark_ranges(drawing);
                self.mark_angles(drawing);
            }
            self.mark_periphery(drawing, selected);
            if tuning.close_range_behind < 1.0 && tuning.close_range > 0.0 {
                self.mark_uneven_close_range(drawing, selected);
            } else {
                self.radius(
                    drawing,
                    ("close", "close_range", tuning.close_range),
                    Ink::Sight,
                    120.0,
                    selected,
                );
            }
            let disguise = ("disguise", "disguise_range", tuning.disguise_range);
            self.radius(drawing, disguise, Ink::Memory, -150.0, selected);
            let instant = ("instant", "instant_range", tuning.instant_range);
            self.radius(drawing, instant, Ink::Instant, -120.0, selected);
        }
        if tuning.hearing_enabled {
            let hearing = ("hearing", "hearing_radius", tuning.hearing_radius);
            self.radius(drawing, hearing, Ink::Hearing, 165.0, selected);
            if selected {
                self.mark_steps(drawing);
            }
        }
        if let Some((feet, radius)) = self.call.filter(|(_, radius)| selected && *radius > 0.0) {
            let (unit, ink) = (self.level(-100.0), self.ink(Ink::Call));
            let zero = feet + LIFT;
            drawing.ring(zero, radius, ink.pen(0.9));
            let mark = (format!("call {} m", Plain(radius)), ink);
            drawing.grip(Setting::Brain("alert_radius"), zero, unit, zero + unit * radius, mark);
        }
    }

    fn ink(&self, ink: Ink) -> Ink {
        ink.unless_off(self.tuning.enabled)
    }

    /// A level direction, `aside` degrees to the right of where it faces.
    fn level(&self, aside: f32) -> Vec3 {
        let forward = self.eye.forward.with_y(0.0).normalize_or(Vec3::NEG_Z);
        bearing(&Pose { forward, up: Vec3::Y, ..self.eye }, aside, 0.0)
    }

    fn mark_ranges(&self, drawing: &mut Drawing) {
        let (eye, width, ink) = (&self.eye, self.tuning.sight_angle, self.ink(Ink::Sight));
        for case in [&USUAL].into_iter().chain(&CASES) {
            let range = case.range(&self.tuning);
            let point = |aside| eye.position + bearing(eye, aside, 0.0) * range.metres();
            if case.property != USUAL.property {
                drawing.dashed_path(&sweep(width, point), ink.pen(0.9));
            }
            let aside = case.across * width / 2.0;
            let unit = bearing(eye, aside, 0.0)
                * Range { close: 0.0, ..(case.without_factor)(range) }.metres();
            let mark = (format!("{} {} m", case.word, Plain(range.metres())), ink);
            drawing.grip(Setting::Sensor(case.property), eye.position, unit, point(aside), mark);
        }
    }

    fn mark_angles(&self, drawing: &mut Drawing) {
        let (tuning, Pose { position: centre, forward, up }) = (&self.tuning, self.eye);
        let (width, height) = (tuning.sight_angle, tuning.sight_angle_vertical);
        for (property, text, side, aside, above) in [
            ("sight_angle", format!("{}° wide", Plain(width)), forward.cross(up), width, 0.0),
            ("sight_angle_vertical", format!("{}° high", Plain(height)), up, 0.0, height),
        ] {
            let at = centre + bearing(&self.eye, aside / 2.0, above / 2.0) * usual_range(tuning);
            let rail = Rail::Arc { centre, forward, side };
            drawing.handles.push(Handle { setting: Setting::Sensor(property), at, rail });
            drawing.label(at, text, self.ink(Ink::Sight));
        }
    }

    fn mark_periphery(&self, drawing: &mut Drawing, selected: bool) {
        let (tuning, ink, range) = (&self.tuning, self.ink(Ink::Sight), usual_range(&self.tuning));
        drawing.periphery(tuning, &self.eye, range, ink.pen(if selected { 0.9 } else { 0.35 }));
        if selected && tuning.has_peripheral_vision() {
            let unit =
                bearing(&self.eye, -(tuning.sight_angle + tuning.peripheral_angle) / 4.0, 0.0)
                    * range;
            let (zero, share) = (self.eye.position, tuning.peripheral_range);
            let mark = (format!("movement {} m", Plain(range * share)), ink);
            drawing.grip(
                Setting::Sensor("peripheral_range"),
                zero,
                unit,
                zero + unit * share,
                mark,
            );
        }
    }

    fn mark_uneven_close_range(&self, drawing: &mut Drawing, selected: bool) {
        let (tuning, zero, ink) = (&self.tuning, self.eye.position, self.ink(Ink::Sight));
        drawing.close_range(
            tuning,
            &self.eye,
            View::In3D,
            ink.pen(if selected { 1.0 } else { 0.3 }),
        );
        if selected {
            let (close, share) = (tuning.close_range, tuning.close_range_behind);
            let (front, back) =
                (bearing(&self.eye, 85.0, 0.0), bearing(&self.eye, 180.0, 0.0) * close);
            let mark = |word, metres| (format!("{word} {} m", Plain(metres)), ink);
            drawing.grip(
                Setting::Sensor("close_range"),
                zero,
                front,
                zero + front * close,
                mark("close", close),
            );
            drawing.grip(
                Setting::Sensor("close_range_behind"),
                zero,
                back,
                zero + back * share,
                mark("behind", close * share),
            );
        }
    }

    /// Most guards have no hearing radius of their own, so this is what shows their hearing.
    fn mark_steps(&self, drawing: &mut Drawing) {
        let (centre, ink) = (self.eye.position, self.ink(Ink::Hearing));
        let ear = Ear { tuning: &self.tuning, position: centre, body: None };
        let reach = ear.reach(&Noise { radius: self.step_radius, ..Noise::default() });
        drawing.dashed_path(&circle(centre, Vec3::X * reach, Vec3::Z * reach), ink.pen(0.9));
        let unit = self.level(90.0);
        let (zero, at) = (centre + unit * self.step_radius, centre + unit * reach);
        let mark = (format!("hears walking {} m", Plain(reach)), ink);
        drawing.grip(Setting::Sensor("hearing_radius"), zero, unit, at, mark);
    }

    fn radius(
        &self,
        drawing: &mut Drawing,
        (word, property, radius): (&str, &'static str, f32),
        ink: Ink,
        aside: f32,
        selected: bool,
    ) {
        let (centre, unit, ink) = (self.eye.position, self.level(aside), self.ink(ink));
        if radius > 0.0 && selected {
            drawing.sphere(centre, radius, ink.pen(1.0));
            let mark = (format!("{word} {} m", Plain(radius)), ink);
            drawing.grip(Setting::Sensor(property), centre, unit, centre + unit * radius, mark);
        } else if radius > 0.0 {
            drawing.ring(centre, radius, ink.pen(0.3));
        }
    }
}

impl Drawing {
    /// The cone where it is neither above nor below the line of sight.
    pub(super) fn cone_slice(&mut self, tuning: &SensorTuning, eye: &Pose, range: f32, pen: Pen) {
        let rim =
            sweep(tuning.sight_angle, |aside| eye.position + bearing(eye, aside, 0.0) * range);
        self.fan(eye.position, &rim, pen.faded(0.08));
        self.path(&rim, pen);
        if tuning.sight_angle < 360.0 {
            self.path(&[rim[0], eye.position, rim[rim.len() - 1]], pen);
        }
    }

    /// The corners of the eye, to either side of a cone of this `range`.
    pub(super) fn periphery(&mut self, tuning: &SensorTuning, eye: &Pose, range: f32, pen: Pen) {
        let (inner, outer) = (tuning.sight_angle / 2.0, tuning.peripheral_angle / 2.0);
        for side in [-1.0, 1.0].into_iter().filter(|_| tuning.has_peripheral_vision()) {
            let way = |aside| bearing(eye, side * ((inner + outer) / 2.0 + aside), 0.0);
            let mut rim = sweep(outer - inner, |aside| {
                eye.position + way(aside) * range * tuning.peripheral_range
            });
            self.fan(eye.position, &rim, pen.faded(0.05));
            rim.push(eye.position);
            self.dashed_path(&rim, pen);
        }
    }

    /// A ring, whose rear half may be smaller.
    pub(super) fn close_range(&mut self, tuning: &SensorTuning, eye: &Pose, view: View, pen: Pen) {
        if tuning.close_range_behind >= 1.0 {
            return self.ring_in(view, eye.position, tuning.close_range, pen);
        }
        let half = |middle: f32, share: f32| {
            sweep(180.0, |aside| {
                eye.position + bearing(eye, middle + aside, 0.0) * tuning.close_range * share
            })
        };
        let front = half(0.0, 1.0);
        self.path(&[&front, &half(180.0, tuning.close_range_behind), &front[..1]].concat(), pen);
    }

    /// Its whole outline: a piece of a sphere between two meridians and two parallels.
    pub(super) fn cone_shell(&mut self, tuning: &SensorTuning, eye: &Pose, range: f32, pen: Pen) {
        let (width, height) = (tuning.sight_angle, tuning.sight_angle_vertical);
        let point = |aside, above| eye.position + bearing(eye, aside, above) * range;
        self.path(&sweep(height, |above| point(0.0, above)), pen.faded(0.6));
        for sign in [-0.5, 0.5] {
            self.path(&sweep(width, |aside| point(aside, sign * height)), pen);
            if width < 360.0 {
                let edge = sweep(height, |above| point(sign * width, above));
                self.path(&edge, pen);
                self.path(&[edge[0], eye.position, edge[edge.len() - 1]], pen);
            }
        }
    }

    /// A labelled handle at `at`, which slides along a line.
    fn grip(&mut self, setting: Setting, zero: Vec3, unit: Vec3, at: Vec3, mark: (String, Ink)) {
        self.handles.push(Handle { setting, at, rail: Rail::Line { zero, unit } });
        self.label(at, mark.0, mark.1);
    }
}
