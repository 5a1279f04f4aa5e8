//! A drawing as a 2D editor shows it.

use glam::{Affine3A, Mat3, Vec3};

use super::canvas::Drawing;
use super::fixtures::Fixture;
use super::handle::Setting;
use super::places::Subject;
use crate::ids::View;
use crate::plane::Plane;

/// What is drawn on the floor is lifted by less than this.
const ON_FLOOR: f32 = 0.06;
const HEIGHT: Setting = Setting::Sensor("sight_angle_vertical");

impl Subject {
    /// Its drawing in a 2D level, which is [laid flat](Plane::lay_flat).
    #[doc(hidden)]
    pub fn draw_flat(&self, plane: Plane, selected: bool) -> Drawing {
        let (mut flat, lay) = (self.clone(), |it: &mut Vec3| *it = plane.lay_flat(*it));
        match &mut flat {
            Self::Sensor(plan) => {
                [&mut plan.eye.position, &mut plan.eye.forward, &mut plan.eye.up]
                    .into_iter()
                    .for_each(lay);
                plan.call.iter_mut().for_each(|(feet, _)| lay(feet));
                // This puts the top and the bottom of the cone well clear of the floor.
                plan.tuning.sight_angle_vertical = 90.0;
            }
            Self::Target(figure, _) => {
                figure.offsets = Some(figure.points().map(|it| plane.lay_flat(it - figure.feet)));
                lay(&mut figure.feet);
            }
            Self::Route(route) => route.waypoints.iter_mut().for_each(|it| {
                lay(&mut it.position);
                it.facing.iter_mut().for_each(lay);
            }),
            Self::Zone { zone, .. } => lay_box(plane, &mut zone.to_local, &mut zone.size),
            Self::Cover { at, .. } | Self::Evidence { at, .. } | Self::Probe(at, _) => lay(at),
        }
        let mut drawing = flat.draw(selected).flattened(plane);
        if let Self::Target(figure, _) = self
            && figure.view == View::TopDown
        {
            drawing.labels.retain(|it| it.at != figure.chest());
        }
        drawing
    }
}

impl Fixture {
    /// As [`Subject::draw_flat`].
    #[doc(hidden)]
    pub fn draw_flat(&self, plane: Plane, selected: bool) -> Drawing {
        let (mut flat, lay) = (self.clone(), |it: &mut Vec3| *it = plane.lay_flat(*it));
        match &mut flat {
            Self::Door(doorway, _) => lay(&mut doorway.middle),
            Self::Alarm { alarm, .. } => lay(&mut alarm.at),
            Self::SoftCover { cover, .. } => lay_box(plane, &mut cover.to_local, &mut cover.size),
            Self::Waypoint { at, .. } | Self::Surface { at, .. } => lay(at),
        }
        flat.draw(selected).flattened(plane)
    }
}

fn lay_box(plane: Plane, to_local: &mut Affine3A, size: &mut Vec3) {
    let [x, y, z] = Vec3::AXES.map(|it| plane.lay_flat(it));
    let turn = Affine3A::from_mat3(Mat3::from_cols(x, y, z));
    (*to_local, *size) =
        (turn * *to_local * turn.inverse(), plane.lay_flat(*size).abs().with_y(ON_FLOOR));
}

impl Drawing {
    /// Only what lies on the floor, with pixels beside its metres.
    fn flattened(mut self, plane: Plane) -> Self {
        self.lines
            .retain(|(ends, _)| (ends[0].y - ends[1].y).abs() < 1e-4 && ends[0].y.abs() < ON_FLOOR);
        self.fills.retain(|(corners, _)| corners.iter().all(|it| it.y.abs() < ON_FLOOR));
        let height = self.handles.iter().find(|it| it.setting == HEIGHT).copied();
        self.labels.retain(|label| height.is_none_or(|it| it.at != label.at));
        self.handles.retain(|it| ![HEIGHT, Setting::ZoneSize(1)].contains(&it.setting));
        for label in &mut self.labels {
            let metres = label.text.strip_suffix(" m").and_then(|it| it.rsplit(' ').next());
            if let Some(metres) = metres.and_then(|it| it.parse::<f32>().ok()) {
                label.text += &format!(" ({:.0} px)", metres * plane.pixels_per_meter);
            }
        }
        self
    }
}
