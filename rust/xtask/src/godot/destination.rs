//! The platforms that the tests export for.

use std::env::consts::{ARCH, OS};

use super::architecture;

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    ThisMachine,
    Windows,
    Web { threads: bool },
}

impl Destination {
    pub const ALL: [Self; 4] = [
        Self::ThisMachine,
        Self::Windows,
        Self::Web { threads: false },
        Self::Web { threads: true },
    ];

    /// Godot's name for the platform, and for the CPU.
    pub fn platform(self) -> (&'static str, &'static str) {
        match (self, OS) {
            (Self::Web { .. }, _) => ("Web", "wasm32"),
            (Self::Windows, _) => ("Windows Desktop", "x86_64"),
            (_, "windows") => ("Windows Desktop", architecture(ARCH)),
            (_, "macos") => ("macOS", "universal"),
            _ => ("Linux", architecture(ARCH)),
        }
    }

    /// What an exported game is called.
    pub fn game(self) -> &'static str {
        match self.platform().0 {
            "Web" => "index.html",
            "Windows Desktop" => "game.exe",
            "macOS" => "game.app",
            _ => "game",
        }
    }

    /// Its file among the official export templates.
    pub fn template(self) -> String {
        match (self, self.platform()) {
            (Self::Web { threads: true }, _) => "web_dlink_release.zip".into(),
            (Self::Web { threads: false }, _) => "web_dlink_nothreads_release.zip".into(),
            (_, ("Windows Desktop", cpu)) => format!("windows_release_{cpu}.exe"),
            (_, ("macOS", _)) => "macos.zip".into(),
            (_, (_, cpu)) => format!("linux_release.{cpu}"),
        }
    }
}
