//! Recordings of format 1, whole and spoiled, through the command and the library.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use wary_core::recording::LARGEST_RECORDING;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(format!("../../tests/fixtures/recordings/{name}.waryrec"))
}

/// The exit code, and all that it printed.
fn lab(question: &str, file: &Path, rest: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wary-lab"));
    let done = command.arg(question).arg(file).args(rest).output().unwrap();
    (done.status.code().unwrap(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
}

fn json(question: &str, rest: &[&str]) -> Value {
    let (_, printed) = lab(question, &fixture("format_1"), &[rest, &["--json"]].concat());
    serde_json::from_str(&printed).expect(&printed)
}

#[test]
fn format_1_opens_whole() {
    let playtest = json("playtest", &[]);
    assert_eq!(playtest["files"][0]["scene"], "res://demo/heist/heist.tscn");
    assert_eq!(playtest["seconds"], 70.817);
    assert_eq!(playtest["changes"].as_array().unwrap().len(), 16);
    let alert = &playtest["changes"][3];
    let told = ["time", "guard", "from", "to", "reason"].map(|key| &alert[key]);
    assert_eq!(
        json!(told),
        json!([26.4, "/root/Heist/Guards/CourtyardGuard", "suspicious", "alert", "detected"])
    );
    assert!(alert["why"].as_str().unwrap().contains("6.7 m away"));
    assert_eq!(playtest["guards"][0]["seconds"]["alert"], 8.083);
    // Those who were only called came nowhere near to noticing.
    let misses = playtest["near_misses"].as_array().unwrap().iter().map(|it| &it["guard"]);
    assert!(misses.eq(["/root/Heist/Guards/Sentry", "/root/Heist/Guards/GardenGuard"]));
}

#[test]
fn what_if_says_when_a_guard_would_first_have_moved_differently() {
    let trial = json("what-if", &["--set", "sight_range=16", "--guard", "Sentry"]);
    let [change] = &trial["changes"].as_array().unwrap()[..] else { panic!("{trial}") };
    assert_eq!((&change["to"], &change["was"]), (&json!("suspicious"), &json!(18.283)));
    assert_eq!(change["would_be"], trial["same_until"]);
    assert!((17.0..18.0).contains(&change["would_be"].as_f64().unwrap()));

    // That it is called a while later is another encounter.
    let trial = json("what-if", &["--set", "sight_range=9"]);
    assert_eq!(
        (&trial["same_until"], &trial["changes"][0]["would_be"]),
        (&json!(18.283), &Value::Null)
    );
    assert_eq!(trial["changes"][0]["exact"], false);
}

#[test]
fn what_it_cannot_answer_for_is_refused_by_name() {
    for (rest, said) in [
        (&["--set", "sight_range=40"][..], "sight_range of CourtyardGuard"),
        (&["guard"], "idle_behavior of VaultCamera"),
        (&["--set", "fill_time=soon"], "fill_time cannot be"),
        (&["--set", "fill_time"], "write it as"),
    ] {
        let (code, printed) = lab("what-if", &fixture("format_1"), rest);
        assert!(code == 2 && printed.contains(said), "{printed}");
    }
}

#[test]
fn a_spoiled_file_gets_one_line_and_exit_code_2() {
    let (whole, folder) = (fs::read(fixture("format_1")).unwrap(), tempfile::tempdir().unwrap());
    let with = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    let path = folder.path().join("play.waryrec");
    for (bytes, said) in [
        (Vec::new(), "not a recording"),
        (b"(version: 1)".to_vec(), "not a recording"),
        (whole[..6].to_vec(), "cut short"),
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (with(900, !whole[900]), "damaged"),
        (with(4, 2), "format 2"),
        ([&whole[..], &vec![0; LARGEST_RECORDING]].concat(), "64 MB"),
    ] {
        fs::write(&path, bytes).unwrap();
        for (code, printed) in [lab("playtest", &path, &[]), lab("what-if", &path, &["guard"])] {
            assert!(
                code == 2 && printed.contains(said) && printed.contains("play.waryrec"),
                "{printed}"
            );
            assert_eq!(printed.lines().count(), 1);
        }
    }
}

#[test]
fn names_stay_text_in_the_map_and_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let (odd, map) = (folder.path().join("a&b;.waryrec"), folder.path().join("map.svg"));
    fs::copy(fixture("format_1_2d"), &odd).unwrap();
    let (code, printed) =
        lab("playtest", &odd, &[odd.to_str().unwrap(), "--svg", map.to_str().unwrap()]);
    assert!(
        code == 0 && printed.contains("a [b]cheat[/b] <&>") && printed.contains("2 of 2"),
        "{printed}"
    );
    let map = fs::read_to_string(map).unwrap();
    assert!(map.contains("a&amp;b;") && !map.contains("a&b;"));
    assert_eq!(map.matches("Yard: looked at Thief").count(), 2);
}

#[test]
fn a_folder_stands_for_its_recordings_and_none_is_written_over() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(lab("playtest", folder.path(), &[]).0, 2);
    let [first, second] = ["a.waryrec", "b.waryrec"].map(|it| folder.path().join(it));
    fs::copy(fixture("format_1"), &first).unwrap();
    fs::copy(fixture("format_1_2d"), &second).unwrap();
    assert_eq!(lab("playtest", &second, &["--svg", first.to_str().unwrap()]).0, 2);
    let (code, printed) = lab("playtest", folder.path(), &[]);
    assert!(
        code == 0 && printed.contains("1 of 3") && printed.contains("different levels"),
        "{printed}"
    );
}

#[test]
fn a_number_that_moves_a_guard_starts_a_gap_when_it_first_has_a_say() {
    assert_eq!(json("what-if", &["--set", "search_time=3,5"])["same_until"], 18.283);
    assert_eq!(json("what-if", &["--set", "wait_distance=9"])["same_until"], 26.4);
}
