//! The kinds of noise that every game starts with.

use crate::ids::Name;
use crate::target::Gait;
use crate::tuning::Scale;

/// Each kind's name and default radius. The three steps come first, in the order of [`Step`].
pub const BUILT_IN_NOISES: [(Name, f32); 6] = [
    (arcstr::literal!("crouched_step"), 2.0),
    (arcstr::literal!("walk"), 6.0),
    (arcstr::literal!("run"), 14.0),
    (arcstr::literal!("door"), 8.0),
    (arcstr::literal!("suppressed_shot"), 8.0),
    (arcstr::literal!("gunshot"), 40.0),
];

/// The radii that a noise may have.
pub const LOUDEST: Scale = Scale::metres(60.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Crouched,
    Walk,
    Run,
}

impl Step {
    pub const ALL: [Self; 3] = [Self::Crouched, Self::Walk, Self::Run];

    /// Crouched steps are quiet at any gait.
    pub fn of(gait: Gait, crouching: bool) -> Option<Self> {
        match (gait, crouching) {
            (Gait::Still, _) => None,
            (_, true) => Some(Self::Crouched),
            (Gait::Walk, false) => Some(Self::Walk),
            (Gait::Run, false) => Some(Self::Run),
        }
    }

    pub fn kind(self) -> Name {
        BUILT_IN_NOISES[self as usize].0.clone()
    }
}

/// How far each [`Step`] carries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepRadii(pub [f32; 3]);

impl StepRadii {
    pub fn of(&self, step: Step) -> f32 {
        self.0[step as usize]
    }
}

impl Default for StepRadii {
    fn default() -> Self {
        Self(Step::ALL.map(|step| BUILT_IN_NOISES[step as usize].1))
    }
}
