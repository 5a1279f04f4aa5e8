//! The reader of `.lmbake` files, on whole ones and on damaged ones.

use std::io::Read;

use once_cell::sync::Lazy;
use proptest::prelude::*;
use proptest::sample::Index;
use wary_core::Vec3;
use wary_core::light::{BakeError, BakedProbes, luminance};

use crate::seeded;

/// A room baked by Godot 4.6.3 and saved with `FLAG_COMPRESS`.
const COMPRESSED: &[u8] = include_bytes!("../fixtures/room_compressed.lmbake");

/// The same as one block, so that damage lands in the resource rather than in its compression.
static PLAIN: Lazy<Vec<u8>> = Lazy::new(|| {
    let word = |at: usize| u32::from_le_bytes(COMPRESSED[at..at + 4].try_into().unwrap()) as usize;
    let (mut rest, mut plain) =
        (&COMPRESSED[16 + 4 * (word(12) / word(8) + 1)..], b"RSRC".to_vec());
    while plain.len() < 4 + word(12) {
        ruzstd::decoding::StreamingDecoder::new(&mut rest)
            .unwrap()
            .read_to_end(&mut plain)
            .unwrap();
    }
    // The main resource's offset is the last thing before it, and now has the magic to count.
    let main = plain.windows(19).rposition(|it| it == b"\x0f\0\0\0LightmapGIData\0").unwrap();
    plain[main - 8..main].copy_from_slice(&(main as u64).to_le_bytes());
    plain
});

#[test]
fn a_bake_reads_the_same_compressed_or_not() {
    let probes = BakedProbes::from_file(COMPRESSED).unwrap();
    assert_eq!(BakedProbes::from_file(&PLAIN).unwrap(), probes);
    assert!(
        (luminance(probes.light_at(Vec3::new(-2.0, 1.0, 0.0)).unwrap()) - 0.22617).abs() < 1e-4
    );
    assert_eq!(probes.light_at(Vec3::X * 10.0), None);
}

#[test]
fn a_file_that_claims_to_be_huge_is_refused_before_it_is_unpacked() {
    let mut bytes = COMPRESSED.to_vec();
    bytes[12..16].copy_from_slice(&u32::MAX.to_le_bytes());
    assert_eq!(BakedProbes::from_file(&bytes), Err(BakeError::TooLarge));
}

#[test]
fn a_tree_that_loops_is_refused() {
    let corners = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let with = |over| {
        BakedProbes::new(
            (Vec3::ZERO, Vec3::ONE),
            corners.clone(),
            &[Vec3::ONE; 36],
            &[0, 1, 2, 3],
            &[0, 0, 0, 0, over, -1],
        )
    };
    assert!(with(-1).is_ok());
    assert_eq!(with(0), Err(BakeError::Damaged));
    assert_eq!(with(-2), Err(BakeError::Damaged));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_bake_is_refused_or_gives_finite_light(
        compressed in proptest::bool::weighted(0.1),
        damage in proptest::collection::vec((any::<Index>(), any::<bool>(), prop_oneof![any::<u32>(), 0..50_u32, Just(u32::MAX)]), 1..6),
        cut in proptest::option::weighted(0.1, any::<Index>()),
    ) {
        let mut bytes = if compressed { COMPRESSED.to_vec() } else { PLAIN.clone() };
        for (at, in_header, word) in damage {
            let at = at.index(if in_header { 1500 } else { bytes.len() - 4 });
            bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        if let Ok(probes) = BakedProbes::from_file(&bytes) {
            for step in 0..40 {
                let point = Vec3::new(step as f32 * 0.2 - 4.0, (step % 4) as f32, (step % 7) as f32 - 3.0);
                prop_assert!(probes.light_at(point).is_none_or(|light| light.is_finite()));
            }
        }
    }
}
