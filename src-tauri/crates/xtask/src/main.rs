//! `cargo xtask`: each task installs its prerequisites first, so that it works on a new machine.

mod command;
mod cross_check;
mod licences;
mod package;
mod peers;
mod project;
mod python;
mod system_packages;
mod vulkan;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use assets::models::MINILM_FLOAT;
use platform::os::OperatingSystem;
use platform::programs::{PYTHON, is_on_path};

use crate::command::CommandExt;
use crate::project::Project;
use crate::system_packages::{BUILD, FORMATS_BENCH, OCR, OCR_TESTS, POPPLER, RECOLL, WINDOW_TESTS};

const USAGE: &str = "usage: cargo xtask TASK

  run [FILE...]             build and start the app
  build                     build catchword and catchword-app in target/release
  test                      run every check
  check-python              run only ruff and mypy
  check-platform            run only the platform crate's check for Windows and macOS
  package                   build an installer for this system
  bench DATA_DIR [NAME...]  benchmark Catchword against its peers
  train DATA_DIR            retrain the tagger, the parser, the word list and the ranker";

/// Each trainer's package and example, in dependency order.
const TRAINERS: [(&str, &str); 3] = [
    ("catchword-language", "train_syntax"),
    ("catchword-language", "count_words"),
    ("catchword-keyphrases", "train_ranker"),
];

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let (task, task_arguments) = arguments.split_first().context(USAGE)?;
    match (task.to_str().unwrap_or_default(), task_arguments) {
        ("run", files) => run_app(files),
        ("build", []) => build_executables().map(drop),
        ("test", []) => run_all_checks(),
        ("check-python", []) => python::check_python(&Project::find()?),
        ("check-platform", []) => cross_check::check_platform_crate(&Project::find()?),
        ("package", []) => package::build_installer(&build_executables()?),
        ("bench", [directory, names @ ..]) => run_benchmarks(&resolve_directory(directory)?, names),
        ("train", [directory]) => train_models(&resolve_directory(directory)?),
        _ => bail!(USAGE),
    }
}

fn run_app(files: &[OsString]) -> Result<()> {
    let project = build_executables()?;
    let mut command = project.build_command(project.get_executable_path("catchword-app"));
    // `files` are relative to the caller's working directory.
    command.current_dir(env::current_dir()?).args(files).run()
}

fn build_executables() -> Result<Project> {
    system_packages::install_missing(BUILD)?;
    if let Err(error) = system_packages::install_missing(OCR) {
        eprintln!("Scans cannot be read until Tesseract is installed: {error}");
    }
    let project = Project::set_up()?;
    project.build_cargo_command("build").arg("--bins").run()?;
    Ok(project)
}

/// The names of the checks that failed or were skipped.
#[derive(Default)]
struct CheckReport {
    failed: Vec<&'static str>,
    skipped: Vec<&'static str>,
}

impl CheckReport {
    fn run_check(&mut self, name: &'static str, check: impl FnOnce() -> Result<()>) {
        eprintln!("\n== {name}");
        if let Err(error) = check() {
            eprintln!("{error:#}");
            self.failed.push(name);
        }
    }

    fn skip_check(&mut self, name: &'static str, reason: &str) {
        eprintln!("\n== {name}: skipped, since {reason}");
        self.skipped.push(name);
    }

    fn into_result(self) -> Result<()> {
        if !self.skipped.is_empty() {
            eprintln!("\nThese checks were skipped: {}", self.skipped.join(", "));
        }
        ensure!(self.failed.is_empty(), "these checks failed: {}", self.failed.join(", "));
        Ok(())
    }
}

/// Runs every check, continuing after failures, and then lists those that failed or were skipped.
fn run_all_checks() -> Result<()> {
    system_packages::install_missing(&[BUILD, OCR, OCR_TESTS, WINDOW_TESTS].concat())?;
    let project = Project::set_up()?;
    project.download_models(&[MINILM_FLOAT])?;
    let run_cargo =
        |subcommand, arguments: &[&str]| project.build_cargo_command(subcommand).args(arguments).run();
    let run_npm = |arguments: &[&str]| project.build_npm_command("ui").args(arguments).run();

    let mut report = CheckReport::default();
    report.run_check("rustfmt", || project.build_command("cargo").args(["fmt", "--all", "--check"]).run());
    report.run_check("ruff and mypy", || python::check_python(&project));
    report.run_check("eslint and prettier", || run_npm(&["run", "lint"]));
    report.run_check("svelte-check", || run_npm(&["run", "check"]));
    report.run_check("UI tests", || run_npm(&["test"]));
    report.run_check("clippy", || run_cargo("clippy", &["--all-targets", "--", "-D", "warnings"]));
    let name = "platform crate for Windows and macOS";
    if is_on_path("micromamba") {
        report.run_check(name, || cross_check::check_platform_crate(&project));
    } else {
        report.skip_check(name, "micromamba is not installed");
    }
    // `--all-targets` enables the tests' features, so that executables and tests share one build.
    report.run_check("build", || run_cargo("build", &["--all-targets"]));
    report.run_check("Rust tests", || run_cargo("test", &["--no-fail-fast"]));
    match vulkan::install_software_driver(&project) {
        Ok(driver_path) => report.run_check("GPU tests", || {
            let arguments = ["--test", "embedder", "--", "--ignored"];
            project.build_cargo_command("test").args(arguments).env("VK_DRIVER_FILES", driver_path).run()
        }),
        Err(error) => report.skip_check("GPU tests", &format!("{error:#}")),
    }
    if OperatingSystem::CURRENT == OperatingSystem::Linux {
        let arguments = ["-m", "unittest", "discover", "--verbose", "-s", "tests/window"];
        report.run_check("window tests", || project.build_command(PYTHON).args(arguments).run());
    } else {
        report.skip_check("window tests", "they require Linux");
    }
    report.into_result()
}

fn run_benchmarks(data_directory: &Path, names: &[OsString]) -> Result<()> {
    system_packages::install_missing(
        &[BUILD, OCR, OCR_TESTS, WINDOW_TESTS, POPPLER, FORMATS_BENCH, RECOLL].concat(),
    )?;
    let project = Project::set_up()?;
    project.build_cargo_command("build").args(["--bins", "--examples"]).run()?;
    let interpreter = peers::install_environment(&project)?;
    project.build_command(interpreter).arg("bench/run.py").arg(data_directory).args(names).run()
}

fn train_models(data_directory: &Path) -> Result<()> {
    system_packages::install_missing(POPPLER)?;
    let project = Project::set_up()?;
    let interpreter = peers::install_environment(&project)?;
    for (package, example) in TRAINERS {
        let arguments = ["run", "--release", "--locked", "--package", package, "--example", example, "--"];
        project
            .build_command("cargo")
            .args(arguments)
            .arg(data_directory)
            .env("PYTHON", &interpreter)
            .run()?;
    }
    Ok(())
}

/// Returns `argument` as the absolute path of an existing directory.
fn resolve_directory(argument: &OsStr) -> Result<PathBuf> {
    ensure!(Path::new(argument).is_dir(), "{} is not a directory", argument.display());
    Ok(path::absolute(argument)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_report_lists_every_failed_check_and_no_skipped_one() {
        let mut report = CheckReport::default();
        report.run_check("first", || bail!("failure"));
        report.run_check("second", || Ok(()));
        report.skip_check("third", "its tool is not installed");
        report.run_check("fourth", || bail!("failure"));
        assert_eq!(report.into_result().unwrap_err().to_string(), "these checks failed: first, fourth");
    }
}
