//! A pool of worker processes, so that a parser that hangs or crashes fails only the current file.

mod protocol;
mod serve;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use protocol::{Request, Response, Task, WORKER_MARKER};
pub use serve::serve_if_worker;

use crate::formats::Progress;
use crate::{Error, Limits, ParsedDocument, RenderedPage, Result, UnsupportedKind};

/// The progress timeout grows by its base value for each multiple of this file size.
const BYTES_PER_EXTRA_TIMEOUT: f64 = 20e6;
/// The factor by which the progress timeout grows during OCR.
const OCR_TIMEOUT_FACTOR: u32 = 10;

type Worker = worker::Worker<Request, Response>;
/// Takes the numbers of completed and total scanned pages, and returns whether to continue.
type OcrCallback<'a> = &'a mut dyn FnMut(u32, u32) -> bool;

/// Starts a worker whenever a caller finds none idle, and reuses it for later files.
pub struct Pool {
    program: PathBuf,
    limits: Limits,
    idle_workers: Mutex<Vec<Worker>>,
}

impl Pool {
    /// `program` must call [`serve_if_worker`] before it does anything else.
    pub fn new(program: PathBuf) -> Self {
        Self::with_limits(program, Limits::default())
    }

    pub fn with_limits(program: PathBuf, limits: Limits) -> Self {
        Self { program, limits, idle_workers: Mutex::default() }
    }

    /// Kills the idle workers, which frees their memory.
    pub fn stop_idle_workers(&self) {
        self.lock_idle_workers().clear();
    }

    /// Parses the file at `path` without OCR. Scanned pages are skipped, and set `needs_ocr`.
    pub fn read(&self, path: &Path) -> Result<ParsedDocument> {
        self.send_request(path, Task::Read, None).map(Response::into_document)
    }

    /// Parses the file at `path`, including its scanned pages. During OCR, `should_continue` is called several
    /// times a second with the numbers of completed and total scanned pages; `false` cancels the request.
    pub fn read_with_ocr(
        &self,
        path: &Path,
        should_continue: &mut dyn FnMut(u32, u32) -> bool,
    ) -> Result<ParsedDocument> {
        let document = self.send_request(path, Task::ReadWithOcr, Some(should_continue))?.into_document();
        if document.needs_ocr && document.text.content.is_empty() {
            Err(Error::NeedsOcr)
        } else {
            Ok(document)
        }
    }

    /// Renders page `page_number` (from 1) of a PDF or an image at `width` pixels, and locates
    /// `highlighted_words` on it.
    pub fn render_page(
        &self,
        path: &Path,
        page_number: u32,
        width: u32,
        highlighted_words: &[String],
    ) -> Result<RenderedPage> {
        let task = Task::Render { page_number, width, highlighted_words: highlighted_words.to_vec() };
        match self.send_request(path, task, None)? {
            Response::Rendered(page) => Ok(page.into()),
            _ => unreachable!("the response to Task::Render is Response::Rendered"),
        }
    }

    fn send_request(&self, path: &Path, task: Task, ocr_callback: Option<OcrCallback>) -> Result<Response> {
        let metadata = path.metadata()?;
        // Opening a pipe or a device can block indefinitely.
        if !metadata.is_file() {
            return Err(Error::Unsupported(UnsupportedKind::NotRegularFile));
        }
        let timeout =
            self.limits.progress_timeout.mul_f64(1.0 + metadata.len() as f64 / BYTES_PER_EXTRA_TIMEOUT);
        let request = Request { path: path.into(), task, max_memory_bytes: self.limits.max_memory_bytes };

        // An early return drops `worker`, which kills it.
        let mut worker = self.acquire_worker()?;
        worker.send(&request, timeout)?;
        let response = receive_final_response(&mut worker, timeout, ocr_callback)?;
        self.lock_idle_workers().push(worker);
        if let Response::Failed(error) = response { Err(error) } else { Ok(response) }
    }

    fn acquire_worker(&self) -> Result<Worker> {
        let idle_worker = self.lock_idle_workers().pop();
        match idle_worker {
            Some(worker) if worker.is_running() => return Ok(worker),
            Some(worker) => {
                tracing::warn!(process_id = worker.process_id(), "reader worker exited while idle")
            }
            None => {}
        }
        Ok(Worker::spawn(&self.program, WORKER_MARKER, &[])?)
    }

    fn lock_idle_workers(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle_workers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Receives responses until one is not a progress report. After an error `worker` is unusable.
fn receive_final_response(
    worker: &mut Worker,
    timeout: Duration,
    mut ocr_callback: Option<OcrCallback>,
) -> Result<Response> {
    let mut ocr_progress = None;
    loop {
        let response = match (ocr_progress, &mut ocr_callback) {
            (Some((done, total)), Some(should_continue)) => {
                if !should_continue(done, total) {
                    return Err(Error::Cancelled);
                }
                worker
                    .receive_cancellable(timeout * OCR_TIMEOUT_FACTOR, &mut || should_continue(done, total))?
            }
            _ => worker.receive(timeout)?,
        };
        match response {
            Response::Progress(Progress::Page) => {}
            Response::Progress(Progress::Ocr { done, total }) => ocr_progress = Some((done, total)),
            Response::Aborted(error) => {
                // A panic's source location or the memory limit: neither identifies the document.
                tracing::warn!(process_id = worker.process_id(), %error, "reader worker aborted");
                return Err(error);
            }
            response => return Ok(response),
        }
    }
}
