//! What came of a search, in words.

use super::floor::{Places, closed_doors};
use super::question::{Answer, Options, Request};
use crate::guard::Guard;
use crate::ids::{AwarenessId, PartId, SpaceId};
use crate::recording::guard_name;
use crate::simulation::Store;
use crate::space::ARRIVAL_RADIUS;
use crate::wording::Plain;

/// A door that the ghost gets this near to is one that it has come to.
const AT_DOOR: f32 = 1.5;

/// Why the goal cannot be reached in time even in an empty level. The quickest walk takes these `seconds`, if there is one.
pub(super) fn without_guards(
    store: &Store,
    space: SpaceId,
    places: &Places,
    seconds: Option<f32>,
    options: Options,
) -> String {
    let limit = Plain(options.time_limit);
    let why = if let Some(seconds) = seconds {
        format!("the walk alone takes {seconds:.0} s, and time_limit is {limit} s")
    } else if places.goal.is_some() {
        "something solid, or a step above step_height, is on the mesh in the way".into()
    } else {
        format!(
            "the goal is off the mesh, or no walk of {limit} s leads there without a door or a link"
        )
    };
    let doors = closed_doors(store, space).filter(|_| places.goal.is_none());
    let met = doors.filter(|(_, door)| places.points.iter().any(|it| door.is_within(*it, AT_DOOR)));
    let names: Vec<_> = met.map(|(name, _)| name.as_str()).collect();
    let doors = if names.is_empty() {
        String::new()
    } else {
        format!(" It came to closed doors: {}.", names.join(", "))
    };
    format!("No route was found, even with no guards: {why}.{doors}")
}

pub(super) fn summary(
    store: &Store,
    request: &Request,
    answer: &Answer,
    path_of: &dyn Fn(PartId) -> String,
) -> String {
    let options = request.options;
    let names = |ids: &[AwarenessId]| {
        let paths = ids.iter().map(|id| path_of(PartId::Awareness(*id)));
        let names: Vec<_> = paths.map(|it| guard_name(&it).to_owned()).collect();
        names.join(", ")
    };
    let mut text = match &answer.route {
        Some(route) => format!(
            "A route of {:.1} s leaves every guard Unaware. The highest meter is {:.0}, and it can be walked {} s early or late.",
            route.seconds(),
            answer.peak_awareness,
            Plain(answer.slack)
        ),
        None => format!(
            "No route was found within {} s, which does not prove that there is none.",
            Plain(options.time_limit)
        ),
    };
    let short = answer.route.as_ref().and_then(|it| Some(it.points.last()?.distance(request.goal)));
    if let Some(metres) = short.filter(|it| *it > ARRIVAL_RADIUS) {
        text += &format!(" It ends {metres:.1} m from the goal, where the floor does.");
    }
    if answer.is_roused {
        text += &format!(
            " Even with nobody there, these do not stay Unaware: {}.",
            names(&answer.blocked_by)
        );
    } else if !answer.blocked_by.is_empty() {
        text += &format!(" The way is closed by {}.", names(&answer.blocked_by));
    }
    if options.seeds > 1 {
        let (found, seeds) = (answer.share * options.seeds as f32, options.seeds);
        text += &format!(" There is a route for {found:.0} of {seeds} seeds.");
    }
    let is_stranded = |it: &&Guard| it.mover.is_none() && it.brain.destination().is_some();
    let stranded: Vec<_> =
        store.guards.values().filter(is_stranded).filter_map(|it| it.brain.awareness()).collect();
    if !stranded.is_empty() {
        text += &format!(
            " With no StealthMover, these were taken to stand still: {}.",
            names(&stranded)
        );
    }
    text
}
