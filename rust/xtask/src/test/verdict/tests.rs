use std::time::Duration;

use super::*;

const ERROR: &str = "ERROR: Guard: sight_range is NaN\n   at: set (sensor.rs:1)";
const WARNING: &str = "WARNING: Guard: sight_range is huge\n     at: set (sensor.rs:2)";

fn judge(output: &str, ending: Ending) -> Verdict {
    Verdict::of(&Transcript { lines: output.lines().map(String::from).collect(), ending })
}

fn all_faults(verdict: &Verdict) -> Vec<String> {
    verdict.faults().cloned().collect()
}

fn test(lines: &[&str]) -> String {
    format!("{BEGIN}a_test::test_a\n{}\n{END}\n", lines.join("\n"))
}

/// The faults in a complete run of one test that prints these lines.
fn faults_in(lines: &[&str]) -> Vec<String> {
    all_faults(&judge(&(test(lines) + FINISHED), Ending::Success))
}

fn expect(marker: &str, text: &str) -> String {
    format!("{marker}{}", serde_json::json!(["a_test.gd:3", text]))
}

#[test]
fn counts_passed_and_failed_tests() {
    let output = test(&["hello"]) + &test(&["[test] failure a.gd:7: no"]) + &test(&[]) + FINISHED;
    let verdict = judge(&output, Ending::Success);
    assert_eq!(verdict.tally().to_string(), "2 passed, 1 failed");
    assert_eq!(all_faults(&verdict), ["a.gd:7: no"]);
}

#[test]
fn an_undeclared_error_or_warning_fails_its_test() {
    assert_eq!(faults_in(&[ERROR]), [format!("unexpected {ERROR}")]);
    assert_eq!(faults_in(&[WARNING]), [format!("unexpected {WARNING}")]);
}

#[test]
fn a_declared_error_or_warning_passes_whichever_comes_first() {
    assert!(faults_in(&[&expect(EXPECT_ERROR, "is NaN"), ERROR]).is_empty());
    assert!(faults_in(&[WARNING, &expect(EXPECT_WARNING, "is huge")]).is_empty());
}

#[test]
fn a_declared_error_must_come_exactly_once() {
    let declared = expect(EXPECT_ERROR, "NaN");
    let missing = "a_test.gd:3: expected an error containing \"NaN\", but none came";
    assert_eq!(faults_in(&[&declared]), [missing]);
    assert_eq!(faults_in(&[&declared, ERROR, ERROR]), [format!("unexpected {ERROR}")]);
    assert_eq!(faults_in(&[&declared, &declared, ERROR]), [missing]);
    assert!(faults_in(&[&declared, &declared, ERROR, ERROR]).is_empty());
}

#[test]
fn a_declaration_matches_only_the_message_of_its_own_kind_in_its_own_test() {
    assert_eq!(faults_in(&[&expect(EXPECT_ERROR, "huge"), WARNING]).len(), 2);
    assert_eq!(faults_in(&[&expect(EXPECT_ERROR, "sensor.rs"), ERROR]).len(), 2);
    let output = test(&[&expect(EXPECT_ERROR, "NaN")]) + &test(&[ERROR]) + FINISHED;
    assert_eq!(judge(&output, Ending::Success).tally(), Tally { passed: 0, failed: 2 });
}

#[test]
fn overlapping_declarations_each_find_their_own_error() {
    let (broad, narrow) = (expect(EXPECT_ERROR, "Guard"), expect(EXPECT_ERROR, "NaN"));
    assert!(faults_in(&[&broad, &narrow, ERROR, "ERROR: Guard: no body"]).is_empty());
}

#[test]
fn script_errors_and_panics_cannot_be_declared() {
    for fatal in [
        "SCRIPT ERROR: boom",
        "ERROR: [panic src/lib.rs:4]  boom",
        "thread '<unnamed>' panicked at boom.rs:1:1:",
    ] {
        let faults = faults_in(&[&expect(EXPECT_ERROR, "boom"), fatal]);
        assert!(faults.contains(&format!("unexpected {fatal}")), "{faults:?}");
    }
}

#[test]
fn leaks_and_errors_outside_tests_fail_the_run() {
    for problem in [
        "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).",
        "ERROR: 1 RID allocations of type 'P11JoltShape3D' were leaked at exit.",
        "ERROR: 1 resources still in use at exit (run with --verbose for details).",
        "[test] failure res://cases/a_test.gd does not load",
    ] {
        let passing = test(&[]) + FINISHED;
        for output in [format!("{passing}\n{problem}"), format!("{problem}\n{passing}")] {
            assert_eq!(judge(&output, Ending::Success).tally(), Tally { passed: 1, failed: 1 });
        }
    }
}

#[test]
fn a_run_that_stops_early_fails_and_names_its_test() {
    assert_eq!(judge(&test(&[]), Ending::Success).tally().failed, 1);
    assert_eq!(judge("", Ending::Success).tally().failed, 1);
    let hung = judge(&format!("{BEGIN}slow"), Ending::TimedOut(Duration::from_secs(9)));
    assert_eq!(hung.outcomes[0].name, "slow");
    assert_eq!(hung.outcomes[0].faults, ["Godot was stopped after 9 s during this test"]);
}

#[cfg(unix)]
#[test]
fn a_silent_crash_or_bad_exit_code_after_the_last_test_fails() {
    use std::os::unix::process::ExitStatusExt;
    let [segfault, exit_1] = [11, 1 << 8].map(|raw| Ending::Failed(ExitStatusExt::from_raw(raw)));
    assert_eq!(judge(&(test(&[]) + FINISHED), segfault).tally().failed, 1);
    assert_eq!(judge(&(test(&[]) + FINISHED), exit_1).tally().failed, 1);
    assert_eq!(judge(&(test(&["[test] failure no"]) + FINISHED), exit_1).tally().failed, 1);
}
