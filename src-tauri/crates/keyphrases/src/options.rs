//! The extraction options and their cache key.

use serde::{Deserialize, Serialize};

/// Increment this with every change that alters the keyphrases or the embedding of any text.
const ALGORITHM_VERSION: u32 = 1;

/// Implements `FromStr` and `Display` for an enum with its serde variant names.
macro_rules! impl_string_conversions {
    ($type:ty) => {
        impl std::str::FromStr for $type {
            type Err = serde::de::value::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Deserialize::deserialize(serde::de::value::StrDeserializer::new(name))
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                Serialize::serialize(self, formatter)
            }
        }
    };
}

#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    pub method: Method,
    /// The maximum number of keyphrases.
    pub top: usize,
    /// The diversity weight of maximal marginal relevance, from 0 (relevance only) to 1 (diversity only).
    pub diversity: f32,
    pub themes: ThemeStrategy,
    pub lmrank: LmRankOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::default(),
            top: 10,
            diversity: 0.0,
            themes: ThemeStrategy::default(),
            lmrank: LmRankOptions::default(),
        }
    }
}

impl Options {
    /// Returns a key that is equal only for options that give equal results for the same text and model.
    ///
    /// Libraries store the key, so any change to its text invalidates all stored extractions. It has the
    /// public names of the options, which no rename in the code changes.
    pub fn cache_key(&self) -> String {
        // The exhaustive pattern makes a new field a compile error here.
        let Self { method, top, diversity, themes, lmrank: LmRankOptions { set_up } } = self;
        format!(
            "keyphrases/{ALGORITHM_VERSION} method={method} top={top} diversity={diversity} themes={themes} set-up={set_up}"
        )
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Catchword,
    LmRank,
    PhraseRank,
}
impl_string_conversions!(Method);

/// The criterion by which themes are selected from the keyphrases.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ThemeStrategy {
    /// The highest cosine similarity to the title and the first sentence.
    KeySentence,
    /// The highest weighted degree in the keyphrase graph.
    Central,
    /// The highest occurrence count. This is the only strategy that does not call the embedder.
    #[default]
    Frequent,
    /// The keyphrase nearest to each k-means centroid, by descending cluster size.
    KMeans,
}
impl_string_conversions!(ThemeStrategy);

impl ThemeStrategy {
    pub const ALL: [Self; 4] = [Self::KeySentence, Self::Central, Self::Frequent, Self::KMeans];
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LmRankOptions {
    pub set_up: SetUp,
}

/// The four configurations of the LMRank paper. The paper's snake_case names are aliases.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SetUp {
    /// All noun chunks, without near-duplicates.
    Deduplicate,
    /// Chunks of nouns and adjectives, without near-duplicates.
    #[serde(alias = "deduplicate_nouns_adjs")]
    DeduplicateNounsAdjs,
    /// Chunks of nouns and adjectives. It has the highest scores in the paper.
    #[default]
    #[serde(alias = "nouns_adjs")]
    NounsAdjs,
    /// Chunks of nouns and adjectives, weighted by the position of their first occurrence.
    #[serde(alias = "nouns_adjs_pos")]
    NounsAdjsPos,
}
impl_string_conversions!(SetUp);

impl SetUp {
    pub const ALL: [Self; 4] =
        [Self::Deduplicate, Self::DeduplicateNounsAdjs, Self::NounsAdjs, Self::NounsAdjsPos];
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_cache_key_is_pinned() {
        assert_eq!(
            Options::default().cache_key(),
            "keyphrases/1 method=catchword top=10 diversity=0 themes=frequent set-up=nouns-adjs"
        );
    }

    #[test]
    fn cache_key_of_every_variant_is_pinned() {
        let methods = [Method::LmRank, Method::PhraseRank, Method::Catchword, Method::Catchword];
        let keys: [String; 4] = std::array::from_fn(|index| {
            let options = Options {
                method: methods[index],
                top: index,
                diversity: [0.1, 0.25, 0.5, 1.0][index],
                themes: ThemeStrategy::ALL[index],
                lmrank: LmRankOptions { set_up: SetUp::ALL[index] },
            };
            options.cache_key()
        });
        let expected = [
            "keyphrases/1 method=lmrank top=0 diversity=0.1 themes=key-sentence set-up=deduplicate",
            "keyphrases/1 method=phraserank top=1 diversity=0.25 themes=central set-up=deduplicate-nouns-adjs",
            "keyphrases/1 method=catchword top=2 diversity=0.5 themes=frequent set-up=nouns-adjs",
            "keyphrases/1 method=catchword top=3 diversity=1 themes=k-means set-up=nouns-adjs-pos",
        ];
        assert_eq!(keys, expected);
    }
}
