//! Runs other programs.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use anyhow::{Context, Result, ensure};

use crate::progress::Progress;

/// Stops a program that prints an error on every frame before it fills the memory.
const MAX_LINES: usize = 200_000;
const SETUP_TIMEOUT: Duration = Duration::from_secs(3600);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ending {
    Success,
    Failed(ExitStatus),
    TimedOut(Duration),
    Flooded,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Success => write!(f, "finished"),
            Self::Failed(status) => write!(f, "ended with {status}"),
            Self::TimedOut(limit) => write!(f, "was stopped after {} s", limit.as_secs()),
            Self::Flooded => write!(f, "was stopped after printing {MAX_LINES} lines"),
        }
    }
}

/// Both output streams of a program, in order and without colours.
pub struct Transcript {
    pub lines: Vec<String>,
    pub ending: Ending,
}

impl Transcript {
    pub fn tail(&self) -> String {
        self.lines[self.lines.len().saturating_sub(30)..].join("\n")
    }

    pub fn ensure_success(&self, what: &str) -> Result<()> {
        ensure!(self.ending == Ending::Success, "{what} {}:\n{}", self.ending, self.tail());
        Ok(())
    }
}

/// An environment variable, unless it is unset or empty.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn name(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

/// Runs a program on the user's terminal, for as long as it takes.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {}", name(command)))?;
    ensure!(status.success(), "{} ended with {status}", name(command));
    Ok(())
}

/// Runs a setup step behind a spinner, showing its output in full only if it fails.
pub fn run_with_progress(title: &str, command: Command) -> Result<()> {
    let (program, progress) = (name(&command), Progress::start(title));
    capture(command, SETUP_TIMEOUT, |line| progress.status(line))?.ensure_success(&program)
}

/// Runs a program, handing over each line as it comes, and kills it at the timeout.
pub fn capture(
    mut command: Command,
    timeout: Duration,
    mut on_line: impl FnMut(&str),
) -> Result<Transcript> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn().with_context(|| format!("cannot start {}", name(&command)))?;
    // The command holds the pipe open.
    drop(command);

    let (sender, receiver) = mpsc::sync_channel(1024);
    thread::spawn(move || {
        BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|l| sender.send(l))
    });

    let deadline = Instant::now() + timeout;
    let mut lines = Vec::new();
    while let Some(left) = deadline.checked_duration_since(Instant::now())
        && let Ok(bytes) = receiver.recv_timeout(left)
    {
        let text = String::from_utf8_lossy(&bytes);
        let line = console::strip_ansi_codes(&text).trim_end().to_owned();
        on_line(&line);
        lines.push(line);
        if lines.len() == MAX_LINES {
            wait_or_kill(&mut child, Instant::now())?;
            return Ok(Transcript { lines, ending: Ending::Flooded });
        }
    }
    let ending = match wait_or_kill(&mut child, deadline)? {
        Some(status) if status.success() => Ending::Success,
        Some(status) => Ending::Failed(status),
        None => Ending::TimedOut(timeout),
    };
    Ok(Transcript { lines, ending })
}

fn wait_or_kill(child: &mut Child, deadline: Instant) -> Result<Option<ExitStatus>> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        if Instant::now() >= deadline {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        thread::sleep(Duration::from_millis(5));
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, timeout: Duration) -> Transcript {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        capture(command, timeout, |_| {}).unwrap()
    }

    #[test]
    fn keeps_both_streams_in_order_without_colours() {
        let run =
            shell(r"echo a; printf '\033[31mb\033[0m\r\n' >&2; echo c; exit 3", SETUP_TIMEOUT);
        assert_eq!(run.lines, ["a", "b", "c"]);
        assert!(matches!(run.ending, Ending::Failed(status) if status.code() == Some(3)));
    }

    #[test]
    fn stops_a_program_that_hangs() {
        let limit = Duration::from_millis(50);
        assert_eq!(shell("exec sleep 60", limit).ending, Ending::TimedOut(limit));
        assert_eq!(shell("exec sleep 60 >&- 2>&-", limit).ending, Ending::TimedOut(limit));
    }

    #[test]
    fn stops_a_program_that_prints_without_end() {
        assert_eq!(shell("exec yes", SETUP_TIMEOUT).ending, Ending::Flooded);
    }
}
