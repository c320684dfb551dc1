//! Type-checks the `platform` crate and its tests for Windows and macOS, without linking or running them.

use anyhow::{Result, ensure};
use platform::programs::is_on_path;

use crate::command::CommandExt;
use crate::project::{Project, install_if_outdated};

/// The newest version for which conda-forge has the standard libraries of all [`TARGETS`]. The `platform`
/// crate can use no later feature.
const RUST_VERSION: &str = "1.96.0";
const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

/// Runs `cargo check` for each of [`TARGETS`], with warnings as errors. The first call installs the
/// toolchain in the target directory.
pub fn check_platform_crate(project: &Project) -> Result<()> {
    ensure!(is_on_path("micromamba"), "micromamba is required to install the cross-compilation toolchain");
    let directory = project.target_directory.join("cross-check");
    let toolchain_directory = directory.join("toolchain");
    let mut packages = vec![format!("rust={RUST_VERSION}")];
    packages.extend(TARGETS.map(|target| format!("rust-std-{target}={RUST_VERSION}")));
    install_if_outdated(&toolchain_directory, &packages.join("\n"), || {
        eprintln!("Installing Rust {RUST_VERSION} for {}", TARGETS.join(" and "));
        project.create_conda_environment(&toolchain_directory, &packages)
    })?;

    let mut command = project.build_command("micromamba");
    command.args(["run", "--prefix"]).arg(&toolchain_directory);
    command.args(["cargo", "check", "--locked", "--ignore-rust-version", "--all-targets"]);
    command.arg("--package=catchword-platform").args(TARGETS.map(|target| format!("--target={target}")));
    // The two toolchains must not share artifacts or a compiler.
    command.env("CARGO_TARGET_DIR", directory.join("build")).env_remove("CARGO").env_remove("RUSTC");
    command.env("RUSTFLAGS", "-D warnings").run()
}
