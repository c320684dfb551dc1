//! Builds this system's installer with Tauri's bundler. `packaging/bundle.json` has the settings
//! that do not depend on the target directory.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use platform::os::OperatingSystem;
use serde_json::{Map, Value, json};

use crate::command::CommandExt;
use crate::licences;
use crate::project::{DEFAULT_MODEL_FILES, Project};

/// Each shell, and the installation path of its completion script.
const COMPLETION_PATHS: [(&str, &str); 3] = [
    ("bash", "/usr/share/bash-completion/completions/catchword"),
    ("zsh", "/usr/share/zsh/vendor-completions/_catchword"),
    ("fish", "/usr/share/fish/vendor_completions.d/catchword.fish"),
];

pub fn build_installer(project: &Project) -> Result<()> {
    let staging_directory = project.target_directory.join("package");
    fs::create_dir_all(&staging_directory)?;
    let host_tuple = project.build_command("rustc").args(["--print", "host-tuple"]).read_stdout()?;
    // The bundler requires the name of an additional executable to end in the target tuple.
    fs::copy(
        project.get_executable_path("catchword"),
        staging_directory.join(format!("catchword-{}{EXE_SUFFIX}", host_tuple.trim())),
    )?;
    let (licence_path, notices_path) =
        (staging_directory.join("copyright"), staging_directory.join("third-party-licences.txt"));
    fs::write(&licence_path, licences::format_project_licences(project)?)?;
    fs::write(
        &notices_path,
        licences::format_third_party_licences(project, host_tuple.trim(), &staging_directory)?,
    )?;

    let mut linux_files = Map::new();
    for (shell, installation_path) in COMPLETION_PATHS {
        let script = project
            .build_command(project.get_executable_path("catchword"))
            .args(["completions", shell])
            .read_stdout()?;
        fs::write(staging_directory.join(shell), script)?;
        linux_files.insert(installation_path.into(), json!(staging_directory.join(shell)));
    }
    let mut resources = map_asset_resources(project)?;
    let mut deb_dependencies = vec!["libstdc++6".to_owned()];
    if OperatingSystem::CURRENT == OperatingSystem::Linux {
        // The executables require the glibc version that they were built against, or a newer one.
        let libc_version = project.build_command("getconf").arg("GNU_LIBC_VERSION").read_stdout()?;
        deb_dependencies.push(format!("libc6 (>= {})", libc_version.trim().trim_prefix("glibc ")));
        linux_files.insert("/usr/share/doc/catchword/copyright".into(), json!(licence_path));
        linux_files.insert("/usr/share/doc/catchword/third-party-licences.txt".into(), json!(notices_path));
    } else {
        resources.insert(format_path(&licence_path), json!("licence.txt"));
        resources.insert(format_path(&notices_path), json!("third-party-licences.txt"));
    }
    let config = json!({"bundle": {
        "externalBin": [staging_directory.join("catchword")],
        "resources": resources,
        "linux": {"deb": {"files": linux_files, "depends": deb_dependencies}},
    }});
    fs::write(staging_directory.join("files.json"), config.to_string())?;

    project.install_npm_packages("packaging")?;
    let mut bundler = project.build_command("node");
    bundler.args(["packaging/node_modules/@tauri-apps/cli/tauri.js", "bundle"]);
    bundler
        .args(["--config", "packaging/bundle.json", "--config"])
        .arg(staging_directory.join("files.json"))
        .run()
}

/// Maps the paths of the native libraries and the default model to their paths in the resource directory.
fn map_asset_resources(project: &Project) -> Result<Map<String, Value>> {
    let release_directory = project.get_release_directory();
    let mut paths = assets::fetch::list_libraries(&release_directory.join("native"))?;
    for file in DEFAULT_MODEL_FILES {
        paths.push(file.find_in(&release_directory.join("models")).context("the default model is missing")?);
    }
    paths.iter().map(|path| Ok((format_path(path), json!(path.strip_prefix(&release_directory)?)))).collect()
}

fn format_path(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
