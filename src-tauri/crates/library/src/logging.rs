//! Sends `tracing` events to a bounded file in the library's directory, and optionally to standard error.
//!
//! Only Catchword's own events are logged. They carry ids, counts, times and error codes, and never a
//! document's text, name or path, a tag or a query.

use std::io::{self, Write};
use std::path::PathBuf;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use crate::Config;

const LOG_FILE: &str = "catchword.log";
/// One earlier file of this size is kept.
const MAX_LOG_BYTES: usize = 1 << 20;

/// With a `verbosity` of 1 the events also go to standard error, and with 2 debug events do too.
pub fn init_logging(config: &Config, verbosity: u8) {
    let create_filter = |level| Targets::new().with_target("catchword", level);
    let file_layer = (!config.is_read_only).then(|| {
        let file = std::sync::Mutex::new(LazyLogFile { path: config.directory.join(LOG_FILE), file: None });
        fmt::layer().with_writer(file).log_internal_errors(false).with_filter(create_filter(Level::INFO))
    });
    let stderr_layer = (verbosity > 0).then(|| {
        fmt::layer().with_writer(io::stderr).with_filter(create_filter(if verbosity > 1 {
            Level::DEBUG
        } else {
            Level::INFO
        }))
    });
    // It fails only if the process already has a subscriber, which then stays.
    tracing_subscriber::registry().with(file_layer).with(stderr_layer).try_init().ok();
}

/// Opens the file at the first event, so that a query writes nothing and no directory is created for it.
struct LazyLogFile {
    path: PathBuf,
    file: Option<FileRotate<AppendCount>>,
}

impl Write for LazyLogFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.path.parent().is_some_and(|directory| directory.is_dir()) {
            let mut options = platform::fs::private_open_options();
            options.append(true);
            let limit = ContentLimit::BytesSurpassed(MAX_LOG_BYTES);
            self.file = Some(FileRotate::new(
                &self.path,
                AppendCount::new(1),
                limit,
                Compression::None,
                Some(options),
            ));
        }
        self.file.as_mut().map_or(Ok(bytes.len()), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), Write::flush)
    }
}
