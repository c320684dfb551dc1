//! A worker that hangs or crashes fails one file, and no worker outlives its parent.

use std::assert_matches;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};
use std::time::Duration;

use catchword_reader::{Error, Limits, ParsedDocument, Pool};

use crate::support::*;

/// A pool that records its workers' process ids.
struct TrackedPool {
    pool: Pool,
    directory: tempfile::TempDir,
}

impl TrackedPool {
    fn new(limits: Limits) -> Self {
        let directory = tempfile::tempdir().unwrap();
        symlink(get_fixture_path("worker.sh"), directory.path().join("worker")).unwrap();
        symlink(WORKER_PROGRAM, directory.path().join("worker.real")).unwrap();
        Self { pool: Pool::with_limits(directory.path().join("worker"), limits), directory }
    }

    fn list_process_ids(&self) -> Vec<u32> {
        let ids = fs::read_to_string(self.directory.path().join("worker.ids")).unwrap();
        ids.lines().map(|id| id.parse().unwrap()).collect()
    }

    fn parse_fixture(&self, name: &str) -> Result<ParsedDocument, Error> {
        self.pool.read(&get_fixture_path(name))
    }

    /// Retries, because a valid file can also time out on a loaded machine.
    fn assert_read_succeeds(&self) {
        assert!((0..50).any(|_| self.parse_fixture("harbour.txt").is_ok()));
    }
}

/// Returns whether the process exists. Signal `0` only tests for that.
fn send_signal(process_id: u32, signal: &str) -> bool {
    let script = format!("kill -s {signal} {process_id}");
    Command::new("sh").args(["-c", &script]).stderr(Stdio::null()).status().unwrap().success()
}

#[test]
fn worker_is_reused_until_stopped() {
    let tracked = TrackedPool::new(Limits::default());
    assert_eq!(
        ["harbour.pdf", "locked.pdf", "harbour.doc"].map(|name| tracked.parse_fixture(name).is_ok()),
        [true, false, true]
    );
    let [process_id] = tracked.list_process_ids()[..] else { panic!("{:?}", tracked.list_process_ids()) };
    tracked.pool.stop_idle_workers();
    assert!(!send_signal(process_id, "0"));
}

#[test]
fn hang_fails_one_file() {
    let tracked =
        TrackedPool::new(Limits { progress_timeout: Duration::from_millis(300), ..Limits::default() });
    tracked.assert_read_succeeds();
    let process_id = tracked.list_process_ids().pop().unwrap();
    assert!(send_signal(process_id, "STOP"));
    assert_matches!(tracked.parse_fixture("harbour.txt"), Err(Error::Timeout(_)));
    assert!(!send_signal(process_id, "0"));
    tracked.assert_read_succeeds();
}

#[test]
fn crash_fails_one_file() {
    let output = Command::new(WORKER_PROGRAM)
        .args(["--ocr", "scan.png", "harbour.txt"])
        .current_dir(get_fixture_path(""))
        .env("CATCHWORD_TESSERACT", get_fixture_path("crashing-tesseract.sh"))
        .output();
    let output = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(output.starts_with("# scan.png: crashed") && output.contains("salt marsh"), "{output}");
}

#[test]
fn missing_worker_program_is_a_setup_error() {
    assert_eq!(
        Pool::new(get_fixture_path("missing")).read(&get_fixture_path("harbour.txt")).unwrap_err().code(),
        "setup"
    );
}

/// The worker and its Tesseract inherit descriptor 3, so the pipe closes only when all three processes have
/// exited.
#[test]
fn busy_worker_and_tesseract_exit_with_killed_parent() {
    let mut parent = Command::new("sh")
        .args(["-c", "exec \"$0\" --ocr \"$1\" 3>&1", WORKER_PROGRAM])
        .arg(get_fixture_path("scan.png"))
        .env("CATCHWORD_TESSERACT", get_fixture_path("stuck-tesseract.sh"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut output, mut line) = (BufReader::new(parent.stdout.take().unwrap()), String::new());
    output.read_line(&mut line).unwrap();
    assert_eq!(line, "started\n");
    parent.kill().unwrap();
    parent.wait().unwrap();
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(output.read_to_end(&mut Vec::new()).is_ok()));
    assert_eq!(receiver.recv_timeout(Duration::from_secs(120)), Ok(true));
}
