//! The resource limits for one file. `docs/formats.md` lists the values.

use std::cell::Cell;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use crate::{Error, ExceededLimit, ParsedDocument, Result};

/// The maximum size of a document's text, and of a file that is loaded into memory.
pub const MAX_TEXT_BYTES: u64 = 256 << 20;
/// The maximum total size that is decompressed from one archive.
pub const MAX_DECOMPRESSED_BYTES: u64 = 1 << 30;
pub const MAX_IMAGE_PIXELS: u64 = 150_000_000;
/// The maximum depth of nested attachments and LaTeX arguments.
pub const MAX_NESTING_DEPTH: u32 = 16;

/// The part of a file in which its signature is searched for.
const HEADER_BYTES: u64 = 2048;
/// The maximum size of a serialized document that [`limit_received_text`] accepts: its text, and about ten
/// bytes for each block.
const MAX_RECEIVED_BYTES: usize = 64 << 20;
const MAX_RECEIVED_BLOCKS: usize = 2_000_000;
/// The error for a document that would exceed the memory limit of the process that receives it.
pub const PARENT_MEMORY_ERROR: Error = Error::TooLarge(ExceededLimit::Memory { max_bytes: 500 << 20 });

/// The limits of a worker process.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// The maximum time without completing a page or the file. Each megabyte of the file adds 5% of this
    /// value, and a page of OCR gets ten times the total.
    pub progress_timeout: Duration,
    pub max_memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { progress_timeout: Duration::from_secs(20), max_memory_bytes: 2 << 30 }
    }
}

/// Fails for a file of `size` bytes that is certain to exceed [`MAX_TEXT_BYTES`], without reading more than
/// its header. Formats that are read from disk on demand have no size limit.
pub fn check_file_size(path: &Path, size: u64) -> Result<()> {
    if size <= MAX_TEXT_BYTES {
        return Ok(());
    }
    let mut header = Vec::new();
    std::fs::File::open(path)?.take(HEADER_BYTES).read_to_end(&mut header)?;
    let is_read_on_demand = header.starts_with(b"PK\x03\x04")
        || header.starts_with(b"\xd0\xcf\x11\xe0")
        || header.windows(5).any(|marker| marker == b"%PDF-");
    is_read_on_demand.ok_or(Error::TooLarge(ExceededLimit::FileSize))
}

/// Runs `read`, a call of a [`crate::Pool`], and refuses a document past `MAX_RECEIVED_BYTES` before it
/// enters this process. `reserve_memory` receives the size of each accepted response first, and may block.
pub fn limit_received_text(
    mut reserve_memory: impl FnMut(usize) + 'static,
    read: impl FnOnce() -> Result<ParsedDocument>,
) -> Result<ParsedDocument> {
    let is_refused = Rc::new(Cell::new(false));
    let refusal_flag = is_refused.clone();
    let check = move |payload_bytes| {
        if payload_bytes > MAX_RECEIVED_BYTES {
            refusal_flag.set(true);
            return false;
        }
        reserve_memory(payload_bytes);
        true
    };
    let result = worker::with_admission_check(check, read);
    let has_too_many_blocks = result.as_ref().is_ok_and(|it| it.text.blocks.len() > MAX_RECEIVED_BLOCKS);
    if is_refused.get() || has_too_many_blocks { Err(PARENT_MEMORY_ERROR) } else { result }
}
