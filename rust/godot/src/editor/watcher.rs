//! Keeps gizmos, labels and warnings true to the scene.
//!
//! They depend on siblings, markers, colliders, lamps and resources, most of which announce no
//! change, so the watcher goes round Wary's nodes and compares.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use godot::classes::{ClassDb, Control, EditorInterface, ProjectSettings};
use godot::prelude::*;

use super::common::scaled;
use super::gizmo::StealthGizmo;
use super::lab::exposure::calibrate_if_asked;
use super::subjects::{SharedReader, is_drawn, is_in_focus};
use crate::debugging::labels::StealthLabels;
use crate::debugging::pace::Pace;
use crate::util::{NodeKind, Spatial, alive, is};

const INTERVAL: Duration = Duration::from_millis(100);
/// The longest that one round may take. A level that needs longer is gone through in turns.
const BUDGET: Duration = Duration::from_millis(2);
const WARNINGS: &str = "get_setup_warnings";
const VIEWPORTS: i32 = 4;

#[derive(GodotClass)]
#[class(tool, internal, init, base = Node)]
pub struct StealthSceneWatcher {
    base: Base<Node>,
    reader: SharedReader,
    /// The nodes in the order of their turns, with the warnings that each last had.
    watched: VecDeque<(InstanceId, Variant)>,
    labels: Vec<Gd<StealthLabels>>,
    pace: Pace,
}

/// Nodes that have entered the tree. Not a field, since they may do so while the watcher is bound.
static ARRIVALS: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

#[godot_api]
impl INode for StealthSceneWatcher {
    fn ready(&mut self) {
        let editor = EditorInterface::singleton();
        for mut viewport in
            (0..VIEWPORTS).filter_map(|it| editor.get_editor_viewport_3d_ex().idx(it).done())
        {
            let labels = StealthLabels::create(scaled(13.0) as i32);
            viewport.add_child(&labels);
            self.labels.push(labels);
        }
        let arrived = self.base().callable("note_arrival");
        self.base().get_tree().connect("node_added", &arrived);
        // The addon may be installed while a scene is open.
        if let Some(root) = editor.get_edited_scene_root() {
            let below = root.find_children_ex("*").owned(false).done();
            below.iter_shared().chain([root]).for_each(Self::note);
        }
        self.reload_settings();
        let changed = self.base().callable("reload_settings");
        ProjectSettings::singleton().connect("settings_changed", &changed);
    }

    fn process(&mut self, _delta: f64) {
        if self.pace.is_due(INTERVAL) {
            self.admit_arrivals();
            self.take_turns();
        }
        self.write_labels();
    }

    fn exit_tree(&mut self) {
        let labels = self.labels.drain(..).filter(|labels| labels.is_instance_valid());
        labels.for_each(|mut labels| labels.queue_free());
    }
}

#[godot_api]
impl StealthSceneWatcher {
    #[func(gd_self)]
    fn note_arrival(_this: Gd<Self>, node: Gd<Node>) {
        Self::note(node);
    }

    #[func]
    fn reload_settings(&self) {
        self.reader.borrow_mut().settings.reload();
    }
}

impl StealthSceneWatcher {
    pub fn create(reader: SharedReader) -> Gd<Self> {
        let mut watcher = Self::new_alloc();
        watcher.bind_mut().reader = reader;
        watcher
    }

    fn note(node: Gd<Node>) {
        let class = node.get_class().to_string();
        let is_ours = class.starts_with("Stealth") || class.starts_with("AwarenessComponent");
        if ((is_ours || class.starts_with("Perception")) && is_drawn(&node)
            || is_ours && has_warnings(&node))
            && let Ok(mut arrivals) = ARRIVALS.lock()
        {
            arrivals.push(node.instance_id());
        }
    }

    fn admit_arrivals(&mut self) {
        let mut arrivals =
            ARRIVALS.lock().map(|mut it| std::mem::take(&mut *it)).unwrap_or_default();
        arrivals.sort_unstable();
        arrivals.dedup();
        self.watched.retain(|(id, _)| arrivals.binary_search(id).is_err());
        self.watched.extend(arrivals.into_iter().map(|id| (id, Variant::nil())));
    }

    fn take_turns(&mut self) {
        let start = Instant::now();
        for _ in (0..self.watched.len()).take_while(|_| start.elapsed() < BUDGET) {
            let Some((id, warned)) = self.watched.pop_front() else { return };
            let Some(mut node) = alive::<Node>(id).filter(|node| node.is_inside_tree()) else {
                continue;
            };
            let warnings =
                if has_warnings(&node) { node.call(WARNINGS, &[]) } else { Variant::nil() };
            if warnings != warned {
                node.call_deferred("update_configuration_warnings", &[]);
            }
            if let Ok(exposure) = node.clone().try_cast() {
                let mut owner = self.base_mut();
                calibrate_if_asked(exposure, &mut owner);
            }
            if is::<Node2D>(&node) && is_drawn(&node) {
                self.compare_flat(&node);
            } else if let Ok(mut node) = node.try_cast::<Node3D>() {
                let gizmos = node.get_gizmos();
                let mut ours =
                    gizmos.iter_shared().filter_map(|it| it.try_cast::<StealthGizmo>().ok());
                if ours.any(|gizmo| gizmo.bind().is_stale()) {
                    node.update_gizmos();
                }
            }
            self.watched.push_back((id, warnings));
        }
    }

    fn compare_flat(&self, node: &Gd<Node>) {
        let mut reader = self.reader.borrow_mut();
        let now = Spatial::of(node).and_then(|it| Some((reader.read(&it)?, is_in_focus(node))));
        if reader.flat.insert(node.instance_id(), now.clone()) != Some(now)
            && let Some(mut canvas) = reader.canvas.and_then(alive::<Control>)
        {
            canvas.queue_redraw();
        }
    }

    fn write_labels(&mut self) {
        let mut reader = self.reader.borrow_mut();
        reader.labels.retain(|id, _| id.lookup_validity());
        let is_shown = |id| {
            alive::<Node3D>(id).is_some_and(|it| it.is_inside_tree() && it.is_visible_in_tree())
        };
        let shown = reader.labels.iter().filter(|(id, _)| is_shown(**id));
        let labels: Vec<_> = shown.flat_map(|(_, labels)| labels).cloned().collect();
        self.labels.iter_mut().for_each(|viewport| viewport.bind_mut().write(&labels));
    }
}

fn has_warnings(node: &Gd<Node>) -> bool {
    ClassDb::singleton().class_has_method(&StringName::from(&node.get_class()), WARNINGS)
}
