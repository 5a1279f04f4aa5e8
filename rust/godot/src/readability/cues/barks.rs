//! Who gets to speak, which take, and its subtitle.

use std::cell::RefCell;

use godot::classes::{AudioStream, Label};
use godot::prelude::*;

use super::class::{CHORUS_TIME, StealthCues};
use super::state::{Cue, Line};
use crate::util::{Spatial, alive, from_vector, middle_of_screen, space_of};

/// The least time for which a subtitle stays up.
const READING_TIME: f32 = 2.5;
/// The longest that a calmer bark waits for the same guard's last one to end.
const LONGEST_WAIT: f32 = 3.0;

thread_local! {
    /// Those who want to speak at the end of this tick.
    static ASKING: RefCell<Vec<InstanceId>> = RefCell::default();
    /// Those who have spoken lately.
    static HEARD: RefCell<Vec<InstanceId>> = RefCell::default();
}

impl StealthCues {
    pub(super) fn want_to_bark(&mut self, cue: Cue) {
        if self.enabled && self.base().is_inside_tree() {
            let id = self.base().instance_id();
            let is_asking = ASKING.with_borrow(|asking| asking.contains(&id));
            let rival = self.speech.wanted.filter(|it| is_asking && it.urgency() > cue.urgency());
            self.speech.wanted = rival.or(Some(cue));
            ask(id);
        }
    }

    pub(super) fn pass_time(&mut self, dt: f32) {
        if let Some(line) = &mut self.speech.last {
            line.age += dt;
        }
        if self.speech.wanted.is_some() && !self.must_wait() {
            ask(self.base().instance_id());
        }
        if let Some((_, _, left)) = &mut self.speech.caption {
            *left -= dt;
            if *left <= 0.0 {
                self.clear_caption();
            }
        }
    }

    pub(super) fn fall_silent(&mut self) {
        self.speech.wanted = None;
        self.speech.last = None;
        self.clear_caption();
    }

    fn clear_caption(&mut self) {
        if let Some(mut label) = self.speech.caption.take().and_then(|it| alive::<Label>(it.0)) {
            label.set_text("");
        }
    }

    /// A guard does not cut itself short with something calmer.
    fn must_wait(&self) -> bool {
        self.speech.wanted.zip(self.speech.last).is_some_and(|(cue, last)| {
            last.cue.urgency() > cue.urgency() && last.age < last.length.min(LONGEST_WAIT)
        })
    }

    fn distance_to_listener(&self) -> Option<f32> {
        let viewport = self.base().get_viewport()?;
        let mouth = self.mouth()?;
        let listener = if mouth.is_2d() {
            // Godot 4.4 does not give a viewport's 2D listener, which is the middle of the screen unless a game sets one.
            middle_of_screen(&viewport)?
        } else {
            let listener = viewport.get_audio_listener_3d().map(Gd::upcast::<Node3D>);
            from_vector(
                listener
                    .or_else(|| viewport.get_camera_3d().map(Gd::upcast))?
                    .get_global_position(),
            )
        };
        Some(listener.distance(mouth.position()))
    }

    fn is_drowned_by(&self, other: &Self, cue: Cue) -> bool {
        let is_near = |(a, b): (Spatial, Spatial)| {
            a.position().distance(b.position()) <= self.chorus_radius as f32
                && space_of(&a) == space_of(&b)
        };
        other.speech.last.is_some_and(|line| {
            line.age < self.chorus_time as f32 && line.cue.urgency() >= cue.urgency()
        }) && self.mouth().zip(other.mouth()).is_some_and(is_near)
    }

    /// Any take but the last. A cue with subtitles and no audio has a take for each.
    fn pick_take(&mut self, cue: Cue) -> Option<(Option<Gd<AudioStream>>, GString)> {
        let (takes, subtitles) = (self.takes(cue), self.subtitles(cue));
        let mut choices: Vec<_> = (0..takes.len()).filter(|at| takes.at(*at).is_some()).collect();
        if choices.is_empty() {
            choices.extend(0..subtitles.len());
        }
        let stream = |at: usize| takes.get(at).flatten();
        if let Some(last) = self.speech.last_takes[cue.0] {
            let differs =
                |at: &usize| *at != last && (stream(*at).is_none() || stream(*at) != stream(last));
            if choices.iter().any(differs) {
                choices.retain(differs);
            }
        }
        // A stream of its own, which leaves the game's seeded numbers alone.
        let roll = self.rng.randi() as usize;
        let take = *choices.get(roll.checked_rem(choices.len())?)?;
        let only = if subtitles.len() == 1 { subtitles.get(0) } else { None };
        let picked = (stream(take), subtitles.get(take).or(only).unwrap_or_default());
        self.speech.last_takes[cue.0] = Some(take);
        Some(picked)
    }

    /// Unless the label shows something more urgent.
    fn put_caption(&mut self, text: &GString, line: Line, others: &mut [Gd<Self>]) {
        let Some(mut label) = self.get_subtitle_label() else { return };
        for other in others {
            let caption = &mut other.bind_mut().speech.caption;
            match *caption {
                Some((id, ..)) if id != label.instance_id() => {}
                Some((_, cue, _)) if cue.urgency() > line.cue.urgency() => return,
                _ => *caption = None,
            }
        }
        self.clear_caption();
        self.speech.caption = Some((label.instance_id(), line.cue, line.length.max(READING_TIME)));
        label.set_text(text);
    }
}

fn ask(id: InstanceId) {
    let is_first = ASKING.with_borrow_mut(|asking| {
        asking.push(id);
        asking.len() == 1
    });
    if is_first {
        Callable::from_fn("wary_barks", |_| give_turns()).call_deferred(&[]);
    }
}

/// The most urgent goes first, and of those the nearest to the listener.
fn give_turns() {
    let rank = |id| {
        let cues = alive::<StealthCues>(id)?;
        let cues = cues.bind();
        Some((id, cues.speech.wanted?.urgency(), cues.distance_to_listener().unwrap_or(0.0)))
    };
    let mut turns: Vec<_> = ASKING.take().into_iter().filter_map(rank).collect();
    turns.sort_by(|a, b| b.1.cmp(&a.1).then(a.2.total_cmp(&b.2)));
    for (id, _, distance) in turns {
        speak(id, distance);
    }
}

/// The others who have barked lately enough to matter.
fn heard_besides(id: InstanceId) -> Vec<Gd<StealthCues>> {
    let is_recent = |other: &Gd<StealthCues>| {
        let other = other.bind();
        let longest_chorus = CHORUS_TIME.max as f32;
        other.speech.caption.is_some()
            || other.speech.last.is_some_and(|it| it.age < longest_chorus)
    };
    HEARD.with_borrow_mut(|heard| {
        heard.retain(|other| alive(*other).as_ref().is_some_and(is_recent));
        heard.iter().filter(|other| **other != id).filter_map(|other| alive(*other)).collect()
    })
}

fn speak(id: InstanceId, distance: f32) -> Option<()> {
    let mut others = heard_besides(id);
    let mut node = alive::<StealthCues>(id)?;
    let mut cues = node.bind_mut();
    if cues.must_wait() {
        return None;
    }
    let cue = cues.speech.wanted.take()?;
    if others.iter().any(|other| cues.is_drowned_by(&other.bind(), cue)) {
        return None;
    }
    let (stream, mut subtitle) = cues.pick_take(cue)?;
    let line =
        Line { cue, age: 0.0, length: stream.as_ref().map_or(0.0, |it| it.get_length() as f32) };
    cues.speech.last = Some(line);
    HEARD.with_borrow_mut(|heard| heard.extend((!heard.contains(&id)).then_some(id)));
    if cues.subtitle_distance > 0.0 && distance > cues.subtitle_distance as f32 {
        subtitle = GString::new();
    }
    if !subtitle.is_empty() {
        cues.put_caption(&subtitle, line, &mut others);
    }
    let owner = (id, cues.is_2d());
    let switch = cues.voice.switch_to(stream.clone(), owner);
    cues.carry_speakers();
    drop(cues);

    switch.carry_out();
    let name = StringName::from(cue.name());
    alive::<Node>(id)?.emit_signal("bark_played", vslice![name, stream]);
    if !subtitle.is_empty() {
        let seconds = line.length.max(READING_TIME);
        alive::<Node>(id)?.emit_signal("subtitle_shown", vslice![subtitle, seconds]);
    }
    Some(())
}
