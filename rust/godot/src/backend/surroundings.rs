//! The questions of the senses and the brains, and where each is answered.

use glam::Vec3;
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::brain::{Brain, Route};
use wary_core::ghost::Level;
use wary_core::light::{Lamp, LightReading, LightScale};
use wary_core::movement::Ground;
use wary_core::navigation::Floor;
use wary_core::{
    Alarm, Body, BrainId, Build, EvidenceId, Figure, Marker, Name, PartId, Pose, Ray, SensorId,
    SpaceId, Surroundings, TargetId, Wall,
};

use super::body::{Character, body_of};
use super::facing::FacingMode;
use super::light::{LightQuery, RenderLayers};
use super::rest_pose::transform_at_rest;
use super::scene::Backend;
use super::shapes::hulls_of;
use crate::scenery::{AnyRoute, AnyWaypoint};
use crate::util::{
    AnyPhysicsBody, Either, NodeKind, alive, bound, describe, either, from_key, is_a, plane,
    pose_of, to_body, to_key,
};

impl Surroundings for Backend {
    fn eye(&mut self, sensor: SensorId) -> Option<Pose> {
        let part = PartId::Sensor(sensor);
        let anchor = self.anchors.get(part).filter(|it| it.has_same_authority(part))?;
        match anchor.spatial.as_ref()? {
            Either::In3D(it) => {
                pose_of(it.get_global_transform(), self.model_fronts.get(sensor) == Some(&true))
            }
            Either::In2D(it) => self
                .facings
                .get(sensor)
                .copied()
                .unwrap_or_default()
                .pose(it.get_global_transform()),
        }
    }

    fn feet(&mut self, brain: BrainId) -> Option<Pose> {
        self.anchors.get(PartId::Brain(brain))?.feet()
    }

    fn figure(&mut self, target: TargetId) -> Option<Figure> {
        let anchor = self.anchors.get(PartId::Target(target))?;
        let marker = anchor.spatial.as_ref()?;
        let body = anchor.body.as_ref().unwrap_or(marker);
        let tracker = self.trackers.entry(target)?.or_default();
        let is_deck = |vehicle| self.decks.values().any(|deck| *deck == vehicle);
        let figure = tracker.figure(target, body, marker, is_deck, self.dt);
        if let Some(marks) = self.marks.get_mut(target) {
            marks.drop_freed(marker);
            tracker.build.marks = marks.offsets(figure.feet);
        }
        Some(figure)
    }

    fn build(&mut self, target: TargetId) -> Build {
        self.trackers.get(target).map(|it| it.build).unwrap_or_default()
    }

    fn seconds_drawn(&mut self) -> Option<f32> {
        Some(self.drawn)
    }

    fn neck(&mut self, sensor: SensorId, eye: Vec3) -> Option<Vec3> {
        self.anchors.get(PartId::Sensor(sensor))?.neck(eye)
    }

    fn carried_lamps(&mut self, space: SpaceId, body: Body, place: Vec3) -> Vec<Lamp> {
        let body = from_key(body.0).and_then(alive::<Node>);
        body.and_then(|body| self.scenery.carried_lamps(space, &body, place)).unwrap_or_default()
    }

    fn soft_cover(&mut self, ray: &Ray) -> Option<Name> {
        self.scenery.soft_covers.stop(ray).map(|(name, _)| name.clone())
    }

    fn wall(&mut self, ray: &Ray) -> Option<Wall> {
        self.rays += 1;
        let hit = self.spaces.get_mut(&ray.stage)?.shadows.hit(ray, &mut self.solids)?;
        let surface = self.scenery.surface_of(self.solids.lineage(hit.collider));
        Some(Wall::new(hit.point, surface.and_then(|it| bound!(it, it => it.share_passed()))))
    }

    fn wall_front(&mut self, ray: &Ray) -> Option<Vec3> {
        self.rays += 1;
        Some(self.spaces.get_mut(&ray.stage)?.fronts.hit(ray, &mut self.solids)?.point)
    }

    fn step_scale(&mut self, ray: &Ray) -> f32 {
        let Some(space) = self.spaces.get_mut(&ray.stage).filter(|_| self.scenery.has_surfaces())
        else {
            return 1.0;
        };
        let surface = if space.is_2d() && !plane().is_side_view {
            self.scenery.surface_at(ray.stage, ray.from)
        } else {
            self.rays += 1;
            let floor = space.shadows.floor(ray, &mut self.solids).and_then(|hit| hit.collider);
            self.scenery.surface_of(self.solids.lineage(floor))
        };
        surface.map_or(1.0, |it| bound!(it, it => it.underfoot()))
    }

    fn evidence(&mut self, evidence: EvidenceId) -> Option<Vec3> {
        let anchor = self.anchors.get(PartId::Evidence(evidence))?;
        Some(anchor.spatial.as_ref()?.position())
    }

    fn obstacle(&mut self, ray: &Ray) -> Option<Name> {
        let Some(space) = self.spaces.get_mut(&ray.stage) else {
            return Some("a world not yet ready".into());
        };
        self.rays += 1;
        let caster =
            if ray.blocked_by_characters { &mut space.strict_sight } else { &mut space.sight };
        caster.obstacle(ray, &mut self.solids)
    }

    fn light(&mut self, space: SpaceId, body: Option<Body>, points: &[Vec3]) -> LightReading {
        let layers = RenderLayers::Of(body.and_then(|body| from_key(body.0)));
        self.read_light(space, body, layers, points)
    }

    fn path(&mut self, space: SpaceId, from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.path_on(space, from, to, u32::MAX)
    }

    fn path_on(&mut self, space: SpaceId, from: Vec3, to: Vec3, layers: u32) -> Vec<Vec3> {
        match self.spaces.get_mut(&space) {
            Some(space) if space.is_side_view() => {
                space.walk([from, to], layers, &mut self.solids).corners
            }
            Some(space) => space.navigation.path(from, to, layers),
            None => Vec::new(),
        }
    }

    fn has_paths(&mut self, space: SpaceId) -> bool {
        self.spaces.get_mut(&space).is_some_and(|it| it.is_side_view() || it.navigation.has_mesh())
    }

    fn awaits_paths(&mut self, space: SpaceId) -> bool {
        self.spaces
            .get_mut(&space)
            .is_some_and(|it| !it.is_side_view() && it.navigation.is_building())
    }

    fn route(&mut self, brain: BrainId) -> Option<Route> {
        let route = AnyRoute::alive((*self.routes.get(brain)?)?)?;
        let (route, markers) = bound!(route, it => it.with_markers())?;
        let markers = markers.iter().map(|it| (it.instance_id(), is_a::<AnyWaypoint>(it)));
        self.markers.insert(brain, markers.collect());
        Some(route)
    }

    fn marker(&mut self, brain: BrainId, waypoint: usize) -> Option<Marker> {
        if !self.markers.contains_key(brain) {
            // It set out before the game was loaded.
            self.route(brain);
        }
        let (id, is_waypoint) = *self.markers.get(brain)?.get(waypoint)?;
        let mut marker =
            AnyWaypoint::alive(id).map(|it| bound!(it, it => it.to_marker())).unwrap_or_default();
        (marker.key, marker.is_gone) = (to_key(id), !id.lookup_validity());
        if marker.is_gone && is_waypoint {
            let brain = describe(&self.anchors.get(PartId::Brain(brain))?.node);
            godot_warn!(
                "{brain}: the StealthWaypoint that it was walking to has been freed, so it goes on to the next."
            );
        }
        Some(marker)
    }

    fn eye_at_rest(&mut self, sensor: SensorId) -> Option<Pose> {
        let Either::In3D(node) = self.anchors.get(PartId::Sensor(sensor))?.spatial.as_ref()? else {
            return self.eye(sensor);
        };
        pose_of(transform_at_rest(node), self.model_fronts.get(sensor) == Some(&true))
    }

    fn solid_mask(&mut self, brain: BrainId) -> u32 {
        let body = self.anchors.get(PartId::Brain(brain)).and_then(|it| it.body.clone());
        body.and_then(|it| AnyPhysicsBody::of(&it.node()))
            .map_or(0, |it| either!(it, it => it.get_collision_mask()))
    }

    fn collider_gap(&mut self, brain: BrainId, target: TargetId, apart: f32) -> Option<f32> {
        let (guard, target) =
            (self.anchors.get(PartId::Brain(brain))?, self.anchors.get(PartId::Target(target))?);
        let (ours, theirs) = guard
            .body
            .as_ref()
            .zip(target.body.as_ref())
            .filter(|_| apart <= guard.girth + target.girth + 1.0)?;
        let gaps =
            hulls_of(ours).flat_map(|ours| hulls_of(theirs).map(move |theirs| ours.gap(&theirs)));
        gaps.reduce(f32::min)
    }

    fn marked_cover(&mut self, space: SpaceId) -> Vec<Vec3> {
        self.scenery.cover(space)
    }

    fn floor(&mut self, space: SpaceId, layers: u32) -> Option<Floor<'_>> {
        let links = self.links(space, layers);
        Some(Floor { mesh: self.mesh_index(space)?, links })
    }

    fn floor_around(
        &mut self,
        space: SpaceId,
        layers: u32,
        start: Vec3,
        radius: f32,
    ) -> Option<Floor<'_>> {
        if !self.spaces.get(&space)?.is_side_view() {
            return self.floor(space, layers);
        }
        let (mesh, links) =
            self.spaces.get_mut(&space)?.strips(start, radius, layers, &mut self.solids);
        Some(Floor { mesh, links })
    }

    fn alarms(&mut self, space: SpaceId) -> Vec<Alarm> {
        self.scenery.alarms(space)
    }
}

impl Level for Backend {
    fn light_scale(&self, is_2d: bool) -> LightScale {
        if is_2d { self.settings.light_2d } else { self.settings.light }
    }

    fn faces_two_ways(&self, sensor: SensorId) -> bool {
        self.facings.get(sensor).is_some_and(|it| it.mode == FacingMode::Sprite)
    }
}

impl Backend {
    pub fn has_space(&self, space: SpaceId) -> bool {
        self.spaces.contains_key(&space)
    }

    /// Turns the 2D sensors that face the way they move. `brain_of` gives a sensor's brain.
    pub fn follow_movement<'a>(&mut self, brain_of: impl Fn(SensorId) -> Option<&'a Brain>) {
        for (id, facing) in self.facings.iter_mut().filter(|(_, it)| it.follows_movement()) {
            let node = self.anchors.get(PartId::Sensor(id)).and_then(|it| it.spatial.as_ref());
            if let Some(Either::In2D(node)) = node {
                facing.follow(node.get_global_position(), brain_of(id));
            }
        }
    }

    /// Where a ray that passes through characters meets a solid.
    pub fn hit(&mut self, ray: &Ray) -> Option<Vec3> {
        self.rays += 1;
        Some(self.spaces.get_mut(&ray.stage)?.sight.hit(ray, &mut self.solids)?.point)
    }

    /// Where a line of sight ends, at a solid or in soft cover.
    pub fn end_of_sight(&mut self, ray: &Ray) -> Option<Vec3> {
        let haze = self.scenery.soft_covers.stop(ray).map(|(_, at)| at);
        self.hit(&Ray { to: haze.unwrap_or(ray.to), ..*ray }).or(haze)
    }

    pub fn measure_probes(&mut self) {
        let probes = self.scenery.probes.all().map(|(space, probe)| (space, probe.clone()));
        for (space, mut probe) in probes.collect::<SmallVec<[_; 8]>>() {
            let Some(point) = bound!(probe, it => it.due_point(self.clock)) else { continue };
            // The character that carries a probe does not shade it.
            let carrier = probe.get_parent().map(|it| body_of(&it)).filter(is_a::<Character>);
            let body = carrier.map(|body| to_body(body.instance_id()));
            let reading = self.read_light(space, body, RenderLayers::of_probe(&probe), &[point]);
            either!(&mut probe, it => it.bind_mut().record(point, reading, self.clock));
        }
    }

    fn read_light(
        &mut self,
        space: SpaceId,
        body: Option<Body>,
        layers: RenderLayers,
        points: &[Vec3],
    ) -> LightReading {
        let Some(world) = self.spaces.get_mut(&space) else { return LightReading::default() };
        let scale = if world.is_2d() { self.settings.light_2d } else { self.settings.light };
        let query = LightQuery { space, points, layers, scale, clock: self.clock };
        if world.is_2d() {
            return self.scenery.read_canvas_light(&query);
        }
        let shadows = &mut world.shadows;
        self.scenery.read_light(&query, |from, to, casters| {
            let ray =
                Ray { ends: [None, body], ..Ray::new(space, from, to, self.settings.shadow_mask) };
            self.rays += 1;
            shadows.is_shaded(&ray.short_of_surface(), casters, &mut self.solids)
        })
    }
}
