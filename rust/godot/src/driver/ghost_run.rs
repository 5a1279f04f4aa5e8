//! Answers the editor's question about a ghost route once the level has settled, and quits.

use glam::Vec3;
use godot::prelude::*;
use wary_core::ghost::{GhostError, Options};
use wary_core::tuning::Value;
use wary_core::{PartId, TargetId};

use crate::lab::ghost;
use crate::lab::ghost_job::{Job, PROGRESS, QUESTION, Question, RECORDING, SUMMARY};
use crate::runtime::{self, Runtime};
use crate::util::{NodeKind, Spatial, either, to_native};

/// The player is put at the start after this many ticks, and the search is tried after as many more, until the mesh is there.
const SETTLING: u32 = 10;
const MOST_TRIES: u32 = 30;

pub fn start_if_asked(mut tree: Gd<SceneTree>) -> Option<()> {
    let job = Job::given()?;
    let question: Question = serde_json::from_str(&job.read(QUESTION)?).ok()?;
    let (mut ticks, mut owner) = (0_u32, tree.clone());
    let run = Callable::from_linked_fn("wary_ghost_run", &tree, move |_| {
        ticks += 1;
        if ticks == SETTLING {
            question.start.and_then(put_player_at);
        } else if ticks.is_multiple_of(SETTLING)
            && let Some(outcome) = runtime::with(|it| answer(it, &question, &job))
            && (outcome.is_ok() || ticks >= SETTLING * MOST_TRIES)
        {
            job.write(SUMMARY, outcome.unwrap_or_else(|problem| problem.into()));
            owner.quit();
        }
    });
    tree.connect("physics_frame", &run);
    Some(())
}

/// The first target that is no guard.
fn player(runtime: &Runtime) -> Option<TargetId> {
    let world = runtime.world();
    let mut targets = world.targets().filter(|(_, it)| it.feet().is_some());
    Some(
        targets
            .find(|(_, it)| world.brains().all(|(_, guard)| guard.place.body != it.place.body))?
            .0,
    )
}

fn put_player_at(start: Vec3) -> Option<()> {
    let (body, feet) = runtime::with(|runtime| {
        let id = player(runtime)?;
        runtime.body_of(PartId::Target(id)).zip(runtime.world().target(id)?.feet())
    })??;
    let mut body = Spatial::of(&body)?;
    let place = body.position() + start - feet;
    either!(&mut body, it => it.set_global_position(to_native(place)));
    Some(())
}

fn answer(runtime: &mut Runtime, question: &Question, job: &Job) -> Result<String, &'static str> {
    let target =
        player(runtime).ok_or("This level has no player. Add one that has a StealthTarget.")?;
    let (mut options, mut told) = (Options::default(), 0);
    for (name, number) in &question.options {
        options.set(name, Value::Number(*number)).map_err(|_| "An option is out of its range.")?;
    }
    let request = ghost::request(runtime, target, question.goal, options);
    let answer = runtime.find_ghost_route(&request, &mut |done| {
        let percent = (done * 100.0) as u32;
        if percent > told {
            told = percent;
            job.write(PROGRESS, percent.to_string());
        }
    });
    let answer = answer.map_err(|error| match error {
        GhostError::NoMesh => {
            "The start is not on a navigation mesh. Bake one, or pick another start."
        }
        _ => "The player left the level as it started.",
    })?;
    let bytes = answer.recording.to_bytes().ok().filter(|_| answer.recording.seconds() > 0.0);
    bytes.and_then(|bytes| job.write(RECORDING, bytes));
    Ok(answer.summary)
}
