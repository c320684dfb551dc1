//! The library's directory: the SQLite database, and the files that are derived from it.
//!
//! All SQL lives here. [`Store`] runs transactions, and each public module is the repository of one table
//! group. [`catalog`] is the read model, which every write transaction refreshes before it commits.
//! [`search_index`] and [`vector_file`] are derived from the database and can always be rebuilt.

mod backup;
pub mod cache_keys;
pub mod catalog;
pub mod clusters;
mod connection;
pub mod contents;
mod copies;
pub mod corrections;
mod database;
pub mod decisions;
pub mod declared_tags;
pub mod directories;
pub mod documents;
mod encoding;
mod error;
pub mod export;
pub mod extractions;
mod files;
pub mod fingerprint;
pub mod forgetting;
mod ids;
pub mod locations;
mod migration;
pub mod names;
mod open;
mod recovery;
pub mod search_index;
pub mod settings;
pub mod skipped_files;
pub mod state;
pub mod texts;
pub mod vector_file;
pub mod vectors;
pub mod versions;

pub use connection::Connection;
pub use database::{Lock, Store, StoreOptions};
pub use error::{Error, Failure, Result, format_error_chain};
pub use files::{resolve_path, write_file_atomically};
pub use ids::*;
