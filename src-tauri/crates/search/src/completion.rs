//! Completes the last term of a query with a field, a tag or another value.

use language::fold_text;
use store::catalog::{self, FacetField};

use crate::api::Completion;
use crate::filters::CONDITIONS;
use crate::query::{FIELDS, Field, format_filter, parse_query_terms};
use crate::{Result, Searcher};

const MAX_COMPLETIONS: usize = 8;

impl Searcher<'_> {
    pub fn complete_query(&mut self, query: &str) -> Result<Vec<Completion>> {
        // The extra letter makes a term of a field that has no value yet.
        let padded = format!("{query}x");
        let Some(last) = parse_query_terms(&padded).pop() else { return Ok(Vec::new()) };
        let Some(typed) = last.value.strip_suffix('x').map(fold_text) else { return Ok(Vec::new()) };
        let head =
            format!("{}{}", &padded[..padded.len() - last.source.len()], if last.negated { "-" } else { "" });
        let mut completions = match FIELDS.iter().find(|(name, _)| Some(*name) == last.field.as_deref()) {
            Some(&(_, field)) => self.complete_value(field, &typed)?,
            None if typed.chars().count() < 2 => Vec::new(),
            None => {
                let fields =
                    FIELDS.iter().filter(|(name, field)| name.starts_with(&typed) && *field != Field::Id);
                let fields = fields.map(|(name, _)| format!("{name}:"));
                let fields = fields.map(|label| Completion { query: label.clone(), label, documents: None });
                fields.chain(self.complete_value(Field::Tag, &typed)?).collect()
            }
        };
        completions.truncate(MAX_COMPLETIONS);
        for completion in &mut completions {
            completion.query.insert_str(0, &head);
        }
        Ok(completions)
    }

    /// Lists the values of `field` that have a word with the prefix `typed`.
    fn complete_value(&mut self, field: Field, typed: &str) -> Result<Vec<Completion>> {
        let has_prefix = |folded: &str| {
            let starts_word = |(offset, _)| !folded[..offset].ends_with(|c: char| c.is_ascii_alphanumeric());
            folded.contains(typed) && folded.match_indices(typed).any(starts_word)
        };
        let is_match = |label: &str| has_prefix(&fold_text(label));
        let create = |label: &str, filter: &str, documents| Completion {
            label: label.to_owned(),
            query: format!("{filter} "),
            documents,
        };
        let complete_from = |field_name, values: Vec<(&str, &str)>| {
            let values = values
                .into_iter()
                .filter(|(label, value)| !label.is_empty() && (is_match(label) || is_match(value)));
            values.map(|(label, value)| create(label, &format_filter(field_name, value), None)).collect()
        };
        Ok(match field {
            Field::Tag => {
                let tags = self.load_tag_table()?.filter_by_name(has_prefix).take(MAX_COMPLETIONS);
                tags.map(|tag| create(&tag.name, &format_filter("tag", &tag.name), Some(tag.document_count)))
                    .collect()
            }
            Field::Topic => {
                let topics = self.load_topic_tree()?.iter_topics().filter(|topic| is_match(&topic.name));
                topics.map(|topic| create(&topic.name, &topic.filter, Some(topic.documents))).collect()
            }
            Field::Extension => {
                let formats = catalog::list_facets(self.db, FacetField::Format)?;
                complete_from("ext", formats.iter().map(|format| (&*format.value, &*format.value)).collect())
            }
            Field::Type => {
                let types = catalog::list_facets(self.db, FacetField::Type)?
                    .into_iter()
                    .filter(|it| is_match(&it.value));
                types
                    .map(|it| create(&it.value, &format_filter("type", &it.value), Some(it.document_count)))
                    .collect()
            }
            Field::From => {
                let facets = catalog::list_facets(self.db, FacetField::Issuer)?;
                let mut issuers = Vec::new();
                for spellings in
                    facets.chunk_by(|a, b| a.value.split('\t').next() == b.value.split('\t').next())
                {
                    let common =
                        spellings.iter().max_by_key(|it| (it.document_count, it.value.chars().count()));
                    let name =
                        common.and_then(|it| it.value.split('\t').nth(1)).filter(|name| is_match(name));
                    let count = spellings.iter().map(|it| it.document_count).sum();
                    issuers.extend(name.map(|name| create(name, &format_filter("from", name), Some(count))));
                }
                issuers.sort_by_key(|issuer: &Completion| std::cmp::Reverse(issuer.documents));
                issuers
            }
            Field::Language => complete_from(
                "lang",
                self.snapshot.languages.iter().map(|it| (it.name(), it.code())).collect(),
            ),
            Field::Is => complete_from("is", CONDITIONS.map(|name| (name, name)).to_vec()),
            _ => Vec::new(),
        })
    }
}
