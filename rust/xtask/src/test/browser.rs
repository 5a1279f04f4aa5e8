//! Serves a web export on this machine, and plays it in headless Chromium.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

use crate::process::{Ending, Transcript};

const FLAGS: &str = "--headless --enable-unsafe-swiftshader --window-size=480,360 --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --disable-quic";
/// A page has threads only with these.
const ISOLATION: [&str; 2] =
    ["Cross-Origin-Opener-Policy: same-origin", "Cross-Origin-Embedder-Policy: require-corp"];

/// The page posts each line that the game prints to `/say`, and to `/end` when it stops.
pub fn play(chromium: &Path, folder: &Path, timeout: Duration) -> Result<Transcript> {
    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!("cannot serve: {error}"))?;
    let profile = tempfile::tempdir()?;
    let mut command = Command::new(chromium);
    command.args(FLAGS.split(' ')).arg(format!("--user-data-dir={}", profile.path().display()));
    // Chromium has no sandbox for root, who is the owner of the new folder then.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata()?) == 0 {
        command.arg("--no-sandbox");
    }
    // Without a pipe or a port for debugging, it would quit once the page had loaded.
    command.args([
        "--remote-debugging-port=0",
        &format!("http://{}/index.html", server.server_addr()),
    ]);
    let mut browser = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let transcript = serve(&server, folder, timeout);
    browser.kill()?;
    browser.wait()?;
    transcript
}

fn serve(server: &Server, folder: &Path, timeout: Duration) -> Result<Transcript> {
    let (deadline, mut lines) = (Instant::now() + timeout, Vec::new());
    while let Some(left) = deadline.checked_duration_since(Instant::now())
        && let Some(mut request) = server.recv_timeout(left)?
    {
        match request.url() {
            "/end" => return Ok(Transcript { lines, ending: Ending::Success }),
            "/say" => {
                lines.extend(
                    std::io::read_to_string(request.as_reader())?.lines().map(String::from),
                );
                request.respond(Response::empty(204))?;
            }
            _ => send_file(request, folder)?,
        }
    }
    Ok(Transcript { lines, ending: Ending::TimedOut(timeout) })
}

fn send_file(request: Request, folder: &Path) -> Result<()> {
    let path = folder.join(Path::new(request.url()).file_name().unwrap_or_default());
    let Ok(file) = File::open(&path) else { return Ok(request.respond(Response::empty(404))?) };
    let kind = match path.extension().and_then(|it| it.to_str()) {
        Some("html") => "Content-Type: text/html",
        Some("js") => "Content-Type: text/javascript",
        Some("wasm") => "Content-Type: application/wasm",
        _ => "Content-Type: application/octet-stream",
    };
    let headers = ISOLATION.into_iter().chain([kind]).flat_map(str::parse::<Header>);
    Ok(request.respond(headers.fold(Response::from_file(file), Response::with_header))?)
}
