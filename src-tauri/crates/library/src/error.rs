//! The errors of all the crates that the library connects.

use crate::api::Failure;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Indexer(#[from] indexer::Error),
    #[error(transparent)]
    Search(#[from] search::Error),
    #[error(transparent)]
    Curation(#[from] curation::Error),
    #[error(transparent)]
    Reader(#[from] reader::Error),
    #[error(transparent)]
    Model(#[from] embedder::Error),
    #[error("the library was damaged and is being repaired; try again")]
    NeedsReopening,
}

impl Error {
    /// Returns a code that is stable between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Store(error) => error.code(),
            Self::Indexer(error) => error.code(),
            Self::Search(error) => error.code(),
            Self::Curation(error) => error.code(),
            Self::Reader(error) => error.code(),
            Self::Model(_) => "model",
            Self::NeedsReopening => "damaged-library",
        }
    }

    /// Whether opening the library again repairs the cause.
    pub fn is_corruption(&self) -> bool {
        self.code() == "damaged-library"
    }

    pub fn is_not_found(&self) -> bool {
        self.code() == "not-found"
    }
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        Self::new(error.code(), error)
    }
}
