//! The errors of indexing.

use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Reader(#[from] reader::Error),
    #[error(transparent)]
    Model(#[from] embedder::Error),
    #[error(transparent)]
    Keyphrases(#[from] keyphrases::Error),
    #[error("an exclusion is not a valid pattern")]
    InvalidExclusion(#[from] ignore::Error),
    #[error("{} is a file: choose the folder that holds it", .0.display())]
    NotADirectory(PathBuf),
    #[error("{} is not followed", .0.display())]
    NotASourceDirectory(PathBuf),
    #[error(
        "the folder is removed, but its text is not purged yet; the next `update` or `remove` tries again"
    )]
    PurgeFailed(#[source] Box<Error>),
    #[error("the threads for clustering could not be started")]
    ThreadPool(#[from] rayon::ThreadPoolBuildError),
}

impl Error {
    /// Returns a code that is stable between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Store(error) => error.code(),
            Self::Reader(error) => error.code(),
            Self::PurgeFailed(error) => error.code(),
            Self::Model(_) | Self::Keyphrases(_) => "model",
            Self::InvalidExclusion(_) | Self::NotADirectory(_) | Self::NotASourceDirectory(_) => "invalid",
            Self::ThreadPool(_) => "internal",
        }
    }
}
