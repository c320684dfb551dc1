//! The errors of queries.

use std::path::PathBuf;

use crate::query::{MAX_QUERY_BYTES, MAX_QUERY_WORDS};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Model(#[from] embedder::Error),
    #[error(transparent)]
    Keyphrases(#[from] keyphrases::Error),
    #[error("{} is not there: connect its disk, or point its folder to its new location", .0.display())]
    FileMissing(PathBuf),
    #[error("the query is too long: the limits are {MAX_QUERY_WORDS} words and filters, and {} MB", MAX_QUERY_BYTES >> 20)]
    QueryTooLong,
}

impl Error {
    /// Returns a code that is stable between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Store(error) => error.code(),
            Self::Model(_) | Self::Keyphrases(_) => "model",
            Self::FileMissing(_) => "missing-file",
            Self::QueryTooLong => "invalid",
        }
    }
}
