//! A drawing's lines and fills as a mesh.

use glam::Vec3;
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, StandardMaterial3D};
use godot::prelude::*;
use wary_core::drawing::{Drawing, Pen};

use super::controls::colour_of;
use crate::util::to_vector;

/// How strongly a line shows through what hides it.
const HIDDEN_OPACITY: f32 = 0.25;

pub struct Paints {
    plain: Gd<StandardMaterial3D>,
    through_walls: Gd<StandardMaterial3D>,
}

impl Default for Paints {
    fn default() -> Self {
        let (mut through_walls, mut hidden) = (paint(), paint());
        hidden.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        hidden.set_albedo(Color::WHITE.with_alpha(HIDDEN_OPACITY));
        through_walls.set_next_pass(&hidden);
        Self { plain: paint(), through_walls }
    }
}

fn paint() -> Gd<StandardMaterial3D> {
    let mut material = vertex_paint();
    material.set_cull_mode(CullMode::DISABLED);
    material
}

/// Shows a mesh's own colours and opacities, whatever the light and the fog.
pub fn vertex_paint() -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    for flag in [Flags::ALBEDO_FROM_VERTEX_COLOR, Flags::SRGB_VERTEX_COLOR, Flags::DISABLE_FOG] {
        material.set_flag(flag, true);
    }
    material
}

impl Paints {
    /// The lines are its first surface.
    pub fn mesh(&self, drawing: &Drawing, to_local: Transform3D, x_ray: bool) -> Gd<ArrayMesh> {
        let mut mesh = ArrayMesh::new_gd();
        let for_lines = if x_ray { &self.through_walls } else { &self.plain };
        add(&mut mesh, PrimitiveType::LINES, &drawing.lines, to_local, for_lines);
        add(&mut mesh, PrimitiveType::TRIANGLES, &drawing.fills, to_local, &self.plain);
        mesh
    }
}

fn add<const N: usize>(
    mesh: &mut Gd<ArrayMesh>,
    primitive: PrimitiveType,
    shapes: &[([Vec3; N], Pen)],
    to_local: Transform3D,
    material: &Gd<StandardMaterial3D>,
) {
    if shapes.is_empty() {
        return;
    }
    let points = shapes.iter().flat_map(|(points, _)| points.map(|it| to_local * to_vector(it)));
    let colours = shapes.iter().flat_map(|(_, it)| [colour_of(it.ink).with_alpha(it.opacity); N]);
    let points = PackedVector3Array::from(points.collect::<Vec<_>>());
    let colours = PackedColorArray::from(colours.collect::<Vec<_>>());
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &points.to_variant());
    arrays.set(ArrayType::COLOR.ord() as usize, &colours.to_variant());
    mesh.add_surface_from_arrays(primitive, &arrays);
    let surface = mesh.get_surface_count() - 1;
    mesh.surface_set_material(surface, material);
}
