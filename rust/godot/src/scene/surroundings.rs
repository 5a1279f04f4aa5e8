//! The core's questions, and where each is answered.

use glam::Vec3;
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::brain::Route;
use wary_core::light::LightReading;
use wary_core::{
    Body, BrainId, EvidenceId, Figure, Name, Pose, Ray, SensorId, Stage, Surroundings, TargetId,
};

use super::figure::Tracker;
use super::{Scene, stage};
use crate::convert::{alive, from_key, from_vector, pose_of};
use crate::light::{LightQuery, RenderLayers};
use crate::nodes::StealthRoute;
use crate::runtime::MemberId;

impl Surroundings for Scene {
    fn eye(&mut self, sensor: SensorId) -> Option<Pose> {
        let link = self.members.link_inside(MemberId::Sensor(sensor))?;
        pose_of(link.spatial.as_ref()?.get_global_transform(), link.model_front)
    }

    fn expect_eye(&mut self, sensor: SensorId) {
        self.members.prefetch(MemberId::Sensor(sensor));
    }

    fn feet(&mut self, brain: BrainId) -> Option<Pose> {
        let link = self.members.link_inside(MemberId::Brain(brain))?;
        pose_of(
            link.body
                .as_ref()?
                .get_global_transform()
                .translated(Vector3::DOWN * link.feet_below_origin),
            false,
        )
    }

    fn figure(&mut self, target: TargetId) -> Option<Figure> {
        let link = self.members.link_inside(MemberId::Target(target))?;
        let marker = link.spatial.as_ref()?;
        let body = link.body.as_ref().unwrap_or(marker);
        let tracker = link.tracker.get_or_insert_with(|| Tracker::new(body).into());
        Some(tracker.figure(body, marker, self.dt))
    }

    fn evidence(&mut self, evidence: EvidenceId) -> Option<Vec3> {
        Some(from_vector(
            self.members
                .link_inside(MemberId::Evidence(evidence))?
                .spatial
                .as_ref()?
                .get_global_position(),
        ))
    }

    fn obstacle(&mut self, ray: &Ray) -> Option<Name> {
        let Some(stage) = stage::find(&mut self.stages, ray.stage) else {
            return Some("a world not yet ready".into());
        };
        self.rays += 1;
        if let Some(obstacle) = stage.survey.obstacle(ray, &mut self.solids) {
            self.rays_spared += 1;
            return obstacle;
        }
        let caster =
            if ray.blocked_by_characters { &mut stage.strict_sight } else { &mut stage.sight };
        caster.obstacle(ray, &mut self.solids)
    }

    fn light(&mut self, stage: Stage, body: Option<Body>, points: &[Vec3]) -> LightReading {
        self.read_light(
            stage,
            body,
            RenderLayers::Of(body.and_then(|body| from_key(body.0))),
            points,
        )
    }

    fn path(&mut self, stage: Stage, from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.stage(stage).map(|stage| stage.navigation.path(from, to, u32::MAX)).unwrap_or_default()
    }

    fn has_paths(&mut self, stage: Stage) -> bool {
        self.stage(stage).is_some_and(|stage| stage.navigation.has_mesh())
    }

    fn route(&mut self, brain: BrainId) -> Option<Route> {
        alive::<StealthRoute>(self.members.link(MemberId::Brain(brain))?.route?)?.bind().to_route()
    }

    fn marked_cover(&mut self, stage: Stage) -> Vec<Vec3> {
        self.scenery.cover(stage)
    }
}

impl Scene {
    fn read_light(
        &mut self,
        stage: Stage,
        body: Option<Body>,
        layers: RenderLayers,
        points: &[Vec3],
    ) -> LightReading {
        let Some(built) = stage::find(&mut self.stages, stage) else {
            return LightReading::default();
        };
        let query =
            LightQuery { stage, points, layers, scale: self.settings.light, clock: self.clock };
        self.scenery.read_light(&query, |from, to| {
            let ray =
                Ray { ends: [None, body], ..Ray::new(stage, from, to, self.settings.shadow_mask) };
            self.rays += 1;
            built.shadows.obstacle(&ray.short_of_surface(), &mut self.solids).is_some()
        })
    }

    pub(super) fn measure_probes(&mut self) {
        let probes: SmallVec<[_; 8]> =
            self.scenery.probes.all().map(|(stage, probe)| (stage, probe.clone())).collect();
        for (stage, mut probe) in probes {
            let due = probe.bind().due_measurement(self.clock);
            if let Some((point, layers, body)) = due {
                let reading = self.read_light(stage, body, RenderLayers::These(layers), &[point]);
                probe.bind_mut().record(point, reading, self.clock);
            }
        }
    }
}
