//! Worker processes, which isolate code that can crash or hang.
//!
//! The parent starts a program with a marker argument and exchanges postcard messages with it over its
//! standard input and output. The program checks for the marker before it does anything else.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use catchword_worker::{Worker, is_worker_process, serve};
//!
//! const MARKER: &str = "--length-worker";
//!
//! if is_worker_process(MARKER) {
//!     serve(|text: String| text.len());
//! }
//! let mut worker = Worker::<String, usize>::spawn(&std::env::current_exe()?, MARKER, &[])?;
//! assert_eq!(worker.send_request(&"four".to_owned(), Duration::from_secs(10))?, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A request costs one write and one read on each side, and wakes no other thread: the caller and the
//! handler block on the pipes themselves, and background threads check on them at fixed intervals.

mod admission;
mod child;
mod error;
mod framing;
mod parent;
mod watchdog;

pub use admission::with_admission_check;
pub use child::{exit_worker, is_worker_process, send_response, serve, serve_with_monitor};
pub use error::Error;
pub use parent::Worker;
