//! Builds the library for other platforms, and for Linux systems older than this one.

use std::env;
use std::env::consts::{EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::addon::Profile;
use crate::workspace::Workspace;
use crate::{process, tools};

/// The oldest C library that Godot's own Linux builds run on.
pub const GLIBC: (u32, u32) = (2, 28);
/// The oldest that runs on both kinds of Mac.
const MACOS: &str = "11.0";
const ZIG: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.15.2"];
const EMSCRIPTEN: &str = "emscripten=4.0.9";
/// That package comes with an optimiser that is too old for it.
const BINARYEN: &str = "binaryen=121";
/// The bindings' tables otherwise become one function, which takes minutes and gigabytes to compile.
const SMALL_TABLES: &str = r#"profile.release.package.godot-ffi.rustflags=["-Zinline-llvm=no"]"#;
const SMALL_TABLES_AFTER_LINKING: &str =
    "-sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20";
/// The oldest that Godot 4.4 exports for.
const ANDROID_API: u32 = 21;

#[derive(Clone, Copy, PartialEq)]
enum Linker {
    Zig,
    Ndk,
    Xcode,
    Emscripten { threads: bool },
}

pub struct Platform {
    /// As in the manifest.
    pub key: &'static str,
    target: &'static str,
    linker: Linker,
}

const ANDROID: &str = "aarch64-linux-android";
const WEB: &str = "wasm32-unknown-emscripten";
pub const PLATFORMS: [Platform; 8] = [
    Platform { key: "linux.x86_64", target: "x86_64-unknown-linux-gnu", linker: Linker::Zig },
    Platform { key: "linux.arm64", target: "aarch64-unknown-linux-gnu", linker: Linker::Zig },
    Platform { key: "windows.x86_64", target: "x86_64-pc-windows-gnu", linker: Linker::Zig },
    Platform { key: "macos", target: "universal2-apple-darwin", linker: Linker::Zig },
    Platform { key: "android.arm64", target: ANDROID, linker: Linker::Ndk },
    Platform { key: "ios", target: "aarch64-apple-ios", linker: Linker::Xcode },
    Platform {
        key: "web.nothreads.wasm32",
        target: WEB,
        linker: Linker::Emscripten { threads: false },
    },
    Platform {
        key: "web.threads.wasm32",
        target: WEB,
        linker: Linker::Emscripten { threads: true },
    },
];

impl Platform {
    /// Whether people run the editor there.
    pub fn is_desktop(&self) -> bool {
        self.linker == Linker::Zig
    }

    /// Fails if it takes something that cannot be installed for the user.
    pub fn ensure_buildable(&self) -> Result<()> {
        ensure!(self.linker != Linker::Xcode || OS == "macos", "ios is built on a Mac, with Xcode");
        if self.linker == Linker::Ndk {
            ndk_linker()?;
        }
        Ok(())
    }

    /// `file` is the library's name on the platform.
    pub fn compile(&self, workspace: &Workspace, profile: Profile, file: &str) -> Result<PathBuf> {
        let mut cargo = workspace.cargo();
        let flags = match self.linker {
            Linker::Zig => use_zig(&mut cargo, self.target)?,
            Linker::Ndk => use_ndk(&mut cargo)?,
            Linker::Xcode => {
                cargo.args(["build", "--target", self.target]);
                Vec::new()
            }
            Linker::Emscripten { threads } => use_emscripten(&mut cargo, threads)?,
        };
        // The web needs its own build of the standard library, and so no platform needs one installed.
        // That is unstable, and so is saying where its source is.
        let panic = if self.target == WEB { "panic_abort" } else { "panic_unwind" };
        cargo.env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", standard_library()?);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        cargo.args(["--locked", &format!("-Zbuild-std=std,{panic}")]);
        cargo.args(["-Zprofile-rustflags", "--config", SMALL_TABLES]);
        // Build scripts watch RUSTC_BOOTSTRAP, so in one folder this and other builds would undo each other.
        let folder = workspace.root.join("target").join("cross");
        process::run(cargo.args(profile.arguments()).arg("--target-dir").arg(&folder))
            .with_context(|| format!("the library for {} did not compile", self.key))?;
        Ok(folder.join(self.target).join("release").join(file))
    }
}

/// What a linker needs rustc to be told.
type Flags = Vec<&'static str>;

fn use_zig(cargo: &mut Command, target: &str) -> Result<Flags> {
    put_first_on_path(cargo, &zig_folder()?)?;
    let glibc = target.contains("linux").then(|| format!(".{}.{}", GLIBC.0, GLIBC.1));
    cargo.args(["zigbuild", "--target", &format!("{target}{}", glibc.unwrap_or_default())]);
    if !target.contains("apple") {
        return Ok(Vec::new());
    }
    cargo.env("MACOSX_DEPLOYMENT_TARGET", MACOS);
    // Zig otherwise leaves no room in the header for the signature that an export adds.
    Ok(vec!["-Clink-arg=-Wl,-headerpad_max_install_names"])
}

fn use_ndk(cargo: &mut Command) -> Result<Flags> {
    cargo.args(["build", "--target", ANDROID]);
    cargo.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", ndk_linker()?);
    // Google Play requires libraries that load with 16 KB pages.
    Ok(vec!["-Clink-arg=-Wl,-z,max-page-size=16384"])
}

fn use_emscripten(cargo: &mut Command, threads: bool) -> Result<Flags> {
    cargo.args(["build", "--target", WEB]);
    if which::which("emcc").is_err() {
        let installed =
            tools::from_conda(EMSCRIPTEN).context("cannot install Emscripten: put emcc on PATH")?;
        put_first_on_path(cargo, &installed.join("bin"))?;
        cargo.env("EM_BINARYEN_ROOT", tools::from_conda(BINARYEN)?);
    }
    // Godot's page has the C library, and nothing to unwind with.
    let mut flags = vec!["-Clink-arg=-sSIDE_MODULE=2", "-Zlink-native-libraries=no"];
    flags.extend(["-Cpanic=abort", "-Zdefault-visibility=hidden"]);
    if threads {
        flags.extend(["-Clink-arg=-pthread", "-Ctarget-feature=+atomics"]);
        cargo.env("EMCC_CFLAGS", SMALL_TABLES_AFTER_LINKING);
    }
    Ok(flags)
}

/// Holds `cargo-zigbuild`, and Zig as `python-zig`.
pub fn zig_folder() -> Result<PathBuf> {
    tools::from_pypi(&ZIG).context("cannot install Zig, which links for other platforms")
}

fn put_first_on_path(command: &mut Command, folder: &Path) -> Result<()> {
    let rest = env::var_os("PATH").unwrap_or_default();
    let folders = std::iter::once(folder.to_owned()).chain(env::split_paths(&rest));
    command.env("PATH", env::join_paths(folders)?);
    Ok(())
}

fn ndk_linker() -> Result<PathBuf> {
    let ndk = process::variable("ANDROID_NDK_HOME")
        .context("android.arm64 needs the Android NDK: set ANDROID_NDK_HOME")?;
    let host = if OS == "macos" { "darwin" } else { OS };
    let script = if EXE_SUFFIX.is_empty() { "" } else { ".cmd" };
    let linker = Path::new(&ndk).join(format!(
        "toolchains/llvm/prebuilt/{host}-x86_64/bin/aarch64-linux-android{ANDROID_API}-clang{script}"
    ));
    ensure!(linker.is_file(), "ANDROID_NDK_HOME is not an NDK: there is no {}", linker.display());
    Ok(linker)
}

/// The source of this compiler's standard library.
fn standard_library() -> Result<PathBuf> {
    const BELOW: &str = "lib/rustlib/src/rust/library";
    let rustc = |argument| -> Result<String> {
        Ok(String::from_utf8(Command::new("rustc").arg(argument).output()?.stdout)?.trim().into())
    };
    let chosen = process::variable("RUST_SRC_PATH").map(PathBuf::from);
    let mut known = chosen.into_iter().chain([Path::new(&rustc("--print=sysroot")?).join(BELOW)]);
    if let Some(found) = known.find(|it| it.join("std").is_dir()) {
        return Ok(found);
    }
    let version = rustc("--version")?;
    let version = version.split(' ').nth(1).context("rustc gave no version")?;
    let installed = tools::from_conda(&format!("rust-src={version}"));
    Ok(installed
        .context("Rust's source is missing: run `rustup component add rust-src`")?
        .join(BELOW))
}
