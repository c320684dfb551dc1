//! A document's effective metadata: what was extracted, with the user's corrections applied.

use metadata::{DateSource, Metadata};
use serde::{Deserialize, Serialize};

use crate::decisions::{Decision, DecisionKind};

/// Separates the authors in a correction's value.
pub const AUTHOR_SEPARATOR: &str = "; ";

/// A field that the user can set. The names are part of the export format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum MetadataField {
    Title,
    #[serde(alias = "author")]
    Authors,
    Date,
    Type,
    Issuer,
    Recipient,
    Amount,
    Currency,
    #[serde(alias = "due-date")]
    DueDate,
    Doi,
    Isbn,
    Note,
}

impl MetadataField {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// Returns the decision that the field has `value` or, if that is empty, none.
    pub fn create_correction(self, value: &str) -> Decision {
        Decision::new(DecisionKind::Field, &self.name(), value)
    }
}

impl std::str::FromStr for MetadataField {
    type Err = serde_json::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(name.to_lowercase().into())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct EffectiveMetadata {
    #[serde(flatten)]
    pub fields: Metadata,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The fields that the user has set.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<MetadataField>,
}

impl EffectiveMetadata {
    /// Applies `decision` if it is a correction.
    pub(crate) fn apply_decision(&mut self, decision: &Decision) {
        if decision.kind == DecisionKind::Field
            && let Ok(field) = decision.subject.parse()
        {
            self.set_field(field, &decision.value);
        }
    }

    pub(crate) fn set_field(&mut self, field: MetadataField, text: &str) {
        let (fields, value) = (&mut self.fields, (!text.is_empty()).then(|| text.to_owned()));
        match field {
            MetadataField::Title => fields.title = value,
            MetadataField::Authors => {
                fields.authors = text.split_terminator(AUTHOR_SEPARATOR).map(String::from).collect()
            }
            MetadataField::Date => (fields.date, fields.date_source) = (value, Some(DateSource::User)),
            MetadataField::Type => fields.document_type = text.parse().ok(),
            MetadataField::Issuer => fields.issuer = value,
            MetadataField::Recipient => fields.recipient = value,
            MetadataField::Amount => fields.amount = value,
            MetadataField::Currency => fields.currency = value,
            MetadataField::DueDate => fields.due_date = value,
            MetadataField::Doi => fields.doi = value,
            MetadataField::Isbn => fields.isbn = value,
            MetadataField::Note => self.note = value,
        }
        if !self.corrected.contains(&field) {
            self.corrected.push(field);
        }
    }

    /// Returns the values that a word search finds beside the text, other than title, authors and note.
    pub(crate) fn join_details(&self) -> String {
        let Metadata { issuer, recipient, doi, isbn, .. } = &self.fields;
        let amount = self.fields.amount.as_ref().filter(|_| self.corrected.contains(&MetadataField::Amount));
        [issuer, recipient, doi, isbn]
            .into_iter()
            .flatten()
            .chain(amount)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// Parses `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, with any of `-`, `/` and `.`, to its first day.
pub fn parse_period_start(value: &str) -> Option<jiff::civil::Date> {
    let mut parts = value.split(['-', '/', '.']).filter(|part| !part.is_empty());
    let year = parts.next()?.parse().ok()?;
    let mut parse_next = || parts.next().map_or(Some(1), |part| part.parse().ok());
    jiff::civil::Date::new(year, parse_next()?, parse_next()?).ok()
}
