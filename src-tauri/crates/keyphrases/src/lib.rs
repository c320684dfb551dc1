//! Extracts the keyphrases, the themes and the embedding of one document.
//!
//! ```no_run
//! use catchword_keyphrases::{Options, extract};
//! use embedder::Embed;
//! use text::{BlockKind, Text};
//!
//! fn print_keyphrases(embedder: &dyn Embed) -> catchword_keyphrases::Result<()> {
//!     let text = Text::from_iter([(BlockKind::Paragraph, "Bone marrow holds stem cells.")]);
//!     for keyphrase in extract(&text, embedder, &Options::default())?.keyphrases {
//!         println!("{:.2} {}", keyphrase.score, keyphrase.text);
//!     }
//!     Ok(())
//! }
//! ```

mod acronyms;
pub mod catchword;
mod diversity;
mod document;
mod error;
mod extraction;
mod grammar;
pub mod lmrank;
pub mod metrics;
mod occurrences;
mod options;
mod papers;
mod phraserank;
mod phrases;
pub mod themes;

use embedder::Embed;
use text::Text;

use crate::document::Document;
pub use crate::error::{Error, Result};
pub use crate::extraction::{Extraction, Graph, Keyphrase};
pub use crate::options::{Method, Options};

/// Extracts keyphrases from `text`. The result depends only on `text`, the embedder's model and `options`.
///
/// # Errors
/// Returns [`Error::Embedder`] if `embedder` fails.
pub fn extract(text: &Text, embedder: &dyn Embed, options: &Options) -> Result<Extraction> {
    let max_body_bytes = match options.method {
        Method::Catchword => catchword::MAX_BODY_BYTES,
        Method::LmRank | Method::PhraseRank => papers::MAX_BODY_BYTES,
    };
    let document = Document::from_text(text, max_body_bytes);
    let mut extraction = match options.method {
        Method::Catchword => catchword::extract_keyphrases(&document, embedder, options),
        Method::LmRank => lmrank::extract_keyphrases(&document, embedder, options),
        Method::PhraseRank => phraserank::extract_keyphrases(&document, embedder, options),
    }?;
    occurrences::add_skipped_occurrences(&mut extraction.keyphrases, &document);
    extraction.themes = themes::select_themes(options.themes, text, &extraction.keyphrases, embedder)?;
    Ok(extraction)
}
