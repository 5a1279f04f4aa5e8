//! A small level for the example tests that sit beside each module.

use glam::Vec3;

use crate::brain::{Brain, Reason, Route, State};
use crate::light::LightReading;
use crate::navigation::{Floor, MeshIndex, Path, Triangle};
use crate::profile::Profile;
use crate::*;

pub const TICK: f32 = 0.05;
pub const EYE: Pose =
    Pose { position: Vec3::new(0.0, 1.6, 0.0), forward: Vec3::NEG_Z, up: Vec3::Y };

/// A floor in full light, on which every guard stands at `guard` and every target at `target`.
#[derive(Default)]
pub struct Level {
    pub guard: Vec3,
    pub target: Vec3,
    pub evidence: Vec3,
    /// A wall across the Z axis: where it is, and how far it reaches to either side.
    pub wall: Option<(f32, f32)>,
    /// The corners between the ends of every path, if there is a mesh.
    pub corners: Option<Vec<Vec3>>,
    pub is_building_mesh: bool,
    pub route: Option<Route>,
    pub cover: Vec<Vec3>,
    pub floor: Option<MeshIndex>,
    pub alarms: Vec<Alarm>,
}

impl Surroundings for Level {
    fn eye(&mut self, _: SensorId) -> Option<Pose> {
        Some(Pose { position: self.guard + EYE.position, ..EYE })
    }

    fn feet(&mut self, _: BrainId) -> Option<Pose> {
        Some(Pose { position: self.guard, ..EYE })
    }

    fn figure(&mut self, _: TargetId) -> Option<Figure> {
        Some(Figure { feet: self.target, height: None, moved: Vec3::ZERO })
    }

    fn obstacle(&mut self, ray: &Ray) -> Option<Name> {
        let (z, reach) = self.wall?;
        let share = (z - ray.from.z) / (ray.to.z - ray.from.z);
        let is_hit = (0.0..=1.0).contains(&share) && ray.from.lerp(ray.to, share).x.abs() < reach;
        is_hit.then(|| "Wall".into())
    }

    fn light(&mut self, _: SpaceId, _: Option<Body>, _: &[Vec3]) -> LightReading {
        LightReading::even(1.0)
    }

    fn evidence(&mut self, _: EvidenceId) -> Option<Vec3> {
        Some(self.evidence)
    }

    fn awaits_paths(&mut self, _: SpaceId) -> bool {
        self.is_building_mesh
    }

    fn has_paths(&mut self, _: SpaceId) -> bool {
        self.corners.is_some()
    }

    fn path(&mut self, _: SpaceId, from: Vec3, to: Vec3) -> Vec<Vec3> {
        [&[from.with_y(0.0)], self.corners.as_deref().unwrap_or_default(), &[to.with_y(0.0)]]
            .concat()
    }

    fn route(&mut self, _: BrainId) -> Option<Route> {
        self.route.clone()
    }

    fn marked_cover(&mut self, _: SpaceId) -> Vec<Vec3> {
        self.cover.clone()
    }

    fn floor(&mut self, _: SpaceId, _: u32) -> Option<Floor<'_>> {
        Some(Floor { mesh: self.floor.as_ref()?, links: Vec::new() })
    }

    fn alarms(&mut self, _: SpaceId) -> Vec<Alarm> {
        self.alarms.clone()
    }
}

impl movement::Ground for Level {
    fn stance(&mut self, _: MoverId, _: Option<SensorId>) -> Option<movement::Stance> {
        Some(movement::Stance { origin: self.guard, feet: self.guard, front: None })
    }

    fn mesh(&mut self, _: SpaceId) -> movement::Mesh {
        if self.corners.is_some() { movement::Mesh::Ready } else { movement::Mesh::Absent }
    }

    fn walking_path(&mut self, space: SpaceId, from: Vec3, to: Vec3, _: u32) -> Path {
        self.path(space, from, to).into()
    }

    /// To a body, the wall is 4 m high.
    fn free_share(&mut self, _: MoverId, from: Vec3, to: Vec3) -> f32 {
        let share = self.wall.map_or(1.0, |(z, _)| (z - from.z) / (to.z - from.z));
        let is_hit = self.obstacle(&Ray::new(SpaceId::default(), from, to, 1)).is_some();
        if is_hit && from.lerp(to, share).y < 4.0 { share } else { 1.0 }
    }
}

/// One guard at the origin that faces -Z and never moves by itself, and one target far behind it.
pub struct Scene {
    pub world: World,
    pub level: Level,
    pub guard: GuardIds,
    pub target: TargetId,
    pub notices: Vec<Notice>,
}

impl Scene {
    pub fn new(preset: &str) -> Self {
        let mut world = World::default();
        let (guard, target) =
            (world.add_guard(Profile::preset(preset).unwrap()), world.add_target());
        let level = Level { target: Vec3::Z * 100.0, ..Level::default() };
        let mut scene = Self { world, level, guard, target, notices: Vec::new() };
        scene.wait(TICK);
        scene
    }

    pub fn brain(&self) -> &Brain {
        self.world.brain(self.guard.brain).unwrap()
    }

    pub fn reason(&self) -> Reason {
        self.brain().cause().unwrap().transition.reason
    }

    /// Returns what happened meanwhile.
    pub fn wait(&mut self, seconds: f32) -> Vec<Event> {
        (0..(seconds / TICK).round() as u32).for_each(|_| self.world.tick(TICK, &mut self.level));
        self.notices.extend(self.world.drain_notices());
        self.world.drain_events().collect()
    }

    /// Returns the seconds that it took.
    pub fn until(&mut self, state: State) -> f32 {
        let ticks = (1..2000).find(|_| {
            self.wait(TICK);
            self.brain().state() == state
        });
        ticks.expect("it never gets there") as f32 * TICK
    }

    pub fn hit_from(&mut self, point: Vec3) {
        self.world.report_damage(self.guard.brain, Some(self.target), None, point);
    }

    pub fn noise(&mut self, origin: Vec3, radius: f32) {
        self.world.make_noise(hearing::Noise { origin, radius, ..Default::default() });
    }
}

/// Squares of 1 m, with their lowest corners at each `#`.
pub fn tiles(rows: &[&str], height: f32) -> Vec<Triangle> {
    let cells = rows.iter().enumerate().flat_map(|(z, row)| {
        row.match_indices('#').map(move |(x, _)| Vec3::new(x as f32, height, z as f32))
    });
    cells.flat_map(|at| Triangle::rectangle(at, Vec3::X + Vec3::Z)).collect()
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}
