//! Tests of extraction with an [`Embed`] implementation that needs no model.

use std::assert_matches;
use std::ops::Range;

use catchword_keyphrases::catchword::{RANKER_MODEL, Ranker, Shortlist};
use catchword_keyphrases::{Error, Method, Options, extract};
use embedder::{Embed, Model, TokenVectors};
use text::{BlockKind, Text};

const DIMENSIONS: usize = 8;
const METHODS: [Method; 3] = [Method::Catchword, Method::LmRank, Method::PhraseRank];

/// Embeds each word as a histogram of its bytes.
struct MockEmbedder {
    model_name: &'static str,
    should_fail: bool,
}

impl Embed for MockEmbedder {
    fn model_name(&self) -> &str {
        self.model_name
    }

    fn is_multilingual(&self) -> bool {
        false
    }

    fn max_tokens(&self) -> usize {
        512
    }

    fn context_tokens(&self) -> usize {
        512
    }

    fn embed(&self, texts: &[&str]) -> embedder::Result<Vec<Vec<f32>>> {
        Ok(self.embed_tokens(texts, 512)?.into_iter().map(|tokens| tokens.pooled).collect())
    }

    fn embed_tokens(&self, texts: &[&str], _max_tokens: usize) -> embedder::Result<Vec<TokenVectors>> {
        if self.should_fail {
            return Err(embedder::Error::MissingOutput);
        }
        let embed_text = |text: &&str| {
            let ranges: Vec<_> = language::split_words(text).map(|word| word.range).collect();
            let mut vectors = vec![0.0; ranges.len() * DIMENSIONS];
            for (range, vector) in ranges.iter().zip(vectors.chunks_mut(DIMENSIONS)) {
                for byte in text[range.clone()].bytes() {
                    vector[usize::from(byte) % DIMENSIONS] += 1.0;
                }
            }
            TokenVectors::with_mean_pooling(ranges, vectors, DIMENSIONS)
        };
        Ok(texts.iter().map(embed_text).collect())
    }

    fn split(&self, text: &str, _max_tokens: usize) -> embedder::Result<Vec<Range<usize>>> {
        Ok(std::iter::once(0..text.len()).collect())
    }
}

fn make_text() -> Text {
    Text::from_iter([(BlockKind::Paragraph, "The bone marrow holds stem cells. Doctors study stem cells.")])
}

#[test]
fn every_method_accepts_a_custom_embedder() {
    let embedder = MockEmbedder { model_name: "mock", should_fail: false };
    for method in METHODS {
        let extraction = extract(&make_text(), &embedder, &Options { method, ..Options::default() }).unwrap();
        assert_eq!(extraction.vector.len(), DIMENSIONS);
        let keyphrases = extraction.keyphrases;
        assert!(
            keyphrases.iter().any(|keyphrase| keyphrase.text == "stem cells"),
            "{method}: {keyphrases:?}"
        );
    }
}

#[test]
fn every_method_propagates_an_embedder_error() {
    let embedder = MockEmbedder { model_name: "mock", should_fail: true };
    for method in METHODS {
        let result = extract(&make_text(), &embedder, &Options { method, ..Options::default() });
        assert_matches!(result, Err(Error::Embedder(embedder::Error::MissingOutput)));
    }
}

#[test]
fn learned_direction_applies_only_to_the_ranker_model() {
    for (model_name, expected) in [(RANKER_MODEL, true), ("mock", false)] {
        let embedder = MockEmbedder { model_name, should_fail: false };
        let shortlist = Shortlist::from_text(&make_text(), &embedder).unwrap();
        let has_vector = shortlist.segments[0].iter().any(|candidate| !candidate.vector.is_empty());
        assert_eq!(has_vector, expected, "{model_name}");
    }
}

#[test]
fn ranker_model_is_a_known_model() {
    assert_eq!(Model::find(RANKER_MODEL).unwrap().name(), RANKER_MODEL);
    assert_eq!(Ranker::get_bundled().direction.len(), 384);
}
