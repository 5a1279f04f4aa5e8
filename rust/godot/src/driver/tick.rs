//! The one tick that moves every guard on, after the game's own nodes have moved.

use std::cell::{Cell, RefCell};

use godot::prelude::*;

use super::monitors;
use super::signals::Signals;
use crate::backend::{Move, Space, make_solid};
use crate::nodes::recorder;
use crate::runtime::with;
use crate::util::{Spatial, alive};

/// The lists are kept between ticks, so that none is allocated in them.
struct Ticker {
    tree: InstanceId,
    /// Godot itself appends every node that enters the tree, which costs a game far less than a call into Wary would.
    added: VarArray,
    has_scanned: bool,
    run: Callable,
    moves: Vec<Move>,
    signals: Signals,
}

thread_local! {
    static TICKER: RefCell<Option<Ticker>> = const { RefCell::new(None) };
    /// The seconds that the frames since the last tick stood for.
    static DRAWN: Cell<f32> = const { Cell::new(0.0) };
}

pub fn drive(mut tree: Gd<SceneTree>) {
    let added = VarArray::new();
    tree.connect("node_added", &Callable::from_variant_method(&added.to_variant(), "append"));
    let run = Callable::from_fn("wary_tick", |_| {
        TICKER.with(|ticker| {
            if let Ok(mut ticker) = ticker.try_borrow_mut()
                && let Some(ticker) = ticker.as_mut()
            {
                monitors::timed(|| ticker.tick());
            }
        });
    });
    // A deferred call still runs inside the physics tick, where rays may be cast, with no node bound.
    let deferred = run.clone();
    tree.connect(
        "physics_frame",
        &Callable::from_fn("wary_schedule_tick", move |_| deferred.call_deferred(&[])),
    );
    let root = tree.get_root().map(|it| it.instance_id());
    let count_frame = move |_: &[&Variant]| {
        let seconds = root.and_then(alive::<Node>).map_or(0.0, |it| it.get_process_delta_time());
        DRAWN.set(DRAWN.get() + seconds as f32);
    };
    tree.connect("process_frame", &Callable::from_fn("wary_count_frame", count_frame));
    let (tree, moves, signals) = (tree.instance_id(), Vec::new(), Signals::default());
    TICKER.set(Some(Ticker { tree, added, has_scanned: false, run, moves, signals }));
}

pub fn stop() {
    TICKER.take();
}

impl Ticker {
    fn tick(&mut self) {
        let Some(tree) = alive::<SceneTree>(self.tree) else { return };
        let Some(root) = tree.get_root() else { return };
        if !std::mem::replace(&mut self.has_scanned, true) {
            // Nothing that was in the tree before the first of Wary's nodes has been reported.
            let earlier = root.find_children_ex("*").owned(false).done();
            self.added.extend(earlier.iter_shared().map(|node| node.to_variant()));
        }
        if self.take_in_new_nodes() {
            return self.run.call_deferred(&[]);
        }
        // Spaces are built outside the borrow, because adding a node to the tree runs the game's handlers.
        for (id, viewport) in
            with(|runtime| runtime.backend_mut().spaces_to_build()).unwrap_or_default()
        {
            if let Some(space) = Space::build(id, viewport) {
                with(|runtime| runtime.backend_mut().add_space(id, space));
            }
        }
        let dt = root.get_physics_process_delta_time() as f32;
        with(|runtime| {
            runtime.tick(&tree, [dt, DRAWN.take()], &mut self.moves, |it| recorder::record(it, dt));
            runtime.drain_notices(|notice, registry, backend| {
                self.signals.add_notice(notice, registry, backend)
            });
            runtime.drain_events(|event, registry| self.signals.add(event, registry));
        });
        self.moves.iter_mut().for_each(Move::make);
        with(|runtime| self.moves.drain(..).for_each(|made| runtime.end_move(made)));
        self.signals.emit();
        recorder::autosave(dt);
    }

    /// Returns whether the tick must wait for some of them to build their colliders.
    fn take_in_new_nodes(&mut self) -> bool {
        let ids = self.added.iter_shared().filter_map(|it| it.object_id_unchecked());
        // A failed cast words an error, which is too dear for a game that frees many nodes.
        let ids: Vec<_> = ids.filter(|id| id.lookup_validity()).collect();
        self.added.clear();
        let mut must_wait = false;
        for id in ids {
            if let Some(node) = Spatial::inside(id) {
                with(|runtime| runtime.backend_mut().scenery.add(node.node()));
                must_wait |= make_solid(node);
            }
        }
        must_wait
    }
}
