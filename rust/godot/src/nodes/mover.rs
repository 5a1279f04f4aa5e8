use godot::prelude::*;
use wary_core::Command;
use wary_core::movement::{Ground, Mover};
use wary_core::tuning::{MoveMode, MoverTuning};
use wary_twin::twin;

#[twin]
use super::brain::StealthBrain;
use super::sensor::{AnySensor, sensors_of};
use super::tuned::tuned_node;
use crate::backend::body::{body_of, will_fall_through_floors, will_topple};
use crate::util::{
    Twins, alive, child_of, complain, is_spare, may_read, plane, show_change, to_native, warnings,
};

pub type AnyMover = Twins<StealthMover, StealthMover2D>;

wary_core::mover_tunables!(tuned_node! {
    /// Walks and turns its parent as the sibling [StealthBrain] wishes.
    ///
    /// <<It follows the navigation mesh up steps,|From above, it follows regions and tiles>> across links and through doors, and gives way to other guards. With no mesh it
    /// goes in straight lines, or flies.<<| From the side it needs none: it walks the floor, stops at walls and ledges, and takes links.>>
    /// A [CharacterBody3D] collides and falls, a [RigidBody3D] is given a velocity, and any other [Node3D] glides.
    /// It moves nothing while the brain is disabled, or on a peer that is not its multiplayer authority.
    pub struct StealthMover(MoverTuning, MoverId): Node {
        turn_node_id: Option<InstanceId>,
    }
    only_3d [use_model_front, unchecked_distance]
    only_2d []
    last {
        /// A node to turn instead of the parent, such as <<a model that turns|a node of sprites that flips>> alone or a camera's head. Put the sensor below it.
        #[export]
        #[var(get, set)]
        turn_node: PhantomVar<Option<Gd<Node3D>>>,
    }

    impl {
        /// For `mode`: follows the navigation mesh.
        #[constant]
        const MODE_WALK: i64 = MoveMode::Walk as i64;
        /// For `mode`: goes through the air, round and over solids.
        #[constant]
        const MODE_FLY: i64 = MoveMode::Fly as i64;
        /// For `mode`: keeps to the navigation mesh and makes way for others, with no tests for collision. It is for hordes.
        #[constant]
        const MODE_CROWD: i64 = MoveMode::Crowd as i64;

        /// It has come to a [NavigationLink3D], and will go from `entry` to `exit`.
        #[signal]
        fn link_reached(link: Option<Gd<Node3D>>, entry: Vector3, exit: Vector3);

        /// It has left the link.
        #[signal]
        fn link_finished();

        /// Something that is not moving out of its way has stopped it. [signal StealthBrain.stuck] follows unless it gets free.
        #[signal]
        fn blocked(collider: Option<Gd<Node3D>>);

        #[func]
        fn get_turn_node(&self) -> Option<Gd<Node3D>> {
            self.turn_node_id.and_then(alive)
        }

        #[func]
        fn set_turn_node(&mut self, node: Option<Gd<Node3D>>) {
            if !may_read(&self.base()) {
                return;
            }
            let guard = self.base().get_parent();
            if node.as_ref().zip(guard).is_some_and(|(node, guard)| node.is_ancestor_of(&guard)) {
                return complain(&self.base(), "turn_node is above the guard: choose a node below it");
            }
            self.turn_node_id = node.map(|it| it.instance_id());
            self.configure();
            show_change(&self.to_gd().upcast());
        }
    }
});

#[twin]
#[godot_api(secondary)]
impl StealthMover {
    /// How fast the guard really moved in the last physics tick, in <<metres|pixels>> a second, for blending its walk.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.read(|mover| to_native(mover.outcome.velocity))
    }

    /// The velocity that it wants, in <<metres|pixels>> a second. With `drives_body` off, move the guard by this.
    #[func]
    fn get_desired_velocity(&self) -> Vector3 {
        self.read(|mover| to_native(mover.desired.0))
    }

    /// The <<level|unit>> direction that it wants to face, or zero if any will do. With `drives_body` off, turn the guard to this.
    #[func]
    fn get_desired_facing(&self) -> Vector3 {
        self.read(|mover| {
            to_native::<Vector3>(mover.desired.1.unwrap_or_default()).normalized_or_zero()
        })
    }

    /// With `crosses_links` off: you have taken the guard to the end of its link, and it may walk on.
    #[func]
    fn finish_link(&self) {
        self.member.send(|runtime, id| runtime.apply(Command::FinishLink(id)));
    }

    /// The corners that it has yet to pass, in global space. Empty while it has nowhere to go, or waits for a path.
    #[func]
    fn get_remaining_path(&self) -> PackedVector3Array {
        self.read(|mover| {
            mover.course.remaining().iter().copied().map(to_native::<Vector3>).collect()
        })
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            let guard = self.base().get_parent();
            let body = guard.as_ref().map(body_of);
            [
                (
                    guard.as_ref().and_then(child_of::<StealthBrain>).is_none(),
                    "Nothing tells it where to go. Add a StealthBrain beside it, under the same parent.",
                ),
                (
                    is_spare(&self.to_gd()),
                    "Only a guard's first StealthMover is used. Remove this one.",
                ),
                (
                    self.tuning.mode == MoveMode::Walk
                        && body.as_ref().is_some_and(will_fall_through_floors),
                    "The guard will fall through the floor. Give its CharacterBody3D a CollisionShape3D.",
                ),
                (
                    body.as_ref().is_some_and(will_topple),
                    "The guard will topple as it walks. Turn on Lock Rotation on its RigidBody3D.",
                ),
                (
                    self.get_turn_node().zip(guard).is_some_and(|(node, guard)| {
                        let sensors = sensors_of(&guard);
                        let turns = |it: &AnySensor| {
                            it.id() == node.instance_id() || node.is_ancestor_of(&it.node())
                        };
                        !sensors.is_empty() && !sensors.iter().any(turns)
                    }),
                    "Turn Node will not turn the guard's eyes. Move the PerceptionSensor below it.",
                ),
            ]
        })
    }
}

#[twin]
impl StealthMover {
    fn configure(&self) {
        let (tuning, turn_node) = (self.tuning.clone(), self.turn_node_id);
        #[only_2d]
        let tuning =
            if plane().is_side_view { tuning } else { MoverTuning { hover_height: 0.0, ..tuning } };
        self.member.send(move |runtime, id| {
            runtime.backend_mut().set_turning(id, turn_node, tuning.use_model_front);
            // The game may move the body itself before the next tick.
            if !tuning.enabled || !tuning.drives_body {
                runtime.backend_mut().release_body(id);
            }
            runtime.apply(Command::TuneMover(id, tuning));
        });
    }

    fn read<R: Default>(&self, question: impl FnOnce(&Mover) -> R) -> R {
        self.member.ask(|runtime, id| runtime.world().mover(id).map(question)).unwrap_or_default()
    }
}
