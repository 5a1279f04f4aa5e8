//! The questions of the senses and the brains, and where each is answered.

use glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicsBody3D};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::brain::Route;
use wary_core::light::{Lamp, LightReading};
use wary_core::movement::Ground;
use wary_core::navigation::Floor;
use wary_core::{
    Alarm, Body, BrainId, Build, EvidenceId, Figure, Marker, Name, PartId, Pose, Ray, SensorId,
    SpaceId, Surroundings, TargetId, Wall,
};

use super::body::{body_of, hulls_of};
use super::light::{LightQuery, RenderLayers};
use super::rest_pose::transform_at_rest;
use super::scene::Backend;
use super::space::Space;
use crate::scenery::{StealthRoute, StealthWaypoint};
use crate::util::{alive, describe, from_key, from_vector, is, pose_of, to_body, to_key};

impl Surroundings for Backend {
    fn eye(&mut self, sensor: SensorId) -> Option<Pose> {
        let part = PartId::Sensor(sensor);
        let anchor = self.anchors.get(part).filter(|it| it.has_same_authority(part))?;
        let model_front = self.model_fronts.get(sensor) == Some(&true);
        pose_of(anchor.spatial.as_ref()?.get_global_transform(), model_front)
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
        Some(Wall::new(hit.point, surface.and_then(|it| it.bind().share_passed())))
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
        self.rays += 1;
        let floor = space.shadows.hit(ray, &mut self.solids).and_then(|hit| hit.collider);
        self.scenery.surface_of(self.solids.lineage(floor)).map_or(1.0, |it| it.bind().underfoot())
    }

    fn evidence(&mut self, evidence: EvidenceId) -> Option<Vec3> {
        let anchor = self.anchors.get(PartId::Evidence(evidence))?;
        Some(from_vector(anchor.spatial.as_ref()?.get_global_position()))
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
        self.spaces.get_mut(&space).map_or(Vec::new(), |it| it.navigation.path(from, to, layers))
    }

    fn has_paths(&mut self, space: SpaceId) -> bool {
        self.spaces.get_mut(&space).is_some_and(|space| space.navigation.has_mesh())
    }

    fn awaits_paths(&mut self, space: SpaceId) -> bool {
        self.spaces.get_mut(&space).is_some_and(|space| space.navigation.is_building())
    }

    fn route(&mut self, brain: BrainId) -> Option<Route> {
        let (route, markers) =
            alive::<StealthRoute>((*self.routes.get(brain)?)?)?.bind().with_markers()?;
        let markers = markers
            .iter()
            .map(|it| (it.instance_id(), it.clone().try_cast::<StealthWaypoint>().is_ok()));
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
            alive::<StealthWaypoint>(id).map(|it| it.bind().to_marker()).unwrap_or_default();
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
        let node = self.anchors.get(PartId::Sensor(sensor))?.spatial.as_ref()?;
        pose_of(transform_at_rest(node), self.model_fronts.get(sensor) == Some(&true))
    }

    fn solid_mask(&mut self, brain: BrainId) -> u32 {
        let body = self.anchors.get(PartId::Brain(brain)).and_then(|it| it.body.clone());
        body.and_then(|it| it.try_cast::<PhysicsBody3D>().ok())
            .map_or(0, |it| it.get_collision_mask())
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
        let regions = &self.spaces.get(&space)?.navigation.regions;
        Some(Floor { mesh: regions.still(), links })
    }

    fn alarms(&mut self, space: SpaceId) -> Vec<Alarm> {
        self.scenery.alarms(space)
    }
}

impl Backend {
    pub fn has_space(&self, space: SpaceId) -> bool {
        self.spaces.contains_key(&space)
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
            let Some(point) = probe.bind().due_point(self.clock) else { continue };
            // The character that carries a probe does not shade it.
            let carrier = probe.get_parent().map(|it| body_of(&it)).filter(is::<CharacterBody3D>);
            let body = carrier.map(|body| to_body(body.instance_id()));
            let layers = RenderLayers::These(probe.bind().render_layers);
            let reading = self.read_light(space, body, layers, &[point]);
            probe.bind_mut().record(point, reading, self.clock);
        }
    }

    fn read_light(
        &mut self,
        space: SpaceId,
        body: Option<Body>,
        layers: RenderLayers,
        points: &[Vec3],
    ) -> LightReading {
        let Some(Space { shadows, .. }) = self.spaces.get_mut(&space) else {
            return LightReading::default();
        };
        let query =
            LightQuery { space, points, layers, scale: self.settings.light, clock: self.clock };
        self.scenery.read_light(&query, |from, to, casters| {
            let ray =
                Ray { ends: [None, body], ..Ray::new(space, from, to, self.settings.shadow_mask) };
            self.rays += 1;
            shadows.is_shaded(&ray.short_of_surface(), casters, &mut self.solids)
        })
    }
}
