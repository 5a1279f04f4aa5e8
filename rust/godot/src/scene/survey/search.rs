//! Finding every body in a region.
//!
//! Jolt's shape query passes over a one-sided face that has its back to the middle of the shape, though
//! that face stops rays from its front. So the region is searched with four long boxes, each with the
//! region at one end, whose middles are the corners of a tetrahedron around it. Any face that crosses the
//! region has one of those corners in front of it. Godot Physics decides by another rule, and is not searched.

use glam::{Mat3A, Quat, Vec3, Vec3A};
use godot::classes::{BoxShape3D, PhysicsShapeQueryParameters3D, ProjectSettings};
use godot::prelude::*;
use smallvec::SmallVec;

use super::block::{Block, Bounds};
use super::shapes::Reader;
use crate::convert::{alive, to_vector};
use crate::scene::solids::Solids;

/// In radii of the region. They are far above and below, so that the boxes cross little else of a level.
const CORNERS: [Vec3; 4] = [
    Vec3::new(0.0, -20.0, 0.0),
    Vec3::new(3.4, 10.0, 0.0),
    Vec3::new(-1.7, 10.0, 3.0),
    Vec3::new(-1.7, 10.0, -3.0),
];
/// Metres. With a larger region the boxes would be too long for the engine's precision.
const LARGEST_RADIUS: f32 = 80.0;
/// Each triangle of a mesh is a hit of its own, so hits are taken a few at a time.
const HITS_AT_ONCE: usize = 24;

pub(super) struct Search {
    query: Gd<PhysicsShapeQueryParameters3D>,
    shape: Gd<BoxShape3D>,
    /// Characters, and the bodies found so far.
    passed: Array<Rid>,
    /// Of a hit's body, collider and shape.
    keys: [Variant; 3],
    /// Every question about a body would then wait for that thread.
    has_physics_thread: bool,
}

impl Search {
    pub fn new() -> Self {
        let (mut query, shape) = (PhysicsShapeQueryParameters3D::new_gd(), BoxShape3D::new_gd());
        query.set_shape(&shape);
        let threaded = ProjectSettings::singleton()
            .get_setting_with_override("physics/3d/run_on_separate_thread");
        Self {
            query,
            shape,
            passed: Array::new(),
            keys: ["rid", "collider_id", "shape"].map(|key| key.to_variant()),
            has_physics_thread: threaded.booleanize(),
        }
    }

    /// Fills `blocks` with all but characters that could stop a ray in `region`. `None` if it cannot be sure to.
    pub fn find(
        &mut self,
        within: &Node3D,
        region: Bounds,
        mask: u32,
        solids: &Solids,
        blocks: &mut Vec<Block>,
    ) -> Option<()> {
        let radius = Some(region.half_size().length())
            .filter(|it| *it <= LARGEST_RADIUS && !self.has_physics_thread)?;
        let mut space = within.get_world_3d()?.get_direct_space_state()?;
        space.is_class("JoltPhysicsDirectSpaceState3D").then_some(())?;
        self.passed.clear();
        self.passed.extend(solids.character_bodies());
        self.query.set_exclude(&self.passed);
        self.query.set_collision_mask(mask);

        let mut reader = Reader::new(region, blocks);
        for corner in CORNERS {
            self.stretch_from(region, corner * radius);
            loop {
                let hits =
                    space.intersect_shape_ex(&self.query).max_results(HITS_AT_ONCE as i32).done();
                self.read(&hits, &mut reader)?;
                if hits.len() < HITS_AT_ONCE {
                    break;
                }
            }
        }
        Some(())
    }

    /// Makes the query a box that holds `region` at one end, and has its middle at `offset` from it.
    fn stretch_from(&mut self, region: Bounds, offset: Vec3) {
        let turn = Mat3A::from_quat(Quat::from_rotation_arc(
            Vec3::Y,
            offset.normalize() * offset.y.signum(),
        ));
        let half_size = turn.transpose().abs() * region.half_size() + Vec3A::Y * offset.length();
        self.shape.set_size(to_vector((2.0 * half_size).into()));
        let [x, y, z] = [turn.x_axis, turn.y_axis, turn.z_axis].map(|it| to_vector(it.into()));
        let middle = to_vector(Vec3::from(region.middle()) + offset);
        self.query.set_transform(Transform3D::from_cols(x, y, z, middle));
    }

    fn read(&mut self, hits: &Array<VarDictionary>, reader: &mut Reader) -> Option<()> {
        let [body, collider, shape] = &self.keys;
        let parse = |hit: VarDictionary| {
            let collider = InstanceId::try_from_i64(hit.get_or_nil(collider).try_to().ok()?)?;
            Some((
                hit.get_or_nil(body).try_to::<Rid>().ok()?,
                collider,
                hit.get_or_nil(shape).try_to::<i32>().ok()?,
            ))
        };
        let mut hits: SmallVec<[_; HITS_AT_ONCE]> =
            hits.iter_shared().map(parse).collect::<Option<_>>()?;
        hits.sort_unstable_by_key(|(body, ..)| body.to_u64());
        for of_body in hits.chunk_by(|a, b| a.0 == b.0) {
            let (body, collider, _) = of_body[0];
            // It has no shapes to read.
            alive::<Object>(collider).filter(|it| !it.is_class("SoftBody3D"))?;
            reader.read(body, collider, |index| of_body.iter().any(|hit| hit.2 == index))?;
            self.passed.push(body);
        }
        if !hits.is_empty() {
            self.query.set_exclude(&self.passed);
        }
        Some(())
    }
}
