//! The system packages that each task requires: their detection and installation.

use std::io::{self, IsTerminal};
use std::process::Command;

use anyhow::{Context, Result, bail};
use platform::os::OperatingSystem;
use platform::programs::is_on_path;

use crate::command::{CommandExt, format_command};

/// A test of whether a dependency is installed.
#[derive(Debug, Clone, Copy)]
enum Probe {
    /// This executable is in `PATH`.
    Program(&'static str),
    /// The command succeeds, and its standard output contains the text.
    OutputContains(&'static [&'static str], &'static str),
}
use Probe::{OutputContains, Program};

/// A probe, and the space-separated package names for each [`PackageManager`], in its order. An empty
/// string means that the dependency is not required with that package manager.
#[derive(Debug, Clone, Copy)]
pub struct Dependency(Probe, [&'static str; 5]);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum PackageManager {
    Apt,
    Dnf,
    Pacman,
    Homebrew,
    Winget,
}

const LIST_OCR_LANGUAGES: &[&str] = &["tesseract", "--list-langs"];

#[rustfmt::skip]
pub const BUILD: &[Dependency] = &[
    Dependency(Program("c++"), ["build-essential", "gcc-c++", "base-devel", "", ""]),
    Dependency(OutputContains(&["pkg-config", "--exists", "webkit2gtk-4.1", "dbus-1"], ""),
        ["pkg-config libwebkit2gtk-4.1-dev libdbus-1-dev", "pkgconf webkit2gtk4.1-devel dbus-devel", "pkgconf webkit2gtk-4.1", "", ""]),
];
#[rustfmt::skip]
pub const OCR: &[Dependency] = &[
    Dependency(Program("tesseract"),
        ["tesseract-ocr", "tesseract tesseract-osd", "tesseract tesseract-data-eng", "tesseract", "UB-Mannheim.TesseractOCR"]),
];
#[rustfmt::skip]
pub const OCR_TESTS: &[Dependency] = &[
    Dependency(OutputContains(LIST_OCR_LANGUAGES, "deu"), ["tesseract-ocr-deu", "tesseract-langpack-deu", "tesseract-data-deu", "tesseract-lang", ""]),
    Dependency(OutputContains(LIST_OCR_LANGUAGES, "fra"), ["tesseract-ocr-fra", "tesseract-langpack-fra", "tesseract-data-fra", "tesseract-lang", ""]),
];
#[rustfmt::skip]
pub const WINDOW_TESTS: &[Dependency] = &[
    Dependency(Program("WebKitWebDriver"), ["webkit2gtk-driver", "webkitgtk6.0", "webkitgtk-6.0", "", ""]),
    Dependency(Program("Xvfb"), ["xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb", "", ""]),
    Dependency(Program("xauth"), ["xauth", "xorg-x11-xauth", "xorg-xauth", "", ""]),
    Dependency(Program("xdotool"), ["xdotool", "xdotool", "xdotool", "", ""]),
    Dependency(Program("dbus-daemon"), ["dbus", "dbus-daemon", "dbus", "", ""]),
    Dependency(OutputContains(&["fc-list"], "Noto Sans:"), ["fontconfig fonts-noto-core", "fontconfig google-noto-sans-fonts", "noto-fonts", "", ""]),
];
#[rustfmt::skip]
pub const VULKAN: &[Dependency] = &[
    Dependency(OutputContains(&["/sbin/ldconfig", "-p"], "libvulkan.so.1"), ["libvulkan1", "vulkan-loader", "vulkan-icd-loader", "", ""]),
];
#[rustfmt::skip]
pub const POPPLER: &[Dependency] = &[
    Dependency(Program("pdftotext"), ["poppler-utils", "poppler-utils", "poppler", "poppler", "oschwartz10612.Poppler"]),
];
/// The tools with which `bench/formats.py` generates its documents and measures memory.
#[rustfmt::skip]
pub const FORMATS_BENCH: &[Dependency] = &[
    Dependency(Program("time"), ["time", "time", "time", "", ""]),
    Dependency(Program("soffice"),
        ["libreoffice-writer-nogui libreoffice-calc-nogui libreoffice-impress-nogui", "libreoffice", "libreoffice-still", "libreoffice", ""]),
];
/// Recoll, and the external filters with which it reads each format.
#[rustfmt::skip]
pub const RECOLL: &[Dependency] = &[
    Dependency(Program("recollindex"), ["recollcmd", "recoll", "recoll", "", ""]),
    Dependency(Program("antiword"), ["antiword", "antiword", "antiword", "", ""]),
    Dependency(Program("unrtf"), ["unrtf", "unrtf", "unrtf", "", ""]),
    Dependency(OutputContains(&["/usr/bin/python3", "-c", "import lxml"], ""), ["python3-lxml", "python3-lxml", "python-lxml", "", ""]),
];

/// Installs those `dependencies` that are missing. If that fails, the error gives the command to run.
pub fn install_missing(dependencies: &[Dependency]) -> Result<()> {
    let manager = PackageManager::detect();
    let packages = list_missing_packages(dependencies, manager.unwrap_or(PackageManager::Apt));
    if packages.is_empty() {
        return Ok(());
    }
    let Some(manager) = manager else {
        bail!("install this system's equivalents of these Debian packages: {}", packages.join(" "));
    };
    let mut command = build_privileged_command(&[manager.get_install_command(), &packages].concat());
    eprintln!("Installing {}", packages.join(" "));
    if manager == PackageManager::Apt {
        // One unreachable repository fails the update, though the others may have all the packages.
        build_privileged_command(&["apt-get", "update"]).run().ok();
    }
    let command_line = format_command(&command).replace(" --non-interactive", "");
    command.run().with_context(|| format!("some system packages are missing. Run:\n\n    {command_line}\n"))
}

fn list_missing_packages(dependencies: &[Dependency], manager: PackageManager) -> Vec<&'static str> {
    let mut packages = Vec::new();
    for Dependency(probe, names_by_manager) in dependencies {
        let names = names_by_manager[manager as usize];
        if !names.is_empty() && !probe.is_satisfied() {
            packages.extend(names.split(' '));
        }
    }
    packages
}

/// Returns the command `arguments`, with `sudo` for a Linux user other than root. `sudo` prompts for a
/// password only on a terminal.
fn build_privileged_command(arguments: &[&str]) -> Command {
    let mut command_line = Vec::new();
    if OperatingSystem::CURRENT == OperatingSystem::Linux && !platform::process::is_root_user() {
        command_line.push("sudo");
        if !io::stdin().is_terminal() {
            command_line.push("--non-interactive");
        }
    }
    command_line.extend(arguments);
    let mut command = Command::new(command_line[0]);
    command.args(&command_line[1..]).env("DEBIAN_FRONTEND", "noninteractive");
    command
}

impl PackageManager {
    fn detect() -> Option<Self> {
        match OperatingSystem::CURRENT {
            OperatingSystem::MacOs => Some(Self::Homebrew),
            OperatingSystem::Windows => Some(Self::Winget),
            OperatingSystem::Linux | OperatingSystem::Other => [Self::Apt, Self::Dnf, Self::Pacman]
                .into_iter()
                .find(|manager| is_on_path(manager.get_install_command()[0])),
        }
    }

    fn get_install_command(self) -> &'static [&'static str] {
        match self {
            Self::Apt => &["apt-get", "install", "--yes", "--no-install-recommends"],
            Self::Dnf => &["dnf", "install", "--assumeyes"],
            Self::Pacman => &["pacman", "--sync", "--needed", "--noconfirm"],
            Self::Homebrew => &["brew", "install"],
            Self::Winget => &["winget", "install", "--exact"],
        }
    }
}

impl Probe {
    fn is_satisfied(self) -> bool {
        match self {
            Program(name) => is_on_path(name),
            OutputContains(command_line, expected) => {
                Command::new(command_line[0]).args(&command_line[1..]).output().is_ok_and(|output| {
                    output.status.success() && String::from_utf8_lossy(&output.stdout).contains(expected)
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_missing_dependencies_that_the_system_requires_are_listed() {
        let dependencies = [
            Dependency(Program("cargo"), ["rust"; 5]),
            Dependency(OutputContains(&["cargo", "--version"], "cargo"), ["rust"; 5]),
            Dependency(OutputContains(&["cargo", "--version"], "no such words"), ["one two", "", "", "", ""]),
            Dependency(Program("no-such-program"), ["three", "", "", "", "four"]),
        ];
        assert_eq!(list_missing_packages(&dependencies, PackageManager::Apt), ["one", "two", "three"]);
        assert_eq!(list_missing_packages(&dependencies, PackageManager::Winget), ["four"]);
        assert!(list_missing_packages(&dependencies, PackageManager::Homebrew).is_empty());
    }
}
