//! Checks that a file is Wary's library for a platform, where nobody may try it before a player does.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, bail, ensure};
use goblin::Object;
use goblin::elf::{Elf, header};
use goblin::mach::{Mach, MachO, SingleArch, cputype};
use goblin::pe::{self, PE};
use indicatif::DecimalBytes;
use wasmparser::{Parser, Payload, TypeRef};

use super::cross::GLIBC;

const ENTRY_SYMBOL: &str = "wary_init";
/// The starts of the names of libraries that every such system has.
const SYSTEM_LIBRARIES: [(&str, &str); 5] = [
    ("linux", "libc.so libm.so libdl.so libpthread.so librt.so libutil.so libgcc_s.so ld-linux"),
    ("android", "libc.so libm.so libdl.so liblog.so"),
    ("windows", "kernel32 ntdll api-ms-win- advapi32 bcrypt userenv ws2_32 msvcrt"),
    ("macos", "/usr/lib/"),
    ("ios", "/usr/lib/ /system/library/"),
];

/// What a library says of itself.
#[derive(Default)]
pub struct Library {
    size: usize,
    /// Its key in the manifest, if there is one.
    platform: String,
    has_entry: bool,
    links: BTreeSet<String>,
    glibc: Option<(u32, u32)>,
}

impl Library {
    /// Refuses a file that Godot could not load on that platform.
    pub fn read(platform: &str, bytes: &[u8]) -> Result<Self> {
        let mut library = match Object::parse(bytes) {
            Ok(Object::Elf(elf)) => Self::of_elf(&elf),
            Ok(Object::PE(pe)) => Self::of_pe(&pe),
            Ok(Object::Mach(mach)) => Self::of_mach(mach)?,
            _ if Parser::is_core_wasm(bytes) => Self::of_wasm(bytes)?,
            _ => bail!("it is not a library"),
        };
        library.size = bytes.len();
        let actual = &library.platform;
        let hint = if platform == "macos" { ": it must be universal, as lipo makes" } else { "" };
        ensure!(actual == platform, "it is a library for {actual}, not {platform}{hint}");
        ensure!(library.has_entry, "it is not Wary's library: it exports no {ENTRY_SYMBOL}");
        Ok(library)
    }

    /// Fails if players would need something that their systems may lack.
    pub fn ensure_portable(&self) -> Result<()> {
        let system = SYSTEM_LIBRARIES.iter().filter(|(os, _)| self.platform.starts_with(os));
        let starts: Vec<_> = system.flat_map(|(_, names)| names.split(' ')).collect();
        for link in &self.links {
            let is_systems = starts.iter().any(|start| link.to_lowercase().starts_with(start));
            ensure!(is_systems, "it needs {link}, which is not part of the system");
        }
        match self.glibc {
            Some((major, minor)) if (major, minor) > GLIBC => {
                bail!("it needs glibc {major}.{minor}")
            }
            _ => Ok(()),
        }
    }

    fn of_elf(elf: &Elf) -> Self {
        let cpu = match (elf.header.e_machine, elf.is_64) {
            (header::EM_X86_64, _) => "x86_64",
            (header::EM_386, _) => "x86_32",
            (header::EM_AARCH64, _) => "arm64",
            (header::EM_ARM, _) => "arm32",
            (header::EM_RISCV, true) => "rv64",
            (header::EM_PPC64, _) => "ppc64",
            (header::EM_LOONGARCH, true) => "loongarch64",
            _ => "unknown",
        };
        // Only Android's C library has no version in its name.
        let os = if elf.libraries.contains(&"libc.so") { "android" } else { "linux" };
        let name = |at| elf.dynstrtab.get_at(at).unwrap_or_default();
        let needs = elf.verneed.iter().flat_map(|section| section.iter());
        let versions =
            needs.flat_map(|need| need.iter().map(|it| name(it.vna_name)).collect::<Vec<_>>());
        let glibc = |version: &str| {
            let mut numbers = version.strip_prefix("GLIBC_")?.split('.').flat_map(str::parse);
            numbers.next().zip(numbers.next())
        };
        Self {
            platform: format!("{os}.{cpu}"),
            has_entry: elf
                .dynsyms
                .iter()
                .any(|it| !it.is_import() && name(it.st_name) == ENTRY_SYMBOL),
            links: elf.libraries.iter().map(|it| it.to_string()).collect(),
            glibc: versions.filter_map(glibc).max(),
            ..Self::default()
        }
    }

    fn of_pe(pe: &PE) -> Self {
        let cpu = match pe.header.coff_header.machine {
            pe::header::COFF_MACHINE_X86_64 => "x86_64",
            pe::header::COFF_MACHINE_X86 => "x86_32",
            pe::header::COFF_MACHINE_ARM64 => "arm64",
            _ => "unknown",
        };
        Self {
            platform: format!("windows.{cpu}"),
            has_entry: pe.exports.iter().any(|it| it.name == Some(ENTRY_SYMBOL)),
            links: pe.libraries.iter().map(|it| it.to_string()).collect(),
            ..Self::default()
        }
    }

    fn of_mach(mach: Mach) -> Result<Self> {
        let parts: Vec<MachO> = match mach {
            Mach::Binary(part) => vec![part],
            Mach::Fat(parts) => (parts.into_iter())
                .map(|part| match part? {
                    SingleArch::MachO(part) => Ok(part),
                    SingleArch::Archive(_) => bail!("it is a static library"),
                })
                .collect::<Result<_>>()?,
        };
        let has = |cpu| parts.iter().any(|part| part.header.cputype == cpu);
        let platform = match (has(cputype::CPU_TYPE_ARM64), has(cputype::CPU_TYPE_X86_64)) {
            (true, true) => "macos",
            (true, false) if parts.iter().all(is_for_ios) => "ios",
            _ => "one kind of Mac",
        };
        let symbol = format!("_{ENTRY_SYMBOL}");
        let has_entry =
            |part: &MachO| part.exports().is_ok_and(|all| all.iter().any(|it| it.name == symbol));
        Ok(Self {
            platform: platform.into(),
            has_entry: parts.iter().all(has_entry),
            // The first is the library's own name.
            links: parts.iter().flat_map(|it| &it.libs[1..]).map(|it| it.to_string()).collect(),
            ..Self::default()
        })
    }

    fn of_wasm(bytes: &[u8]) -> Result<Self> {
        // This holds it to the limits that browsers have, such as on the size of a function.
        wasmparser::validate(bytes)?;
        let mut library = Self { platform: "a web page of its own".into(), ..Self::default() };
        for payload in Parser::new(0).parse_all(bytes) {
            match payload? {
                // A side module is handed the page's memory.
                Payload::ImportSection(imports) => {
                    for import in imports {
                        if let TypeRef::Memory(memory) = import?.ty {
                            let threads = if memory.shared { "threads" } else { "nothreads" };
                            library.platform = format!("web.{threads}.wasm32");
                        }
                    }
                }
                Payload::ExportSection(exports) => {
                    library.has_entry =
                        exports.into_iter().flatten().any(|it| it.name == ENTRY_SYMBOL);
                }
                _ => {}
            }
        }
        Ok(library)
    }
}

fn is_for_ios(part: &MachO) -> bool {
    use goblin::mach::load_command::{CommandVariant, PLATFORM_IOS};
    part.load_commands.iter().any(|it| match it.command {
        CommandVariant::BuildVersion(version) => version.platform == PLATFORM_IOS,
        CommandVariant::VersionMinIphoneos(_) => true,
        _ => false,
    })
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", DecimalBytes(self.size as u64))?;
        if let Some((major, minor)) = self.glibc {
            write!(f, ", glibc {major}.{minor}")?;
        }
        self.links.iter().try_for_each(|link| write!(f, ", {link}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A side module that exports its memory under a name of nine letters.
    fn web_module(export: &[u8; 9], is_shared: bool) -> Vec<u8> {
        let limits = if is_shared { 3 } else { 1 };
        let import = [2, 9, 1, 1, b'e', 1, b'm', 2, limits, 1, 1];
        [b"\0asm\x01\0\0\0", &import[..], &[7, 13, 1, 9], export, &[2, 0]].concat()
    }

    fn refusal(platform: &str, bytes: &[u8]) -> String {
        Library::read(platform, bytes).err().unwrap().to_string()
    }

    #[test]
    fn refuses_a_file_that_is_not_that_platforms_library() {
        let (plain, threaded) = (web_module(b"wary_init", false), web_module(b"wary_init", true));
        assert!(Library::read("web.nothreads.wasm32", &plain).is_ok());
        assert!(Library::read("web.threads.wasm32", &threaded).is_ok());
        let this_program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        for (platform, bytes, reason) in [
            ("web.threads.wasm32", &plain[..], "is a library for web.nothreads.wasm32, not"),
            ("web.threads.wasm32", &web_module(b"else_init", true), "not Wary's library"),
            ("web.threads.wasm32", &threaded[..20], "unexpected end"),
            ("macos", &plain, "it must be universal"),
            ("windows.x86_64", b"MZ wary_init", "not a library"),
            ("windows.x86_64", b"", "not a library"),
            ("android.arm64", &this_program, "not android.arm64"),
        ] {
            let error = refusal(platform, bytes);
            assert!(error.contains(reason), "{error}");
        }
    }

    #[test]
    fn a_portable_library_needs_only_the_system() {
        let check = |platform: &str, link: &str, glibc| {
            let (platform, links) = (platform.into(), [link.into()].into());
            let library = Library { platform, links, glibc, ..Library::default() };
            library.ensure_portable().map_err(|it| it.to_string())
        };
        assert_eq!(check("windows.x86_64", "KERNEL32.dll", None), Ok(()));
        assert_eq!(check("linux.arm64", "libc.so.6", Some((2, 28))), Ok(()));
        assert_eq!(
            check("linux.arm64", "libc.so.6", Some((2, 34))).unwrap_err(),
            "it needs glibc 2.34"
        );
        assert!(
            check("windows.x86_64", "VCRUNTIME140.dll", None).unwrap_err().contains("VCRUNTIME")
        );
        assert!(check("macos", "@rpath/libunwind.dylib", None).is_err());
    }
}
