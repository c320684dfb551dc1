//! The requests and results of queries.

mod documents;
mod metadata;
mod results;
mod tags;

pub use self::metadata::*;
pub use documents::*;
pub use results::*;
pub use tags::*;
