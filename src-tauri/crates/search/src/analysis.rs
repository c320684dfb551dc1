//! The keyphrases of a text that is not in the library, and what the library has like it.

use embedder::Embedder;
use store::cache_keys::ExtractionConfig;
use store::catalog;
use store::extractions::StoredExtraction;
use text::Text;

use crate::api::{Analysis, AnalysisOptions, Graph, Hit, Keyphrase, TagLabel};
use crate::highlighter::{Highlight, remove_overlaps};
use crate::preview::{PREVIEW_CONTEXT_BYTES, create_paragraph};
use crate::{Result, SearchEngine};

const SIMILAR_DOCUMENT_COUNT: usize = 5;

impl SearchEngine {
    /// `embedder` must have the library's model.
    pub fn analyse_text(
        &self,
        text: &Text,
        options: &AnalysisOptions,
        embedder: &Embedder,
    ) -> Result<Analysis> {
        let AnalysisOptions { method, top, diversity } = *options;
        let options = keyphrases::Options { method, top: top as usize, diversity, ..Default::default() };
        let extraction = keyphrases::extract(text, embedder, &options)?;
        let phrases = &extraction.keyphrases;
        let (tags, similar) = self.with_searcher(|searcher| {
            let (keys, names): (Vec<_>, Vec<_>) =
                phrases.iter().map(|phrase| (&*phrase.key, &*phrase.text)).unzip();
            let tags = catalog::list_tags_for_phrases(searcher.db, &keys, &names)?;
            Ok((
                tags,
                searcher.list_similar_to_extraction(
                    StoredExtraction::new(text, &extraction),
                    SIMILAR_DOCUMENT_COUNT,
                )?,
            ))
        })?;
        let highlights = phrases.iter().zip(0..).flat_map(|(phrase, index)| {
            phrase.occurrences.iter().map(move |range| Highlight { range: range.clone(), index })
        });
        let highlights = remove_overlaps(highlights.collect());
        let shown_count = text.blocks.partition_point(|block| block.range.start < 2 * PREVIEW_CONTEXT_BYTES);
        Ok(Analysis {
            title: text.title.clone(),
            language: extraction.language.code().to_owned(),
            keyphrases: phrases
                .iter()
                .map(|phrase| Keyphrase { text: phrase.text.clone(), score: phrase.score })
                .collect(),
            paragraphs: text.blocks[..shown_count]
                .iter()
                .map(|block| create_paragraph(text, block, &highlights))
                .collect(),
            is_truncated: shown_count < text.blocks.len(),
            tags: tags.iter().map(|tag| TagLabel::new(tag, tag.source)).collect(),
            similar,
            themes: extraction.themes,
            graph: extraction.graph.map(|graph| Graph {
                nodes: graph.nodes.into_iter().map(|(text, score)| Keyphrase { text, score }).collect(),
                edges: graph.edges,
            }),
        })
    }

    /// Lists the documents that are most similar to `text`. `embedder` must have the library's model.
    pub fn list_related_to(&self, text: &Text, embedder: &Embedder, limit: usize) -> Result<Vec<Hit>> {
        let config = ExtractionConfig::new(&self.store.get_effective_settings()?)?;
        let extraction = StoredExtraction::new(text, &keyphrases::extract(text, embedder, &config.options)?);
        self.with_searcher(|searcher| searcher.list_similar_to_extraction(extraction, limit))
    }
}
