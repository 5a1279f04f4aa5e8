use std::io::{BufRead, BufReader, Cursor};
use std::net::TcpListener;
use std::thread;

use zip::write::SimpleFileOptions;

use super::*;

fn build() -> Build {
    Build::for_platform("macos", "aarch64").unwrap()
}

fn archive(file: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(file, SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
    zip.write_all(b"the engine").unwrap();
    zip.finish().unwrap().into_inner()
}

fn reply(status: &str, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    [head.as_bytes(), body].concat()
}

fn ok(body: &[u8]) -> Vec<u8> {
    reply("200 OK", body)
}

fn not_found() -> Vec<u8> {
    reply("404 Not Found", b"")
}

fn checksums(archive: &[u8]) -> Vec<u8> {
    let name = build().name;
    ok(format!("00  {name}.zip.old\n{:x}  {name}.zip\n", Sha512::digest(archive)).as_bytes())
}

/// Fetches from a server on loopback that gives these two replies.
fn fetch_served(checksums: Vec<u8>, archive: Vec<u8>, cache: &Path) -> Result<PathBuf> {
    fetch_build(&build(), checksums, archive, cache)
}

fn fetch_build(
    build: &Build,
    checksums: Vec<u8>,
    archive: Vec<u8>,
    cache: &Path,
) -> Result<PathBuf> {
    let archive_path = format!("/release/{}.{}", build.name, build.extension);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let release = format!("http://{}/release", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let answer = match request[0].split(' ').nth(1).unwrap() {
                "/release/SHA512-SUMS.txt" => &checksums,
                path if path == archive_path => &archive,
                _ => &not_found(),
            };
            stream.write_all(answer).unwrap();
        }
    });
    let agent = Agent::config_builder().proxy(None).build().into();
    fetch_from(&agent, &release, build, cache)
}

/// The fetch must fail with this reason and leave nothing in the way of the next one.
fn assert_refused(checksums_reply: Vec<u8>, archive_reply: Vec<u8>, reason: &str) {
    let cache = tempfile::tempdir().unwrap();
    let error = fetch_served(checksums_reply, archive_reply, cache.path()).unwrap_err();
    assert!(format!("{error:#}").contains(reason), "{error:#}");
    assert_eq!(files::list(cache.path()).unwrap(), [Path::new(files::LOCK)]);
    let zip = archive(&build().executable);
    assert!(fetch_served(checksums(&zip), ok(&zip), cache.path()).unwrap().is_file());
}

#[test]
fn unpacks_a_good_release_and_reuses_it() {
    let (cache, zip) = (tempfile::tempdir().unwrap(), archive(&build().executable));
    let executable = fetch_served(checksums(&zip), ok(&zip), cache.path()).unwrap();
    assert_eq!(fs::read(&executable).unwrap(), b"the engine");
    #[cfg(unix)]
    assert!(which::which(&executable).is_ok(), "it can be run");
    assert_eq!(fetch_served(not_found(), not_found(), cache.path()).unwrap(), executable);
}

#[test]
fn refuses_a_wrong_checksum() {
    assert_refused(checksums(b"other"), ok(&archive(&build().executable)), "does not match");
}

#[test]
fn refuses_an_archive_with_no_checksum() {
    let zip = archive(&build().executable);
    assert_refused(ok(b"00  other.zip\n"), ok(&zip), "does not list");
    assert_refused(not_found(), ok(&zip), "SHA512-SUMS.txt: http status: 404");
}

#[test]
fn reports_a_missing_archive() {
    assert_refused(checksums(b""), not_found(), ".zip: http status: 404");
}

#[test]
fn refuses_a_truncated_download() {
    let zip = archive(&build().executable);
    let mut cut_off = ok(&zip);
    cut_off.truncate(cut_off.len() - 20);
    assert_refused(checksums(&zip), cut_off, "cannot download");
    assert_refused(checksums(&zip), ok(&zip[..zip.len() - 20]), "does not match");
}

#[test]
fn refuses_an_archive_without_the_engine() {
    let zip = archive("README");
    assert_refused(checksums(&zip), ok(&zip), "does not hold");
    assert_refused(checksums(b"no zip"), ok(b"no zip"), "cannot unpack");
}

#[test]
fn knows_each_platforms_archive() {
    let windows = Build::for_platform("windows", "x86_64").unwrap();
    assert_eq!(windows.name, format!("Godot_v{VERSION}_win64.exe"));
    assert_eq!(windows.executable, format!("Godot_v{VERSION}_win64_console.exe"));
    assert!(Build::for_platform("linux", "aarch64").unwrap().name.ends_with("_linux.arm64"));
    assert!(Build::for_platform("linux", "riscv64").is_err());
}

#[test]
fn keeps_only_the_verified_templates_that_tests_need() {
    let release = release_of("4.4.stable.official.4c311cbee").unwrap();
    let template = Build::template(&release, Destination::Web { threads: false });
    let mut zip = zip::ZipWriter::new_append(Cursor::new(archive("templates/ios.zip"))).unwrap();
    zip.start_file("templates/web_dlink_nothreads_release.zip", SimpleFileOptions::default())
        .unwrap();
    zip.write_all(b"the template").unwrap();
    let zip = zip.finish().unwrap().into_inner();
    let sums = |of: &[u8]| {
        ok(format!("{:x}  Godot_v4.4-stable_export_templates.tpz", Sha512::digest(of)).as_bytes())
    };

    let cache = tempfile::tempdir().unwrap();
    let error = fetch_build(&template, sums(b"other"), ok(&zip), cache.path()).unwrap_err();
    assert!(error.to_string().contains("does not match"), "{error:#}");
    let path = fetch_build(&template, sums(&zip), ok(&zip), cache.path()).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"the template");
    assert!(!path.with_file_name("ios.zip").exists());
    assert!(release_of("4.7.beta2.official").is_err());
}
