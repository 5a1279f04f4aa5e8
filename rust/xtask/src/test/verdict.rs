//! Judges a run of `tests/runner.gd` by its output, where a script cannot see the engine's errors.

use std::fmt;
use std::ops::AddAssign;

use crate::godot::log::{self, Severity};
use crate::process::{Ending, Transcript};

// The lines that `runner.gd` and `test_case.gd` print.
pub const BEGIN: &str = "[test] begin ";
const END: &str = "[test] end";
const FAILURE: &str = "[test] failure ";
const EXPECT_ERROR: &str = "[test] expect error ";
const EXPECT_WARNING: &str = "[test] expect warning ";
const FINISHED: &str = "[test] finished";

/// Reports after the first few are usually consequences.
const FAULTS_SHOWN: usize = 10;

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)
    }
}

struct Outcome {
    name: String,
    faults: Vec<String>,
    output: Vec<String>,
}

/// An outcome for each test, and one more if something went wrong outside them.
pub struct Verdict {
    outcomes: Vec<Outcome>,
}

impl Verdict {
    pub fn of(transcript: &Transcript) -> Self {
        let (mut outcomes, mut outside) = (Vec::new(), Vec::new());
        let ending = transcript.ending;
        for part in transcript.lines.chunk_by(|line, next| line != END && !next.starts_with(BEGIN))
        {
            let Some(name) = part[0].strip_prefix(BEGIN) else {
                outside.extend_from_slice(part);
                continue;
            };
            let mut faults = faults(part);
            if part.last().is_none_or(|line| line != END) {
                faults.insert(0, format!("Godot {ending} during this test"));
            }
            outcomes.push(Outcome { name: name.to_owned(), faults, output: part.to_vec() });
        }

        let mut faults = faults(&outside);
        let tests_failed = outcomes.iter().any(|outcome| !outcome.faults.is_empty());
        // The runner exits with 1 after a failed check, which is already counted.
        let explained = matches!(ending, Ending::Failed(status) if status.code() == Some(1))
            && (tests_failed || !faults.is_empty());
        if !outside.iter().any(|line| line == FINISHED) {
            faults.push(format!("Godot {ending} before the last test was over"));
        } else if ending != Ending::Success && !explained {
            faults.push(format!("Godot {ending} after the last test"));
        }
        if !faults.is_empty() {
            outcomes.push(Outcome { name: "outside any test".into(), faults, output: outside });
        }
        Self { outcomes }
    }

    /// The names of the tests that passed.
    pub fn passed(&self) -> impl Iterator<Item = &str> {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.faults.is_empty())
            .map(|outcome| &*outcome.name)
    }

    pub fn faults(&self) -> impl Iterator<Item = &String> {
        self.outcomes.iter().flat_map(|outcome| &outcome.faults)
    }

    pub fn tally(&self) -> Tally {
        let passed = self.passed().count();
        Tally { passed, failed: self.outcomes.len() - passed }
    }

    /// Prints the failures. When `verbose`, prints every test with all that it printed.
    pub fn print(&self, label: &str, verbose: bool) {
        for Outcome { name, faults, output } in &self.outcomes {
            if verbose || !faults.is_empty() {
                println!("{} {name} ({label})", if faults.is_empty() { "ok  " } else { "FAIL" });
            }
            if verbose {
                let printed = output.iter().filter(|line| !line.starts_with("[test] "));
                printed.take(200).for_each(|line| println!("     | {line}"));
            }
            for line in faults.iter().take(FAULTS_SHOWN).flat_map(|fault| fault.lines()) {
                println!("     {line}");
            }
            if faults.len() > FAULTS_SHOWN {
                println!("     and {} more", faults.len() - FAULTS_SHOWN);
            }
        }
        println!("{label}: {}", self.tally());
    }
}

/// An error or warning that a test declared.
struct Expectation {
    severity: Severity,
    text: String,
    place: String,
}

impl Expectation {
    fn parse(line: &str) -> Option<Self> {
        let (severity, json) = (line.strip_prefix(EXPECT_ERROR).map(|j| (Severity::Error, j)))
            .or(line.strip_prefix(EXPECT_WARNING).map(|json| (Severity::Warning, json)))?;
        let (place, text) = serde_json::from_str(json).ok()?;
        Some(Self { severity, text, place })
    }
}

fn faults(lines: &[String]) -> Vec<String> {
    let failures = lines.iter().filter_map(|line| line.strip_prefix(FAILURE));
    let mut faults: Vec<_> = failures.map(String::from).collect();
    let engine_output: Vec<_> =
        lines.iter().filter(|line| !line.starts_with("[test] ")).cloned().collect();
    let problems = log::problems(&engine_output);
    let expected: Vec<_> = lines.iter().filter_map(|line| Expectation::parse(line)).collect();

    let mut claims = vec![None; problems.len()];
    for (index, Expectation { severity, text, place }) in expected.iter().enumerate() {
        if !claim(index, &expected, &problems, &mut claims, &mut vec![false; problems.len()]) {
            let kind = if *severity == Severity::Error { "an error" } else { "a warning" };
            faults.push(format!("{place}: expected {kind} containing {text:?}, but none came"));
        }
    }
    let unclaimed = problems.iter().zip(claims).filter(|(_, claim)| claim.is_none());
    faults.extend(unclaimed.map(|(problem, _)| format!("unexpected {problem}")));
    faults
}

/// Pairs an expectation with a problem of its own. One that fits several problems gives way to one
/// that fits fewer, so the order of declaration does not matter.
fn claim(
    index: usize,
    expected: &[Expectation],
    problems: &[log::Problem],
    claims: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    let Expectation { severity, text, .. } = &expected[index];
    for (slot, problem) in problems.iter().enumerate() {
        if !tried[slot] && problem.severity == *severity && problem.message.contains(text) {
            tried[slot] = true;
            if claims[slot].is_none_or(|other| claim(other, expected, problems, claims, tried)) {
                claims[slot] = Some(index);
                return true;
            }
        }
    }
    false
}

#[cfg(test)]
mod tests;
