//! Evaluates the query fields that do not search text.

use std::path::{MAIN_SEPARATOR, Path};

use fixedbitset::FixedBitSet;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use language::search_tokens::split_folded_words;
use language::{Language, fold_text};
use metadata::DocumentType;
use rustc_hash::FxHashSet;
use store::catalog::{self, FacetField, SortEntry, StoredState, TagMember};
use store::corrections::parse_period_start;
use store::{ContentId, DocumentId, FacetId, Result, TopicId, locations};

use crate::Searcher;
use crate::api::Topic;
use crate::documents::resolve_state;
use crate::query::{Field, parse_topic_reference};
use crate::ranges::{parse_amount_range, parse_date_range};
use crate::snapshot::{get_or_load, iterate_set};

/// The values of `is:`.
pub const CONDITIONS: [&str; 6] = ["duplicate", "offline", "failed", "untagged", "pending", "ready"];

/// Whether each word of `value` starts a word of `name`.
fn contains_words(name: &str, value: &str) -> bool {
    let (words, prefixes) = (split_folded_words(name), split_folded_words(value));
    !prefixes.is_empty() && prefixes.iter().all(|prefix| words.iter().any(|word| word.starts_with(prefix)))
}

impl Searcher<'_> {
    pub(crate) fn apply_filter(
        &mut self,
        field: Field,
        value: &str,
        is_partial: bool,
    ) -> Result<FixedBitSet> {
        let (snapshot, folded) = (self.snapshot, fold_text(value));
        match field {
            Field::Text(_) => unreachable!("the parser makes a text clause of these fields"),
            Field::Tag => {
                let members = self.list_filter_tag_members(value, is_partial)?;
                Ok(snapshot.create_set(members.into_iter().map(|member| member.content_id)))
            }
            Field::Topic => self.filter_by_topic(value),
            Field::Id => {
                let ids: Vec<DocumentId> = value.split(',').filter_map(|id| id.parse().ok()).collect();
                Ok(snapshot.create_set(catalog::list_content_ids(self.db, &ids)?))
            }
            Field::Path => self.filter_by_path(value),
            Field::Type if is_partial || folded.parse::<DocumentType>().is_ok() => {
                let mut set = self.filter_by_facet_value(&[FacetField::Type], |name| {
                    name == folded || is_partial && name.starts_with(&folded)
                })?;
                if is_partial {
                    set.union_with(&self.apply_filter(Field::Extension, value, true)?);
                }
                Ok(set)
            }
            Field::From => self.filter_by_issuer(value),
            Field::To => {
                self.filter_by_facet_value(&[FacetField::Recipient], |name| contains_words(name, value))
            }
            Field::Year => {
                let Some(range) = parse_date_range(value) else { return Ok(snapshot.create_set([])) };
                let (column, range) = (
                    snapshot.columns.load_sort_column(self.db)?,
                    SortEntry::encode_date(range.start)..SortEntry::encode_date(range.end),
                );
                self.filter_contents(|id| range.contains(&column.get(id).date))
            }
            Field::Added => {
                let to_seconds = |date: Date| {
                    Some(date.to_zoned_datetime(TimeZone::system()).ok()?.timestamp().as_second())
                };
                let range = parse_date_range(value)
                    .and_then(|range| Some(to_seconds(range.start)?..to_seconds(range.end)?));
                Ok(snapshot.create_set(catalog::list_by_time_added(self.db, range.unwrap_or_default())?))
            }
            Field::Amount => Ok(snapshot.create_set(catalog::list_by_amount(
                self.db,
                parse_amount_range(value).unwrap_or_default(),
            )?)),
            Field::Extension | Field::Type => {
                let extension = folded.trim_start_matches(['*', '.']);
                self.filter_by_facet_value(&[FacetField::Format, FacetField::Extension], |value| {
                    value == extension
                })
            }
            Field::Language => self.filter_by_facet_value(&[FacetField::Language], |code| {
                code == folded || fold_text(Language::from_code(code).name()) == folded
            }),
            Field::After | Field::Before => {
                let Some(bound) = parse_period_start(value).map(SortEntry::encode_date) else {
                    return Ok(snapshot.create_set([]));
                };
                let column = snapshot.columns.load_sort_column(self.db)?;
                self.filter_contents(|id| (column.get(id).date >= bound) == (field == Field::After))
            }
            Field::Is => self.filter_by_condition(&folded),
        }
    }

    /// Lists the members of the tag that `value` names or, while it is being typed, of those it could become.
    pub(crate) fn list_filter_tag_members(
        &mut self,
        value: &str,
        is_partial: bool,
    ) -> Result<Vec<TagMember>> {
        let tags = match catalog::find_tag(self.db, value)? {
            None if is_partial => catalog::list_tags_with_prefix(self.db, &fold_text(value))?,
            tag => tag.into_iter().collect(),
        };
        let mut members =
            catalog::list_tag_members(self.db, &tags.iter().map(|tag| tag.id).collect::<Vec<_>>())?;
        members.retain(|member| !(self.ignores_rules && member.is_from_rule_only));
        Ok(members)
    }

    fn filter_contents(&mut self, predicate: impl Fn(ContentId) -> bool) -> Result<FixedBitSet> {
        Ok(self.snapshot.create_set(iterate_set(self.load_all_contents()?).filter(|&id| predicate(id))))
    }

    fn filter_by_facets(&mut self, ids: impl IntoIterator<Item = FacetId>) -> Result<FixedBitSet> {
        let facet_set: FixedBitSet = ids.into_iter().map(FacetId::index).collect();
        if facet_set.is_clear() {
            return Ok(self.snapshot.create_set([]));
        }
        let column = self.load_facet_column()?;
        self.filter_contents(|id| column.get(id).iter().any(|&facet| facet_set.contains(facet as usize)))
    }

    fn filter_by_facet_value(
        &mut self,
        fields: &[FacetField],
        predicate: impl Fn(&str) -> bool,
    ) -> Result<FixedBitSet> {
        let mut facets = Vec::new();
        for &field in fields {
            facets.extend(
                catalog::list_facets(self.db, field)?.into_iter().filter(|facet| predicate(&facet.value)),
            );
        }
        if facets.iter().any(|facet| facet.document_count as usize == self.snapshot.document_count()) {
            return Ok(self.load_all_contents()?.clone());
        }
        self.filter_by_facets(facets.iter().map(|facet| facet.id))
    }

    fn filter_by_condition(&mut self, condition: &str) -> Result<FixedBitSet> {
        match condition {
            "duplicate" => self.filter_by_facet_value(&[FacetField::Duplicate], |_| true),
            "untagged" if self.ignores_rules => {
                Ok(self.snapshot.create_set(catalog::list_untagged_without_rules(self.db)?))
            }
            "untagged" => {
                let column = self.load_tag_column()?;
                self.filter_contents(|id| column.get(id).is_empty())
            }
            _ => self.filter_by_facet_value(&[FacetField::State], |value| {
                StoredState::from_name(value).is_some_and(|state| resolve_state(state).as_str() == condition)
            }),
        }
    }

    /// Matches all spellings of each issuer of which one has the words of `value`.
    fn filter_by_issuer(&mut self, value: &str) -> Result<FixedBitSet> {
        let facets = catalog::list_facets(self.db, FacetField::Issuer)?;
        let spellings = || facets.iter().filter_map(|facet| Some((facet.id, facet.value.split_once('\t')?)));
        let keys: FxHashSet<_> = spellings()
            .filter(|(_, (_, name))| contains_words(name, value))
            .map(|(_, (key, _))| key)
            .collect();
        self.filter_by_facets(spellings().filter(|(_, (key, _))| keys.contains(key)).map(|(id, _)| id))
    }

    /// Matches by id or, if `value` has none, by the whole name or else by a part of it.
    fn filter_by_topic(&mut self, value: &str) -> Result<FixedBitSet> {
        let (name, id) = parse_topic_reference(value);
        // A number alone may also be a name, such as a year.
        let is_name_allowed = name == value;
        let name = fold_text(name);
        let get_precision = |topic: &Topic| {
            let own = fold_text(&topic.name);
            [
                is_name_allowed && own.contains(&name),
                (is_name_allowed || id.is_none()) && own == name,
                Some(topic.id) == id.map(TopicId),
            ]
            .iter()
            .rposition(|&holds| holds)
        };
        let tree = self.load_topic_tree()?;
        let best = tree.iter_topics().filter_map(get_precision).max();
        let named = tree.0.iter().filter(|node| best.is_some() && get_precision(&node.topic) == best);
        self.filter_by_facets(named.map(|node| node.facet_id))
    }

    /// An absolute path that ends in a separator selects that directory. Anything else is a substring.
    fn filter_by_path(&mut self, value: &str) -> Result<FixedBitSet> {
        if Path::new(value).is_absolute()
            && value.ends_with(MAIN_SEPARATOR)
            && let Some(ids) = self.load_directory_tree()?.list_facets_below(Path::new(value))
        {
            return self.filter_by_facets(ids);
        }
        let snapshot = self.snapshot;
        let paths = get_or_load(&snapshot.folded_paths, || {
            let mut paths = Vec::new();
            locations::for_each_path_page(self.db, |page| {
                paths.extend(
                    page.iter().map(|it| (it.content_id, fold_text(&it.path.to_string_lossy()).into())),
                );
            })?;
            Ok(paths)
        })?;
        let substring = fold_text(value);
        Ok(snapshot.create_set(paths.iter().filter(|(_, path)| path.contains(&substring)).map(|&(id, _)| id)))
    }
}
