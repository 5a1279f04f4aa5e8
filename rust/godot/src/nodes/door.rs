use godot::classes::AnimationPlayer;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use wary_core::door::Doorway;
use wary_core::{Command, PartId};
use wary_twin::twin;

#[twin]
use super::evidence::StealthEvidence;
use super::tuned::tuned_node;
use crate::backend::Map;
use crate::runtime;
use crate::util::{
    NodeKind, Spatial, Twins, alive, defer, either, show_change, spatial_of, to_native, warnings,
};

pub type AnyDoor = Twins<StealthDoor, StealthDoor2D>;

const OPENING: &str = "open";
/// Guards look for an open door at this height.
const EVIDENCE_HEIGHT: f32 = 1.0;

wary_core::door_tunables!(tuned_node! {
    /// A door that guards open, wait for, take turns at and close. Put it on the floor in the middle of the doorway, with the
    /// passage along its <<Z|X>>.
    ///
    /// Give it an `animation_player` and it needs no code. Otherwise swing your door on [signal open_requested] and set `open`.
    /// Where the navigation mesh stops at the door, it joins the two sides.
    pub struct StealthDoor(DoorTuning, DoorId): Node3D {
        player_id: Option<InstanceId>,
        evidence_id: Option<InstanceId>,
        /// Whether it was open when that was last animated and signalled.
        shown: Option<bool>,
    }
    only_3d []
    only_2d []
    last {
        /// A player with an animation called `open`, which the door plays to open and plays backwards to close. Guards then
        /// open and close it by themselves.
        #[export]
        #[var(get, set)]
        animation_player: PhantomVar<Option<Gd<AnimationPlayer>>>,
    }

    impl {
        /// A guard, given as its body, is waiting for the door. It goes on when `open` is set.
        #[signal]
        fn open_requested(guard: Option<Gd<Node3D>>);

        /// The last guard, given as its body, has walked through a door that a guard opened. One who runs leaves it open.
        #[signal]
        fn close_requested(guard: Option<Gd<Node3D>>);

        /// `open` has changed, by your code, a guard or a loaded game. It comes at the end of the frame.
        #[signal]
        fn open_changed(open: bool);

        #[func]
        fn get_animation_player(&self) -> Option<Gd<AnimationPlayer>> {
            self.player_id.and_then(alive)
        }

        #[func]
        fn set_animation_player(&mut self, player: Option<Gd<AnimationPlayer>>) {
            self.player_id = player.map(|it| it.instance_id());
            self.configure();
            show_change(&self.to_gd().upcast());
        }
    }
});

#[twin]
#[godot_api(secondary)]
impl StealthDoor {
    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            let is_inside = self.base().is_inside_tree();
            let map = spatial_of(self.to_gd()).filter(|_| is_inside).as_ref().and_then(Map::around);
            let is_off_mesh = |(doorway, map): (Doorway, Map)| {
                doorway.doorsteps().iter().any(|it| map.has_floor_at(*it) == Some(false))
            };
            [
                (
                    self.get_animation_player().is_some() && self.opener().is_none(),
                    "It cannot swing. Give its Animation Player an animation called \"open\".",
                ),
                #[only_3d]
                (
                    is_inside
                        && self.base().get_global_basis().col_c().normalized_or_zero().y.abs()
                            > 0.5,
                    "It is tilted. Turn it so that its Z runs level, through the doorway.",
                ),
                (
                    self.doorway().zip(map).is_some_and(is_off_mesh),
                    "One side has no navigation mesh. Put it on the floor in the middle of the doorway, with the passage along its <<Z|X>>, and bake again.",
                ),
            ]
        })
    }
}

#[twin]
impl StealthDoor {
    pub fn doorway(&self) -> Option<Doorway> {
        let pose = Spatial::inside(self.base().instance_id())?.pose(true)?;
        Doorway::new(pose.position, pose.forward, self.tuning.width)
    }

    /// Does as a guard asks, if it has an animation to do it with.
    pub fn obey(&mut self, open: bool) {
        if self.opener().is_some() {
            self.set_open(open);
        }
    }

    fn opener(&self) -> Option<Gd<AnimationPlayer>> {
        self.get_animation_player().filter(|it| it.has_animation(OPENING))
    }

    fn configure(&mut self) {
        if self.member.id().is_none() {
            return;
        }
        if self.evidence_id.is_none() {
            let mut evidence = StealthEvidence::of_door();
            evidence.set_name("Evidence");
            evidence.set_position(to_native(glam::Vec3::Y * EVIDENCE_HEIGHT));
            self.evidence_id = Some(evidence.instance_id());
            self.base_mut().add_child_ex(&evidence).internal(InternalMode::BACK).done();
        }
        let (tuning, player, evidence, node) =
            (self.tuning.clone(), self.player_id, self.evidence_id, self.base().instance_id());
        self.member.send(move |runtime, id| {
            let swing_time = player.and_then(alive).map_or(0.0, |it| swing_time(&it));
            let evidence =
                evidence.and_then(alive::<StealthEvidence>).and_then(|it| it.bind().id());
            runtime.apply(Command::TuneDoor { id, tuning, swing_time, evidence });
        });
        defer(move || show(node, false).unwrap_or_default());
    }
}

/// Has every door show what a loaded game says of it.
pub(super) fn follow_load() {
    let doors = runtime::with(|runtime| {
        let doors = runtime.world().doors().iter();
        let doors = doors.filter_map(|(id, it)| {
            Some((runtime.registry().link(PartId::Door(id))?.id, it.tuning.open))
        });
        doors.collect::<Vec<_>>()
    });
    for (id, open) in doors.unwrap_or_default() {
        if let Some(door) = AnyDoor::alive(id) {
            either!(door, mut it => it.bind_mut().tuning.open = open);
            show(id, true);
        }
    }
}

fn swing_time(player: &Gd<AnimationPlayer>) -> f32 {
    let animation = player.has_animation(OPENING).then(|| player.get_animation(OPENING)).flatten();
    animation.map_or(0.0, |it| it.get_length() / player.get_speed_scale().abs().max(0.1))
}

/// Animates and signals a change. It runs with the door free, since both run the game's code.
fn show(id: InstanceId, at_once: bool) -> Option<()> {
    let (open, player, before) = either!(AnyDoor::alive(id)?, mut node => {
        let mut door = node.bind_mut();
        let open = door.tuning.open;
        (open, door.opener(), door.shown.replace(open))
    });
    if before.unwrap_or_default() == open {
        return None;
    }
    if let Some(mut player) = player.filter(|it| it.is_inside_tree()) {
        let length = player.get_animation(OPENING)?.get_length();
        player
            .play_ex()
            .name(OPENING)
            .custom_speed(if open { 1.0 } else { -1.0 })
            .from_end(!open)
            .done();
        if at_once || before.is_none() {
            player.seek_ex(if open { length.into() } else { 0.0 }).update(true).done();
        }
    }
    before?;
    alive::<Node>(id)?.emit_signal("open_changed", &[open.to_variant()]);
    Some(())
}
