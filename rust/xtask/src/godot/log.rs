//! Picks the errors, warnings, panics and leaks out of Godot's output.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Severity {
    Warning,
    Error,
    /// A script error, panic, crash or leak: never the intended answer to anything.
    Fatal,
}

#[derive(Debug)]
pub struct Problem {
    pub severity: Severity,
    /// The heading and any further lines of the message.
    pub message: String,
    /// The `at:` line and the backtrace.
    trace: Vec<String>,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.message)?;
        self.trace.iter().take(TRACE_LINES_SHOWN).try_for_each(|line| write!(f, "\n{line}"))
    }
}

const TRACE_LINES_SHOWN: usize = 12;
const FATAL_HEADINGS: [&str; 4] =
    ["SCRIPT ERROR:", "SHADER ERROR:", "handle_crash:", "CrashHandlerException:"];
const FATAL_PHRASES: [&str; 7] = [
    "[panic",
    "panicked at",
    "leaked at exit",
    "was leaked",
    "were leaked",
    "still in use at exit",
    "Leaked instance",
];
/// Jolt says this when unthrottled ticks outrun its threads on a busy machine. It then waits.
const BUSY_MACHINE: &str = "WARNING: Jolt Physics job system exceeded the maximum number of jobs";

/// Debian's release template of 4.6.3 says this on freeing any container or bone attachment,
/// in a game without Wary too.
fn is_release_template_fault(line: &str) -> bool {
    line.starts_with("ERROR: Attempt to disconnect a nonexistent connection")
        && ["size_flags_changed", "visibility_changed", "skeleton_updated"]
            .iter()
            .any(|signal| line.ends_with(&format!("Signal: '{signal}', callable: ''.")))
}

fn severity(line: &str) -> Option<Severity> {
    let line = line.strip_prefix("USER ").unwrap_or(line);
    if FATAL_HEADINGS.iter().any(|heading| line.starts_with(heading))
        || FATAL_PHRASES.iter().any(|phrase| line.contains(phrase))
    {
        Some(Severity::Fatal)
    } else if line.starts_with("ERROR:") {
        Some(Severity::Error)
    } else {
        line.starts_with("WARNING:").then_some(Severity::Warning)
    }
}

pub fn problems(lines: &[String]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for report in lines.chunk_by(|_, next| severity(next).is_none()) {
        let Some(severity) = severity(&report[0]) else { continue };
        if report[0].starts_with(BUSY_MACHINE) || is_release_template_fault(&report[0]) {
            continue;
        }
        // With no `at:` line to close the message, what follows the heading is other output.
        let at = report.iter().position(|line| line.trim_start().starts_with("at: "));
        let (message, rest) = report.split_at(at.unwrap_or(1));
        let trace = rest.iter().take_while(|line| line.starts_with([' ', '\t'])).cloned().collect();
        problems.push(Problem { severity, message: message.join("\n"), trace });
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Vec<Problem> {
        problems(&text.lines().map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn separates_a_message_from_its_trace_and_from_other_output() {
        let found = parse("hi\nERROR: one\ntwo\n   at: f (a.cpp:1)\nbye\nUSER WARNING: three\nend");
        assert_eq!(found.len(), 2);
        assert_eq!((found[0].severity, &*found[0].message), (Severity::Error, "ERROR: one\ntwo"));
        assert_eq!(found[0].to_string(), "ERROR: one\ntwo\n   at: f (a.cpp:1)");
        assert_eq!(found[1].severity, Severity::Warning);
        assert_eq!(found[1].to_string(), "USER WARNING: three");
    }

    #[test]
    fn ordinary_output_is_no_problem() {
        assert!(parse("Godot Engine v4.6.3\n\nno ERROR: here\n  1.5 s  Unaware").is_empty());
    }
}
