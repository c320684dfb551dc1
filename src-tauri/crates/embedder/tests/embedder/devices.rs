//! Tests of device selection. Each runs the `embed` example in a child process with its own environment.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use catchword_embedder::DEFAULT_MODEL;
use libtest_mimic::Trial;
use tempfile::TempDir;

use crate::support::{EMBEDDER, SENTENCES, assert_similar, embed_all, generate_texts};

/// If this variable is set, the test executable runs the `embed` example instead of the tests.
pub const EXAMPLE_VARIABLE: &str = "CATCHWORD_TEST_EMBED_EXAMPLE";

const MISSING_DRIVER: (&str, &str) = ("VK_DRIVER_FILES", "/no/such/driver.json");
const MISSING_RUNTIME: (&str, &str) = ("CATCHWORD_ONNXRUNTIME", "/no/such/libonnxruntime.so");

pub fn list_trials() -> Vec<Trial> {
    // The tests use Vulkan's driver selection and procfs.
    if env::consts::OS != "linux" {
        return Vec::new();
    }
    let mut trials = trials![
        missing_gpu_is_an_error_and_downloads_nothing,
        auto_selects_the_cpu_without_a_driver_or_runtime
    ];
    // These are ignored by default, because `VK_DRIVER_FILES` must point to lavapipe.
    let gpu_trials = trials![gpu_matches_the_cpu_and_falls_back_after_a_crash, auto_rejects_a_software_gpu];
    trials.extend(gpu_trials.into_iter().map(|trial| trial.with_ignored_flag(true)));
    trials
}

struct EmbedProcess {
    child: Child,
    _cache: TempDir,
}

impl EmbedProcess {
    fn spawn(device: &str, variables: &[(&str, &str)]) -> Self {
        let cache = TempDir::new().unwrap();
        let mut command = Command::new(env::current_exe().unwrap());
        command.env(EXAMPLE_VARIABLE, "1");
        command.args([DEFAULT_MODEL, device, "1"]).env("XDG_CACHE_HOME", cache.path());
        command.envs(variables.iter().copied()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let child = command.stderr(Stdio::piped()).spawn().unwrap();
        Self { child, _cache: cache }
    }

    /// Returns the vectors of `texts`, and the device in use.
    fn embed(&mut self, texts: &[impl serde::Serialize]) -> (Vec<Vec<f32>>, String) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{}", serde_json::to_string(texts).unwrap()).unwrap();
        let line = BufReader::new(self.child.stdout.as_mut().unwrap()).lines().next();
        serde_json::from_str(&line.unwrap().unwrap()).unwrap()
    }

    /// Returns the exit code, which is `None` after a signal, and the standard error output.
    fn wait_for_exit(self) -> (Option<i32>, String) {
        let output = self.child.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }
}

/// Makes a call that is large enough for `auto` to consider a GPU.
fn assert_auto_selects_cpu(variables: &[(&str, &str)]) {
    let (mut process, texts) = (EmbedProcess::spawn("auto", variables), generate_texts([100; 24]));
    let (vectors, device) = process.embed(&texts);
    assert_eq!(device, "cpu");
    assert!(vectors == embed_all(&EMBEDDER, &texts));
    assert_eq!(process.wait_for_exit(), (Some(0), String::new()));
}

fn missing_gpu_is_an_error_and_downloads_nothing() {
    let model_directory = TempDir::new().unwrap();
    let empty_models = ("CATCHWORD_MODELS", model_directory.path().to_str().unwrap());
    for (variable, expected) in
        [(MISSING_DRIVER, "WebGPU found no adapter"), (MISSING_RUNTIME, MISSING_RUNTIME.1)]
    {
        let (code, message) = EmbedProcess::spawn("gpu", &[variable, empty_models]).wait_for_exit();
        assert!(message.starts_with("no usable GPU") && message.contains(expected), "{message}");
        assert_eq!((code, fs::read_dir(&model_directory).unwrap().count()), (Some(1), 0));
    }
}

fn auto_selects_the_cpu_without_a_driver_or_runtime() {
    assert_auto_selects_cpu(&[MISSING_DRIVER]);
    assert_auto_selects_cpu(&[MISSING_RUNTIME]);
}

fn gpu_matches_the_cpu_and_falls_back_after_a_crash() {
    let mut process = EmbedProcess::spawn("gpu", &[]);
    let (vectors, device) = process.embed(&SENTENCES);
    assert_eq!(device, "gpu (WebGPU)");
    assert_similar(&vectors, &embed_all(&EMBEDDER, &SENTENCES), 0.98);
    assert_similar(&process.embed(&SENTENCES[3..4]).0, &vectors[3..4], 0.9999);

    let worker_id = fs::read_to_string(format!("/proc/{0}/task/{0}/children", process.child.id())).unwrap();
    assert!(Command::new("sh").args(["-c", "kill -KILL $0", worker_id.trim()]).status().unwrap().success());
    let (vectors, device) = process.embed(&SENTENCES);
    assert!(device.starts_with("cpu (the GPU failed"), "{device}");
    assert!(vectors == embed_all(&EMBEDDER, &SENTENCES));
    assert_eq!(process.wait_for_exit(), (Some(0), String::new()));
}

fn auto_rejects_a_software_gpu() {
    assert_auto_selects_cpu(&[]);
    // A custom runtime skips hardware detection, so the benchmark decides.
    let runtime = assets::find_native_library("onnxruntime").unwrap();
    assert_auto_selects_cpu(&[(MISSING_RUNTIME.0, runtime.to_str().unwrap())]);
}
