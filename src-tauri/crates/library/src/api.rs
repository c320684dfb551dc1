//! The values that cross the library's boundary. The window's TypeScript types are generated from them.
//!
//! A type that a lower crate produces or consumes is defined there, so that nothing has to convert it.

pub use curation::{Edit, ExportFormat, ListFormat, Rule, SavedSearch};
pub use indexer::{Event, Progress, Stage};
pub use metadata::{DateSource, Metadata};
pub use search::api::*;
pub use store::catalog::TagSource;
pub use store::corrections::MetadataField;
pub use store::directories::DirectoryOptions;
pub use store::settings::Settings;
pub use store::skipped_files::SkipReason;
pub use store::{DirectoryId, DocumentId, Failure, TopicId};

text::api_types! {
    pub struct Status {
        pub library: String,
        pub documents: u32,
        pub ready: u32,
        pub pending: u32,
        pub failed: u32,
        pub offline: u32,
        /// The number of skipped files and directories for each reason that occurs.
        pub skipped: std::collections::BTreeMap<SkipReason, u32>,
        pub tags: u32,
        pub topics: u32,
        pub folders: Vec<SourceDirectory>,
        /// The device that the model really runs on.
        pub device: String,
        pub model: String,
        pub method: String,
        pub paused: bool,
        pub progress: Option<Progress>,
        pub failure: Option<Failure>,
        /// The multilingual model, if much of the library is in languages that its model lacks.
        pub suggested_model: Option<String>,
        /// What `undo` and `redo` would revert.
        pub undo: Option<String>,
        pub redo: Option<String>,
        /// Where a corrupted database was moved when the library was opened.
        pub quarantine_path: Option<String>,
    }

    pub struct SourceDirectory {
        pub id: DirectoryId,
        pub path: String,
        pub documents: u32,
        pub offline: bool,
        pub options: DirectoryOptions,
    }

    /// A file or a directory that is not indexed.
    pub struct SkippedFile {
        pub path: String,
        pub reason: SkipReason,
    }

    pub struct KnownModel {
        pub name: String,
        pub description: String,
        pub megabytes: u32,
        pub multilingual: bool,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use ts_rs::{Config, TS, TypeVisitor};

    use super::*;

    #[derive(Default)]
    struct Declarations(BTreeMap<String, String>);

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            let config = Config::default();
            if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
                self.0.insert(
                    T::ident(&config),
                    format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config)),
                );
                T::visit_dependencies(self);
            }
        }
    }

    #[test]
    fn typescript_types_are_current() {
        let mut declarations = Declarations::default();
        macro_rules! declare {
            [$($name:ty),* $(,)?] => { $(declarations.visit::<$name>();)* };
        }
        declare![
            Analysis,
            AnalysisOptions,
            Completion,
            Document,
            Edit,
            Event,
            FailedDocument,
            HighlightTarget,
            KnownModel,
            ListFormat,
            MergeSuggestion,
            PageImage,
            Preview,
            QueryTerm,
            Rule,
            SavedSearch,
            SearchRequest,
            SearchResults,
            Settings,
            SkippedFile,
            Status,
            TagGroup,
            TagMerge,
            TagSuggestions,
            TopicMap,
            VersionSuggestion,
        ];
        let header = "// Generated from the library's `api` module by its test.\n\n";
        let expected = header.to_owned() + &declarations.0.into_values().collect::<Vec<_>>().join("\n");
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/lib/api/types.ts");
        if std::env::var_os("CATCHWORD_UPDATE_BINDINGS").is_some_and(|value| value == "1") {
            std::fs::write(path, &expected).unwrap();
        }
        let actual = std::fs::read_to_string(path).unwrap().replace('\r', "");
        assert!(actual == expected, "{path} is outdated: run this test with CATCHWORD_UPDATE_BINDINGS=1");
    }
}
