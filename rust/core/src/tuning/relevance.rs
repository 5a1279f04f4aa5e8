//! Which tunables have an effect, given the others, so that an inspector can hide the rest.

use super::awareness::AwarenessTuning;
use super::brain::{BrainTuning, IdleBehavior, NoiseReaction, TargetReaction};
use super::door::DoorTuning;
use super::mover::{MoveMode, MoverTuning};
use super::sensor::SensorTuning;
use super::target::{GaitSetting, TargetTuning};

pub trait Relevance {
    /// Whether the tunable or other property called `name` has an effect.
    fn applies(&self, _name: &str) -> bool {
        true
    }
}

impl Relevance for SensorTuning {
    fn applies(&self, name: &str) -> bool {
        match name {
            "hearing_mask" | "hearing_radius" | "wall_muffling" => self.hearing_enabled,
            "close_range_behind" => self.sight_enabled && self.close_range > 0.0,
            "peripheral_range" => self.sight_enabled && self.has_peripheral_vision(),
            "instant_through_walls" => self.sight_enabled && self.instant_range > 0.0,
            "sight_mask"
            | "low_cover_mask"
            | "sight_range"
            | "sight_angle"
            | "sight_angle_vertical"
            | "close_range"
            | "peripheral_angle"
            | "sees_shoulders"
            | "instant_range"
            | "blocked_by_characters" => self.sight_enabled,
            _ => self.sight_enabled || !name.starts_with("range_"),
        }
    }
}

impl SensorTuning {
    pub fn has_peripheral_vision(&self) -> bool {
        self.peripheral_angle > self.sight_angle
    }
}

impl Relevance for TargetTuning {
    fn applies(&self, name: &str) -> bool {
        match name {
            "running_speed" => self.gait == GaitSetting::Auto,
            "noise_scale" => self.footsteps_enabled,
            _ => true,
        }
    }
}

impl Relevance for BrainTuning {
    fn applies(&self, name: &str) -> bool {
        match name {
            "sweep_angle" | "sweep_time" => self.idle_behavior == IdleBehavior::Sweep,
            "ambush_radius" => self.target_reaction == TargetReaction::Ambush,
            "caution_range" | "caution_fill" => self.caution_time > 0.0,
            "hurries" | "glimpse_threshold" | "investigators" => {
                self.noise_reaction != NoiseReaction::Watch
            }
            "call_delay" | "call_interval" | "calls_without_sight" => self.alert_radius > 0.0,
            _ => true,
        }
    }
}

impl Relevance for MoverTuning {
    fn applies(&self, name: &str) -> bool {
        match name {
            "hover_height" => self.mode == MoveMode::Fly,
            "unchecked_distance" => self.mode != MoveMode::Crowd,
            _ => true,
        }
    }
}

impl Relevance for AwarenessTuning {}
impl Relevance for DoorTuning {}
