//! Turns the core's events into signals, which are emitted with nothing borrowed or bound.

use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use wary_core::brain::Transition;
use wary_core::hearing::HeardNoise;
use wary_core::{Body, BrainId, Event, Name, Notice, PartId, TargetId};

use crate::backend::Backend;
use crate::nodes::{AnyDoor, StealthNoise, StealthNoise2D, StealthRelation};
use crate::registry::Registry;
use crate::util::{NodeKind, Spatial, describe, either, from_key, is_2d, to_variant};

const BECAME: [&str; 4] =
    ["became_unaware", "became_suspicious", "became_alert", "became_searching"];

/// Its nodes are checked again before use, since any handler may free any of them.
struct Emission {
    emitter: Gd<Node>,
    signal: &'static str,
    payload: Payload,
}

enum Payload {
    Nothing,
    Node(Option<InstanceId>),
    Flag(bool),
    Number(f32),
    Point(Vec3),
    Word(&'static str),
    Name(Name),
    Transition(Transition),
    Noise(HeardNoise, Option<InstanceId>),
    Link(Option<InstanceId>, [Vec3; 2]),
    /// A guard's body, and whether it wants the door open.
    Request(Option<InstanceId>, bool),
}

/// The signals of one tick. It is kept between ticks, so that none allocates.
#[derive(Default)]
pub struct Signals {
    emissions: Vec<Emission>,
    /// These follow the others.
    notices: Vec<Emission>,
    /// Making a `StringName` costs more than emitting a signal that nobody hears.
    names: FxHashMap<&'static str, StringName>,
}

impl Signals {
    pub fn add(&mut self, event: Event, registry: &Registry) {
        use PartId::{Awareness, Brain, Evidence, Sensor};
        let parent_of = |target: Option<TargetId>| registry.link(PartId::Target(target?))?.parent;
        let target = |id: TargetId| Payload::Node(parent_of(Some(id)));
        let mut add = |part, signal, payload| {
            self.emissions.extend(Emission::of(registry, part, signal, payload))
        };
        match event {
            Event::TargetSeen(id, seen) => add(Sensor(id), "target_seen", target(seen)),
            Event::TargetLost(id, lost) => add(Sensor(id), "target_lost", target(lost)),
            Event::NoiseHeard(id, heard) => {
                let maker = parent_of(heard.noise.target);
                add(Sensor(id), "noise_heard", Payload::Noise(heard, maker));
            }
            Event::EvidenceSeen(id, evidence) => {
                add(
                    Sensor(id),
                    "evidence_seen",
                    Payload::Node(registry.link(Evidence(evidence)).map(|link| link.id)),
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
                if let Some(cue) = transition.bark() {
                    add(Brain(id), "barked", Payload::Word(cue));
                }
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

    pub fn add_notice(&mut self, notice: Notice, registry: &Registry, backend: &Backend) {
        use PartId::{Brain, Door, Mover};
        let node = |body: Option<Body>| from_key(body?.0);
        let (part, signal, payload) = match notice {
            Notice::UnknownFaction { name, nearest, wearer } => {
                let wearer = wearer.and_then(|id| registry.node_inside(PartId::Target(id)));
                let node = wearer.or_else(|| Some(StealthRelation::naming(&name)?.upcast()));
                return godot_warn!(
                    "{}: no sensor or target has had the faction {:?}. The nearest is {:?}: check the spelling, unless it is yet to be spawned or worn.",
                    node.map_or("StealthServer".into(), |it| describe(&it)),
                    name.as_str(),
                    nearest.as_str()
                );
            }
            Notice::WaypointReached(id, key) => {
                (Brain(id), "waypoint_reached", Payload::Node(from_key(key)))
            }
            Notice::ActivityChanged(id, name) => {
                (Brain(id), "activity_changed", Payload::Name(name))
            }
            Notice::OrderFinished(id, arrived) => {
                (Brain(id), "order_finished", Payload::Flag(arrived))
            }
            Notice::Remarked(id, remark) => (Brain(id), "remarked", Payload::Word(remark.word())),
            Notice::CautionChanged(id, is_on) => {
                (Brain(id), "caution_changed", Payload::Flag(is_on))
            }
            Notice::KnockedOutChanged(id, is_down) => {
                (Brain(id), "knocked_out_changed", Payload::Flag(is_down))
            }
            Notice::WokeUp(id) => (Brain(id), "woke_up", Payload::Nothing),
            Notice::BodyFound(id, faction) => (Brain(id), "body_found", Payload::Name(faction)),
            Notice::TargetUnreachable(id, target) => {
                let target = registry.link(PartId::Target(target)).and_then(|it| it.parent);
                (Brain(id), "target_unreachable", Payload::Node(target))
            }
            Notice::PlaceChecked(guard, space, at) => {
                return self.add_visit(
                    backend.scenery.cover_at(space, at),
                    "checked",
                    guard,
                    backend,
                );
            }
            Notice::AlarmRaised(guard, space, at) => {
                return self.add_visit(
                    backend.scenery.alarm_at(space, at),
                    "raised",
                    guard,
                    backend,
                );
            }
            Notice::LinkReached { mover, space, entry, exit } => {
                let (link, ends) = backend.link_between(space, entry, exit);
                (Mover(mover), "link_reached", Payload::Link(link, ends))
            }
            Notice::LinkFinished(id) => (Mover(id), "link_finished", Payload::Nothing),
            Notice::Blocked(id, body) => (Mover(id), "blocked", Payload::Node(node(body))),
            Notice::OpenRequested(id, body) => {
                (Door(id), "open_requested", Payload::Request(node(body), true))
            }
            Notice::CloseRequested(id, body) => {
                (Door(id), "close_requested", Payload::Request(node(body), false))
            }
        };
        self.notices.extend(Emission::of(registry, part, signal, payload));
    }

    /// Has a piece of scenery say which guard has come to it.
    fn add_visit(
        &mut self,
        node: Option<Gd<Node>>,
        signal: &'static str,
        guard: BrainId,
        backend: &Backend,
    ) {
        let body = backend.anchor(PartId::Brain(guard)).and_then(|it| it.body.as_ref());
        let payload = Payload::Node(body.map(Spatial::id));
        self.notices.extend(node.map(|emitter| Emission { emitter, signal, payload }));
    }

    /// Call it with nothing borrowed or bound. Listeners are looked for only now, so one that a handler connects gets what follows.
    pub fn emit(&mut self) {
        for Emission { mut emitter, signal, payload } in
            self.emissions.drain(..).chain(self.notices.drain(..))
        {
            if let Payload::Request(_, open) = payload
                && let Some(door) = AnyDoor::alive(emitter.instance_id_unchecked())
            {
                either!(door, mut it => it.bind_mut().obey(open));
            }
            let signal = &*self.names.entry(signal).or_insert_with(|| signal.into());
            if emitter.is_instance_valid() && emitter.has_connections(signal) {
                let arguments = payload.into_arguments(&emitter);
                emitter.emit_signal(signal, &arguments);
            }
        }
    }
}

impl Emission {
    fn of(
        registry: &Registry,
        part: PartId,
        signal: &'static str,
        payload: Payload,
    ) -> Option<Self> {
        let link = registry.link(part).filter(|link| link.node.is_instance_valid())?;
        Some(Self { emitter: link.node.clone(), signal, payload })
    }
}

impl Payload {
    fn into_arguments(self, emitter: &Node) -> SmallVec<[Variant; 3]> {
        let node = |id: Option<InstanceId>| {
            id.and_then(Spatial::alive).map(|it| it.node().to_variant()).unwrap_or_default()
        };
        let point = |it| to_variant(it, is_2d(emitter));
        let one = match self {
            Self::Nothing => return SmallVec::new(),
            Self::Transition(Transition { from, to, reason }) => {
                return smallvec![
                    (from as i64).to_variant(),
                    (to as i64).to_variant(),
                    StringName::from(reason.word()).to_variant(),
                ];
            }
            Self::Link(link, [entry, exit]) => {
                return smallvec![node(link), point(entry), point(exit)];
            }
            Self::Node(id) | Self::Request(id, _) => node(id),
            Self::Flag(flag) => flag.to_variant(),
            Self::Number(number) => number.to_variant(),
            Self::Point(at) => point(at),
            Self::Word(word) => StringName::from(word).to_variant(),
            Self::Name(name) => StringName::from(name.as_str()).to_variant(),
            Self::Noise(heard, maker) => {
                let source = heard.noise.source.and_then(from_key).or(maker);
                match is_2d(emitter) {
                    true => StealthNoise2D::create(&heard, source, maker).to_variant(),
                    false => StealthNoise::create(&heard, source, maker).to_variant(),
                }
            }
        };
        smallvec![one]
    }
}
