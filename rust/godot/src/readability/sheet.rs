//! A square with a shader on it, drawn without a node so that it adds nothing to the game's tree.

use std::cell::RefCell;

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{QuadMesh, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::util::alive;

thread_local! {
    /// By id, so that a shader is compiled once and goes with the last sheet that uses it.
    static SHADERS: RefCell<FxHashMap<&'static str, InstanceId>> = RefCell::default();
}

fn shader(code: &'static str) -> Gd<Shader> {
    SHADERS.with_borrow_mut(|shaders| {
        shaders.get(code).copied().and_then(alive).unwrap_or_else(|| {
            let mut shader = Shader::new_gd();
            shader.set_code(code);
            shaders.insert(code, shader.instance_id());
            shader
        })
    })
}

/// It spans -1 to 1 in X and Y.
pub struct Sheet {
    /// It is a canvas item in 2D, where there is no mesh.
    instance: Rid,
    /// The scenario or the canvas item that it is drawn in.
    parent: Rid,
    material: Gd<ShaderMaterial>,
    mesh: Option<Gd<QuadMesh>>,
    /// Making a `StringName` costs more than setting the parameter.
    names: FxHashMap<&'static str, StringName>,
}

impl Sheet {
    /// `bounds` holds wherever the shader may put it.
    pub fn new_3d(code: &'static str, bounds: Aabb, priority: i32) -> Self {
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader(code));
        material.set_render_priority(priority);
        let mut mesh = QuadMesh::new_gd();
        mesh.set_size(Vector2::splat(2.0));
        mesh.set_material(&material);

        let mut server = RenderingServer::singleton();
        let instance = server.instance_create();
        server.instance_set_base(instance, mesh.get_rid());
        server.instance_set_custom_aabb(instance, bounds);
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        // Godot 4.4 would interpolate a position that is already interpolated.
        if server.has_method("instance_set_interpolated") {
            server.call("instance_set_interpolated", vslice![instance, false]);
        }
        Self {
            instance,
            parent: Rid::Invalid,
            material,
            mesh: Some(mesh),
            names: FxHashMap::default(),
        }
    }

    pub fn new_2d(code: &'static str, z_index: i32) -> Self {
        let (mut material, mut server) = (ShaderMaterial::new_gd(), RenderingServer::singleton());
        material.set_shader(&shader(code));
        let instance = server.canvas_item_create();
        server.canvas_item_set_material(instance, material.get_rid());
        server.canvas_item_set_z_index(instance, z_index);
        server.canvas_item_set_interpolated(instance, false);
        server.canvas_item_add_rect(
            instance,
            Rect2::new(-Vector2::ONE, Vector2::splat(2.0)),
            Color::WHITE,
        );
        Self { instance, parent: Rid::Invalid, material, mesh: None, names: FxHashMap::default() }
    }

    pub fn set(&mut self, parameter: &'static str, value: impl ToGodot) {
        let name = self.names.entry(parameter).or_insert_with(|| parameter.into());
        self.material.set_shader_parameter(&*name, &value.to_variant());
    }

    pub fn show_3d(&mut self, beside: &Node3D, layers: u32, transform: Transform3D) {
        let (Some(world), true) = (beside.get_world_3d(), transform.is_finite()) else {
            return self.move_to(Rid::Invalid);
        };
        let mut server = RenderingServer::singleton();
        self.move_to(world.get_scenario());
        server.instance_set_layer_mask(self.instance, layers);
        server.instance_set_transform(self.instance, transform);
    }

    /// It is drawn with `below`, at a global `transform`.
    pub fn show_2d(&mut self, below: &Node2D, transform: Transform2D) {
        let parent = below.get_global_transform();
        if !(transform.is_finite() && parent.is_finite() && parent.determinant().abs() > 1e-9) {
            return self.move_to(Rid::Invalid);
        }
        self.move_to(below.get_canvas_item());
        RenderingServer::singleton()
            .canvas_item_set_transform(self.instance, parent.affine_inverse() * transform);
    }

    pub fn is_shown(&self) -> bool {
        self.parent.is_valid()
    }

    fn move_to(&mut self, parent: Rid) {
        if std::mem::replace(&mut self.parent, parent) != parent {
            let mut server = RenderingServer::singleton();
            match self.mesh {
                Some(_) => server.instance_set_scenario(self.instance, parent),
                None => server.canvas_item_set_parent(self.instance, parent),
            }
        }
    }
}

impl Drop for Sheet {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}

/// Hides a node's sheet, which it has only once it has been shown.
pub fn hide(sheet: &mut Option<Sheet>) {
    if let Some(sheet) = sheet {
        sheet.move_to(Rid::Invalid);
    }
}
