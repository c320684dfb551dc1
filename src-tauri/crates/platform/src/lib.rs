//! All code that depends on the operating system, behind functions that exist on every system.
//!
//! The crate has no C dependency, so `cargo check --target` needs only the target's standard library.

pub mod file_tags;
pub mod fs;
pub mod os;
pub mod process;
pub mod programs;
pub mod temporary;
pub mod volume;
pub mod webview;
