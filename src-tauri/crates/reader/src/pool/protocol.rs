//! The messages between a pool and its workers.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::formats::Progress;
use crate::render::SerializedPage;
use crate::{Error, ParsedDocument};

/// The only argument of a worker process.
pub const WORKER_MARKER: &str = "--reader-worker";

#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Not a `PathBuf`, which serde rejects unless it is UTF-8.
    pub path: OsString,
    pub task: Task,
    pub max_memory_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Read,
    ReadWithOcr,
    Render { page_number: u32, width: u32, highlighted_words: Vec<String> },
}

#[derive(Serialize, Deserialize)]
pub enum Response {
    /// Restarts the progress timeout. More responses follow.
    Progress(Progress),
    Parsed(ParsedDocument),
    Rendered(SerializedPage),
    /// The task failed, and the worker can be reused.
    Failed(Error),
    /// The task failed, and the worker is exiting.
    Aborted(Error),
}

impl Response {
    pub fn into_document(self) -> ParsedDocument {
        let Self::Parsed(document) = self else { unreachable!("the response to a read is Response::Parsed") };
        document
    }
}
