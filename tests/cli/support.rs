//! The test environment and text generators.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant, UNIX_EPOCH};

use library::{Config, Library};
use serde_json::Value;

pub const EXECUTABLE_PATH: &str = env!("CARGO_BIN_EXE_catchword");
pub const SAMPLES_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../samples");

/// Only keeps a defect from hanging the tests.
pub const WAIT_TIMEOUT: Duration = Duration::from_secs(120);

/// A temporary directory that contains `library` and the working directory `docs`.
pub struct TestEnvironment {
    pub root: PathBuf,
    _temporary_directory: tempfile::TempDir,
}

impl TestEnvironment {
    pub fn new() -> Self {
        let temporary_directory = tempfile::tempdir().unwrap();
        let root = temporary_directory.path().canonicalize().unwrap();
        fs::create_dir(root.join("docs")).unwrap();
        Self { root, _temporary_directory: temporary_directory }
    }

    /// Writes `files`, as pairs of name and content, and indexes them up to the stage `text`.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let env = Self::new();
        for (name, content) in files {
            env.write_file(name, content);
        }
        env.run(["add", ".", "--until", "text"]);
        env
    }

    /// Copies the sample documents, and indexes them up to the stage `tags`.
    pub fn with_samples() -> Self {
        let env = Self::new();
        env.copy_directory(Path::new(SAMPLES_DIRECTORY), Path::new(""));
        env.run(["add", "."]);
        env
    }

    /// Copies `source` recursively to `destination`, which is relative to `docs`.
    pub fn copy_directory(&self, source: &Path, destination: &Path) {
        for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
            let entry_destination = destination.join(entry.file_name());
            if entry.path().is_dir() {
                self.copy_directory(&entry.path(), &entry_destination);
            } else {
                self.write_file(entry_destination, fs::read(entry.path()).unwrap());
            }
        }
    }

    /// Returns the absolute path of `name`, which is relative to `docs`.
    pub fn get_path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join("docs").join(name)
    }

    pub fn get_database_path(&self) -> PathBuf {
        self.root.join("library/library.sqlite")
    }

    /// Writes the file with a unique modification time in the past, so that no update defers it as
    /// still being written.
    pub fn write_file(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        static NEXT_TIMESTAMP: AtomicU64 = AtomicU64::new(1_600_000_000);
        let path = self.get_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = File::create(path).unwrap();
        file.write_all(content.as_ref()).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(NEXT_TIMESTAMP.fetch_add(1, Relaxed))).unwrap();
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    pub fn rename_file(&self, old_name: &str, new_name: &str) {
        fs::create_dir_all(self.get_path(new_name).parent().unwrap()).unwrap();
        fs::rename(self.get_path(old_name), self.get_path(new_name)).unwrap();
    }

    pub fn delete_file(&self, name: &str) {
        fs::remove_file(self.get_path(name)).unwrap();
    }

    pub fn build_command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(EXECUTABLE_PATH);
        command
            .current_dir(self.get_path(""))
            .env("CATCHWORD_LIBRARY", self.root.join("library"))
            .args(arguments);
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub fn run(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
        assert_success(self.build_command(arguments).output().unwrap())
    }

    pub fn run_with_stdin(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> String {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        assert_success(self.build_command(arguments).stdin(file).output().unwrap())
    }

    /// Runs a command with no model on disk, and a local model server that drops every connection.
    pub fn run_without_model(&self, arguments: &[&str]) -> Output {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for connection in listener.incoming() {
                drop(connection);
            }
        });
        let variables = [
            ("CATCHWORD_MODELS", self.root.to_str().unwrap()),
            ("HF_ENDPOINT", &endpoint),
            ("NO_PROXY", "*"),
        ];
        self.build_command(arguments).envs(variables).output().unwrap()
    }

    /// Runs a command that must exit with code 1, and returns its standard error.
    pub fn run_expecting_failure(&self, arguments: &[&str]) -> String {
        let output = self.build_command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Runs a command with `--json`, and returns one value per output line.
    pub fn run_json(&self, arguments: &[&str]) -> Vec<Value> {
        parse_json_lines(&self.run([&["--json"], arguments].concat()))
    }

    /// Runs `update` up to the stage `text`.
    pub fn update_index(&self) {
        self.run(["update", "--until", "text"]);
    }

    /// Returns the JSON string `path` relative to `docs` or, if it is outside, to `root`.
    pub fn get_relative_path(&self, path: &Value) -> String {
        let path = Path::new(path.as_str().unwrap());
        path.strip_prefix(self.get_path(""))
            .or_else(|_| path.strip_prefix(&self.root))
            .unwrap()
            .to_str()
            .unwrap()
            .into()
    }

    pub fn list_files(&self) -> Vec<String> {
        self.run_json(&["list"]).iter().map(|row| self.get_relative_path(&row["path"])).collect()
    }

    /// Returns the row that `list --json` prints for the file `name`.
    pub fn get_row(&self, name: &str) -> Value {
        self.run_json(&["list", name]).remove(0)
    }

    pub fn list_tags(&self, name: &str, source: &str) -> Vec<String> {
        list_row_tags(&self.get_row(name), source)
    }

    /// Lists the relative paths of the hits in a search `response`, in rank order.
    pub fn list_hit_paths(&self, response: &Value) -> Vec<String> {
        response["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|hit| self.get_relative_path(&hit["path"]))
            .collect()
    }

    /// Returns the sorted relative paths of the files that match `query` with `--exact`.
    pub fn search_exact(&self, query: &str) -> Vec<String> {
        let response = &self.run_json(&["search", "--exact", "--limit", "1000", query])[0];
        self.list_hit_paths(response).into_iter().collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn open_library(&self) -> Library {
        Library::open(Config {
            directory: self.root.join("library"),
            program: EXECUTABLE_PATH.into(),
            ..Config::default()
        })
        .unwrap()
    }

    /// Executes `statement` on the library's database, and returns the first column of each row.
    pub fn execute_sql(&self, statement: &'static str) -> Vec<String> {
        use sqlx::Connection;
        futures_lite::future::block_on(async {
            let options = sqlx::sqlite::SqliteConnectOptions::new().filename(self.get_database_path());
            let mut connection = sqlx::SqliteConnection::connect_with(&options).await.unwrap();
            let values = sqlx::query_scalar(statement).fetch_all(&mut connection).await.unwrap();
            connection.close().await.unwrap();
            values
        })
    }

    /// Returns counters that change whenever a file is read or extracted again.
    pub fn get_work_counters(&self) -> Vec<String> {
        self.execute_sql("SELECT name || seq FROM sqlite_sequence WHERE name IN ('contents', 'vectors')")
    }
}

/// Kills the process when dropped.
pub struct ChildGuard(pub Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Asserts that the process succeeded, and returns its standard output.
pub fn assert_success(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn parse_json_lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Lists the sorted names of the tags in `row` whose source is `source`: "auto" or "user".
pub fn list_row_tags(row: &Value, source: &str) -> Vec<String> {
    let tags = row["tags"].as_array().unwrap().iter().filter(|tag| tag["source"] == source);
    let names: BTreeSet<_> = tags.map(|tag| tag["name"].as_str().unwrap().to_owned()).collect();
    names.into_iter().collect()
}

pub const NO_NAMES: [&str; 0] = [];

pub const NOUNS: [&str; 32] = [
    "harbour", "lantern", "orchard", "granite", "violin", "saddle", "pepper", "glacier", "ledger", "falcon",
    "kettle", "meadow", "anchor", "tunnel", "walnut", "copper", "blanket", "compass", "furnace", "pillar",
    "ribbon", "canyon", "barrel", "magnet", "parcel", "timber", "velvet", "wagon", "marble", "shovel",
    "chimney", "pebble",
];

/// Generates sentences from [`NOUNS`]. Texts of different seeds are not near-duplicates.
pub fn generate_text(seed: u64, sentence_count: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let generate_sentence = |_| {
        let [a, b, c] = [(); 3].map(|()| NOUNS[rng.usize(..NOUNS.len())]);
        let [x, y, z] = [(); 3].map(|()| rng.u32(100..100_000));
        format!("The {a} {x} is by a {b} {y} and the {c} {z}.\n")
    };
    (0..sentence_count).map(generate_sentence).collect()
}

/// Polls `condition` until it is true. Panics with `description` after [`WAIT_TIMEOUT`].
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let start_time = Instant::now();
    while !condition() {
        assert!(start_time.elapsed() < WAIT_TIMEOUT, "timed out waiting for: {description}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Whether any file in `directory` or its subdirectories contains `needle`.
pub fn any_file_contains(directory: &Path, needle: &[u8]) -> bool {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).any(|path| {
        if path.is_dir() {
            any_file_contains(&path, needle)
        } else {
            fs::read(path).unwrap().windows(needle.len()).any(|window| window == needle)
        }
    })
}
