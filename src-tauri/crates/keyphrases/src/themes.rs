//! Selects the keyphrases that represent a document, with the four strategies of the PhraseRank paper.

use embedder::{Embed, similarity};
use linfa::DatasetBase;
use linfa::traits::{Fit, Predict};
use linfa_clustering::KMeans;
use ndarray::{Array1, Array2};
use text::{BlockKind, Text};

use crate::error::Result;
use crate::extraction::Keyphrase;
pub use crate::options::ThemeStrategy as Strategy;
use crate::phraserank::graph::{self, Mention};

const THEME_COUNT: usize = 3;
/// Themes are selected from this many top keyphrases, even if `Options::top` is larger.
const MAX_CANDIDATES: usize = 10;
/// The prefix of a block that is searched for its first sentence.
const MAX_SENTENCE_BYTES: usize = 1_000;

pub(crate) fn select_themes(
    strategy: Strategy,
    text: &Text,
    keyphrases: &[Keyphrase],
    embedder: &dyn Embed,
) -> Result<Vec<String>> {
    let keyphrases = &keyphrases[..MAX_CANDIDATES.min(keyphrases.len())];
    if keyphrases.is_empty() {
        return Ok(Vec::new());
    }
    let embed_keyphrases =
        || embedder.embed(&keyphrases.iter().map(|keyphrase| &*keyphrase.text).collect::<Vec<_>>());
    let scores: Vec<f32> = match strategy {
        Strategy::KeySentence => {
            let key_vector = embedder.embed(&[&build_key_sentence(text)])?.remove(0);
            embed_keyphrases()?.iter().map(|vector| similarity(vector, &key_vector)).collect()
        }
        Strategy::Central => graph::compute_strengths(&graph::build_graph(
            locate_mentions(text, keyphrases),
            &embed_keyphrases()?,
        )),
        Strategy::Frequent => keyphrases.iter().map(|keyphrase| keyphrase.occurrences.len() as f32).collect(),
        Strategy::KMeans => compute_cluster_sizes(&embed_keyphrases()?),
    };
    let mut ranked: Vec<_> = keyphrases.iter().zip(scores).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranked.into_iter().take(THEME_COUNT).map(|(keyphrase, _)| keyphrase.text.clone()).collect())
}

fn build_key_sentence(text: &Text) -> String {
    let find_first_sentence = |kind: BlockKind| {
        let (_, block) = text.body().find(|(block, _)| block.kind == kind)?;
        let prefix = &block[..block.floor_char_boundary(MAX_SENTENCE_BYTES)];
        Some(&prefix[language::find_sentence_ranges(prefix).into_iter().next()?])
    };
    let title = text.title.as_deref().or_else(|| find_first_sentence(BlockKind::Title));
    let sentence =
        [BlockKind::Paragraph, BlockKind::Heading, BlockKind::Row].into_iter().find_map(find_first_sentence);
    title.into_iter().chain(sentence).collect::<Vec<_>>().join(" ")
}

/// Converts the occurrences of `keyphrases` to word ranges. Gaps are capped just above
/// `graph::WINDOW_WORDS`.
fn locate_mentions(text: &Text, keyphrases: &[Keyphrase]) -> Vec<Mention> {
    let occurrences = keyphrases.iter().enumerate();
    let mut occurrences: Vec<_> = occurrences
        .flat_map(|(phrase, keyphrase)| {
            keyphrase.occurrences.iter().map(move |occurrence| (phrase, occurrence))
        })
        .collect();
    occurrences.sort_by_key(|(_, occurrence)| occurrence.start);
    let count_words =
        |bytes| language::split_words(&text.content[bytes]).take(graph::WINDOW_WORDS + 1).count();
    let (mut byte_offset, mut word_offset) = (0, 0);
    let mentions = occurrences.into_iter().map(|(phrase, occurrence)| {
        (byte_offset, word_offset) =
            (occurrence.start, word_offset + count_words(byte_offset..occurrence.start));
        Mention { phrase, words: word_offset..word_offset + count_words(occurrence.clone()).max(1) }
    });
    mentions.collect()
}

/// Returns the cluster size for the vector nearest to each centroid, and 0 for every other vector.
fn compute_cluster_sizes(vectors: &[Vec<f32>]) -> Vec<f32> {
    let points =
        Array2::from_shape_fn((vectors.len(), vectors[0].len()), |(row, column)| vectors[row][column]);
    let mut sizes = vec![0.0; vectors.len()];
    // Fitting fails only on non-finite vectors. The keyphrases then keep their order.
    let Ok(model) = KMeans::params(THEME_COUNT.min(vectors.len())).fit(&DatasetBase::from(points.view()))
    else {
        return sizes;
    };
    let clusters: Array1<usize> = model.predict(&points);
    for (cluster, centroid) in model.centroids().rows().into_iter().enumerate() {
        let members = (0..vectors.len()).rev().filter(|&index| clusters[index] == cluster);
        // In a cluster of two, both members are equidistant from the centroid. Rounding breaks the tie in
        // favour of the higher-ranked keyphrase.
        let nearest =
            members.clone().max_by_key(|&index| (1e3 * centroid.dot(&points.row(index))).round() as i32);
        if let Some(nearest) = nearest {
            sizes[nearest] = members.count() as f32;
        }
    }
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cluster_size_is_assigned_to_the_member_nearest_the_centroid() {
        let angles = [0.0_f32, 0.2, 0.4, 2.0, 2.1, 4.0];
        let vectors = angles.map(|angle| vec![angle.cos(), angle.sin()]);
        assert_eq!(compute_cluster_sizes(&vectors), [0.0, 3.0, 0.0, 2.0, 0.0, 1.0]);
        assert_eq!(compute_cluster_sizes(&vectors[..1]), [1.0]);
        assert_eq!(compute_cluster_sizes(&vec![vec![1.0, 0.0]; 4]), [4.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn the_key_sentence_is_the_title_and_the_first_sentence_of_prose() {
        use BlockKind::*;
        let blocks =
            [(Boilerplate, "Home"), (Title, "Bees"), (Heading, "Abstract"), (Paragraph, "Bees dance. Why?")];
        assert_eq!(build_key_sentence(&Text::from_iter(blocks)), "Bees Bees dance.");
    }
}
