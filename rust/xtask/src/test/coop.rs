//! A server and two clients, each a headless Godot of its own, over ENet on loopback.

use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use crate::godot;
use crate::process;

const TIMEOUT: Duration = Duration::from_secs(90);
/// The server prints this, then a client's role and the port, when it wants that client to join.
const START: &str = "[start] ";

pub fn check(session: &mut Session) -> Result<()> {
    let godot = session.godot()?;
    let stage = session.stage(&session.workspace.test_project(), "")?;
    let peer = |arguments: &str| {
        // In real time, unlike the other tests, since the peers must keep pace with each other.
        let mut command = godot.headless(stage.path());
        command.args(["-s", "res://coop/peer.gd", "--"]).args(arguments.split(' '));
        command
    };
    let transcripts = thread::scope(|scope| {
        let mut clients = Vec::new();
        let server = process::capture(peer("server"), TIMEOUT, |line| {
            if let Some(client) = line.strip_prefix(START).map(peer) {
                clients.push(scope.spawn(|| process::capture(client, TIMEOUT, |_| ())));
            }
        });
        let clients =
            clients.into_iter().map(|client| client.join().expect("capture does not panic"));
        std::iter::once(server).chain(clients).collect::<Result<Vec<_>>>()
    })?;
    for (role, transcript) in
        ["the server", "the early client", "the late client"].iter().zip(&transcripts)
    {
        godot::ensure_clean(role, transcript)?;
        ensure!(transcript.lines.iter().any(|line| line == "[passed]"), "{role} did not finish");
        session.tally.passed += 1;
    }
    ensure!(transcripts.len() == 3, "the server did not ask for both clients");
    Ok(())
}
