//! Runs this test executable as a worker process. The marker argument is the name of the test that serves,
//! so the test harness runs that test alone, and prints its own output between the frames.

use std::assert_matches;
use std::error::Error as _;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use catchword_worker::{Error, Worker, is_worker_process, send_response, serve_with_monitor};
use serde::{Deserialize, Serialize};

const MARKER: &str = "serve_if_started_with_marker";
const SHORT_TIMEOUT: Duration = Duration::from_millis(200);
const LONG_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Serialize, Deserialize)]
enum Request {
    Echo(String),
    GetVariable(String),
    ReportProgress { count: u32 },
    WaitForMonitor,
    SendWrongType,
    Exit { code: i32 },
    Panic,
    Hang,
}

#[test]
fn serve_if_started_with_marker() {
    static HAS_MONITOR_RUN: AtomicBool = AtomicBool::new(false);
    if !is_worker_process(MARKER) {
        return;
    }
    let handle_request = |request| match request {
        Request::Echo(text) => text,
        Request::GetVariable(name) => env::var(name).unwrap(),
        Request::ReportProgress { count } => {
            for index in 0..count {
                send_response(&index.to_string());
            }
            "done".to_owned()
        }
        Request::WaitForMonitor => {
            while !HAS_MONITOR_RUN.load(Ordering::Relaxed) {
                thread::sleep(Duration::from_millis(5));
            }
            "done".to_owned()
        }
        Request::SendWrongType => {
            send_response(&u64::MAX);
            String::new()
        }
        Request::Exit { code } => std::process::exit(code),
        Request::Panic => panic!("requested panic"),
        Request::Hang => loop {
            thread::park();
        },
    };
    serve_with_monitor(handle_request, || HAS_MONITOR_RUN.store(true, Ordering::Relaxed));
}

fn spawn_worker() -> Worker<Request, String> {
    Worker::spawn(&env::current_exe().unwrap(), MARKER, &[("WORKER_TEST_VARIABLE", "value")]).unwrap()
}

#[test]
fn handles_requests_of_any_size_in_order() {
    let mut worker = spawn_worker();
    for repeat_count in [0, 1, 1_000, 1_000_000, 1] {
        let text = "é\n".repeat(repeat_count);
        assert_eq!(worker.send_request(&Request::Echo(text.clone()), LONG_TIMEOUT).unwrap(), text);
    }
    assert!(worker.is_running());
}

#[test]
fn passes_environment_variables() {
    let request = Request::GetVariable("WORKER_TEST_VARIABLE".into());
    assert_eq!(spawn_worker().send_request(&request, LONG_TIMEOUT).unwrap(), "value");
}

#[test]
fn progress_precedes_the_final_response() {
    let mut worker = spawn_worker();
    worker.send(&Request::ReportProgress { count: 2 }, LONG_TIMEOUT).unwrap();
    assert_eq!(worker.receive(LONG_TIMEOUT).unwrap(), "0");
    assert_eq!(worker.receive_cancellable(LONG_TIMEOUT, &mut || true).unwrap(), "1");
    assert_eq!(worker.receive(LONG_TIMEOUT).unwrap(), "done");
}

#[test]
fn monitor_runs_during_a_request() {
    assert_eq!(spawn_worker().send_request(&Request::WaitForMonitor, LONG_TIMEOUT).unwrap(), "done");
}

#[test]
fn idle_time_does_not_count_towards_a_timeout() {
    let mut worker = spawn_worker();
    worker.send(&Request::Echo("text".into()), SHORT_TIMEOUT).unwrap();
    thread::sleep(SHORT_TIMEOUT * 4);
    assert_eq!(worker.receive(LONG_TIMEOUT).unwrap(), "text");
    assert!(worker.is_running());
}

#[test]
fn receive_times_out_and_kills_the_worker() {
    let mut worker = spawn_worker();
    let start = Instant::now();
    assert_matches!(worker.send_request(&Request::Hang, SHORT_TIMEOUT), Err(Error::Timeout { .. }));
    assert!(start.elapsed() >= SHORT_TIMEOUT);
    assert!(!worker.is_running());
}

#[test]
fn send_times_out_on_a_full_pipe() {
    let mut worker = spawn_worker();
    worker.send(&Request::Hang, LONG_TIMEOUT).unwrap();
    let request = Request::Echo("x".repeat(4 << 20));
    assert_matches!(worker.send(&request, SHORT_TIMEOUT), Err(Error::Timeout { .. }));
}

#[test]
fn cancellable_receive_times_out() {
    let mut worker = spawn_worker();
    worker.send(&Request::Hang, LONG_TIMEOUT).unwrap();
    assert_matches!(worker.receive_cancellable(SHORT_TIMEOUT, &mut || true), Err(Error::Timeout { .. }));
    assert!(!worker.is_running());
}

#[test]
fn cancellation_kills_the_worker() {
    let mut worker = spawn_worker();
    worker.send(&Request::Hang, LONG_TIMEOUT).unwrap();
    assert_matches!(worker.receive_cancellable(LONG_TIMEOUT, &mut || false), Err(Error::Cancelled));
    assert!(!worker.is_running());
    assert_matches!(worker.receive(LONG_TIMEOUT), Err(Error::Crashed { .. }));
}

#[test]
fn crash_reports_the_exit_status_and_source() {
    let error = spawn_worker().send_request(&Request::Exit { code: 3 }, LONG_TIMEOUT).unwrap_err();
    assert_matches!(&error, Error::Crashed { status: Some(status), .. } if status.code() == Some(3));
    assert!(error.source().is_some());
}

#[test]
fn panic_is_reported_as_a_crash() {
    assert_matches!(spawn_worker().send_request(&Request::Panic, LONG_TIMEOUT), Err(Error::Crashed { .. }));
}

#[test]
fn response_of_another_type_is_an_invalid_message() {
    let result = spawn_worker().send_request(&Request::SendWrongType, LONG_TIMEOUT);
    assert_matches!(result, Err(Error::InvalidMessage { .. }));
}

#[test]
fn missing_program_is_a_spawn_error() {
    let error = Worker::<(), ()>::spawn(Path::new("missing/program"), MARKER, &[]).err();
    assert_matches!(error, Some(Error::Spawn { source, .. }) if source.kind() == io::ErrorKind::NotFound);
}

#[test]
fn hung_worker_exits_when_its_parent_closes_the_pipes() {
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg(MARKER).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = platform::process::use_own_process_group(&mut command).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    for request in [Request::Echo(String::new()), Request::Hang] {
        let payload = postcard::to_vec(&request).unwrap();
        input.write_all(&[&[0xFF][..], &(payload.len() as u32).to_le_bytes(), &payload].concat()).unwrap();
    }
    // The first response shows that the test harness has finished printing.
    let mut byte = [0];
    while byte != [0xFF] {
        output.read_exact(&mut byte).unwrap();
    }
    drop((input, output));

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait()));
    assert_matches!(receiver.recv_timeout(LONG_TIMEOUT), Ok(Ok(_)));
}
