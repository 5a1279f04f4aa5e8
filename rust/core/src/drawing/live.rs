//! A running game: what each guard sees, remembers and plans.

use glam::Vec3;

use super::canvas::{Drawing, LIFT, across, noise_text};
use super::ink::Ink;
use super::sensor::usual_range;
use crate::hearing::Echoes;
use crate::ids::{BrainId, SpaceId, View};
use crate::movement::{Delay, Mover};
use crate::search::Belief;
use crate::sensor::Sensor;
use crate::sight::RayResult;
use crate::simulation::{Simulation, Store};
use crate::space::{ARRIVAL_RADIUS, Pose};
use crate::target::Appearance;

/// More than this cannot be read, and a horde would slow the game.
const MOST_SENSORS: usize = 24;
const MOST_BELIEFS: usize = 4;
/// Another guard must be this much nearer to take the place of the one that is being shown.
const NEARER_BY: f32 = 1.0;
/// For how many seconds a guard shows why it could not get somewhere.
const TROUBLE_SHOWN: f64 = 5.0;

pub(crate) fn nearest_guard(
    store: &Store,
    space: SpaceId,
    viewpoint: Vec3,
    shown: Option<BrainId>,
) -> Option<BrainId> {
    let targets = store.targets.values().filter(|target| target.place.stage == Some(space));
    let feet = targets.filter_map(|target| target.feet());
    let player = feet.min_by(|a, b| a.distance(viewpoint).total_cmp(&b.distance(viewpoint)));
    let distance = |id: BrainId| {
        let eye = store.first_sensor(id).and_then(|sensor| store.sensors[sensor].eye());
        let metres = eye.map_or(f32::MAX, |it| it.position.distance(player.unwrap_or(viewpoint)));
        if shown == Some(id) { metres - NEARER_BY } else { metres }
    };
    let guards = store.guards.iter().filter(|(_, it)| it.brain.place.stage == Some(space));
    guards.map(|(id, _)| (id, distance(id))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
}

pub(crate) fn draw(
    sim: &Simulation,
    echoes: &Echoes,
    (space, view): (SpaceId, View),
    viewpoint: Vec3,
    chosen: Option<BrainId>,
) -> Drawing {
    let store = &sim.store;
    let guard_of = |sensor| store.awareness_fed_by(sensor)?.brain();
    let is_chosen = |sensor| chosen.is_some() && guard_of(sensor) == chosen;
    let shown =
        store.sensors.iter().filter(|(_, it)| it.place.stage == Some(space) && it.tuning.enabled);
    let mut eyes: Vec<_> = shown.filter_map(|(id, sensor)| Some((id, sensor.eye()?))).collect();
    // The bits of a distance sort as the distance does.
    eyes.sort_by_cached_key(|(id, eye)| {
        (!is_chosen(*id), eye.position.distance(viewpoint).to_bits())
    });

    let mut drawing = Drawing::default();
    for (id, eye) in eyes.into_iter().take(MOST_SENSORS) {
        if let Some(guard) = guard_of(id).filter(|guard| store.first_sensor(*guard) == Some(id)) {
            draw_mind(&mut drawing, sim, guard, eye.position, is_chosen(id));
        }
        if store.sensors[id].tuning.sight_enabled && store.vigilance_of(id).blindness().is_none() {
            let brain = guard_of(id).and_then(|guard| store.brain(guard));
            let ink = brain.map_or(Ink::Sight, |brain| Ink::State(brain.state()));
            draw_sight(&mut drawing, store, &store.sensors[id], (&eye, view), ink, is_chosen(id));
        }
    }
    let beliefs = sim.shared.beliefs.0.iter().filter(|it| it.space == space && it.is_ready());
    beliefs.take(MOST_BELIEFS).for_each(|belief| draw_belief(&mut drawing, belief, view));
    draw_noises(&mut drawing, echoes, space, view);
    drawing
}

/// The cone has the range that applies now to the nearest target.
fn draw_sight(
    drawing: &mut Drawing,
    store: &Store,
    sensor: &Sensor,
    (eye, view): (&Pose, View),
    ink: Ink,
    full: bool,
) {
    let (tuning, looks) = (&sensor.tuning, sensor.sightings());
    let nearest = sensor.nearest_sighting();
    let range = nearest.map_or_else(|| usual_range(tuning), |(_, look)| look.range.metres());
    let pen = ink.pen(if full { 1.0 } else { 0.5 });
    drawing.cone_slice(tuning, eye, range, pen);
    drawing.periphery(tuning, eye, range, pen.faded(0.6));
    drawing.close_range(tuning, eye, view, pen.faded(0.6));
    if tuning.instant_range > 0.0 {
        drawing.ring_in(view, eye.position, tuning.instant_range, Ink::Instant.pen(pen.opacity));
    }
    if full && view == View::In3D {
        drawing.cone_shell(tuning, eye, range, pen.faded(0.3));
    }
    for (target, look) in looks {
        let Some(now) = store.targets.get(*target).and_then(|it| it.appearance()) else { continue };
        let (then, mut named) = (Appearance { feet: look.feet, ..now }, None);
        if full && let Some(pass) = &look.circumstances.pass {
            drawing.label(then.chest(), pass.to_string(), Ink::Off);
        } else if look.circumstances.shows_shoulder {
            drawing.path(&then.shoulders(eye.position), Ink::Sight.pen(1.0));
            drawing.label(then.chest(), "shoulder clear", Ink::Sight);
        }
        for (ray, point) in look.rays.iter().zip(then.points_from(eye.position)) {
            match ray {
                RayResult::NotCast => {}
                RayResult::Clear => drawing.line(eye.position, point, Ink::Sight.pen(1.0)),
                RayResult::Blocked(name) => {
                    drawing.dashes(eye.position, point, Ink::Blocked.pen(1.0));
                    if full && named.replace(name) != Some(name) {
                        drawing.label(point, format!("behind {name}"), Ink::Blocked);
                    }
                }
            }
        }
    }
}

fn draw_mind(drawing: &mut Drawing, sim: &Simulation, id: BrainId, eye: Vec3, full: bool) {
    let (brain, awareness) = (&sim.store.guards[id].brain, sim.store.awareness_of(id));
    let (state, meter) = (brain.state(), awareness.map_or(0.0, |it| it.highest()));
    let title = format!("{}: {} {meter:.0}", brain.name, state.word());
    drawing.label(eye + Vec3::Y * 0.5, title, Ink::State(state));

    let opacity = if full { 1.0 } else { 0.6 };
    if let Some(memory) = awareness.and_then(|it| it.last_known()) {
        let (at, pen) = (memory.position + LIFT, Ink::Memory.pen(opacity));
        drawing.ring_in(brain.view, at, 0.3, pen);
        drawing.line(at, at + Vec3::Y, pen);
        drawing.diamond(at + Vec3::Y, 0.12, pen);
        if full {
            let text = format!("last known, {:.0} s ago", memory.age);
            drawing.label(at + Vec3::Y, text, Ink::Memory);
        }
    }
    let mover = sim.store.guards[id].mover.and_then(|id| sim.store.movers.get(id));
    if let Some((to, reason)) = brain.destination().zip(brain.move_reason()) {
        let (pen, corners) =
            (Ink::Route.pen(opacity), mover.map_or(&[][..], |it| it.course.remaining()));
        let mut from =
            mover.and_then(Mover::feet).filter(|_| !corners.is_empty()).map_or(eye, |it| it + LIFT);
        for corner in corners {
            drawing.line(from, *corner + LIFT, pen);
            from = *corner + LIFT;
        }
        drawing.dashes(from, to + LIFT, pen);
        drawing.ring_in(brain.view, to + LIFT, ARRIVAL_RADIUS, pen);
        if full {
            drawing.label(
                to,
                if brain.has_order() {
                    "going where I was sent".into()
                } else {
                    brain.aim().map_or(reason.to_string(), |aim| aim.to_string())
                },
                Ink::Route,
            );
        }
    }
    if let Some((text, ink)) = mover.and_then(|mover| status_of(sim, mover)) {
        drawing.label(eye - Vec3::Y * 0.5, text, ink);
    } else if !brain.activity().is_empty() {
        drawing.label(eye - Vec3::Y * 0.5, brain.activity().as_str(), Ink::Route);
    }
    let plan: Vec<_> = sim.shared.claims.spots_of(id).collect();
    for (index, spot) in plan.iter().enumerate() {
        drawing.cover(*spot, true, false);
        if full {
            drawing.label(*spot + Vec3::Y, format!("spot {}", index + 1), Ink::Cover);
        }
    }
    for pair in plan.windows(2) {
        drawing.dashes(pair[0] + LIFT, pair[1] + LIFT, Ink::Cover.pen(opacity));
    }
}

/// A tile on each cell where the target could be, which is larger and brighter the likelier that is.
fn draw_belief(drawing: &mut Drawing, belief: &Belief, view: View) {
    let floor = || belief.spots.iter().filter(|it| !it.is_marked);
    let most = floor().map(|it| belief.likelihood(it)).fold(0.0, f32::max);
    for spot in floor().filter(|it| belief.likelihood(it) > 0.0) {
        let share = (belief.likelihood(spot) / most).sqrt();
        let (middle, half) = (spot.cell.point + LIFT, spot.cell.area.sqrt() * (0.12 + 0.3 * share));
        let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
            .map(|(x, z)| middle + (Vec3::X * x + across(view) * z) * half);
        drawing.fan(corners[0], &corners[1..], Ink::Memory.pen(0.15 + 0.35 * share));
    }
}

/// What keeps a mover from simply walking on.
fn status_of(sim: &Simulation, mover: &Mover) -> Option<(String, Ink)> {
    if let Some((why, _)) =
        mover.trouble.as_ref().filter(|(_, time)| sim.shared.time - time < TROUBLE_SHOWN)
    {
        return Some((why.to_string(), Ink::Blocked));
    }
    let name_of = |id| Some(&sim.store.brain(sim.store.movers.get(id)?.guard?)?.name);
    let text = match (&mover.crossing, mover.aside.as_ref().and_then(|it| it.passer), mover.delay) {
        (Some(crossing), ..) if crossing.is_handed_over => "waiting for finish_link()".into(),
        (Some(_), ..) => "crossing a link".into(),
        (_, Some(passer), _) => format!("letting {} by", name_of(passer)?),
        (.., Some(Delay::Door(door, _))) => {
            format!("waiting at {}", sim.store.doors.get(door)?.name)
        }
        (.., Some(Delay::Link(_))) => "waiting for a link to be free".into(),
        (.., Some(Delay::Colleague(other))) => format!("waiting for {}", name_of(other)?),
        (.., Some(Delay::MovingThing)) => "waiting for something to move".into(),
        (.., Some(Delay::Queue)) => "waiting behind others".into(),
        (.., None) => return None,
    };
    Some((text, Ink::Route))
}

fn draw_noises(drawing: &mut Drawing, echoes: &Echoes, space: SpaceId, view: View) {
    let mut named = Vec::new();
    for (noise, left) in echoes.fading().filter(|(noise, _)| noise.stage == space) {
        let (centre, pen) = (noise.origin + LIFT, Ink::Hearing.pen(left));
        match view {
            View::In3D => drawing.sphere(centre, noise.radius, pen),
            _ => drawing.ring_in(view, centre, noise.radius, pen),
        }
        // A run of footsteps gets one label.
        if !named.contains(&(&noise.kind, noise.target)) {
            named.push((&noise.kind, noise.target));
            let kind = if noise.kind.is_empty() { "noise" } else { &noise.kind };
            drawing.label(noise.origin, noise_text(kind, noise.radius), Ink::Hearing);
        }
    }
}
