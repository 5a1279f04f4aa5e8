//! Going somewhere: arriving, and noticing that it is getting nowhere.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Turn;
use crate::log::Note;
use crate::metronome::run_down;
use crate::world::TOP_SPEED;
use crate::{Event, Surroundings};

/// A guard this near to its destination, across the floor, has arrived.
pub const ARRIVAL_RADIUS: f32 = 0.5;
/// Points further apart in height are on different floors.
pub const SAME_FLOOR: f32 = 1.5;
const STUCK_AFTER: f32 = 2.0;
/// Progress is getting this much nearer than ever before, or going a whole stride on a way round.
const GAIN: f32 = 0.1;
const STRIDE: f32 = 0.75;
/// Positions cost an engine call, so they are read only as often as arriving is possible.
const LONGEST_BETWEEN_CHECKS: f32 = 0.2;

/// What a walk is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Errand {
    Waypoint(u16),
    Post,
    Wander,
    Investigate,
    Mill,
    Chase,
    Ambush,
    LastKnown,
    Cover,
}

impl fmt::Display for Errand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Waypoint(index) => {
                return write!(f, "going to waypoint {}", u32::from(*index) + 1);
            }
            Self::Post => "returning to my post",
            Self::Wander => "wandering to a spot",
            Self::Investigate => "investigating",
            Self::Mill => "milling about",
            Self::Chase => "closing in",
            Self::Ambush => "lying in ambush",
            Self::LastKnown => "searching the last known position",
            Self::Cover => "checking a hiding place",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Travel {
    pub to: Vec3,
    pub errand: Errand,
    /// Where it last made progress, and the nearest that it has been.
    progress: Option<(Vec3, f32)>,
    until_stuck: f32,
    until_check: f32,
}

impl Travel {
    pub fn excuse_delay(&mut self) {
        self.until_stuck = STUCK_AFTER;
    }

    pub fn until_next_check(&self) -> f32 {
        self.until_check.min(self.until_stuck)
    }

    pub fn pass_time(&mut self, seconds: f32) {
        self.until_check -= seconds;
        self.until_stuck -= seconds;
    }
}

pub(super) fn has_reached(feet: Vec3, point: Vec3) -> bool {
    (point - feet).with_y(0.0).length() <= ARRIVAL_RADIUS && (point.y - feet.y).abs() <= SAME_FLOOR
}

impl Turn<'_> {
    pub(super) fn go(&mut self, errand: Errand, to: Vec3) {
        match &mut self.mind.travel {
            Some(travel) if travel.errand == errand && travel.to == to => return,
            // A destination that moves is the same walk, and its moving is not the guard's progress.
            Some(travel) if travel.errand == errand => {
                travel.to = to;
                travel.progress = travel.progress.map(|(anchor, _)| (anchor, anchor.distance(to)));
            }
            travel => {
                *travel = Some(Travel {
                    to,
                    errand,
                    progress: None,
                    until_stuck: STUCK_AFTER,
                    until_check: 0.0,
                });
                // Strolls are frequent and say little, so they would crowd the log.
                if !matches!(errand, Errand::Wander | Errand::Mill) {
                    self.note(Note::Going(errand, to));
                }
            }
        }
        self.shared.events.push(Event::DestinationChanged(self.id, to));
    }

    /// Whether it has nowhere left to go, having arrived or got stuck.
    pub(super) fn travel(&mut self, dt: f32, around: &mut impl Surroundings) -> bool {
        let Some(travel) = &mut self.mind.travel else { return true };
        let out_of_time = run_down(&mut travel.until_stuck, dt);
        if !run_down(&mut travel.until_check, dt) && !out_of_time {
            return false;
        }
        let mut travel = *travel;
        let feet = self.locate(around).position;
        let distance = feet.distance(travel.to);
        match travel.progress {
            None => travel.progress = Some((feet, distance)),
            Some((anchor, nearest))
                if distance < nearest - GAIN || feet.distance(anchor) > STRIDE =>
            {
                self.mind.heading = (feet - anchor).with_y(0.0).normalize_or(self.mind.heading);
                (travel.progress, travel.until_stuck) =
                    (Some((feet, distance.min(nearest))), STUCK_AFTER);
            }
            Some(_) if out_of_time && !has_reached(feet, travel.to) => {
                self.note(Note::Stuck { at: feet, metres_left: distance });
                self.shared.events.push(Event::Stuck(self.id));
                self.mind.travel = None;
                return true;
            }
            Some(_) => {}
        }
        travel.until_check = ((distance - ARRIVAL_RADIUS) / TOP_SPEED).min(LONGEST_BETWEEN_CHECKS);
        self.mind.travel = (!has_reached(feet, travel.to)).then_some(travel);
        self.mind.travel.is_none()
    }
}
