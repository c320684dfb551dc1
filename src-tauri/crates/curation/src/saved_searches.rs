//! The queries of saved searches and rules, which keep their meaning when ids change.
//!
//! Topic and document ids differ after a rebuild and on another computer. A stored query therefore refers to
//! a topic's anchors or to a selection's documents, as `#@subject`, and gets the present ids when it is listed.

use store::decisions::{self, Decision, DecisionKind};
use store::{Connection, DocumentId, TopicId, catalog};

use crate::edits::{Planner, create_subject};
use crate::{Curator, Error, Result, SavedSearch};
use store::names::normalize_name;

const REFERENCE_PREFIX: &str = "#@";
/// After a topic's name, it stands for an id that is unknown.
const UNKNOWN_ID: &str = "#?";

/// Returns a query with each filter's value replaced, if the closure gives one for its field's name and value.
pub type RewriteFilters = fn(&str, &mut dyn FnMut(&str, &str) -> Option<String>) -> String;

/// Splits `name#id`, or an id alone, which is then its name too. Unsorted has the same id everywhere.
fn parse_topic_id(value: &str) -> Option<(&str, TopicId)> {
    let (name, id) = value.rsplit_once('#').unwrap_or((value, value));
    Some((name, id.parse().ok().filter(|&id| id != TopicId::UNSORTED)?))
}

fn parse_document_ids(value: &str) -> Vec<DocumentId> {
    value.split(',').filter_map(|id| id.parse().ok()).filter(|&id| id != DocumentId(0)).collect()
}

/// Returns `query` without the ids of another library, which would select other topics and documents here.
pub fn drop_ids(rewrite_filters: RewriteFilters, query: &str) -> String {
    rewrite_filters(query, &mut |field, value| match field {
        "topic" => parse_topic_id(value).map(|(name, _)| [name, UNKNOWN_ID].concat()),
        "id" if !parse_document_ids(value).is_empty() => Some("0".into()),
        _ => None,
    })
}

/// Lists the saved searches and the rules.
fn list_queries(db: &mut Connection) -> store::Result<Vec<Decision>> {
    let [searches, rules] =
        [DecisionKind::Search, DecisionKind::Rule].map(|kind| decisions::list_decisions_of_kind(db, kind));
    Ok([searches?, rules?].concat())
}

/// Returns the saved searches and rules that `rewrite` changes, given each value of `field`.
pub fn rewrite_searches(
    db: &mut Connection,
    rewrite_filters: RewriteFilters,
    field: &str,
    rewrite: impl Fn(&str) -> Option<String>,
) -> store::Result<Vec<Decision>> {
    let searches = list_queries(db)?.into_iter();
    let rewrite_search = |search: Decision| {
        let value =
            rewrite_filters(&search.value, &mut |name, value| rewrite(value).filter(|_| name == field));
        (value != search.value).then_some(Decision { value, ..search })
    };
    Ok(searches.filter_map(rewrite_search).collect())
}

/// Like [`RewriteFilters`], for a closure that can fail.
fn try_rewrite_filters(
    rewrite_filters: RewriteFilters,
    query: &str,
    mut rewrite: impl FnMut(&str, &str) -> store::Result<Option<String>>,
) -> store::Result<String> {
    let mut failure = None;
    let query = rewrite_filters(query, &mut |field, value| {
        rewrite(field, value).map_err(|error| failure = Some(error)).ok()?
    });
    failure.map_or(Ok(query), Err)
}

fn resolve_reference(db: &mut Connection, field: &str, value: &str) -> store::Result<Option<String>> {
    let Some(subject) = value.strip_prefix(REFERENCE_PREFIX) else { return Ok(None) };
    Ok(match field {
        "topic" => {
            let topic =
                catalog::list_topics(db)?.into_iter().find(|it| it.subject.as_deref() == Some(subject));
            Some(
                topic.map_or(format!("Removed topic{UNKNOWN_ID}"), |topic| {
                    format!("{}#{}", topic.name, topic.id)
                }),
            )
        }
        "id" => {
            let members = decisions::list_decisions_about(db, DecisionKind::Selected, subject)?;
            let ids: Vec<_> = members.iter().filter_map(|it| Some(it.document_id?.to_string())).collect();
            Some(if ids.is_empty() { "0".into() } else { ids.join(",") })
        }
        _ => None,
    })
}

impl Planner<'_> {
    /// Returns `query` with references in place of ids.
    fn anchor_query(&mut self, query: &str) -> store::Result<String> {
        try_rewrite_filters(self.rewrite_filters, query, |field, value| {
            let (topic_id, document_ids) =
                (parse_topic_id(value).map(|(_, id)| id), parse_document_ids(value));
            let subject = match (field, topic_id) {
                ("topic", Some(id)) if catalog::list_topics(self.db)?.iter().any(|topic| topic.id == id) => {
                    self.anchor_topic(id, None)?
                }
                ("topic", Some(_)) => {
                    return Ok(parse_topic_id(value).map(|(name, _)| [name, UNKNOWN_ID].concat()));
                }
                ("id", _) if !document_ids.is_empty() => {
                    let subject = create_subject();
                    self.upsert_for_each(&document_ids, &Decision::new(DecisionKind::Selected, &subject, ""));
                    subject
                }
                _ => return Ok(None),
            };
            Ok(Some([REFERENCE_PREFIX, &subject].concat()))
        })
    }

    /// Saves `query` as `name` or, if it is `None`, deletes that search.
    pub fn set_search(&mut self, name: &str, query: Option<&str>) -> Result<()> {
        let name = normalize_name(name)?;
        let previous = decisions::list_decisions_about(self.db, DecisionKind::Search, &name)?;
        if query.is_none() && previous.is_empty() {
            return Err(Error::SearchNotFound(name));
        }
        self.replace_queries(previous, query.map(|query| Decision::new(DecisionKind::Search, &name, query)))
    }

    /// Deletes the searches or rules `previous`, with what only they refer to, and stores `next`.
    pub fn replace_queries(&mut self, previous: Vec<Decision>, next: Option<Decision>) -> Result<()> {
        let mut kept = list_queries(self.db)?;
        kept.retain(|decision| !previous.contains(decision));
        kept.extend(decisions::list_decisions_of_kind(self.db, DecisionKind::Move)?);
        if let Some(next) = next {
            kept.push(Decision { value: self.anchor_query(&next.value)?, ..next });
            self.change.upserts.extend(kept.last().cloned());
        }
        self.change.deletions.extend(previous.iter().cloned());
        for reference in previous.iter().flat_map(|search| search.value.split(REFERENCE_PREFIX).skip(1)) {
            let subject = reference.split(|c: char| !c.is_ascii_hexdigit()).next().unwrap_or_default();
            let is_named = decisions::find_decision(self.db, DecisionKind::Topic, subject)?
                .is_some_and(|it| !it.name.is_empty());
            if !is_named && kept.iter().all(|decision| !decision.value.contains(subject)) {
                for kind in [DecisionKind::Selected, DecisionKind::Anchor, DecisionKind::Topic] {
                    self.change.deletions.extend(decisions::list_decisions_about(self.db, kind, subject)?);
                }
            }
        }
        Ok(())
    }
}

impl Curator {
    pub fn list_saved_searches(&self) -> Result<Vec<SavedSearch>> {
        Ok(self.store.read(|db| {
            let searches = decisions::list_decisions_of_kind(db, DecisionKind::Search)?.into_iter();
            searches
                .map(|it| Ok(SavedSearch { query: self.resolve_query(db, &it.value)?, name: it.name }))
                .collect()
        })?)
    }

    /// Returns a stored query with the present ids in place of its references.
    pub(crate) fn resolve_query(&self, db: &mut Connection, query: &str) -> store::Result<String> {
        try_rewrite_filters(self.rewrite_filters, query, |field, value| resolve_reference(db, field, value))
    }

    /// Replaces the ids in searches that release 0.1.0 saved. After a rebuild they mean nothing.
    pub fn upgrade_saved_searches(&self) -> Result<()> {
        let mut searches =
            self.store.with_connection(|db| decisions::list_decisions_of_kind(db, DecisionKind::Search))?;
        searches.retain(|search| drop_ids(self.rewrite_filters, &search.value) != search.value);
        for mut search in searches {
            self.store.write(|db| {
                if self.store.quarantine_path().is_some() {
                    search.value = drop_ids(self.rewrite_filters, &search.value);
                }
                let mut planner = Planner::new(db, self.rewrite_filters);
                search.value = planner.anchor_query(&search.value)?;
                let mut change = planner.change;
                change.upserts.push(search);
                decisions::apply_change(db, &change).map(drop)
            })?;
        }
        Ok(())
    }
}
