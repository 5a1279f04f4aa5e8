//! Profiles as people save and mistype them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wary_core::profile::{Check, LARGEST_PROFILE, Profile};
use wary_core::tuning::{IdleBehavior, Span};

const VERSION_1: &str = include_str!("fixtures/version_1.ron");

fn read(text: &str) -> Profile {
    Profile::from_ron(text).unwrap_or_else(|error| panic!("{error} in {text}"))
}

#[test]
fn format_version_1_reads_as_it_always_has() {
    let profile = read(VERSION_1);
    assert_eq!(profile.notes, "A \"captain\" – 24 m made the roofs useless.");
    assert_eq!(profile.exempt.len(), 7);
    let written = profile.to_ron();
    for line in VERSION_1.lines().filter(|line| line.starts_with("        ")) {
        assert!(written.contains(line), "{line} is not in {written}");
    }
    assert_eq!(read(&written), profile);
}

#[test]
fn every_encoding_and_line_ending_reads_the_same() {
    let clean = VERSION_1.replace("24 m made", "24 m\nmade");
    for ending in ["\n", "\r\n", "\r"] {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}{}", clean.replace('\n', ending).replace("    ", "\t"));
            let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
            for bytes in
                [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
            {
                assert_eq!(Profile::from_bytes(&bytes), Ok(read(&clean)), "{ending:?} {mark:?}");
            }
        }
    }
}

#[test]
fn other_spellings_mean_the_same() {
    let clean = read(
        r#"(base: "horde", sensor: (sight_range: 21.0), brain: (startles: true, idle_behavior: "sweep", search_time: (15.0, 20.0)))"#,
    );
    assert_eq!(clean.brain.idle_behavior, IdleBehavior::Sweep);
    assert_eq!(clean.brain.search_time, Span::new(15.0, 20.0));
    assert_eq!(clean.sensor.hearing_radius, 4.0);
    for text in [
        r#"(sensor:(sight_range:21,),brain:(startles:true,idle_behavior:"SWEEP",search_time:(15,20)),base:"HoRdE")"#,
        "StealthProfile(base: Horde, sensor: (sight_range:\u{a0}2.1e1), brain: (startles: True, idle_behavior: Sweep, search_time: Vector2(15, 20)))",
        "// it's 1,5 = \"\n(base: r#\"horde\"#, /* a /* (b */ */ sensor: (sight_range: /* m */ 21), brain: (startles: true, idle_behavior: sweep, search_time: [15, 20])) // end",
    ] {
        assert_eq!(read(text), clean, "{text}");
    }
}

#[test]
fn notes_may_hold_anything() {
    let notes = "x: 1,5 “m” = ((((((((((((((((((((( // /* \\ \" \r\n\t\0 \\";
    let profile = Profile { notes: notes.into(), ..Profile::default() };
    assert_eq!(read(&profile.to_ron()), profile);
}

#[test]
fn exemptions_come_from_the_base_unless_withdrawn() {
    let checks = |text| read(text).exempt.into_keys().collect::<Vec<_>>();
    assert_eq!(checks(r#"(base: "horde")"#), [Check::Freezing, Check::Fill]);
    assert_eq!(
        checks(r#"(exempt: (fill: false, calls: "Mute."), base: "horde")"#),
        [Check::Freezing, Check::Calls]
    );
}

#[test]
fn a_mistake_gets_its_line_and_its_fix() {
    for (mistake, fix) in [
        ("sensor: (sight_rnage: 21)", "the nearest valid name is \"sight_range\""),
        ("sensors: ()", "the nearest valid name is \"sensor\""),
        ("base: \"hoard\"", "the nearest valid name is \"horde\""),
        ("brain: (idle_behavior: \"wonder\")", "the nearest valid name is \"wander\""),
        ("exempt: (freeze: \"x\")", "the nearest valid name is \"freezing\""),
        ("exempt: (fill: true)", "needs a reason"),
        ("exempt: (fill: \" \")", "needs a reason"),
        ("sensor: (fill_time: 1)", "move it into awareness"),
        ("sight_range: 21", "move it into sensor"),
        ("sensor: (brain: ())", "add a )"),
        ("awareness: (fill_time: 1,2)", "1,2 has a decimal comma: write 1.2"),
        ("sensor: (sight_range: 1,000)", "write 1.000 or 1000"),
        ("brain: (search_time: (1,5, 20))", "decimal comma"),
        ("brain: (search_time: (20, 15))", "the smaller first"),
        ("brain: (search_time: 20)", "two numbers"),
        ("sensor: (sight_range: -1)", "from 0 to 1000000 m"),
        ("sensor: (sight_range: NaN)", "use a number"),
        ("sensor: (sight_range: 1e999)", "use a number"),
        ("sensor: (sight_range: \"21\")", "use a number"),
        ("sensor: (sight_range: 21m)", "write 21 with no unit"),
        ("sensor: (sight_angle: 90°)", "write 90 with no unit"),
        ("sensor: (wall_muffling: 50%)", "write 0.5 with no unit"),
        ("sensor: (range_in_dark: 50 %)", "write 0.5 with no unit"),
        ("awareness: (suspicious_threshold: 50%)", "write 50 with no unit"),
        ("sensor: (sense_interval: 500ms)", "write 0.5 with no unit"),
        ("sensor: (close_range: 150 cm)", "write 1.5 with no unit"),
        ("brain: (search_time: (15, 2 Minutes))", "write 120 with no unit"),
        ("sensor: (sight_range: 50%)", "write the number with no unit"),
        ("sensor: (sight_range: 3furlongs)", "write the number with no unit"),
        ("sensor: (sight_range: )", "value is missing"),
        ("sensor: (sight_range = 21)", "colon"),
        ("sensor: (sight_range: 1 close_range: 1)", "comma"),
        ("sensor: (sight_range: 1, sight_range: 2)", "given twice"),
        ("sensor: {sight_range: 1}", "round brackets"),
        ("brain: (startles: 1)", "true or false"),
        ("notes: “hello”", "wrong kind of quote"),
        ("notes: \"hello", "no closing quote"),
        ("notes: \"C:\\games\"", "backslash"),
        ("notes: 4", "text in quotes"),
        ("# a comment", "starts with //"),
        ("version: 2", "update Wary"),
    ] {
        let error =
            Profile::from_ron(&format!("/* a\r\nb */ (\r\n{mistake}\r\n\r\n)")).expect_err(mistake);
        assert!(error.line == 3 && error.cause.contains(fix), "{mistake}: {error}");
    }
}

#[test]
fn what_is_no_profile_is_refused_briefly() {
    let long_word = format!("(sensor: (sight_range: {}))", "x".repeat(500_000));
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"(sensor: (sight_range: 21)\n", "closing bracket"),
        (b"(notes: \"caf\xe9\")", "save the file as UTF-8"),
        (b"\xff\xfe(\0)", "save the file as UTF-8"),
        (b"\xff\xfe\0\0(\0\0\0)\0\0\0", "save the file as UTF-8"),
        (&vec![b' '; LARGEST_PROFILE + 1], "larger than 1 MB"),
        (&vec![b'('; LARGEST_PROFILE], "nested too deeply"),
        (long_word.as_bytes(), "use a number"),
    ] {
        let error = Profile::from_bytes(bytes).expect_err(cause).to_string();
        assert!(error.contains(cause) && error.len() < 200, "{cause}: {error}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_read_as_something_writable(
        edits in prop::collection::vec((0..VERSION_1.len(), any::<u8>()), 1..4),
    ) {
        let mut bytes = VERSION_1.as_bytes().to_vec();
        edits.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        match Profile::from_bytes(&bytes) {
            Ok(profile) => prop_assert_eq!(read(&profile.to_ron()), profile),
            Err(error) => prop_assert!((1..=VERSION_1.lines().count() + 4).contains(&error.line)),
        }
    }
}
