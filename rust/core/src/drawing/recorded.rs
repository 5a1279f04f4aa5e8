//! A recording: one moment of it, and where its players went.

use std::cmp::Reverse;

use glam::Vec3;

use super::canvas::{Drawing, LIFT, across, circle, noise_text};
use super::ink::{Ink, Pen};
use super::sensor::usual_range;
use crate::ids::View;
use crate::plane::Plane;
use crate::recording::series::{Tick, unfix, unfix_point};
use crate::recording::sights::bit_of;
use crate::recording::tracks::{GuardTrack, Happening};
use crate::recording::{Footprint, Recording};
use crate::sight::{Attention, Eye, Range};
use crate::space::{EYE_HEIGHT, Pose};
use crate::state::{Condition, State};
use crate::target::Appearance;
use crate::tuning::SensorTuning;

/// For how many seconds a noise is shown.
const ECHO: f64 = 0.6;
/// A route is drawn in pieces of about this many metres. One that is far longer is a jump.
const PIECE: f32 = 0.3;
const JUMP: f32 = 3.0;
/// Half the width of a route's line.
const RIBBON: f32 = 0.13;
/// A stay of this many seconds is a wait.
const WAIT: f64 = 1.0;

impl Drawing {
    /// Adds the guards, their cones, the targets and the noises as they were at `time`.
    pub fn add_moment(&mut self, recording: &Recording, time: f64) {
        let (tick, view) = (recording.tick_at(time), recording.view());
        let figures: Vec<_> = recording
            .targets
            .iter()
            .filter(|(_, it)| !it.is_guard)
            .filter_map(|(key, it)| Some((*key, &it.name, it.appearance(tick, view)?)))
            .collect();
        for (_, name, figure) in &figures {
            let [head, ..] = figure.points();
            self.figure(view, figure.feet, head, Ink::Target);
            let posture = match (figure.concealed, figure.crouching) {
                (true, _) => "concealed, ",
                (_, true) => "crouched, ",
                _ => "",
            };
            let text =
                format!("{name}: {posture}{}, light {:.2}", figure.gait.word(), figure.light);
            self.label(head, text, Ink::Target);
        }
        let figures: Vec<_> = figures.into_iter().map(|(key, _, figure)| (key, figure)).collect();
        let mut guards: Vec<_> = recording.guards.values().collect();
        guards.sort_by_key(|it| Reverse((it.mood_at(tick).state.danger(), it.meter(tick) as u8)));
        guards.into_iter().for_each(|it| self.recorded_guard(it, tick, view, &figures));
        for (at, happening) in recording.happenings(recording.tick_at(time - ECHO), tick) {
            if let Happening::Noise(sound) = happening {
                let (origin, radius) = (unfix_point(&sound.origin) + LIFT, unfix(sound.radius));
                let left = 1.0 - (time - recording.time_of(*at)) / ECHO;
                self.ring_in(view, origin, radius, Ink::Hearing.pen(left.clamp(0.2, 1.0) as f32));
                self.label(
                    origin + Vec3::X * radius,
                    noise_text(&sound.kind, radius),
                    Ink::Hearing,
                );
            }
        }
    }

    /// Adds where its players went, and where a guard became Alert. Crouching has a colour of its own.
    pub fn add_routes(&mut self, recording: &Recording, shows_waits: bool) {
        let view = recording.view();
        for route in recording.routes() {
            let mut last = route[0];
            for (at, footprint) in route.iter().enumerate() {
                let gap = footprint.feet.distance(last.feet);
                if gap >= PIECE || at + 1 == route.len() {
                    if gap < JUMP {
                        self.ribbon(view, last.feet, footprint);
                    }
                    last = *footprint;
                }
            }
            for stay in route.chunk_by(|a, b| a.feet == b.feet).collect::<Vec<_>>().windows(2) {
                let (Footprint { time, feet, .. }, end) = (stay[0][0], stay[1][0].time);
                if shows_waits && end - time >= WAIT {
                    self.ring_in(view, feet + LIFT, 0.35, Ink::Cover.pen(1.0));
                    self.label(feet, format!("wait {:.0} s", end - time), Ink::Cover);
                }
            }
        }
        for change in recording.changes().filter(|it| it.to == State::Alert) {
            let (at, pen) = (change.at + LIFT, Ink::State(State::Alert).pen(1.0));
            self.disc(view, at, 0.45, pen.faded(0.6));
            self.ring_in(view, at, 0.45, pen);
        }
    }

    /// Adds a named place. `plane` is for a 2D level.
    pub fn add_pin(&mut self, at: Vec3, name: &str, ink: Ink, plane: Option<Plane>) {
        self.disc(plane.map_or(View::In3D, Plane::view), at + LIFT, 0.3, ink.pen(0.9));
        self.label(at, name, ink);
    }

    fn ribbon(&mut self, view: View, from: Vec3, to: &Footprint) {
        let ([a, b], normal) = ([from, to.feet].map(|it| it + LIFT), Vec3::X.cross(across(view)));
        let side = (b - a).cross(normal).normalize_or_zero() * RIBBON;
        let pen = if to.crouching { Ink::Call } else { Ink::Route }.pen(0.8);
        self.fan(a - side, &[a + side, b + side, b - side], pen);
        self.line(a, b, pen);
    }

    fn disc(&mut self, view: View, centre: Vec3, radius: f32, pen: Pen) {
        self.fan(centre, &circle(centre, Vec3::X * radius, across(view) * radius), pen);
    }

    fn figure(&mut self, view: View, feet: Vec3, head: Vec3, ink: Ink) {
        let (base, pen) = (if view == View::Side { head } else { feet + LIFT }, ink.pen(1.0));
        self.disc(view, base, 0.35, pen.faded(0.7));
        self.ring_in(view, base, 0.35, pen);
        self.line(feet, head, pen);
        if view == View::In3D {
            self.diamond(head, 0.18, pen);
        }
    }

    fn recorded_guard(
        &mut self,
        guard: &GuardTrack,
        tick: Tick,
        view: View,
        figures: &[(u32, Appearance)],
    ) {
        let (Some(feet), Some(setup)) = (guard.feet(tick), guard.setup.get(tick)) else { return };
        let (mood, mut head) = (guard.mood_at(tick), None);
        let is_awake = mood.condition == Condition::Awake;
        let ink = Ink::State(mood.state).unless_off(is_awake);
        let caution = if mood.is_cautious { setup.tuning.0.brain.caution_range } else { 1.0 };
        for sensor in guard.sensors.values() {
            let Some((own, eye)) = sensor.setup.get(tick).zip(sensor.pose(tick)) else { continue };
            head = head.or(Some(eye.position));
            let tuning = &own.tuning.0.sensor;
            if own.is_on && tuning.sight_enabled && is_awake {
                let distance = |it: &&(_, Appearance)| it.1.feet.distance(eye.position).to_bits();
                let nearest = figures.iter().min_by_key(distance);
                let nearest = nearest.map(|(key, it)| {
                    (Appearance { caution, ..it.clone() }, sensor.sight_of(*key, tick))
                });
                self.recorded_sight(tuning, (eye, view), nearest, mood.state);
            }
        }
        let head = head.unwrap_or(feet + Vec3::Y * EYE_HEIGHT);
        self.figure(view, feet, head, ink);
        let (name, meter) = (guard.name(), guard.meter(tick));
        let text = match mood.condition {
            Condition::Asleep => format!("{name}: asleep"),
            Condition::KnockedOut => format!("{name}: knocked out"),
            Condition::Awake if mood.state == State::Unaware && meter == 0.0 => name.into(),
            Condition::Awake => format!("{name}: {} {meter:.0}", mood.state.word()),
        };
        self.label(head, text, ink);
    }

    /// The cone has the range that applied to the `nearest` player, who comes with the rays that were clear.
    fn recorded_sight(
        &mut self,
        tuning: &SensorTuning,
        (pose, view): (Pose, View),
        nearest: Option<(Appearance, u16)>,
        state: State,
    ) {
        let (hunted, pen) = (
            state == State::Alert,
            Ink::State(state).pen(if state == State::Unaware { 0.55 } else { 1.0 }),
        );
        let range = nearest
            .as_ref()
            .map_or(usual_range(tuning), |it| Range::of(tuning, &it.0, hunted).metres());
        self.cone_slice(tuning, &pose, range, pen);
        self.periphery(tuning, &pose, range, pen.faded(0.6));
        self.close_range(tuning, &pose, view, pen.faded(0.5));
        let Some((figure, bits)) = nearest else { return };
        let attention = Attention { hunted, ..Attention::default() };
        if (Eye { tuning, pose }).look(&figure, attention, |_| None).is_seen() {
            for (ray, point) in figure.points_from(pose.position).into_iter().enumerate() {
                if bits & bit_of(ray) == 0 {
                    self.dashes(pose.position, point, Ink::Off.pen(0.6));
                } else {
                    self.line(pose.position, point, Ink::Target.pen(1.0));
                }
            }
        }
    }
}
