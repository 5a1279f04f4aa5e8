//! Turns the core's events into signals, which are emitted with nothing borrowed or bound.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wary_core::brain::Transition;
use wary_core::hearing::HeardNoise;
use wary_core::{Event, Name, TargetId};

use super::{MemberId, Runtime};
use crate::convert::{alive, from_key, to_vector};
use crate::nodes::StealthNoise;

const BECAME: [&str; 4] =
    ["became_unaware", "became_suspicious", "became_alert", "became_searching"];

/// Nodes are held by id and looked up again, since any handler may free any of them.
pub struct Emission {
    emitter: InstanceId,
    signal: &'static str,
    payload: Payload,
}

enum Payload {
    Nothing,
    Node(Option<InstanceId>),
    Number(f32),
    Point(Vec3),
    Word(&'static str),
    Name(Name),
    Transition(Transition),
    Noise(Box<HeardNoise>, Option<InstanceId>),
}

thread_local! {
    /// Making a `StringName` costs more than emitting a signal that nobody hears.
    static NAMES: RefCell<FxHashMap<&'static str, StringName>> = RefCell::default();
}

pub fn forget_names() {
    NAMES.take();
}

fn string_name(text: &'static str) -> StringName {
    NAMES.with_borrow_mut(|names| names.entry(text).or_insert_with(|| text.into()).clone())
}

pub fn collect(runtime: &mut Runtime) -> Vec<Emission> {
    use MemberId::{Awareness, Brain, Evidence, Sensor};
    let members = &runtime.scene.members;
    let parent_of = |target: Option<TargetId>| members.link(MemberId::Target(target?))?.parent;
    let target = |id: TargetId| Payload::Node(parent_of(Some(id)));
    let mut emissions = Vec::new();
    let mut add = |member, signal, payload| {
        emissions.extend(members.link(member).map(|link| Emission {
            emitter: link.id,
            signal,
            payload,
        }));
    };
    // These two can come from every guard in every tick, so those that nobody hears go no further.
    let (meter, destination) =
        (string_name("awareness_changed"), string_name("destination_changed"));
    let is_unheard = |member, signal: &StringName| {
        members.link(member).is_none_or(|link| !link.node.has_connections(signal))
    };
    for event in runtime.world.drain_events() {
        match event {
            Event::AwarenessChanged(id, _) if is_unheard(Awareness(id), &meter) => {}
            Event::DestinationChanged(id, _) if is_unheard(Brain(id), &destination) => {}

            Event::TargetSeen(id, seen) => add(Sensor(id), "target_seen", target(seen)),
            Event::TargetLost(id, lost) => add(Sensor(id), "target_lost", target(lost)),
            Event::NoiseHeard(id, heard) => {
                let maker = parent_of(heard.noise.target);
                add(Sensor(id), "noise_heard", Payload::Noise(Box::new(heard), maker));
            }
            Event::EvidenceSeen(id, evidence) => {
                add(
                    Sensor(id),
                    "evidence_seen",
                    Payload::Node(members.link(Evidence(evidence)).map(|link| link.id)),
                );
            }
            Event::EvidenceFound(id, faction) => add(Evidence(id), "found", Payload::Name(faction)),
            Event::AwarenessChanged(id, value) => {
                add(Awareness(id), "awareness_changed", Payload::Number(value))
            }
            Event::TargetDetected(id, detected) => {
                add(Awareness(id), "target_detected", target(detected))
            }
            Event::TargetForgotten(id, forgotten) => {
                add(Awareness(id), "target_forgotten", target(forgotten))
            }
            Event::StateChanged(id, transition) => {
                add(Brain(id), "state_changed", Payload::Transition(transition));
                add(Brain(id), BECAME[transition.to as usize], Payload::Nothing);
                add(Brain(id), "pose_changed", Payload::Word(transition.to.pose()));
                transition
                    .bark()
                    .into_iter()
                    .for_each(|cue| add(Brain(id), "barked", Payload::Word(cue)));
            }
            Event::TargetChanged(id, new) => {
                add(Brain(id), "target_changed", Payload::Node(parent_of(new)))
            }
            Event::DestinationChanged(id, point) => {
                add(Brain(id), "destination_changed", Payload::Point(point))
            }
            Event::CalledAllies(id, point) => {
                add(Brain(id), "called_allies", Payload::Point(point))
            }
            Event::StrikeReady(id, struck) => add(Brain(id), "strike_ready", target(struck)),
            Event::Stuck(id) => add(Brain(id), "stuck", Payload::Nothing),
        }
    }
    emissions
}

pub fn emit(emissions: Vec<Emission>) {
    for Emission { emitter, signal, payload } in emissions {
        let signal = string_name(signal);
        if let Some(mut emitter) =
            alive::<Object>(emitter).filter(|emitter| emitter.has_connections(&signal))
        {
            emitter.emit_signal(&signal, &payload.into_arguments());
        }
    }
}

impl Payload {
    fn into_arguments(self) -> Vec<Variant> {
        let one = match self {
            Self::Nothing => return Vec::new(),
            Self::Transition(Transition { from, to, reason }) => {
                return vec![
                    (from as i64).to_variant(),
                    (to as i64).to_variant(),
                    string_name(reason.word()).to_variant(),
                ];
            }
            Self::Node(id) => {
                id.and_then(alive::<Node3D>).map(|node| node.to_variant()).unwrap_or_default()
            }
            Self::Number(number) => number.to_variant(),
            Self::Point(point) => to_vector(point).to_variant(),
            Self::Word(word) => string_name(word).to_variant(),
            Self::Name(name) => StringName::from(name.as_str()).to_variant(),
            Self::Noise(heard, maker) => {
                StealthNoise::create(&heard, heard.noise.source.and_then(from_key).or(maker), maker)
                    .to_variant()
            }
        };
        vec![one]
    }
}
