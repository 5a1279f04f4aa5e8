//! The libraries in a package, and the manifest that lists them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const ENTRY_SYMBOL: &[u8] = b"wary_init";

pub struct Library {
    /// Where it goes in the addon.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Library {
    /// Refuses a file that Godot could not load on that platform, where nobody may try it.
    pub fn read(manifest: &str, platform: &str, file: &Path) -> Result<Self> {
        let known = || manifest.lines().filter_map(entry);
        let (_, path) = known().find(|(key, _)| *key == platform).with_context(|| {
            let keys: Vec<_> = known().map(|(key, _)| key).collect();
            format!("there is no platform {platform:?}: use one of {}", keys.join(", "))
        })?;
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        let (signature, kind): (&[u8], _) = match platform.split('.').next() {
            Some("windows") => (b"MZ", "a Windows library"),
            Some("macos") => (b"\xca\xfe\xba\xbe", "a universal macOS library, as lipo makes"),
            _ => (b"\x7fELF", "a Linux library"),
        };
        ensure!(bytes.starts_with(signature), "{} is not {kind}", file.display());
        let is_wary = bytes.windows(ENTRY_SYMBOL.len()).any(|part| part == ENTRY_SYMBOL);
        ensure!(is_wary, "{} is not Wary's library: it has no wary_init", file.display());
        Ok(Self { path: path.into(), bytes })
    }
}

pub fn parse_argument(text: &str) -> Result<(String, PathBuf)> {
    let (platform, file) = text.split_once('=').context("write it as macos=libwary.dylib")?;
    Ok((platform.into(), file.into()))
}

/// Godot gives a clear error on a platform that is not listed, and a puzzling one for a missing file.
pub fn listing_only(manifest: &str, libraries: &[Library]) -> String {
    let is_present = |(_, path)| libraries.iter().any(|library| library.path == path);
    let kept = manifest.lines().filter(|line| entry(line).is_none_or(is_present));
    kept.flat_map(|line| [line, "\n"]).collect()
}

/// The platform and path on a line of the manifest that names a library.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once('=')?;
    let path = value.trim().trim_matches('"');
    path.starts_with("bin/").then_some((key.trim(), path))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MANIFEST: &str = "[libraries]\nlinux.x86_64 = \"bin/l.so\"\nwindows.x86_64 = \"bin/w.dll\"\n\
                            macos = \"bin/m.dylib\"\n[icons]\nA = \"icons/a.svg\"\n";

    fn read(platform: &str, bytes: &[u8]) -> Result<Library> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        Library::read(MANIFEST, platform, file.path())
    }

    #[test]
    fn the_manifest_keeps_only_the_libraries_that_are_there() {
        let windows = read("windows.x86_64", b"MZ wary_init").unwrap();
        assert_eq!(
            listing_only(MANIFEST, &[windows]),
            "[libraries]\nwindows.x86_64 = \"bin/w.dll\"\n[icons]\nA = \"icons/a.svg\"\n"
        );
    }

    #[test]
    fn refuses_a_file_that_is_not_that_platforms_library() {
        for (platform, bytes, reason) in [
            ("windows", &b"MZ wary_init"[..], "use one of linux.x86_64, windows.x86_64, macos"),
            ("linux.x86_64", b"MZ wary_init", "not a Linux library"),
            ("macos", b"\xcf\xfa\xed\xfe wary_init", "not a universal macOS library"),
            ("windows.x86_64", b"MZ other_init", "not Wary's library"),
        ] {
            let error = read(platform, bytes).err().unwrap().to_string();
            assert!(error.contains(reason), "{error}");
        }
    }
}
