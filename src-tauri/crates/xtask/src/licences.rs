//! Collects the licence texts of all components of an installer.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use assets::native::ONNX_RUNTIME_VERSION;
use serde_json::Value;

use crate::command::CommandExt;
use crate::project::Project;

/// ONNX Runtime's npm package lacks its notices, so they are taken from this wheel.
const NOTICES_WHEEL: (&str, &str) =
    ("manylinux_2_28_x86_64", "e4f7b0e90d2d212e2c2deaa6c8291616183ab815d3ec558ea12d3ac8b26d36f4");
/// These are development dependencies, but their code is bundled into the UI.
const BUNDLED_DEV_DEPENDENCIES: [&str; 3] =
    ["node_modules/svelte", "node_modules/clsx", "node_modules/esm-env"];

/// Maps each licence text to the components that it applies to.
#[derive(Default)]
struct Notices(BTreeMap<String, Vec<String>>);

/// Returns the text of Catchword's own licences.
pub fn format_project_licences(project: &Project) -> Result<String> {
    let texts =
        list_licence_files(&project.root).iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    Ok(format!(
        "Catchword is yours to use under the MIT licence or the Apache License 2.0.\n\n{}",
        texts.join("\n\n")
    ))
}

/// Returns the notices of the native libraries, the crates for `host_tuple` and the UI's packages.
pub fn format_third_party_licences(
    project: &Project,
    host_tuple: &str,
    staging_directory: &Path,
) -> Result<String> {
    let mut notices = Notices::default();

    let runtime_directory = staging_directory.join(format!("onnxruntime-{ONNX_RUNTIME_VERSION}"));
    if !runtime_directory.exists() {
        let (platform_tag, sha256) = NOTICES_WHEEL;
        assets::fetch::unpack_wheel(
            &format!("onnxruntime=={ONNX_RUNTIME_VERSION}"),
            platform_tag,
            sha256,
            &runtime_directory,
        )?;
    }
    notices.add_component("ONNX Runtime", &list_licence_files(&runtime_directory.join("onnxruntime")))?;
    for path in list_files_recursively(&project.get_release_directory().join("native/licences")) {
        notices
            .add_component(&format!("PDFium: {}", path.file_stem().unwrap_or_default().display()), &[path])?;
    }

    let arguments = ["metadata", "--format-version=1", "--locked", "--filter-platform", host_tuple];
    let metadata: Value =
        serde_json::from_str(&project.build_command("cargo").args(arguments).read_stdout()?)?;
    let crates = metadata["packages"].as_array().context("`cargo metadata` has no packages")?;
    for package in crates.iter().filter(|package| !package["source"].is_null()) {
        let directory = Path::new(get_string(&package["manifest_path"])).with_file_name("");
        notices.add_package(get_string(&package["name"]), package, &directory)?;
    }

    let lock_file: Value = serde_json::from_slice(&fs::read(project.root.join("ui/package-lock.json"))?)?;
    for (package_path, package) in
        lock_file["packages"].as_object().context("ui/package-lock.json has no packages")?
    {
        if !package_path.is_empty()
            && (package["dev"] != true || BUNDLED_DEV_DEPENDENCIES.contains(&package_path.as_str()))
        {
            let name = package_path.rsplit("node_modules/").next().unwrap_or(package_path);
            notices.add_package(name, package, &project.root.join("ui").join(package_path))?;
        }
    }

    let mut output = fs::read_to_string(project.root.join("packaging/notices.txt"))?;
    for (text, components) in notices.0 {
        output += &format!("\n{}\n{}\n\n{text}\n", "=".repeat(100), components.join("\n"));
    }
    Ok(output)
}

impl Notices {
    fn add_package(&mut self, name: &str, package: &Value, directory: &Path) -> Result<()> {
        let mut component =
            format!("{name} {} ({})", get_string(&package["version"]), get_string(&package["license"]));
        if let Some(repository) = package["repository"].as_str() {
            component += &format!(", {repository}");
        }
        self.add_component(&component, &list_licence_files(directory))
    }

    fn add_component(&mut self, component: &str, files: &[PathBuf]) -> Result<()> {
        if files.is_empty() {
            self.0
                .entry("These components declare a licence and do not include its text.".into())
                .or_default()
                .push(component.into());
        }
        for file in files {
            self.0
                .entry(String::from_utf8_lossy(&fs::read(file)?).trim().into())
                .or_default()
                .push(component.into());
        }
        Ok(())
    }
}

fn list_licence_files(directory: &Path) -> Vec<PathBuf> {
    let is_licence = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        ["licen", "notice", "copying", "copyright"].iter().any(|keyword| name.contains(keyword))
    };
    list_directory(directory)
        .into_iter()
        .filter(is_licence)
        .flat_map(|path| list_files_recursively(&path))
        .collect()
}

/// Lists the files below `path`, or `path` itself if it is a file.
fn list_files_recursively(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        vec![path.into()]
    } else {
        list_directory(path).iter().flat_map(|path| list_files_recursively(path)).collect()
    }
}

fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn get_string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
