//! The one runtime. Other layers read its world, and change it only by commands.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wary_core::ghost::{Answer, GhostError, Request};
use wary_core::movement::Motion;
use wary_core::recording::Recorder;
use wary_core::save::SaveError;
use wary_core::{Command, Event, Name, Notice, PartId, Place, Surroundings, World};

use super::authority::Authority;
use super::linking::Linker;
use super::roster::roster;
use crate::backend::body::body_of;
use crate::backend::{Backend, Move};
use crate::registry::Registry;
use crate::registry::inbox::{self, Change};
use crate::util::{alive, require_main_thread};

#[derive(Default)]
pub struct Runtime {
    world: World,
    registry: Registry,
    backend: Backend,
    authority: Authority,
    /// The warnings about set-up that have been given.
    advised: FxHashSet<String>,
    /// This is working space, kept so that a tick need not allocate it.
    motions: Vec<Motion>,
}

thread_local! {
    static RUNTIME: RefCell<Option<Runtime>> = const { RefCell::new(None) };
}

/// Runs `act` on an up-to-date runtime. `None` in the editor, before any node has entered the
/// tree, and, with an error, off the main thread.
pub fn with<R>(act: impl FnOnce(&mut Runtime) -> R) -> Option<R> {
    if !require_main_thread() {
        return None;
    }
    RUNTIME.with(|runtime| {
        let mut runtime = runtime.try_borrow_mut().ok()?;
        let runtime = runtime.as_mut()?;
        runtime.catch_up();
        Some(act(runtime))
    })
}

pub fn is_installed() -> bool {
    RUNTIME.with(|runtime| runtime.try_borrow().map_or(true, |runtime| runtime.is_some()))
}

pub fn install() {
    RUNTIME.set(Some(Runtime::default()));
}

pub fn uninstall() {
    RUNTIME.take();
}

impl Runtime {
    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    pub fn backend_mut(&mut self) -> &mut Backend {
        &mut self.backend
    }

    pub fn apply(&mut self, command: Command) {
        self.world.apply(command);
    }

    /// Makes a part with `add`, for which `node` stands.
    pub(super) fn add<Id: Copy>(
        &mut self,
        node: Gd<Node>,
        add: fn(&mut World) -> Id,
        part: fn(Id) -> PartId,
    ) -> Id {
        let id = add(&mut self.world);
        self.registry.add(part(id), node);
        id
    }

    pub fn set_save_id(&mut self, part: PartId, save_id: Name) {
        if let Some(link) = self.registry.link_mut(part).filter(|link| link.save_id != save_id) {
            link.save_id = save_id;
            inbox::post(Change::Stale(part));
        }
    }

    /// Takes notice at once if a part has become a replica, or has stopped being one.
    pub fn check_authority(&mut self, part: PartId) {
        if self.backend.anchor(part).is_some_and(|anchor| !anchor.has_same_authority(part)) {
            self.catch_up();
        }
    }

    /// Has the guards sense and think, and lists the moves that they then want.
    /// `drawn` is the time that the frames since the last tick stood for.
    /// `record` is called once they have thought, and before anything has turned.
    pub fn tick(
        &mut self,
        tree: &Gd<SceneTree>,
        [dt, drawn]: [f32; 2],
        moves: &mut Vec<Move>,
        record: impl FnOnce(&mut Self),
    ) {
        self.authority.check(tree, &self.world, &self.registry, &self.backend);
        self.catch_up();
        self.backend.begin_tick(dt, drawn);
        self.backend.calibrate_exposures();
        let world = &self.world;
        self.backend.follow_movement(|id| {
            world.brain(world.awareness(world.sensor(id)?.awareness()?)?.brain()?)
        });
        self.world.ride_decks(&self.backend);
        self.world.tick(dt, &mut self.backend);
        record(self);
        self.backend.measure_probes();
        self.world.steer(dt, &mut self.backend, &mut self.motions);
        self.backend.join_doorways(self.world.doors().iter());
        moves.extend(self.motions.drain(..).filter_map(|motion| self.backend.begin_move(motion)));
    }

    pub fn end_move(&mut self, made: Move) {
        if let Some((mover, outcome)) = self.backend.end_move(made) {
            self.apply(Command::Moved(mover, outcome));
        }
    }

    /// Call it before [`Self::drain_events`].
    pub fn drain_notices(&mut self, mut take: impl FnMut(Notice, &Registry, &Backend)) {
        self.world.drain_notices().for_each(|notice| take(notice, &self.registry, &self.backend));
    }

    pub fn drain_events(&mut self, mut take: impl FnMut(Event, &Registry)) {
        self.world.drain_events().for_each(|event| take(event, &self.registry));
    }

    /// The character or prop that a part belongs to.
    pub fn body_of(&self, part: PartId) -> Option<Gd<Node>> {
        owner(&self.registry, part)
    }

    pub fn record(&mut self, recorder: &mut Recorder, dt: f32) {
        let Self { world, registry, backend, .. } = self;
        world.record(recorder, dt, backend, &|part| path_of(registry, part));
    }

    pub fn find_ghost_route(
        &mut self,
        request: &Request,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Answer, GhostError> {
        let Self { world, registry, backend, .. } = self;
        world.find_ghost_route(request, backend, &|part| path_of(registry, part), progress)
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.backend.shift_origin(offset);
        self.apply(Command::ShiftOrigin(offset));
    }

    pub fn save(&mut self) -> Result<Vec<u8>, SaveError> {
        let (roster, doors) = roster(&self.world, &self.registry);
        self.world.save_with_walks(&roster, &doors, &mut self.backend)
    }

    /// Returns the names of what the save holds but the game does not.
    pub fn load(&mut self, bytes: &[u8]) -> Result<Vec<Name>, SaveError> {
        let (roster, doors) = roster(&self.world, &self.registry);
        let skipped = self.world.load_with_walks(bytes, &roster, &doors, &mut self.backend)?;
        // The game has put its targets back, which is not movement of theirs.
        for (_, target) in &roster.targets {
            self.backend.figure(*target);
        }
        Ok(skipped)
    }

    fn catch_up(&mut self) {
        let changes = inbox::take();
        if changes.is_empty() {
            return;
        }
        let Self { world, registry, backend, authority, advised, .. } = self;
        let (mut stale, mut freed) = (Vec::new(), Vec::new());
        for change in changes {
            match change {
                Change::Inside(part, is_inside) => {
                    if let Some(link) = registry.link_mut(part) {
                        link.is_inside = is_inside;
                    }
                    backend.drop_anchor(part);
                    if let PartId::Mover(_) = part {
                        // Its path and its dodge do not hold, even if it is back already.
                        world.apply(Command::Place(part, Place::NOWHERE));
                    }
                    stale.push(part);
                }
                Change::Stale(part) => stale.push(part),
                Change::Freed(part) => freed.push(part),
                Change::Left(node) => backend.node_left(node),
                Change::Renamed(node) => backend.node_renamed(node),
                Change::Altered(node) => backend.scenery.read_soft_cover(node),
                Change::Command(command) => world.apply(*command),
                Change::Reshaped(target) => backend.target_reshaped(target),
                Change::Settings => {
                    let plane = backend.settings.plane;
                    backend.settings.reload();
                    if backend.settings.plane != plane {
                        stale.extend(registry.parts());
                    }
                    world.apply(Command::Configure(backend.settings.core));
                    world.apply(Command::LimitHearers(backend.settings.hearers_per_tick));
                }
            }
        }
        Linker { world, registry, backend, authority, advised }.update(stale, freed);
    }
}

fn owner(registry: &Registry, part: PartId) -> Option<Gd<Node>> {
    Some(body_of(&alive(registry.parent_inside(part)?)?))
}

fn path_of(registry: &Registry, part: PartId) -> String {
    owner(registry, part).map(|it| it.get_path().to_string()).unwrap_or_default()
}
