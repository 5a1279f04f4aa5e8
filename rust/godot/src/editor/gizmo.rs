//! Shows a node's drawing in the 3D editor, and turns drags of its handles into undoable changes.

use std::rc::Rc;

use godot::classes::{
    ArrayMesh, Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmo,
    IEditorNode3DGizmoPlugin,
};
use godot::prelude::*;
use wary_core::drawing::{Handle, Setting, Subject};

use super::handles;
use super::subjects::{Drawn, SharedReader, is_drawn, is_in_focus};
use crate::debugging::mesh::Paints;
use crate::util::{Either, from_vector, to_vector};

const HANDLES: &str = "handles";

#[derive(GodotClass)]
#[class(tool, internal, init, base = EditorNode3DGizmoPlugin)]
pub struct StealthGizmoPlugin {
    base: Base<EditorNode3DGizmoPlugin>,
    reader: SharedReader,
    paints: Rc<Paints>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for StealthGizmoPlugin {
    fn get_gizmo_name(&self) -> GString {
        "Wary".into()
    }

    fn create_gizmo(&self, node: Option<Gd<Node3D>>) -> Option<Gd<EditorNode3DGizmo>> {
        node.filter(|node| is_drawn(node))?;
        let gizmo = Gd::from_init_fn(|base| StealthGizmo {
            base,
            reader: self.reader.clone(),
            paints: self.paints.clone(),
            shown: None,
            mesh: None,
            handles: Vec::new(),
            dragged: None,
        });
        Some(gizmo.upcast())
    }
}

impl StealthGizmoPlugin {
    pub fn create(reader: SharedReader) -> Gd<Self> {
        let mut plugin = Self::new_gd();
        plugin.bind_mut().reader = reader;
        plugin.create_handle_material(HANDLES);
        plugin
    }
}

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = EditorNode3DGizmo)]
pub struct StealthGizmo {
    base: Base<EditorNode3DGizmo>,
    reader: SharedReader,
    paints: Rc<Paints>,
    shown: Option<Sight>,
    mesh: Option<Gd<ArrayMesh>>,
    handles: Vec<Handle>,
    /// As it was when grabbed, since a radius that is dragged to 0 loses its handle.
    dragged: Option<Handle>,
}

/// All that decides what a gizmo shows.
#[derive(PartialEq)]
struct Sight {
    subject: Drawn,
    in_focus: bool,
    /// A gizmo is drawn in its node's space, but no range scales with the node.
    to_local: Transform3D,
}

#[godot_api]
impl IEditorNode3DGizmo for StealthGizmo {
    fn redraw(&mut self) {
        self.base_mut().clear();
        let Some(node) = self.base().get_node_3d() else { return };
        self.shown = self.look();
        self.mesh = None;
        self.handles.clear();
        self.reader.borrow_mut().labels.remove(&node.instance_id());
        let Some(Sight { subject, in_focus, to_local }) = &self.shown else { return };
        let (drawing, to_local) = (subject.draw(*in_focus), *to_local);
        let mesh = self.paints.mesh(&drawing, to_local, *in_focus);
        // Cones and noises cover the level, and would take the clicks that are meant for it.
        if !matches!(subject, Drawn::Subject(Subject::Sensor(_) | Subject::Target(..)))
            && !drawing.lines.is_empty()
        {
            let ends = drawing.lines.iter().flat_map(|(ends, _)| *ends);
            let segments = ends.map(|end| to_local * to_vector(end)).collect();
            self.base_mut().add_collision_segments(&segments);
        }
        self.base_mut().add_mesh(&mesh);
        self.mesh = Some(mesh);
        if !drawing.labels.is_empty() {
            self.reader.borrow_mut().labels.insert(node.instance_id(), drawing.labels);
        }

        let handles = drawing.handles.into_iter().filter(|it| self.holder(it.setting).is_some());
        self.handles = handles.collect();
        let material = self.base().get_plugin().and_then(|plugin| plugin.get_material(HANDLES));
        if let (Some(material), false) = (material, self.handles.is_empty()) {
            let points = self.handles.iter().map(|it| to_local * to_vector(it.at)).collect();
            self.base_mut().add_handles(&points, &material, &PackedInt32Array::new());
        }
    }

    fn get_handle_name(&self, id: i32, _secondary: bool) -> GString {
        self.handle(id)
            .map(|it| GString::from(it.setting.property()).capitalize())
            .unwrap_or_default()
    }

    fn get_handle_value(&self, id: i32, _secondary: bool) -> Variant {
        let setting = self.handle(id).map(|handle| handle.setting);
        setting.and_then(|it| Some(self.holder(it)?.get(it.property()))).unwrap_or_default()
    }

    fn begin_handle_action(&mut self, id: i32, _secondary: bool) {
        self.dragged = self.handles.get(id as usize).copied();
    }

    fn set_handle(&mut self, id: i32, _: bool, camera: Option<Gd<Camera3D>>, point: Vector2) {
        let (Some(handle), Some(camera)) = (self.handle(id), camera) else { return };
        let (from, along) = (camera.project_ray_origin(point), camera.project_ray_normal(point));
        let number = handle.value_under(from_vector(from), from_vector(along));
        let (Some(number), Some(mut holder)) = (number, self.holder(handle.setting)) else {
            return;
        };
        handles::drag(&mut holder, handle.setting, number);
        if let Some(mut node) = self.base().get_node_3d() {
            node.update_gizmos();
        }
    }

    fn commit_handle(&mut self, id: i32, _secondary: bool, restore: Variant, cancel: bool) {
        let setting = self.handle(id).map(|handle| handle.setting);
        self.dragged = None;
        let Some((setting, mut holder)) = setting.and_then(|it| Some((it, self.holder(it)?)))
        else {
            return;
        };
        // Committing calls back into the editor, which may redraw this gizmo.
        let _released = self.base_mut();
        handles::commit(&mut holder, setting, &restore, cancel);
    }
}

#[godot_api]
impl StealthGizmo {
    /// What it last drew, in its node's space.
    #[func]
    fn get_mesh(&self) -> Option<Gd<ArrayMesh>> {
        self.mesh.clone()
    }

    /// The global positions of the handles that change `property`.
    #[func]
    fn get_handle_positions(&self, property: String) -> PackedVector3Array {
        let handles = self.handles.iter().filter(|it| it.setting.property() == property);
        handles.map(|handle| to_vector(handle.at)).collect()
    }
}

impl StealthGizmo {
    pub fn is_stale(&self) -> bool {
        self.shown != self.look()
    }

    fn look(&self) -> Option<Sight> {
        let node = self.base().get_node_3d()?;
        let subject = self.reader.borrow_mut().read(&Either::In3D(node.clone()))?;
        let to_level = Some(node.get_global_transform())
            .filter(|it| it.is_finite() && it.basis.determinant().abs() > 1e-12)?;
        let (in_focus, to_local) = (is_in_focus(&node.upcast()), to_level.affine_inverse());
        Some(Sight { subject, in_focus, to_local })
    }

    fn handle(&self, id: i32) -> Option<Handle> {
        self.dragged.or_else(|| self.handles.get(id as usize).copied())
    }

    fn holder(&self, setting: Setting) -> Option<Gd<Node>> {
        handles::holder_of(self.base().get_node_3d()?.upcast(), setting)
    }
}
