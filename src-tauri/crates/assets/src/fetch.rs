//! Extracts the native libraries from their publishers' npm and PyPI packages, for xtask and build
//! scripts. `npm` and `pip` download them, so that the user's mirrors and proxies apply.

use std::env::{self, consts};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use platform::programs::{NPM, PYTHON};

use crate::native::{self, ONNX_RUNTIME_VERSION, PYPDFIUM2_VERSION};

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("ONNX Runtime has no build for {os} on {arch}")]
    UnsupportedTarget { os: String, arch: String },
    #[error("could not read the build script variable {name}")]
    BuildVariable { name: &'static str, source: env::VarError },
    #[error("could not start {program}, which must be installed")]
    Spawn { program: String, source: io::Error },
    #[error("{command} failed with {status}")]
    CommandFailed { command: String, status: ExitStatus },
    #[error("pip saved no wheel for {requirement}")]
    MissingWheel { requirement: String },
    #[error("{} has the SHA-256 {actual}, but {expected} is pinned", path.display())]
    ChecksumMismatch { path: PathBuf, expected: String, actual: String },
    #[error("could not access {}", path.display())]
    Io { path: PathBuf, source: io::Error },
}

type Result<T> = std::result::Result<T, FetchError>;

/// Returns a function that wraps an I/O error on `path`.
fn wrap_io_error(path: &Path) -> impl FnOnce(io::Error) -> FetchError {
    move |source| FetchError::Io { path: path.to_owned(), source }
}

/// A release of the npm package `onnxruntime-node`.
struct RuntimePackage {
    version: &'static str,
    sha256: &'static str,
}

const DEFAULT_RUNTIME: RuntimePackage = RuntimePackage {
    version: ONNX_RUNTIME_VERSION,
    sha256: "c3779c01c59832f8c03e2c392ac3af10bf08579f1822e8b1c63cc451edb302a2",
};
/// The default version has no build for macOS on x86-64.
const INTEL_MAC_RUNTIME: RuntimePackage = RuntimePackage {
    version: "1.23.2",
    sha256: "fe70e8de46560c57c2dfb7170770da32dbb21684504a5c904346c44a56e154f2",
};

/// The packages for one operating system and architecture, named as in [`consts`].
struct Target {
    os: &'static str,
    arch: &'static str,
    runtime: RuntimePackage,
    /// The subdirectory of `runtime` that contains this target's libraries.
    runtime_directory: &'static str,
    /// The platform tag of the pypdfium2 wheel.
    wheel_tag: &'static str,
    wheel_sha256: &'static str,
}

const TARGETS: [Target; 6] = [
    Target {
        os: "linux",
        arch: "x86_64",
        runtime: DEFAULT_RUNTIME,
        runtime_directory: "linux/x64",
        wheel_tag: "manylinux_2_17_x86_64",
        wheel_sha256: "d0267f03985910f8e43e7b59047a8e89a26c64d842c7f30e3328f560edcb2f98",
    },
    Target {
        os: "linux",
        arch: "aarch64",
        runtime: DEFAULT_RUNTIME,
        runtime_directory: "linux/arm64",
        wheel_tag: "manylinux_2_17_aarch64",
        wheel_sha256: "79cdfe0c2eb9c51748742f644530493199f7e3714a4eff906e895ac2b7c447cc",
    },
    Target {
        os: "macos",
        arch: "x86_64",
        runtime: INTEL_MAC_RUNTIME,
        runtime_directory: "darwin/x64",
        wheel_tag: "macosx_13_0_x86_64",
        wheel_sha256: "b2fd874c439ec9118c63520b7c6ac46fad4e161d0193698e55e077e9d4f3ddc5",
    },
    Target {
        os: "macos",
        arch: "aarch64",
        runtime: DEFAULT_RUNTIME,
        runtime_directory: "darwin/arm64",
        wheel_tag: "macosx_13_0_arm64",
        wheel_sha256: "246cf71341f33834457aa06832d7814764848cbc8ebd3ca846931cb7c00215e9",
    },
    Target {
        os: "windows",
        arch: "x86_64",
        runtime: DEFAULT_RUNTIME,
        runtime_directory: "win32/x64",
        wheel_tag: "win_amd64",
        wheel_sha256: "90e3484ee3eec10daddf2d1509e7d7bd06e845437b76941e870720633df13391",
    },
    Target {
        os: "windows",
        arch: "aarch64",
        runtime: DEFAULT_RUNTIME,
        runtime_directory: "win32/arm64",
        wheel_tag: "win_arm64",
        wheel_sha256: "10752356c7b1a3921bb0ab47a123cebc9e28e54fe178d70ac2ccb901e2c75b59",
    },
];

/// Installs the host's native libraries in `directory`, and PDFium's notices in `directory/licences`.
/// Does nothing if the pinned versions are already there.
pub fn install_libraries(directory: &Path) -> Result<()> {
    install_libraries_for(consts::OS, consts::ARCH, directory)
}

/// Fetches the target's native libraries from a build script. The executable then passes
/// `include!(concat!(env!("OUT_DIR"), "/libraries.rs"))` to [`native::register_embedded_libraries`].
pub fn prepare_embedded_libraries() -> Result<()> {
    let get_variable = |name| env::var(name).map_err(|source| FetchError::BuildVariable { name, source });
    let output_directory = PathBuf::from(get_variable("OUT_DIR")?);
    let directory = output_directory.join("native");
    install_libraries_for(
        &get_variable("CARGO_CFG_TARGET_OS")?,
        &get_variable("CARGO_CFG_TARGET_ARCH")?,
        &directory,
    )?;
    let format_entry =
        |path: &PathBuf| format!("({:?}, include_bytes!({path:?})),", path.file_name().unwrap_or_default());
    let entries: String = list_libraries(&directory)?.iter().map(format_entry).collect();
    let source_path = output_directory.join("libraries.rs");
    fs::write(&source_path, format!("&[{entries}]")).map_err(wrap_io_error(&source_path))
}

fn install_libraries_for(os: &str, arch: &str, directory: &Path) -> Result<()> {
    let versions_path = directory.join("versions");
    if fs::read_to_string(&versions_path).is_ok_and(|versions| versions == native::format_versions()) {
        return Ok(());
    }
    let Some(target) = TARGETS.iter().find(|target| (target.os, target.arch) == (os, arch)) else {
        return Err(FetchError::UnsupportedTarget { os: os.to_owned(), arch: arch.to_owned() });
    };
    fs::create_dir_all(directory).map_err(wrap_io_error(directory))?;
    let staging_directory = tempfile::tempdir_in(directory).map_err(wrap_io_error(directory))?;

    let runtime_directory = unpack_runtime(target, staging_directory.path())?;
    let pdfium_directory = staging_directory.path().join("pdfium");
    let requirement = format!("pypdfium2=={PYPDFIUM2_VERSION}");
    unpack_wheel(&requirement, target.wheel_tag, target.wheel_sha256, &pdfium_directory)?;
    for source_directory in [runtime_directory, pdfium_directory.join("pypdfium2_raw")] {
        for path in list_libraries(&source_directory)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let destination = directory.join(remove_version(&name, target.runtime.version));
            fs::rename(&path, &destination).map_err(wrap_io_error(&destination))?;
        }
    }

    let licence_directory = directory.join("licences");
    if licence_directory.exists() {
        fs::remove_dir_all(&licence_directory).map_err(wrap_io_error(&licence_directory))?;
    }
    let wheel_licences = pdfium_directory.join(format!("pypdfium2-{PYPDFIUM2_VERSION}.dist-info/licenses"));
    fs::rename(&wheel_licences, licence_directory).map_err(wrap_io_error(&wheel_licences))?;
    fs::write(&versions_path, native::format_versions()).map_err(wrap_io_error(&versions_path))
}

/// Downloads ONNX Runtime into `directory`, and returns the subdirectory with `target`'s libraries.
fn unpack_runtime(target: &Target, directory: &Path) -> Result<PathBuf> {
    let RuntimePackage { version, sha256 } = target.runtime;
    run_command(
        Command::new(NPM)
            .args(["pack", "--loglevel=error", "--ignore-scripts", &format!("onnxruntime-node@{version}")])
            .current_dir(directory),
    )?;
    let archive_name = format!("onnxruntime-node-{version}.tgz");
    verify_checksum(&directory.join(&archive_name), sha256)?;
    let member = format!("package/bin/napi-v6/{}", target.runtime_directory);
    run_command(Command::new("tar").args(["-xzf", &archive_name, &member]).current_dir(directory))?;
    Ok(directory.join(member))
}

/// Returns a shared library's `file_name` without `version` or the major version 1.
fn remove_version(file_name: &str, version: &str) -> String {
    file_name.replace(&format!(".{version}"), "").replace(".1", "")
}

/// Downloads the wheel of `requirement` for `platform_tag`, verifies `sha256`, and unpacks it into the
/// new `directory`.
pub fn unpack_wheel(requirement: &str, platform_tag: &str, sha256: &str, directory: &Path) -> Result<()> {
    let download_directory = tempfile::tempdir().map_err(wrap_io_error(&env::temp_dir()))?;
    run_command(
        Command::new(PYTHON)
            .args(["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"])
            .args(["--python-version=3.11", "--platform", platform_tag, requirement, "--dest"])
            .arg(download_directory.path()),
    )?;
    let Some(wheel_path) = list_directory(download_directory.path())?.pop() else {
        return Err(FetchError::MissingWheel { requirement: requirement.to_owned() });
    };
    verify_checksum(&wheel_path, sha256)?;
    run_command(Command::new(PYTHON).args(["-m", "zipfile", "--extract"]).arg(wheel_path).arg(directory))
}

/// Lists the shared libraries in `directory`, sorted by path.
pub fn list_libraries(directory: &Path) -> Result<Vec<PathBuf>> {
    const SUFFIXES: [&str; 4] = [".so", ".so.1", ".dylib", ".dll"];
    let mut paths = list_directory(directory)?;
    paths.retain(|path| SUFFIXES.iter().any(|suffix| path.to_string_lossy().ends_with(suffix)));
    paths.sort();
    Ok(paths)
}

fn list_directory(directory: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(directory)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(wrap_io_error(directory))
}

fn verify_checksum(path: &Path, expected: &str) -> Result<()> {
    let actual = File::open(path).and_then(crate::compute_sha256).map_err(wrap_io_error(path))?;
    if actual != expected {
        return Err(FetchError::ChecksumMismatch {
            path: path.to_owned(),
            expected: expected.to_owned(),
            actual,
        });
    }
    Ok(())
}

fn run_command(command: &mut Command) -> Result<()> {
    let status = command.stdout(Stdio::null()).status().map_err(|source| FetchError::Spawn {
        program: command.get_program().display().to_string(),
        source,
    })?;
    status.success().ok_or_else(|| FetchError::CommandFailed { command: format!("{command:?}"), status })
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[test]
    fn versions_are_removed_from_library_names() {
        for (file_name, expected) in [
            ("libonnxruntime.so.1", "libonnxruntime.so"),
            ("libonnxruntime.1.27.0.dylib", "libonnxruntime.dylib"),
            ("onnxruntime.dll", "onnxruntime.dll"),
        ] {
            assert_eq!(remove_version(file_name, "1.27.0"), expected);
        }
    }

    #[test]
    fn an_unsupported_target_is_rejected() {
        let directory = tempfile::tempdir().unwrap();
        let result = install_libraries_for("linux", "riscv64", directory.path());
        assert_matches!(result, Err(FetchError::UnsupportedTarget { .. }));
    }

    #[test]
    fn a_checksum_mismatch_is_rejected() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let result = verify_checksum(file.path(), DEFAULT_RUNTIME.sha256);
        assert_matches!(result, Err(FetchError::ChecksumMismatch { .. }));
    }

    #[test]
    fn a_missing_program_is_reported_with_its_source() {
        let result = run_command(&mut Command::new("catchword-no-such-program"));
        assert_matches!(result, Err(FetchError::Spawn { source, .. }) if source.kind() == io::ErrorKind::NotFound);
    }
}
