//! What all the states share: whom the guard is after, and where it wants to go and look.

use glam::Vec3;

use super::gaze::{CHEST, GAZE_DISTANCE, Gaze};
use super::travel::Travel;
use crate::awareness::Vigilance;
use crate::carry::Carry;
use crate::ids::{Name, TargetId};
use crate::rng::Rng;
use crate::space::{EYE_HEIGHT, Pose, level};
use crate::state::{Condition, Remark};
use crate::time::{Time, Timer};
use crate::tuning::BrainTuning;

/// The activity of a guard that is looking under and over things for its quarry.
pub(super) const STOOP: Name = arcstr::literal!("stoop");
/// The activities of an Unaware guard that has no other.
pub(super) const CAUTIOUS: Name = arcstr::literal!("cautious");
const ASLEEP: Name = arcstr::literal!("asleep");
const KNOCKED_OUT: Name = arcstr::literal!("knocked_out");

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    /// Whom it is after. A guard does not know when that one has been removed from the game.
    pub quarry: Option<TargetId>,
    /// The quarry as the game was last told, which is none once it has been removed.
    pub target: Option<TargetId>,
    /// The target that it last dealt damage, whom a persistent guard leaves for another.
    pub done_with: Option<TargetId>,
    pub travel: Option<Travel>,
    /// This takes the place of `travel` while it lasts.
    pub order: Option<Box<Order>>,
    pub gaze: Gaze,
    /// What it is doing at a waypoint, or one of the activities above. Empty is nothing.
    pub activity: Name,
    /// The level direction in which it last walked or faced.
    pub heading: Vec3,
    /// Where it was when last asked.
    pub feet: Option<Pose>,
    pub post: Option<Post>,
    pub rng: Option<Rng>,
    /// A spot that it has just investigated, and for how much longer it ignores noises there.
    pub dismissed: Option<(Vec3, Timer)>,
    /// Where it has just seen its quarry fall, and for how much longer a body there is no news.
    pub fallen: Option<(Vec3, Timer)>,
    /// What it has just said, and for how much longer it would not say that again.
    pub remark: Option<(Remark, Timer)>,
    pub caution: Caution,
    pub condition: Condition,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Caution {
    /// `Some` while it is cautious.
    pub time_left: Option<Timer>,
    /// It will be cautious once it has calmed down.
    pub is_shaken: bool,
    /// When its last two distractions began, the later one last, and when it last heard any noise.
    pub distractions: [Option<Time>; 2],
    pub last_noise: Option<Time>,
}

/// The game has sent it somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Order {
    pub travel: Travel,
    pub runs: bool,
    /// Whatever moves it has said that it can get no nearer.
    pub is_over: bool,
}

/// What a brain knows of the mover that takes it about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Legs {
    /// The navigation layers on which it plans.
    pub layers: u32,
    /// A flyer's height. The brain takes its feet to be that far below it, and so plans as a walker does.
    pub hover: Option<f32>,
    /// It has left its place to let a colleague by.
    pub is_aside: bool,
    /// Colleagues are keeping it from going straight.
    pub is_hindered: bool,
    pub walk_speed: f32,
}

impl Default for Legs {
    fn default() -> Self {
        Self { layers: u32::MAX, hover: None, is_aside: false, is_hindered: false, walk_speed: 1.5 }
    }
}

/// Where the guard was placed, and how it held its eyes there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Post {
    pub feet: Vec3,
    pub eye_height: f32,
    /// This includes the tilt of a camera that looks down.
    pub forward: Vec3,
}

impl Post {
    pub fn look_from(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.eye_height + self.forward * GAZE_DISTANCE
    }
}

impl Plan {
    pub fn is_cautious(&self) -> bool {
        self.caution.time_left.is_some()
    }

    pub fn vigilance(&self, tuning: &BrainTuning) -> Vigilance {
        let usual = Vigilance { condition: self.condition, ..Vigilance::default() };
        if self.is_cautious() {
            Vigilance { range: tuning.caution_range, fill: tuning.caution_fill, ..usual }
        } else {
            usual
        }
    }

    /// What it shows while it is Unaware and has nothing else to do.
    pub fn idle_activity(&self) -> Name {
        match self.condition {
            Condition::Asleep => ASLEEP,
            Condition::KnockedOut => KNOCKED_OUT,
            Condition::Awake if self.is_cautious() => CAUTIOUS,
            Condition::Awake => Name::new(),
        }
    }

    pub fn eye_above(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.post.map_or(EYE_HEIGHT, |post| post.eye_height)
    }

    /// The level `direction`, tilted as its eyes were at its post.
    pub fn tilted(&self, direction: Vec3) -> Vec3 {
        let forward = self.post.map_or(Vec3::NEG_Z, |post| post.forward);
        (direction * level(forward).length().max(0.01)).with_y(forward.y)
    }

    pub fn face(&mut self, direction: Vec3) {
        self.heading = level(direction).normalize_or(self.heading);
    }

    pub fn carry(&mut self, carry: Carry) {
        if let Some(at) = &mut self.gaze.at {
            // A sentry's look past the edge of its deck goes with the deck too.
            let own = || {
                self.feet
                    .filter(|_| self.quarry.is_none())
                    .and_then(|it| carry.motion_at(it.position))
            };
            *at =
                carry.motion_at(*at - CHEST).or_else(own).unwrap_or_default().transform_point3(*at);
        }
        let ordered = self.order.as_mut().map(|order| &mut order.travel);
        self.travel.iter_mut().chain(ordered).for_each(|travel| travel.carry(carry));
        if let Some(Pose { position, forward, up }) = &mut self.feet {
            carry.pose(position, [forward, up, &mut self.heading]);
        }
        if let Some(Post { feet, forward, .. }) = &mut self.post {
            carry.pose(feet, [forward]);
        }
        carry.points(self.dismissed.iter_mut().chain(&mut self.fallen).map(|(spot, _)| spot));
    }
}
