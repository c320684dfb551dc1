//! Plans corrections of metadata, and the renaming of issuers.

use language::search_tokens::split_folded_words;
use metadata::{DocumentType, make_issuer_key, parse_amount};
use rustc_hash::FxHashSet;
use store::DocumentId;
use store::catalog::{self, FacetField};
use store::corrections::{AUTHOR_SEPARATOR, MetadataField, parse_period_start};
use store::decisions::{self, Decision, DecisionKind};

use crate::edits::{Planner, format_document_count};
use crate::{Error, Result};

const MAX_VALUE_CHARS: usize = 20_000;

/// Accepts a year, a month or a day with the year first, and a day as `31.12.2022`.
fn normalize_date(text: &str) -> Option<String> {
    let mut parts: Vec<_> = text.split(['-', '/', '.']).collect();
    if parts.len() == 3 && parts[2].len() == 4 && text.contains('.') {
        parts.reverse();
    }
    let date = parse_period_start(&parts.join("-")).filter(|_| parts[0].len() == 4)?.to_string();
    Some(date[..*[4, 7, 10].get(parts.len() - 1)?].to_owned())
}

/// Returns the corrections that setting `field` to `text` stands for.
fn parse_corrections(field: MetadataField, text: &str) -> Result<Vec<Decision>> {
    if text.chars().count() > MAX_VALUE_CHARS {
        return Err(Error::ValueTooLong(MAX_VALUE_CHARS));
    }
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let reject = |expected: &str| Error::InvalidValue { value: line.clone(), expected: expected.to_owned() };
    let mut corrections = Vec::new();
    let value = match field {
        _ if line.is_empty() => String::new(),
        MetadataField::Note => text.trim().to_owned(),
        MetadataField::Date | MetadataField::DueDate => {
            normalize_date(&line).ok_or_else(|| reject("a date such as 2023-04-08, 2023-04 or 2023"))?
        }
        MetadataField::Type => {
            let expected = || format!("one of {}", DocumentType::ALL.map(DocumentType::name).join(", "));
            line.to_lowercase().parse::<DocumentType>().map_err(|_| reject(&expected()))?.name().to_owned()
        }
        MetadataField::Amount => {
            let (amount, currency) =
                parse_amount(&line).ok_or_else(|| reject("an amount such as 1249.50 or 1.249,50 €"))?;
            corrections.extend(currency.map(|code| MetadataField::Currency.create_correction(&code)));
            amount
        }
        MetadataField::Currency if line.len() == 3 && line.chars().all(|c| c.is_ascii_alphabetic()) => {
            line.to_uppercase()
        }
        MetadataField::Currency => parse_amount(&format!("1 {line}"))
            .and_then(|(_, code)| code)
            .ok_or_else(|| reject("a currency such as EUR"))?,
        MetadataField::Authors => split_authors(&line).join(AUTHOR_SEPARATOR),
        MetadataField::Doi => {
            line[line.find("10.").ok_or_else(|| reject("a DOI such as 10.1000/182"))?..].to_owned()
        }
        _ => line.clone(),
    };
    corrections.push(field.create_correction(&value));
    Ok(corrections)
}

/// Splits at semicolons or "and", and at commas unless one may separate a surname from a given name.
fn split_authors(line: &str) -> Vec<&str> {
    let names = line.split(';').flat_map(|part| part.split(" and ")).map(str::trim);
    let is_list = |name: &str| {
        !line.contains(';') && name.split(',').all(|part| part.trim().contains(' ') || part.is_empty())
    };
    let names = names.flat_map(|name| if is_list(name) { name.split(',').collect() } else { vec![name] });
    names.map(str::trim).filter(|name| !name.is_empty()).collect()
}

/// Whether one name only shortens or extends the other.
fn is_name_variant(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|name| FxHashSet::from_iter(split_folded_words(name)));
    first.is_subset(&second) || second.is_subset(&first)
}

impl Planner<'_> {
    pub fn set_field(
        &mut self,
        field: MetadataField,
        text: &str,
        documents: &[DocumentId],
        may_rename_issuer: bool,
    ) -> Result<String> {
        let corrections = parse_corrections(field, text)?;
        for correction in &corrections {
            self.upsert_for_each(documents, correction);
        }
        let value = corrections.last().map_or("", |correction| &correction.value);
        if may_rename_issuer
            && field == MetadataField::Issuer
            && !value.is_empty()
            && let Some(old_name) = self.find_renamed_issuer(documents, value)?
        {
            return self.rename_issuer(&old_name, value);
        }
        let verb = if value.is_empty() { "Cleared" } else { "Set" };
        Ok(format!(
            "{verb} the {} of {}",
            field.name().replace('_', " "),
            format_document_count(documents.len())
        ))
    }

    /// Returns the one issuer of `documents`, if `name` is another name for it and not another issuer: it is a
    /// variant of the old name, or is given to all of that issuer's several documents.
    fn find_renamed_issuer(&mut self, documents: &[DocumentId], name: &str) -> store::Result<Option<String>> {
        let content_ids = catalog::list_content_ids(self.db, documents)?;
        let rows = catalog::list_rows(self.db, &content_ids)?;
        let Some(old_name) = rows.first().and_then(|row| row.get_issuer()) else { return Ok(None) };
        let old_key = make_issuer_key(old_name);
        let is_same = rows.iter().all(|row| {
            row.issuer_key.is_some() && row.get_issuer().is_some_and(|it| make_issuer_key(it) == old_key)
        });
        let is_all = rows.len() > 1 && rows.len() == self.count_issued(&old_key)?;
        Ok((is_same && (is_all || is_name_variant(old_name, name))).then(|| old_name.clone()))
    }

    fn count_issued(&mut self, key: &str) -> store::Result<usize> {
        let facets = catalog::list_facets(self.db, FacetField::Issuer)?.into_iter();
        let spellings = facets.filter(|facet| facet.value.split('\t').next() == Some(key));
        Ok(spellings.map(|facet| facet.document_count as usize).sum())
    }

    /// Renames an issuer on all its documents, and on later ones.
    pub fn rename_issuer(&mut self, old_name: &str, name: &str) -> Result<String> {
        let (old_key, name) = (make_issuer_key(old_name), store::names::normalize_name(name)?);
        let count = self.count_issued(&old_key)?;
        if count == 0 {
            return Err(Error::IssuerNotFound(old_name.to_owned()));
        }
        let mut earlier = decisions::list_decisions_of_kind(self.db, DecisionKind::Issuer)?;
        let is_new = earlier.iter().all(|decision| decision.subject != old_key);
        earlier.extend(decisions::list_decisions_about(
            self.db,
            DecisionKind::Field,
            &MetadataField::Issuer.name(),
        )?);
        earlier.retain(|decision| make_issuer_key(&decision.value) == old_key);
        earlier.extend(
            is_new
                .then(|| Decision { subject: old_key, ..Decision::new(DecisionKind::Issuer, old_name, "") }),
        );
        self.change
            .upserts
            .extend(earlier.into_iter().map(|decision| Decision { value: name.clone(), ..decision }));
        Ok(format!(
            "Renamed the issuer “{old_name}” to “{name}” on {}, and on later ones",
            format_document_count(count)
        ))
    }

    /// Deletes the corrections of `field`. For an issuer, that includes its renaming.
    pub fn reset_field(&mut self, field: MetadataField, documents: &[DocumentId]) -> Result<String> {
        let content_ids = catalog::list_content_ids(self.db, documents)?;
        let mut rows = catalog::list_rows(self.db, &content_ids)?;
        rows.retain(|row| row.metadata.corrected.contains(&field));
        let mut suffix = "";
        for row in &rows {
            self.change.deletions.push(field.create_correction("").for_document(row.document_id));
            if let Some(key) = row.issuer_key.as_ref().filter(|_| field == MetadataField::Issuer)
                && let Some(renaming) = decisions::find_decision(self.db, DecisionKind::Issuer, key)?
                && Some(&renaming.value) == row.get_issuer()
            {
                self.change.deletions.push(renaming);
                suffix = ", and undid the issuer's renaming";
            }
        }
        Ok(format!(
            "Reset the {} of {}{suffix}",
            field.name().replace('_', " "),
            format_document_count(rows.len())
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_normalized_and_ambiguous_ones_rejected() {
        let actual =
            ["1960", "2023/4", "2023-4-8", "8.4.2023", "03/04/2021", "2023-02-30", "23-1-1", "2023-1-1-1"]
                .map(normalize_date);
        let expected =
            [Some("1960"), Some("2023-04"), Some("2023-04-08"), Some("2023-04-08"), None, None, None, None];
        assert_eq!(actual.each_ref().map(Option::as_deref), expected);
    }

    #[test]
    fn authors_are_split_without_splitting_an_inverted_name() {
        assert_eq!(
            split_authors("Ada Byron, Alan Turing, and Kurt Gödel"),
            ["Ada Byron", "Alan Turing", "Kurt Gödel"]
        );
        assert_eq!(split_authors("Byron, Ada and Turing, Alan M."), ["Byron, Ada", "Turing, Alan M."]);
        assert_eq!(split_authors("von Neumann, John L.;"), ["von Neumann, John L."]);
    }
}
