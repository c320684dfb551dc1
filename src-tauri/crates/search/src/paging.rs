//! Selects one page of the matches, in order.
//!
//! The full sort key needs a catalog row. Prefixes of it, from the scores and then from the sort column,
//! first narrow the matches to those that can be on the page.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use store::Result;
use store::catalog::{self, CatalogRow, make_title_key};

use crate::Searcher;
use crate::api::Sort;
use crate::ranking::ScoredMatch;

/// With fewer ties than this, fetching their rows is cheaper than loading the sort column.
const MAX_FETCHED_TIES: usize = 200;

impl Searcher<'_> {
    pub(crate) fn select_page(
        &mut self,
        mut matches: Vec<ScoredMatch>,
        mut page: Range<usize>,
        sort: Sort,
    ) -> Result<Vec<(ScoredMatch, CatalogRow)>> {
        let get_score_key =
            |it: &ScoredMatch| (it.kind, if sort == Sort::Relevance { !it.score.to_bits() } else { 0 });
        narrow_to_page(&mut matches, &mut page, get_score_key);
        if matches.len() > page.len().saturating_add(MAX_FETCHED_TIES) {
            let column = self.snapshot.columns.load_sort_column(self.db)?;
            narrow_to_page(&mut matches, &mut page, |it| {
                let entry = column.get(it.content_id);
                (get_score_key(it), Reverse((sort != Sort::Title).then_some(entry.date)), entry.title_prefix)
            });
        }
        let mut rows = self.attach_rows(&matches)?;
        rows.sort_by_cached_key(|(scored, row)| {
            let date = Reverse((sort != Sort::Title).then(|| row.date.clone()));
            (get_score_key(scored), date, make_title_key(&row.title), row.path.clone().into_os_string())
        });
        Ok(rows.into_iter().skip(page.start).take(page.len()).collect())
    }

    /// Pairs each match that is in the catalog with its row.
    pub(crate) fn attach_rows(&mut self, matches: &[ScoredMatch]) -> Result<Vec<(ScoredMatch, CatalogRow)>> {
        let ids: Vec<_> = matches.iter().map(|it| it.content_id).collect();
        let mut rows = catalog::list_rows(self.db, &ids)?.into_iter().peekable();
        Ok(matches
            .iter()
            .filter_map(|&it| Some((it, rows.next_if(|row| row.content_id == it.content_id)?)))
            .collect())
    }
}

/// Keeps the items that can be at the indices `page` once ties in `get_key` are broken, and shifts `page`
/// by the number of items that were dropped before it.
fn narrow_to_page<T, K: Ord>(items: &mut Vec<T>, page: &mut Range<usize>, get_key: impl Fn(&T) -> K) {
    if page.start == 0 && page.end >= items.len() {
        return;
    }
    let mut least_keys = BinaryHeap::new();
    for key in items.iter().map(&get_key) {
        if least_keys.len() < page.end {
            least_keys.push(key);
        } else if let Some(mut greatest) = least_keys.peek_mut()
            && key < *greatest
        {
            *greatest = key;
        }
    }
    let least_keys = least_keys.into_sorted_vec();
    let (Some(first), Some(last)) = (least_keys.get(page.start), least_keys.last()) else {
        return items.clear();
    };
    items.retain(|item| (first..=last).contains(&&get_key(item)));
    let dropped_count = least_keys.partition_point(|key| key < first);
    *page = page.start - dropped_count..page.end - dropped_count;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrowing_keeps_the_page_of_a_full_sort() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let mut items: Vec<_> = (0..rng.usize(..60)).map(|index| (rng.u8(..6), index)).collect();
            let (start, length) = (rng.usize(..70), rng.usize(..25));
            let mut sorted = items.clone();
            sorted.sort_unstable();
            let expected: Vec<_> = sorted.into_iter().skip(start).take(length).collect();
            let mut page = start..start + length;
            narrow_to_page(&mut items, &mut page, |&(key, _)| key);
            items.sort_unstable();
            assert_eq!(items.into_iter().skip(page.start).take(page.len()).collect::<Vec<_>>(), expected);
        }
    }
}
