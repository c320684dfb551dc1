//! The checkout: its directories, its downloaded prerequisites, and the environment of its commands.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use assets::models::{MINILM_INT8, MINILM_TOKENIZER, ModelFile};
use platform::programs::NPM;
use serde_json::Value;

use crate::command::CommandExt;

pub const DEFAULT_MODEL_FILES: [ModelFile; 2] = [MINILM_TOKENIZER, MINILM_INT8];
const MIN_NODE_MAJOR_VERSION: u32 = 26;

pub struct Project {
    pub root: PathBuf,
    /// Cargo's target directory, which need not be inside `root`.
    pub target_directory: PathBuf,
}

impl Project {
    pub fn find() -> Result<Self> {
        let metadata =
            Command::new("cargo").args(["metadata", "--format-version=1", "--no-deps"]).read_stdout()?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let get_path = |key: &str| {
            metadata[key]
                .as_str()
                .map(PathBuf::from)
                .with_context(|| format!("`cargo metadata` has no {key}"))
        };
        Ok(Self { root: get_path("workspace_root")?, target_directory: get_path("target_directory")? })
    }

    /// Checks the Node.js version, installs the UI's npm packages, and downloads the native libraries and
    /// the default model into the release directory.
    pub fn set_up() -> Result<Self> {
        let project = Self::find()?;
        let node_version = project.build_command("node").arg("--version").read_stdout();
        check_node_version(
            &node_version.with_context(|| format!("install Node.js {MIN_NODE_MAJOR_VERSION} or newer"))?,
        )?;
        project.install_npm_packages("ui")?;
        let native_directory = project.get_release_directory().join("native");
        if !native_directory.exists() {
            eprintln!("Downloading ONNX Runtime and PDFium");
        }
        assets::fetch::install_libraries(&native_directory)
            .context("could not install the native libraries")?;
        project.download_models(&DEFAULT_MODEL_FILES)?;
        Ok(project)
    }

    pub fn download_models(&self, files: &[ModelFile]) -> Result<()> {
        let model_directory = self.get_release_directory().join("models");
        for file in files.iter().filter(|file| file.find_in(&model_directory).is_none()) {
            eprintln!("Downloading {} of {}", file.path, file.repository.0);
            file.download(&model_directory, &mut |_, _| {})?;
        }
        Ok(())
    }

    /// Runs `npm ci` in `directory` if its lock file is newer than its installed packages.
    pub fn install_npm_packages(&self, directory: &str) -> Result<()> {
        let get_modified_time = |name| {
            self.root.join(directory).join(name).metadata().and_then(|metadata| metadata.modified()).ok()
        };
        if get_modified_time("package-lock.json") > get_modified_time("node_modules/.package-lock.json") {
            self.build_npm_command(directory)
                .args(["ci", "--include=dev", "--no-audit", "--no-fund"])
                .run()?;
        }
        Ok(())
    }

    /// Returns the directory of the executables, which also contains `native` and `models`.
    pub fn get_release_directory(&self) -> PathBuf {
        self.target_directory.join("release")
    }

    pub fn get_executable_path(&self, name: &str) -> PathBuf {
        self.get_release_directory().join(format!("{name}{EXE_SUFFIX}"))
    }

    /// Returns a command that runs in `root`, and finds the assets wherever its executable is.
    pub fn build_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", &self.target_directory)
            .env(assets::ASSETS_VARIABLE, self.get_release_directory())
            .env("ORT_DISABLE_TELEMETRY", "1");
        // `cargo run` sets these for xtask, and they would invalidate the build scripts that track them.
        for (name, _) in std::env::vars_os() {
            if ["CARGO_PKG_", "CARGO_MANIFEST_"]
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                command.env_remove(name);
            }
        }
        command
    }

    /// Returns `cargo SUBCOMMAND` with the profile and features that all tasks share. The feature
    /// `standalone` is off, since the native libraries are beside the executables.
    pub fn build_cargo_command(&self, subcommand: &str) -> Command {
        let mut command = self.build_command("cargo");
        command.args([subcommand, "--release", "--locked", "--workspace"]);
        command.args(["--no-default-features", "--features=catchword-app/custom-protocol"]);
        command
    }

    pub fn build_npm_command(&self, directory: &str) -> Command {
        let mut command = self.build_command(NPM);
        command.current_dir(self.root.join(directory));
        command
    }

    /// Creates an environment of conda-forge `packages` in `directory`, with micromamba.
    pub fn create_conda_environment(&self, directory: &Path, packages: &[impl AsRef<OsStr>]) -> Result<()> {
        let mut command = self.build_command("micromamba");
        command.args(["create", "--yes", "--quiet", "--channel=conda-forge", "--prefix"]);
        command.arg(directory).args(packages).run()
    }
}

/// Removes `directory` and calls `install` to create it, unless an earlier call with the same `specification`
/// completed.
pub fn install_if_outdated(
    directory: &Path,
    specification: &str,
    install: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let marker_path = directory.join("installed.txt");
    if fs::read_to_string(&marker_path).is_ok_and(|installed| installed == specification) {
        return Ok(());
    }
    if directory.exists() {
        fs::remove_dir_all(directory).with_context(|| format!("could not remove {}", directory.display()))?;
    }
    install()?;
    fs::write(&marker_path, specification)
        .with_context(|| format!("could not write {}", marker_path.display()))
}

/// Checks `output` of `node --version`, such as `v26.1.0`.
fn check_node_version(output: &str) -> Result<()> {
    let version = output.trim().trim_prefix('v');
    let major_version = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
    ensure!(
        major_version.is_some_and(|major| major >= MIN_NODE_MAJOR_VERSION),
        "Node.js {MIN_NODE_MAJOR_VERSION} or newer is required, but `node` in PATH is version {version}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn node_26_and_newer_are_accepted() {
        for output in ["v26.0.0\n", "v27.1.0\r\n", "v100.0.0"] {
            check_node_version(output).unwrap();
        }
    }

    #[test]
    fn an_older_or_unknown_node_version_is_rejected_with_both_versions() {
        for version in ["25.9.0", "8.17.0", "unknown"] {
            let message = check_node_version(&format!("v{version}\n")).unwrap_err().to_string();
            assert!(message.contains("26 or newer") && message.ends_with(version), "{message}");
        }
    }

    #[test]
    fn every_command_receives_the_assets_of_the_actual_target_directory() {
        let project = Project { root: "checkout".into(), target_directory: "elsewhere".into() };
        let expected = Path::new("elsewhere").join("release");
        for command in [
            project.build_command("python"),
            project.build_cargo_command("test"),
            project.build_npm_command("ui"),
        ] {
            let variable = command.get_envs().find(|(name, _)| *name == "CATCHWORD_ASSETS");
            assert_eq!(variable.and_then(|(_, value)| value), Some(expected.as_os_str()));
        }
    }

    #[test]
    fn an_installation_is_repeated_only_after_a_failure_or_a_change() {
        let root = tempfile::tempdir().unwrap();
        let directory = root.path().join("environment");
        let install = || Ok(fs::create_dir(&directory)?);
        let fail = || {
            install()?;
            bail!("interrupted")
        };
        assert!(install_if_outdated(&directory, "1", fail).is_err());
        install_if_outdated(&directory, "1", install).unwrap();
        install_if_outdated(&directory, "1", fail).unwrap();
        assert!(install_if_outdated(&directory, "2", fail).is_err());
    }
}
