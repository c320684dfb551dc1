//! The request loop of a worker process.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::framing::{decode_payload, read_frame, write_frame};

const MONITOR_INTERVAL: Duration = Duration::from_millis(25);
/// The number of monitor intervals between two checks that the parent is alive.
const INTERVALS_PER_PARENT_CHECK: u64 = 8;

static IS_HANDLING_REQUEST: AtomicBool = AtomicBool::new(false);

/// Returns whether [`crate::Worker::spawn`] started this process with `marker`.
pub fn is_worker_process(marker: &str) -> bool {
    std::env::args_os().nth(1).is_some_and(|argument| argument == marker)
}

/// Calls `handle_request` on this thread for each request, and sends its result to the parent.
///
/// Calls [`exit_worker`] if `handle_request` panics or the parent exits, even while `handle_request` hangs.
pub fn serve<Request: DeserializeOwned, Response: Serialize>(
    handle_request: impl FnMut(Request) -> Response,
) -> ! {
    serve_with_monitor(handle_request, || {})
}

/// Like [`serve`], and calls `monitor` on another thread every 25 ms while a request is being handled.
pub fn serve_with_monitor<Request: DeserializeOwned, Response: Serialize>(
    mut handle_request: impl FnMut(Request) -> Response,
    monitor: impl FnMut() + Send + 'static,
) -> ! {
    let monitor_thread = thread::spawn(move || run_monitor(monitor)).thread().clone();
    let mut input = io::stdin().lock();
    while let Ok(request) = read_frame(&mut input).and_then(|payload| decode_payload(&payload)) {
        IS_HANDLING_REQUEST.store(true, Ordering::Relaxed);
        monitor_thread.unpark();
        let Ok(response) = panic::catch_unwind(AssertUnwindSafe(|| handle_request(request))) else { break };
        IS_HANDLING_REQUEST.store(false, Ordering::Relaxed);
        send_response(&response);
    }
    exit_worker()
}

/// Sends an additional response, such as a progress report, from any thread. `response` must have the
/// type that the handler returns. Calls [`exit_worker`] if it cannot be sent.
pub fn send_response(response: &impl Serialize) {
    if write_frame(&mut io::stdout().lock(), response).is_err() {
        exit_worker();
    }
}

/// Ends this process and, on Unix, its children. Skips the C runtime's exit handlers, in which a native
/// library can crash.
pub fn exit_worker() -> ! {
    platform::process::exit_process_group()
}

fn run_monitor(mut monitor: impl FnMut()) {
    let mut interval_count = 0_u64;
    loop {
        thread::sleep(MONITOR_INTERVAL);
        if !IS_HANDLING_REQUEST.load(Ordering::Relaxed) {
            thread::park();
            continue;
        }
        monitor();
        interval_count += 1;
        // The parent skips bytes between frames, and the write fails once the parent has exited.
        if interval_count.is_multiple_of(INTERVALS_PER_PARENT_CHECK) && io::stdout().write_all(b"\n").is_err()
        {
            exit_worker();
        }
    }
}
