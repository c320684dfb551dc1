//! The Python environment with the benchmarks' peer libraries, and spaCy for training.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use platform::os::OperatingSystem;
use platform::programs::{VENV_PYTHON, is_on_path};

use crate::command::CommandExt;
use crate::project::{Project, install_if_outdated};
use crate::python;

const REQUIREMENTS_PATH: &str = "bench/requirements.txt";
/// conda-forge has spaCy's English model, which PyPI lacks, and a PyTorch without gigabytes of CUDA.
const CONDA_PACKAGES: [&str; 5] =
    ["python=3.11", "pip", "pytorch-cpu=2.13", "spacy=3.8.11", "spacy-model-en_core_web_sm=3.8.0"];

/// Creates the environment if it is missing or outdated, and returns its interpreter. `CATCHWORD_PEERS`
/// names an interpreter to use instead.
pub fn install_environment(project: &Project) -> Result<PathBuf> {
    if let Some(interpreter) = env::var_os("CATCHWORD_PEERS") {
        return Ok(interpreter.into());
    }
    let directory = project.target_directory.join("peers");
    let interpreter = directory.join(VENV_PYTHON);
    install_if_outdated(&directory, &python::read_requirements(project, REQUIREMENTS_PATH)?, || {
        // On Windows a conda environment does not have its interpreter at `VENV_PYTHON`.
        if OperatingSystem::CURRENT != OperatingSystem::Windows && is_on_path("micromamba") {
            project.create_conda_environment(&directory, &CONDA_PACKAGES)?;
        } else {
            python::create_virtual_environment(project, &directory)?;
        }
        python::install_requirements(project, &interpreter, REQUIREMENTS_PATH)?;
        let import = project.build_command(&interpreter).args(["-c", "import en_core_web_sm"]).output()?;
        if !import.status.success() {
            let arguments = ["-m", "spacy", "download", "en_core_web_sm-3.8.0", "--direct"];
            project.build_command(&interpreter).args(arguments).run()?;
        }
        Ok(())
    })?;
    Ok(interpreter)
}
