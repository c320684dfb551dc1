//! The request handler of a reader worker.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{panic, thread};

use super::protocol::{Request, Response, Task, WORKER_MARKER};
use crate::formats::{self, ParseContext, Progress};
use crate::source::Source;
use crate::{Crash, Error, ExceededLimit, Format, Result, render};

/// Parsers recurse on nested markup.
const STACK_BYTES: usize = 64 << 20;
/// The minimum time between two [`Progress::Page`] reports.
const MIN_PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// The memory limit of the latest request.
static MAX_MEMORY_BYTES: AtomicU64 = AtomicU64::new(u64::MAX);

/// If a [`crate::Pool`] started this process, handles its requests and never returns.
pub fn serve_if_worker() {
    if !worker::is_worker_process(WORKER_MARKER) {
        return;
    }
    panic::set_hook(Box::new(|panic_info| {
        // The panic's message is omitted, because it can contain document text.
        let location = panic_info.location().and_then(|location| {
            Some(format!("{}:{}", Path::new(location.file()).file_name()?.display(), location.line()))
        });
        abort_task(Error::Crashed(Crash::Panic { location: location.unwrap_or_default() }));
    }));
    let serve = || -> () { worker::serve_with_monitor(handle_request, check_memory_usage) };
    if let Ok(handler_thread) = thread::Builder::new().stack_size(STACK_BYTES).spawn(serve) {
        handler_thread.join().ok();
    }
    worker::exit_worker()
}

fn handle_request(request: Request) -> Response {
    MAX_MEMORY_BYTES.store(request.max_memory_bytes, Ordering::Relaxed);
    run_task(Path::new(&request.path), request.task).unwrap_or_else(Response::Failed)
}

fn run_task(path: &Path, task: Task) -> Result<Response> {
    let (source, extension_format) = (Source::open(path)?, Format::from_path(path));
    let mut last_report_time = Instant::now();
    let mut report_progress = |progress| {
        if !matches!(progress, Progress::Page) || last_report_time.elapsed() > MIN_PROGRESS_INTERVAL {
            last_report_time = Instant::now();
            worker::send_response(&Response::Progress(progress));
        }
    };
    let mut context = ParseContext {
        use_ocr: matches!(task, Task::ReadWithOcr),
        depth: 0,
        report_progress: &mut report_progress,
    };
    match task {
        Task::Read | Task::ReadWithOcr => {
            formats::parse_source(source, extension_format, &mut context).map(Response::Parsed)
        }
        Task::Render { page_number, width, highlighted_words } => {
            render::render_page(source, extension_format, page_number, width, &highlighted_words)
                .map(Response::Rendered)
        }
    }
}

fn check_memory_usage() {
    let max_bytes = MAX_MEMORY_BYTES.load(Ordering::Relaxed);
    if memory_stats::memory_stats().is_some_and(|usage| usage.physical_mem as u64 > max_bytes) {
        abort_task(Error::TooLarge(ExceededLimit::Memory { max_bytes }));
    }
}

/// Reports `error` to the pool, and ends this process and any Tesseract process that it started.
fn abort_task(error: Error) -> ! {
    worker::send_response(&Response::Aborted(error));
    worker::exit_worker()
}
