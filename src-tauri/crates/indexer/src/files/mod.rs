//! Finding the files that have changed.

mod exclusions;
mod pending_writes;
mod scan;
mod scope;
mod volumes;
mod walk;

pub use exclusions::Exclusions;
pub use pending_writes::PendingWrites;
pub use scan::{FileChanges, scan_directories};
pub use scope::Scope;
pub use volumes::{Volumes, select_mounts};
