use godot::global::Error;
use godot::prelude::*;
use wary_core::faction::Relation;
use wary_core::hearing::{LOUDEST, Noise};
use wary_core::save::SaveError;
use wary_core::tuning::{Limits, TuningError, Value};
use wary_core::{Command, Name};

use super::door;
use super::relation::{checked_kind, checked_pair};
use crate::registry::inbox::{self, Change};
use crate::runtime::{self, Runtime};
use crate::util::{
    Either, NodeKind, Property, Spatial, alive, arguments, describe, either, noise_radius,
    on_main_thread, require_main_thread, space_around, to_body, to_key, tree_root,
};

type Point = Either<Vector3, Vector2>;

/// The warning about a load names at most this many of those that it skipped.
const SKIPPED_NAMED: usize = 10;

/// What belongs to no node: making noises, raising alarms, relations between factions, saving and loading. It is a singleton: call `StealthServer.make_noise(self, 8.0)` from anywhere.
///
/// A noise made by a [StealthTarget]'s parent, or by a node below it, counts against that target. One made by a guard is not heard
/// by its own faction. Any other is nobody's, and draws guards without giving anyone away.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct StealthServer {
    base: Base<Object>,
    skipped: PackedStringArray,
}

#[godot_api]
impl StealthServer {
    /// They see and hear each other. Different factions start so.
    #[constant]
    const RELATION_HOSTILE: i64 = Relation::Hostile as i64;
    /// They take no notice of each other.
    #[constant]
    const RELATION_NEUTRAL: i64 = Relation::Neutral as i64;
    /// They take no notice of each other, and answer each other's calls.
    #[constant]
    const RELATION_ALLY: i64 = Relation::Ally as i64;

    /// Sets how two factions treat each other, both ways, until it is set again. It outlasts the scene, and is saved.
    /// Whoever hurts a guard is its target all the same. A [StealthRelation] does this with no code.
    #[func]
    fn set_relation(&self, a: StringName, b: StringName, relation: i64) {
        let pair = checked_pair(&a, &b).ok_or_else(|| {
            format!("set_relation() was given \"{a}\" and \"{b}\": pass two different factions")
        });
        if let Some((pair, relation)) =
            report(pair.and_then(|pair| Ok((pair, checked_kind(relation)?))))
        {
            inbox::post(Change::Command(Command::Relate(pair, relation).into()));
        }
    }

    /// How two factions treat each other. A faction is its own ally.
    #[func]
    fn get_relation(&self, a: StringName, b: StringName) -> i64 {
        if let Some(root) = godot::init::is_main_thread().then(tree_root).flatten() {
            inbox::open(&root);
        }
        let relation = runtime::with(|runtime| {
            runtime.world().relations().between(&a.to_string(), &b.to_string())
        });
        relation.unwrap_or_default() as i64
    }

    /// Makes a noise where `source` is, which carries `radius` metres in the open. Guards hear it in the next physics tick.
    #[func]
    fn make_noise(&self, source: Variant, radius: f64, #[opt(default = "")] kind: StringName) {
        emit("make_noise", &source, None, Ok(radius), &kind);
    }

    /// Makes a noise at `point`. `source` may be null, for a noise of nobody's in the main world.
    #[func]
    fn make_noise_at(
        &self,
        source: Variant,
        point: Vector3,
        radius: f64,
        #[opt(default = "")] kind: StringName,
    ) {
        emit("make_noise_at", &source, Some(Either::In3D(point)), Ok(radius), &kind);
    }

    /// As [method make_noise_at], in 2D. `point` is in pixels, and `radius` in metres.
    #[func]
    fn make_noise_at_2d(
        &self,
        source: Variant,
        point: Vector2,
        radius: f64,
        #[opt(default = "")] kind: StringName,
    ) {
        emit("make_noise_at_2d", &source, Some(Either::In2D(point)), Ok(radius), &kind);
    }

    /// Makes a noise whose radius is the project setting `wary/noise/<kind>`. Built in: `crouched_step`, `walk`, `run`, `door`,
    /// `suppressed_shot` and `gunshot`. Add a setting to add a kind.
    #[func]
    fn make_noise_of_kind(&self, source: Variant, kind: StringName) {
        emit(
            "make_noise_of_kind",
            &source,
            None,
            noise_radius(&kind.to_string()).map(f64::from),
            &kind,
        );
    }

    /// Calls every guard of `faction`, and its allies, within `radius` of `point` in the main world. They run there with no
    /// hold, as Suspicious guards, and pass nothing on.
    #[func]
    fn raise_alarm(&self, faction: StringName, point: Vector3, radius: f64) {
        raise("raise_alarm", &faction, Either::In3D(point), radius);
    }

    /// As [method raise_alarm], in 2D. `point` is in pixels, and `radius` in metres.
    #[func]
    fn raise_alarm_2d(&self, faction: StringName, point: Vector2, radius: f64) {
        raise("raise_alarm_2d", &faction, Either::In2D(point), radius);
    }

    /// Says that you have moved the whole world by `offset`, as a game with a floating origin does. Call it in the same frame.
    /// Posts, paths and all that guards remember move too.
    #[func]
    fn shift_origin(&self, offset: Vector3) {
        shift(arguments::point(offset, "shift_origin"));
    }

    /// As [method shift_origin], in 2D, with `offset` in pixels.
    #[func]
    fn shift_origin_2d(&self, offset: Vector2) {
        shift(arguments::point(offset, "shift_origin_2d"));
    }

    /// Every guard's meters, memory, timers, plans and random stream, to store in your save file. Positions and tuning are
    /// yours to save.
    #[func]
    fn save_state(&self) -> PackedByteArray {
        if !require_main_thread() {
            return PackedByteArray::new();
        }
        let saved = runtime::with(Runtime::save).unwrap_or_else(|| Runtime::default().save());
        report(saved).map(PackedByteArray::from).unwrap_or_default()
    }

    /// Resumes from what [method save_state] returned. Put your nodes back first. Guards are matched by `save_id` or node path,
    /// and those that no longer exist are skipped with one warning. Bytes that are damaged, too large or from a newer Wary
    /// give an error and change nothing.
    #[func(gd_self)]
    fn load_state(mut this: Gd<Self>, bytes: Variant) -> Error {
        if !require_main_thread() {
            return Error::ERR_UNAVAILABLE;
        }
        // A damaged file gives null, or anything else.
        let bytes = bytes.try_to::<PackedByteArray>().unwrap_or_default();
        let load = |runtime: &mut Runtime| runtime.load(bytes.as_slice());
        let outcome = runtime::with(load).unwrap_or_else(|| load(&mut Runtime::default()));
        report(outcome.as_ref());
        match outcome {
            Ok(skipped) => {
                if !skipped.is_empty() {
                    let examples = skipped[..skipped.len().min(SKIPPED_NAMED)].join(", ");
                    godot_warn!(
                        "StealthServer: skipped {} in the save that are not in the game: {examples}.",
                        skipped.len()
                    );
                }
                this.bind_mut().skipped =
                    skipped.iter().map(|name| GString::from(name.as_str())).collect();
                door::follow_load();
                Error::OK
            }
            Err(SaveError::Damaged) => Error::ERR_FILE_CORRUPT,
            Err(SaveError::TooLarge) => Error::ERR_INVALID_DATA,
            Err(SaveError::NotASave | SaveError::Newer(_)) => Error::ERR_FILE_UNRECOGNIZED,
        }
    }

    /// The `save_id`s and paths that the last successful [method load_state] found nothing for.
    #[func]
    fn get_skipped_on_load(&self) -> PackedStringArray {
        self.skipped.clone()
    }

    /// The radius of a kind of noise, in metres, from the project settings.
    #[func]
    fn get_noise_radius(&self, kind: StringName) -> f32 {
        report(noise_radius(&kind.to_string())).unwrap_or(0.0)
    }
}

fn report<T>(outcome: Result<T, impl std::fmt::Display>) -> Option<T> {
    arguments::reported("StealthServer", outcome)
}

fn raise(method: &str, faction: &StringName, point: Point, radius: f64) {
    let is_2d = point.is_2d();
    let checked = either!(point, it => arguments::point(it, method)).and_then(|point| {
        Ok((point, checked_radius(radius).map_err(|problem| format!("in {method}(), {problem}"))?))
    });
    let (Some((point, radius)), faction) = (report(checked), Name::from(faction.to_string()))
    else {
        return;
    };
    on_main_thread(move || {
        if let Some(space) = tree_root().and_then(|root| space_around(&root, is_2d)) {
            runtime::with(|runtime| {
                runtime.apply(Command::RaiseAlarm { space, faction, point, radius })
            });
        }
    });
}

fn shift(offset: Result<glam::Vec3, String>) {
    if let Some(offset) = report(offset) {
        on_main_thread(move || {
            runtime::with(|runtime| runtime.shift_origin(offset)).unwrap_or_default()
        });
    }
}

fn emit(
    method: &'static str,
    source: &Variant,
    point: Option<Point>,
    radius: Result<f64, String>,
    kind: &StringName,
) {
    let Some(source) = report(arguments::node(source, method)) else { return };
    let (source, kind) = (source.map(|node| node.instance_id()), kind.to_string());
    on_main_thread(move || {
        let source = source.and_then(alive);
        if let Some(mut noise) =
            report(radius.and_then(|it| place_noise(method, source.as_ref(), point, it))).flatten()
        {
            noise.kind = kind.into();
            runtime::with(|runtime| {
                if let Some(source) = source {
                    attribute(&mut noise, &source, runtime);
                }
                runtime.apply(Command::MakeNoise(noise));
            });
        }
    });
}

fn checked_radius(radius: f64) -> Result<f32, TuningError> {
    let radius = Limits::Number(LOUDEST).admit("radius", Value::Number(radius))?;
    Ok(f64::from_value(radius).unwrap_or_default() as f32)
}

/// `None` if there is no world for it to be in.
fn place_noise(
    method: &str,
    source: Option<&Gd<Node>>,
    point: Option<Point>,
    radius: f64,
) -> Result<Option<Noise>, String> {
    let by = || source.map(|node| format!(" by {}", describe(node))).unwrap_or_default();
    let radius =
        checked_radius(radius).map_err(|problem| format!("in {method}(){}, {problem}", by()))?;
    let present = source.filter(|node| node.is_inside_tree()).cloned();
    let own_position = || {
        Some(match Spatial::of(present.as_ref()?)? {
            Either::In3D(it) => Either::In3D(it.get_global_position()),
            Either::In2D(it) => Either::In2D(it.get_global_position()),
        })
    };
    let point = point.or_else(own_position);
    let point = point.ok_or_else(|| format!("{method}(){} has no position: pass a Node3D or a Node2D that is in the scene, or use make_noise_at()", by()))?;
    let (is_2d, origin) = (point.is_2d(), either!(point, it => arguments::point(it, method))?);
    let within = present.or_else(tree_root);
    let space = within.and_then(|node| space_around(&node, is_2d));
    Ok(space.map(|stage| Noise { stage, origin, radius, ..Noise::default() }))
}

fn attribute(noise: &mut Noise, source: &Gd<Node>, runtime: &Runtime) {
    let (registry, world) = (runtime.registry(), runtime.world());
    noise.source = Some(to_key(source.instance_id()));
    noise.body = Some(to_body(source.instance_id()));
    noise.target = registry.target_above(source);
    let of_sensor = || {
        let sensor = *world.awareness(registry.awareness_above(source)?)?.sensors().first()?;
        Some(world.sensor(sensor)?.tuning.faction.clone())
    };
    noise.faction = of_sensor().or_else(|| Some(world.faction_of(registry.brain_above(source)?)));
}
