//! Evaluates a query's Boolean structure to a set of content ids.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use store::{ContentId, Result};

use crate::Searcher;
use crate::query::{Query, parse_query};
use crate::query_expansion::is_stop_word;
use crate::snapshot::iterate_set;
use crate::term::Zone;

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    Exact,
    /// Plain words may be missing. Filters, quotes and exclusions still apply.
    Related,
}

impl Searcher<'_> {
    /// Lists the contents that have all the words of a rule's `query`.
    pub fn match_rule(&mut self, query: &str) -> crate::Result<Vec<ContentId>> {
        let query = parse_query(query, false)?;
        self.ignores_rules = true;
        let matches = self.find_matches(&query, Strictness::Exact);
        self.ignores_rules = false;
        Ok(iterate_set(&matches?).collect())
    }

    pub(crate) fn find_matches(&mut self, query: &Query, strictness: Strictness) -> Result<FixedBitSet> {
        match query {
            Query::Text(clause) if strictness == Strictness::Related && clause.is_optional() => {
                Ok(self.load_all_contents()?.clone())
            }
            Query::Text(clause) => {
                let zones = clause.zone.map_or(u8::MAX, Zone::bit);
                let found = self.find_postings(&clause.term)?;
                let matches =
                    found.postings.iter().filter(|posting| posting.occurrences.matching_zones & zones != 0);
                Ok(self.snapshot.create_set(matches.map(|posting| posting.content_id)))
            }
            Query::Filter { field, value, is_partial } => self.apply_filter(*field, value, *is_partial),
            Query::Not(operand) => {
                let mut set = self.load_all_contents()?.clone();
                set.difference_with(&self.find_matches(operand, Strictness::Exact)?);
                Ok(set)
            }
            Query::Or(operands) => {
                let mut set = self.snapshot.create_set([]);
                for operand in operands {
                    set.union_with(&self.find_matches(operand, strictness)?);
                }
                Ok(set)
            }
            Query::And(operands) => self.intersect_matches(operands, strictness),
        }
    }

    fn intersect_matches(&mut self, operands: &[Query], strictness: Strictness) -> Result<FixedBitSet> {
        // Stop words have the longest postings. Evaluated last, they are often not needed.
        let mut operands: Vec<_> = operands.iter().collect();
        operands.sort_by_cached_key(|operand| match operand {
            Query::Text(clause) if is_stop_word(&clause.term, &self.snapshot.languages) => {
                Some(Reverse(clause.text.len()))
            }
            _ => None,
        });
        let Some((first, rest)) = operands.split_first() else {
            return Ok(self.load_all_contents()?.clone());
        };
        let mut set = self.find_matches(first, strictness)?;
        for operand in rest {
            if !set.is_clear() {
                set.intersect_with(&self.find_matches(operand, strictness)?);
            }
        }
        Ok(set)
    }
}
