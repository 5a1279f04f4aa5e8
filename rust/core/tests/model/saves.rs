//! Saving and loading, in the middle of anything.

use proptest::prelude::*;
use proptest::sample::Index;
use wary_core::save::{LARGEST_SAVE, Roster, SaveError};
use wary_core::{Event, Name};

use crate::seeded;
use crate::yard::{Act, PartKind, Play, Yard, plays, wild_plays};

fn named<Id>(ids: impl IntoIterator<Item = Id>) -> Vec<(Name, Id)> {
    ids.into_iter().enumerate().map(|(index, id)| (index.to_string().into(), id)).collect()
}

fn roster(yard: &Yard) -> Roster {
    Roster {
        sensors: named(yard.guards.iter().map(|guard| guard.sensor)),
        awarenesses: named(yard.guards.iter().map(|guard| guard.awareness)),
        brains: named(yard.guards.iter().map(|guard| guard.brain)),
        targets: named(yard.targets.iter().chain(&yard.onlookers).copied()),
        evidence: named([yard.evidence]),
    }
}

fn saved_after(play: &Play) -> (Yard, Vec<u8>) {
    saved_from(Yard::new(play), play)
}

fn saved_from(mut yard: Yard, play: &Play) -> (Yard, Vec<u8>) {
    yard.play(&play.acts, |_| {});
    let bytes = yard.world.save(&roster(&yard), ()).unwrap();
    (yard, bytes)
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[12..]);
    bytes[8..12].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_save_that_is_too_large_or_too_deep_is_refused() {
    let (mut yard, bytes) = saved_after(&Play { seed: 1, presets: [0; 3], acts: Vec::new() });
    let roster = roster(&yard);
    assert_eq!(
        yard.world.load::<()>(&vec![0; LARGEST_SAVE + 1], &roster),
        Err(SaveError::TooLarge)
    );
    // A map whose one unknown entry is a million arrays, each inside the last.
    let nested = [&bytes[..12], b"\xa1\x61x", &[0x81; 1_000_000]].concat();
    assert_eq!(yard.world.load::<()>(&with_checksum(nested), &roster), Err(SaveError::Damaged));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_loaded_game_plays_on_exactly_as_the_saved_one(past in plays(), detour in plays(), future in plays(), is_crowd in any::<bool>()) {
        let mut loaded = if is_crowd { Yard::new(&past).crowded() } else { Yard::new(&past) };
        let (mut unsaved, bytes) = saved_from(loaded.clone(), &past);
        loaded.play(&detour.acts, |_| {});
        // The game's own part of loading.
        loaded.ground = unsaved.ground.clone();
        for target in unsaved.targets {
            loaded.world.target_mut(target).unwrap().tuning = unsaved.world.target(target).unwrap().tuning.clone();
        }
        prop_assert!(loaded.world.load::<()>(&bytes, &roster(&loaded)).unwrap().skipped.is_empty());
        for yard in [&mut unsaved, &mut loaded] {
            yard.world.drain_events().for_each(drop);
            yard.events.clear();
            yard.play(&future.acts, |_| {});
            // Whether an unheard change of the meter is announced at the load or a tick later is no difference.
            yard.events.retain(|event| !matches!(event, Event::AwarenessChanged(..)));
        }
        prop_assert_eq!(&loaded.events, &unsaved.events);
        for (a, b) in loaded.guards.iter().zip(&unsaved.guards) {
            prop_assert_eq!(loaded.world.awareness(a.awareness).unwrap().tracks(), unsaved.world.awareness(b.awareness).unwrap().tracks());
        }
    }

    #[test]
    fn so_does_one_with_movers_routes_and_pauses(past in wild_plays(), future in wild_plays(), ticks in any::<u8>()) {
        // A load gives a new id to a target that is remembered but gone, which would differ in events.
        prop_assume!(!past.acts.iter().any(|act| matches!(act, Act::Remove(PartKind::Target, _))));
        let mut unsaved = Yard::busy(&past);
        unsaved.play(&past.acts, |_| {});
        let mut loaded = unsaved.clone();
        let bytes = unsaved.world.save_with_walks(&roster(&unsaved), &[], &mut unsaved.ground).unwrap();
        loaded.play(&[Act::Wait(ticks)], |_| {});
        loaded.ground = unsaved.ground.clone();
        loaded.world.load_with_walks(&bytes, &roster(&loaded), &[], &mut loaded.ground).unwrap();

        for yard in [&mut unsaved, &mut loaded] {
            yard.world.drain_events().for_each(drop);
            yard.events.clear();
            yard.play(&future.acts, |_| {});
            }
        prop_assert_eq!(loaded.events.iter().zip(&unsaved.events).find(|(a, b)| a != b), None);
        prop_assert_eq!(&loaded.ground.guards, &unsaved.ground.guards);
    }

    #[test]
    fn a_damaged_save_is_refused_and_changes_nothing(play in plays(), at in any::<Index>(), flip in 1..=u8::MAX, cut in any::<bool>()) {
        let (mut yard, whole) = saved_after(&play);
        let (mut bytes, at) = (whole.clone(), at.index(whole.len()));
        if cut { bytes.truncate(at) } else { bytes[at] ^= flip }
        prop_assert!(yard.world.load::<()>(&bytes, &roster(&yard)).is_err());
        prop_assert_eq!(yard.world.save(&roster(&yard), ()).unwrap(), whole);
    }

    #[test]
    fn an_edited_save_with_a_good_checksum_never_panics(play in plays(), edits in proptest::collection::vec(any::<(Index, u8)>(), 30)) {
        let (yard, whole) = saved_after(&play);
        for (at, byte) in edits {
            let (mut yard, mut bytes) = (yard.clone(), whole.clone());
            bytes[12 + at.index(whole.len() - 12)] = byte;
            if yard.world.load::<()>(&with_checksum(bytes), &roster(&yard)).is_ok() {
                yard.play(&[Act::Wait(40)], |_| {});
                prop_assert!(yard.world.awarenesses().all(|(_, it)| (0.0..=100.0).contains(&it.highest())));
            }
        }
    }
}
