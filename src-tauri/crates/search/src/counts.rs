//! Counts a query's matches by tag, topic, format and directory.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use store::Result;
use store::catalog::{self, FacetField, TagReference};

use crate::Searcher;
use crate::api::{FacetCount, FacetCounts, Tag, Topic};
use crate::query::format_filter;
use crate::snapshot::iterate_set;

const MAX_COUNTED_TAGS: usize = 200;

impl Searcher<'_> {
    pub(crate) fn count_facets(&mut self, matches: &FixedBitSet) -> Result<FacetCounts> {
        let (topics, directories) = (self.load_topic_tree()?, self.load_directory_tree()?);
        let formats = catalog::list_facets(self.db, FacetField::Format)?;
        let duplicate_id =
            catalog::list_facets(self.db, FacetField::Duplicate)?.pop().map(|facet| facet.id.0);
        let ids = formats.iter().map(|format| format.id).chain(topics.0.iter().map(|node| node.facet_id));
        let mut counts =
            vec![0; ids.chain(directories.iter_facet_ids()).max().unwrap_or_default().index() + 1];
        let (column, mut duplicates) = (self.load_facet_column()?, Vec::new());
        for facets in iterate_set(matches).map(|id| column.get(id)) {
            for &id in facets {
                if let Some(count) = counts.get_mut(id as usize) {
                    *count += 1;
                }
                if Some(id) == duplicate_id {
                    duplicates.push(facets);
                }
            }
        }

        let mut types = Vec::new();
        for format in
            formats.into_iter().filter(|format| !format.value.is_empty() && counts[format.id.index()] > 0)
        {
            let filter = format_filter("ext", &format.value);
            types.push(FacetCount { name: format.value, filter, documents: counts[format.id.index()] });
        }
        types.sort_by_key(|count| Reverse(count.documents));
        let topics = topics
            .0
            .iter()
            .map(|node| Topic { documents: counts[node.facet_id.index()], ..node.topic.clone() });
        Ok(FacetCounts {
            tags: self.count_by_tag(matches, MAX_COUNTED_TAGS)?,
            topics: topics.filter(|topic| topic.documents > 0).collect(),
            types,
            folders: directories.count_children(&counts, &duplicates, matches.count_ones(..) as u32),
        })
    }

    /// Returns up to `limit` tags of the `matches`: pinned first, then the most used among them.
    pub(crate) fn count_by_tag(&mut self, matches: &FixedBitSet, limit: usize) -> Result<Vec<Tag>> {
        let (table, column) = (self.load_tag_table()?, self.load_tag_column()?);
        let mut counts = vec![0_u32; table.id_limit];
        for id in iterate_set(matches) {
            for &reference in column.get(id) {
                counts[TagReference(reference).id().index()] += 1;
            }
        }
        let mut ranked: Vec<_> =
            table.rows.iter().enumerate().filter(|(_, tag)| counts[tag.id.index()] > 0).collect();
        crate::select_top_k(&mut ranked, limit, |&(rank, tag)| {
            (!tag.is_pinned, Reverse(counts[tag.id.index()]), rank)
        });
        Ok(ranked
            .into_iter()
            .map(|(_, tag)| Tag { documents: counts[tag.id.index()], ..tag.clone().into() })
            .collect())
    }
}
