//! Cross-builds the Windows library.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::addon;
use crate::workspace::Workspace;

const TARGET: &str = "x86_64-pc-windows-gnu";
const LINKER: &str = "x86_64-w64-mingw32-gcc";

pub fn compile(workspace: &Workspace) -> Result<PathBuf> {
    ensure!(
        which::which(LINKER).is_ok(),
        "{LINKER} is not on PATH: install MinGW (gcc-mingw-w64-x86-64 on Debian)"
    );
    let mut cargo = addon::build_command(workspace);
    cargo.args(["--release", "--target", TARGET]);
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output()?.stdout;
    let rustlib = Path::new(String::from_utf8(sysroot)?.trim()).join("lib/rustlib");
    if !rustlib.join(TARGET).is_dir() {
        let source = env::var_os("RUST_SRC_PATH").map(PathBuf::from);
        let source = source.into_iter().chain([rustlib.join("src/rust/library")]);
        let source = source.into_iter().find(|it| it.join("std").is_dir()).with_context(|| {
            format!(
                "Rust has no standard library for Windows. Run `rustup target add {TARGET}`, or \
                 set RUST_SRC_PATH to the `library` folder of this compiler's rust-src"
            )
        })?;
        // Building the standard library is unstable, and so is saying where its source is.
        cargo.env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
        cargo.arg("-Zbuild-std=std,panic_unwind");
        // Build scripts watch RUSTC_BOOTSTRAP, so in one folder each build would undo the other.
        cargo.arg("--target-dir").arg(workspace.root.join("target").join("windows"));
    }
    addon::built_library(cargo, ".dll")
}
