//! lavapipe, the software Vulkan driver on which the GPU tests run.

use std::env::consts::ARCH;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use platform::os::OperatingSystem;
use platform::programs::is_on_path;

use crate::project::Project;
use crate::system_packages;

/// From conda-forge, since Debian 12's version is too old for WebGPU.
const CONDA_PACKAGE: &str = "mesa-lavapipe=26";

/// Installs the driver if it is missing, and returns the value for `VK_DRIVER_FILES`.
pub fn install_software_driver(project: &Project) -> Result<PathBuf> {
    ensure!(
        (OperatingSystem::CURRENT, ARCH) == (OperatingSystem::Linux, "x86_64"),
        "lavapipe requires Linux on x86-64"
    );
    system_packages::install_missing(system_packages::VULKAN)?;
    let directory = project.target_directory.join("lavapipe");
    let driver_path = directory.join("share/vulkan/icd.d/lvp_icd.x86_64.json");
    if !driver_path.exists() {
        ensure!(is_on_path("micromamba"), "micromamba is not installed");
        project.create_conda_environment(&directory, &[CONDA_PACKAGE])?;
    }
    Ok(driver_path)
}
