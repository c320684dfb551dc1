//! What a document is, as opposed to its file format.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! declare_document_types {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum DocumentType {
            $($variant,)*
        }

        impl DocumentType {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The name in queries, in JSON and in the database.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

declare_document_types! {
    Invoice = "invoice",
    Receipt = "receipt",
    Statement = "statement",
    Payslip = "payslip",
    Contract = "contract",
    Policy = "policy",
    Letter = "letter",
    Form = "form",
    Certificate = "certificate",
    Ticket = "ticket",
    Manual = "manual",
    Mail = "mail",
    Note = "note",
    Recipe = "recipe",
    Paper = "paper",
    Book = "book",
    Article = "article",
    Report = "report",
    Slides = "slides",
    Table = "table",
}

impl DocumentType {
    /// Whether one party issues documents of this type to another.
    pub(crate) fn is_paperwork(self) -> bool {
        self <= Self::Ticket
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown document type `{0}`; expected one of: {names}", names = DocumentType::ALL.map(DocumentType::name).join(", "))]
pub struct UnknownDocumentType(pub String);

impl FromStr for DocumentType {
    type Err = UnknownDocumentType;

    /// Parses a [`DocumentType::name`] in any case. `bill` is a synonym of `invoice`.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let canonical_name = if name.trim().eq_ignore_ascii_case("bill") { "invoice" } else { name.trim() };
        let found =
            Self::ALL.into_iter().find(|candidate| candidate.name().eq_ignore_ascii_case(canonical_name));
        found.ok_or_else(|| UnknownDocumentType(name.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_round_trips_and_equals_the_json_form() {
        for document_type in DocumentType::ALL {
            assert_eq!(document_type.name().to_uppercase().parse(), Ok(document_type));
            assert_eq!(serde_json::to_value(document_type).unwrap(), document_type.name());
        }
    }

    #[test]
    fn error_lists_the_valid_names() {
        let message = "memo".parse::<DocumentType>().unwrap_err().to_string();
        assert!(
            message.starts_with("unknown document type `memo`; expected one of: invoice, receipt"),
            "{message}"
        );
    }
}
