//! Builds the page when it is stale, so that `cargo build` and `cargo install` need no separate step.

use std::{fs, path::Path, process::Command, time::SystemTime};

use anyhow::{Context, Result, ensure};

const LOCK_FILE: &str = "ui/package-lock.json";
const PAGE_SOURCES: [&str; 4] = ["ui/src", "ui/index.html", "ui/vite.config.ts", LOCK_FILE];

fn main() -> Result<()> {
    #[cfg(feature = "standalone")]
    assets::fetch::prepare_embedded_libraries()?;
    for path in PAGE_SOURCES.iter().chain(&["src-tauri/capabilities"]) {
        println!("cargo::rerun-if-changed={path}");
    }
    if PAGE_SOURCES.iter().map(get_latest_mtime).max().flatten() > get_latest_mtime("ui/dist/index.html") {
        if get_latest_mtime(LOCK_FILE) > get_latest_mtime("ui/node_modules/.package-lock.json") {
            run_npm(&["ci", "--include=dev"])?;
        }
        run_npm(&["run", "build"])?;
    }
    tauri_build::try_build(
        tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*.json"),
    )
}

/// Returns the latest modification time of `path` and its descendants. Returns `None`, which sorts before
/// any time, if `path` does not exist.
fn get_latest_mtime(path: impl AsRef<Path>) -> Option<SystemTime> {
    let entries = fs::read_dir(&path).into_iter().flatten().flatten();
    let own_mtime = fs::metadata(&path).and_then(|metadata| metadata.modified()).ok();
    entries.filter_map(|entry| get_latest_mtime(entry.path())).chain(own_mtime).max()
}

fn run_npm(arguments: &[&str]) -> Result<()> {
    let status = Command::new(platform::programs::NPM)
        .args(arguments)
        .current_dir("ui")
        .status()
        .context("npm could not be run: install Node.js 26 or newer")?;
    ensure!(status.success(), "`npm {}` failed in ui/", arguments.join(" "));
    Ok(())
}
