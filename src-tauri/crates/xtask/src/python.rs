//! Python virtual environments, and the checks of the Python files that `ruff.toml` does not exempt.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use platform::programs::{PYTHON, VENV_PYTHON};

use crate::command::CommandExt;
use crate::project::{Project, install_if_outdated};

const LINT_REQUIREMENTS_PATH: &str = ".ci/requirements.txt";

/// Runs `ruff check` and `ruff format --check` on every file that is not exempt, and mypy on those outside
/// `tests` directories. All three run even if one fails.
pub fn check_python(project: &Project) -> Result<()> {
    let directory = project.target_directory.join("python-lint");
    install_if_outdated(&directory, &read_requirements(project, LINT_REQUIREMENTS_PATH)?, || {
        eprintln!("Installing ruff and mypy");
        create_virtual_environment(project, &directory)?;
        install_requirements(project, &directory.join(VENV_PYTHON), LINT_REQUIREMENTS_PATH)
    })?;
    let build_command = |module: &str| -> Command {
        let mut command = project.build_command(directory.join(VENV_PYTHON));
        command.args(["-m", module]);
        command.env("RUFF_CACHE_DIR", directory.join("ruff-cache"));
        command.env("MYPY_CACHE_DIR", directory.join("mypy-cache"));
        command
    };

    let listing = build_command("ruff").args(["check", "--quiet", "--show-files"]).read_stdout()?;
    let files = listing.lines().map(|line| {
        let path = Path::new(line).strip_prefix(&project.root);
        path.with_context(|| format!("ruff listed {line}, which is outside the checkout"))
    });
    let files = files.collect::<Result<Vec<_>>>()?;
    if files.is_empty() {
        eprintln!("No Python file to check: ruff.toml exempts them all");
        return Ok(());
    }
    let mut results = vec![
        ("ruff check", build_command("ruff").arg("check").args(&files).run()),
        ("ruff format", build_command("ruff").args(["format", "--check"]).args(&files).run()),
    ];
    // One run per directory, since mypy rejects two scripts with the same module name.
    for sources in group_sources_by_directory(&files).into_values() {
        results.push(("mypy", build_command("mypy").arg("--strict").args(sources).run()));
    }
    let mut failed_tools = Vec::new();
    for (tool, result) in results {
        if let Err(error) = result {
            eprintln!("{error:#}");
            failed_tools.push(tool);
        }
    }
    failed_tools.dedup();
    ensure!(failed_tools.is_empty(), "{} failed", failed_tools.join(", "));
    Ok(())
}

/// Groups the relative paths `files` by parent directory, omitting those below a `tests` directory.
fn group_sources_by_directory<'a>(files: &[&'a Path]) -> BTreeMap<PathBuf, Vec<&'a Path>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &file in files {
        if !file.iter().any(|component| component == "tests") {
            groups.entry(file.with_file_name("")).or_default().push(file);
        }
    }
    groups
}

/// Reads the requirements file at `path`, which is relative to the checkout.
pub fn read_requirements(project: &Project, path: &str) -> Result<String> {
    fs::read_to_string(project.root.join(path)).with_context(|| format!("could not read {path}"))
}

pub fn create_virtual_environment(project: &Project, directory: &Path) -> Result<()> {
    let result = project.build_command(PYTHON).args(["-m", "venv"]).arg(directory).run();
    result.context("Python 3.11 or newer is required, with its venv module (python3-venv on Debian)")
}

pub fn install_requirements(project: &Project, interpreter: &Path, requirements_path: &str) -> Result<()> {
    let mut command = project.build_command(interpreter);
    command.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
    command.args(["--requirement", requirements_path]).run()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_are_grouped_by_directory_and_tests_are_omitted() {
        let files = ["bench/a.py", "tests/window/b.py", "crate/tests/c.py", "tools/a.py", "bench/tests.py"];
        let groups: Vec<_> = group_sources_by_directory(&files.map(Path::new)).into_values().collect();
        let expected =
            [vec![Path::new("bench/a.py"), Path::new("bench/tests.py")], vec![Path::new("tools/a.py")]];
        assert_eq!(groups, expected);
    }
}
