//! Asking the running game for a ghost route.

use glam::Vec3;
use godot::classes::{Engine, ProjectSettings};
use godot::meta::GodotImmutable;
use godot::prelude::*;
use wary_core::ghost::{Answer, Options, Request};
use wary_core::{PartId, TargetId};

use super::recordings::named_values;
use crate::runtime::{self, Runtime};
use crate::util::{
    AnyCollisionObject, NodeKind, arguments, either, from_variant, is_2d, reported,
    require_main_thread, to_native,
};

const METHOD: &str = "find_ghost_route";

/// A dictionary that can be left out.
#[derive(Clone, Debug, Default, GodotConvert)]
#[godot(transparent)]
pub struct GivenOptions(pub VarDictionary);

// SAFETY: the default is made read-only, and holds nothing that could be changed.
unsafe impl GodotImmutable for GivenOptions {
    fn into_runtime_immutable(self) -> Self {
        Self(self.0.into_read_only())
    }
}

impl GivenOptions {
    pub fn checked(&self) -> Result<Options, String> {
        let mut options = Options::default();
        for (name, value) in named_values(&self.0) {
            options.set(&name, value).map_err(|error| format!("in {METHOD}(), {error}"))?;
        }
        Ok(options)
    }
}

pub fn request(runtime: &Runtime, target: TargetId, goal: Vec3, options: Options) -> Request {
    let body = runtime.body_of(PartId::Target(target)).and_then(|it| AnyCollisionObject::of(&it));
    let mask = body.map(|it| either!(it, it => it.get_collision_mask())).filter(|it| *it != 0);
    let dt = 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32;
    Request { target, goal, options, mask: mask.unwrap_or(u32::MAX), dt }
}

/// Bad input gets one error, and an answer that has found nothing.
pub fn for_script(target: &Variant, goal: &Variant, options: &GivenOptions) -> VarDictionary {
    let found = require_main_thread().then(|| find(target, goal, options));
    let answer = found.map(|it| it.unwrap_or_else(refusal)).unwrap_or_default();
    let is_2d = goal.get_type() == VariantType::VECTOR2;
    let guards = runtime::with(|runtime| {
        let guards = answer.blocked_by.iter();
        guards.filter_map(|id| runtime.body_of(PartId::Awareness(*id))).collect::<Array<_>>()
    });
    let route = answer.route.clone().unwrap_or_default();
    let points = route.points.iter().copied();
    let points = match is_2d {
        true => points.map(to_native::<Vector2>).collect::<PackedVector2Array>().to_variant(),
        false => points.map(to_native::<Vector3>).collect::<PackedVector3Array>().to_variant(),
    };
    vdict! {
        "found" => answer.route.is_some(),
        "points" => &points,
        "times" => &PackedFloat32Array::from(route.times),
        "crouching" => &route.crouching.into_iter().collect::<Array<bool>>(),
        "peak_awareness" => answer.peak_awareness,
        "slack" => answer.slack,
        "share" => answer.share,
        "blocked_by" => &guards.unwrap_or_default(),
        "summary" => answer.summary,
    }
}

fn refusal(problem: String) -> Answer {
    reported("StealthLab", Err::<(), _>(&problem));
    let mut answer = Answer::default();
    answer.summary = format!("No search was made: {problem}.");
    answer
}

fn find(target: &Variant, goal: &Variant, options: &GivenOptions) -> Result<Answer, String> {
    let (node, options) = (arguments::node(target, METHOD)?, options.checked()?);
    let no_target = || {
        format!(
            "{METHOD}() was given {target}: pass a StealthTarget that is in the tree, or its parent"
        )
    };
    let node = node.ok_or_else(no_target)?;
    let id = runtime::with(|runtime| runtime.registry().target_of(&node))
        .flatten()
        .ok_or_else(no_target)?;
    let marker = runtime::with(|it| it.registry().node_inside(PartId::Target(id)));
    let is_2d = marker.flatten().is_some_and(|it| is_2d(&it));
    let kind = if is_2d { VariantType::VECTOR2 } else { VariantType::VECTOR3 };
    let point = from_variant(goal).filter(|it| it.is_finite() && goal.get_type() == kind);
    let dimensions = if is_2d { 2 } else { 3 };
    let point = point
        .ok_or(format!("{METHOD}() was given the goal {goal}: pass a finite Vector{dimensions}"))?;
    let setting = format!("physics/{dimensions}d/run_on_separate_thread");
    if ProjectSettings::singleton().get_setting(&setting).booleanize()
        && !Engine::singleton().is_in_physics_frame()
    {
        return Err(format!("physics has its own thread, so call {METHOD}() in a physics frame"));
    }
    let answer =
        runtime::with(|it| it.find_ghost_route(&request(it, id, point, options), &mut |_| {}));
    answer.ok_or_else(no_target)?.map_err(|error| format!("in {METHOD}(), {error}"))
}
