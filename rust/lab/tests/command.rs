//! The command, as a designer or a game's CI runs it.

use std::fs;
use std::process::Command;

use serde_json::Value;

struct Run {
    code: i32,
    output: String,
    errors: String,
    folder: tempfile::TempDir,
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.output).expect(&self.errors)
    }
}

/// Runs in a folder where `mine.ron` holds `profile`.
fn lab(arguments: &str, profile: impl AsRef<[u8]>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.ron"), profile).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_wary-lab"));
    let done = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let [output, errors] = [done.stdout, done.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { code: done.status.code().unwrap(), output, errors, folder }
}

#[test]
fn detection_gives_the_distances_of_the_formulas() {
    let expected = [
        ("bright standing walking", [18.0, 16.47, 13.24]),
        ("bright standing running", [27.0, 24.29, 18.63]),
        ("bright crouched walking", [9.0, 7.49, 4.81]),
        ("bright crouched running", [13.5, 10.87, 6.14]),
        ("dark standing walking", [10.8, 9.09, 5.81]),
        ("dark standing running", [16.2, 13.18, 7.42]),
        ("dark crouched walking", [5.4, 3.81, 1.56]),
        ("dark crouched running", [8.1, 5.29, 1.12]),
    ];
    let rows = lab("detection GUARD --json", "").json();
    assert_eq!(rows.as_array().unwrap().len(), 8);
    for (row, (label, metres)) in rows.as_array().unwrap().iter().zip(expected) {
        assert_eq!(
            ["light", "posture", "gait"].map(|it| row[it].as_str().unwrap()).join(" "),
            label
        );
        assert_eq!(
            ["range", "suspicious_at", "alert_at"].map(|it| row[it].as_f64().unwrap()),
            metres
        );
    }
}

#[test]
fn what_never_happens_is_said_so() {
    let slow = "(awareness: (fill_time: 100))";
    assert!(lab("detection mine.ron --json", slow).json()[0]["alert_at"].is_null());
    assert!(lab("detection mine.ron", slow).output.contains("never"));
}

#[test]
fn the_chart_has_eight_curves_and_escapes_its_title() {
    let run = lab("detection mine.ron --svg chart.svg", "()");
    let chart = fs::read_to_string(run.folder.path().join("chart.svg")).unwrap();
    assert_eq!(chart.matches("stroke-width=\"2.5\"").count(), 8);
    let profile = Default::default();
    let chart = wary_lab::chart::to_svg("<b>&", &profile, &wary_lab::detection::measure(&profile));
    assert!(chart.contains("&lt;b&gt;&amp;") && !chart.contains("<b>"));
}

#[test]
fn a_guard_gives_up_in_22_to_32_seconds_and_sometimes_finds_the_hider() {
    let escape = lab("escape guard --json", "").json();
    let (overall, seconds) = (&escape["overall"], &escape["overall"]["seconds"]);
    assert!((22.0..24.0).contains(&seconds["min"].as_f64().unwrap()), "{escape}");
    assert!((30.0..=32.2).contains(&seconds["max"].as_f64().unwrap()), "{escape}");
    assert!((10..70).contains(&overall["found"].as_i64().unwrap()), "{escape}");
    assert_eq!((&escape["too_short"], &escape["too_long"]), (&false.into(), &false.into()));
    assert_eq!(escape, lab("escape guard --json", "").json());
    assert_eq!(lab("escape camera --json", "").json()["overall"]["found"], 0);
}

#[test]
fn running_far_or_doubling_back_beats_the_first_cover() {
    let report = lab("escape veteran --seeds 12 --json", "").json();
    let [runner, hider, doubler] =
        [0, 1, 2].map(|at| report["players"][at]["got_away"].as_i64().unwrap());
    assert!(runner > hider && doubler > hider, "{report}");
}

#[test]
fn escapes_that_are_too_short_or_too_long_are_flagged() {
    let flagged = |profile| lab("escape mine.ron --seeds 5", profile).output;
    assert!(
        flagged("(awareness: (drain_ratio: 2), brain: (search_time: (1, 2)))")
            .contains("TOO SHORT")
    );
    assert!(flagged("(brain: (search_time: (50, 60)))").contains("TOO LONG"));
    assert!(flagged("(awareness: (drain_ratio: 0))").contains("has not calmed down"));
}

#[test]
fn the_audit_exits_1_on_a_failure_and_never_passes_what_it_cannot_check() {
    let run = lab("audit guard --json", "");
    let statuses: Vec<_> = (0..8).map(|at| run.json()["checks"][at]["status"].clone()).collect();
    let (yes, unknown) = ("passed", "not_checked");
    assert_eq!(statuses, [unknown, unknown, unknown, yes, yes, yes, unknown, yes]);
    assert_eq!(run.code, 0);
    assert_eq!(lab("audit mine.ron", "(brain: (alert_radius: 0))").code, 1);
    let excused = lab("audit mine.ron", "(exempt: (calls: \"Mute\"), brain: (alert_radius: 0))");
    assert!(excused.code == 0 && excused.output.contains("Mute"));
}

#[test]
fn the_table_follows_the_profile_and_keeps_notes_as_text() {
    let table =
        lab("table mine.ron", "(notes: \"<b>|*x*\\n# y\", brain: (search_time: (9, 11)))").output;
    assert!(table.contains("Notes: \\<b\\>\\|\\*x\\* \\# y\n"), "{table}");
    let searching = table.lines().find(|line| line.starts_with("| Searching")).unwrap();
    assert!(searching.ends_with("| 9–11 s | became_searching; pose searching; barks lost_them |"));
    assert!(table.contains("| sight_range | 18 m |"));
}

#[test]
fn compare_gives_the_values_and_their_effects() {
    let mine = "(notes: \"Roofs were useless\", sensor: (sight_range: 15))";
    let entry = lab("compare guard mine.ron", mine).output;
    for part in [
        "## guard → mine",
        "Roofs were useless",
        "| sensor.sight_range | 18 m | 15 m |",
        "16.47 → 13.4",
        "| mine | fair |",
    ] {
        assert!(entry.contains(part), "{part} is not in {entry}");
    }
    assert_eq!(
        lab("compare guard mine.ron --json", mine).json()["changes"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn bad_input_exits_2_with_the_file_the_line_and_the_fix() {
    for (arguments, error) in [
        ("audit mine.ron --json", "mine.ron, line 2: 1,5 has a decimal comma: write 1.5"),
        ("compare guard mine.ron", "mine.ron, line 2"),
        ("table gaurd", "\"guard\""),
        ("escape missing.ron", "cannot read missing.ron"),
        ("escape guard --seeds 0", "--seeds"),
        ("detection guard --svg no/folder.svg", "cannot write"),
    ] {
        let run = lab(arguments, "(\nawareness: (fill_time: 1,5))");
        assert!(
            run.code == 2 && run.output.is_empty() && run.errors.contains(error),
            "{}",
            run.errors
        );
    }
    assert!(lab("table mine.ron", vec![b' '; 3 << 20]).errors.contains("1 MB"));
}
