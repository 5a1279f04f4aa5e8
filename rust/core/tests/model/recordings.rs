//! A recording that is damaged behind a good checksum is refused, or else is safe to use.

use ciborium::Value;
use miniz_oxide::{deflate, inflate};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use wary_core::drawing::Drawing;
use wary_core::recording::{LARGEST_RECORDING, Numbers, Recording, RecordingError};
use wary_core::tuning;

use crate::seeded;

const FIXTURE: &[u8] = include_bytes!("../../../../tests/fixtures/recordings/format_1_2d.waryrec");
/// `WARY_FUZZ_CASES` asks for more.
const CASES: u32 = 300;

fn body() -> Vec<u8> {
    inflate::decompress_to_vec(&FIXTURE[12..]).unwrap()
}

fn sealed(body: &[u8]) -> Vec<u8> {
    let deflated = deflate::compress_to_vec(body, 1);
    [&FIXTURE[..8], &crc32fast::hash(&deflated).to_le_bytes(), &deflated].concat()
}

/// Does all that a tool does with a file.
fn use_up(bytes: &[u8]) {
    let Ok(recording) = Recording::from_bytes(bytes) else { return };
    let values = vec![("fill_time".into(), tuning::Value::Number(0.5))];
    recording.what_if(&Numbers { values, ..Numbers::default() }).ok();
    recording.guards().count();
    let mut drawing = Drawing::default();
    drawing.add_routes(&recording, true);
    for share in [0.0, 0.8, 2.0] {
        drawing.add_moment(&recording, recording.seconds() * share);
    }
    assert_eq!(Recording::from_bytes(&recording.to_bytes().unwrap()), Ok(recording));
}

/// Goes down through `value` by the `path`, as far as that leads.
fn part<'a>(value: &'a mut Value, path: &[Index]) -> &'a mut Value {
    let count = value.as_array().map(Vec::len).or(value.as_map().map(Vec::len)).unwrap_or(0);
    match (path.split_first().filter(|_| count > 0), value) {
        (Some((at, rest)), Value::Array(items)) => part(&mut items[at.index(count)], rest),
        (Some((at, rest)), Value::Map(items)) => part(&mut items[at.index(count)].1, rest),
        (_, value) => value,
    }
}

fn cases() -> u32 {
    std::env::var("WARY_FUZZ_CASES").map_or(CASES, |it| it.parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(cases()))]

    #[test]
    fn changed_bytes_do_no_harm(changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut body = body();
        for (at, byte) in changes {
            *at.get_mut(&mut body) = byte;
        }
        use_up(&sealed(&body));
    }

    #[test]
    fn wild_values_do_no_harm(
        paths in prop::collection::vec(prop::collection::vec(any::<Index>(), 2..10), 1..4),
        whole in select(vec![0, 1, 2, -1, 400, i64::from(i32::MAX), i64::from(i32::MIN)]),
        number in select(vec![1e-30, 1e-6, 1e6, 3e38, -1.0, f64::NAN]),
    ) {
        let mut value: Value = ciborium::from_reader(&body()[..]).unwrap();
        for path in paths {
            match part(&mut value, &path) {
                Value::Integer(it) => *it = whole.into(),
                Value::Float(it) => *it = number,
                Value::Bool(it) => *it = !*it,
                Value::Array(items) => items.clear(),
                Value::Map(items) => items.clear(),
                other => *other = Value::Null,
            }
        }
        let mut body = Vec::new();
        ciborium::into_writer(&value, &mut body).unwrap();
        use_up(&sealed(&body));
    }
}

#[test]
fn a_small_file_that_inflates_past_the_limit_is_refused() {
    let bomb = sealed(&vec![0; LARGEST_RECORDING + 1]);
    assert!(bomb.len() < LARGEST_RECORDING / 50);
    assert_eq!(Recording::from_bytes(&bomb), Err(RecordingError::TooLarge));
}
