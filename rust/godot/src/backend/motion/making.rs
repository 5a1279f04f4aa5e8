//! Making a motion. It is done with nothing borrowed, since moving a node can run the game's code.

use godot::prelude::*;
use wary_core::movement::Outcome;

use super::body::{Attempt, Body, Kind};
use super::character;
use super::placing::{glide, turn_in_place};
use super::rigid;
use super::turning::Pivot;
use crate::util::{Spatial, either};

pub struct Move {
    pub attempt: Attempt,
    pub body: Body,
    pub head: Option<InstanceId>,
    /// This takes the place of the turn in 2D.
    pub pivot: Option<Pivot>,
    /// `None` until it is made, and if the game has taken the body away meanwhile.
    pub outcome: Option<Outcome>,
}

impl Move {
    pub fn make(&mut self) {
        let Self { attempt, body: Body { node, kind }, head, pivot, outcome } = self;
        pivot.take().into_iter().for_each(Pivot::make);
        if let Some(head) = *head
            && let Some(turn) = attempt.motion.turn.take()
            && let Some(mut head) = Spatial::inside(head)
        {
            turn_in_place(&mut head, Some(turn));
        }
        if !node.is_inside() {
            return;
        }
        *outcome = match kind {
            Kind::Character(body) => character::make(attempt, node, body),
            Kind::Rigid(body) if !either!(&*body, it => it.is_freeze_enabled()) => {
                rigid::make(attempt, node, body)
            }
            Kind::Rigid(_) | Kind::Other => {
                attempt.velocity = None;
                Some(glide(node, attempt.motion.velocity, attempt.motion.turn, attempt.dt))
            }
        };
    }
}
