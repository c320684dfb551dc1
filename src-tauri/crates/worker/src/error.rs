//! The failures of a worker process, as its parent observes them.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

/// After any of these errors the worker process has been killed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("could not start {}: {source}", program.display())]
    Spawn { program: PathBuf, source: io::Error },
    /// A pipe closed. `status` is `None` if the process could not be waited for.
    #[error("the worker process crashed ({})", status.map_or_else(|| source.to_string(), |status| status.to_string()))]
    Crashed { status: Option<ExitStatus>, source: io::Error },
    #[error("the worker process made no progress for {} seconds", timeout.as_secs())]
    Timeout { timeout: Duration },
    /// A message could not be encoded or decoded.
    #[error("invalid worker message: {source}")]
    InvalidMessage { source: io::Error },
    #[error("the request was cancelled")]
    Cancelled,
}
