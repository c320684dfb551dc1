//! The commands and their options. The doc comments are the help text.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{ArgAction, Args, Parser, Subcommand, ValueEnum};
use keyphrases::{Method, lmrank, metrics, themes};
use library::Config;
use library::api::{DocumentId, ExportFormat, MetadataField, TopicId};

const METHOD_NAMES: &str = "catchword|lmrank|phraserank";

/// Tags, topics and search for your own documents.
#[derive(Parser)]
#[command(name = "catchword", version)]
pub struct Arguments {
    #[command(flatten)]
    pub options: GlobalOptions,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct GlobalOptions {
    /// The library directory [default: CATCHWORD_LIBRARY, or else one in your data directory]
    #[arg(long, global = true, value_name = "DIR")]
    pub library: Option<PathBuf>,
    /// The maximum number of threads [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZero<usize>>,
    /// The device that runs the model
    #[arg(long, global = true, value_name = "auto|cpu|gpu")]
    pub device: Option<embedder::Device>,
    /// A known model or an ONNX directory. A library stores the model that it is indexed with
    #[arg(long, global = true, value_name = "NAME|DIR")]
    pub model: Option<String>,
    /// Print one JSON object per line
    #[arg(long, global = true)]
    pub json: bool,
    /// Open the library without creating, migrating or changing it
    #[arg(long, global = true)]
    pub read_only: bool,
    /// Log to standard error too; repeat it for more detail
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
}

impl GlobalOptions {
    pub fn to_config(&self) -> Config {
        let defaults = Config::default();
        Config {
            directory: self.library.clone().unwrap_or(defaults.directory),
            is_read_only: self.read_only,
            threads: self.threads,
            device: self.device,
            ..defaults
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Library(LibraryCommand),
    /// Print the keyphrases of files, with no library
    Extract {
        /// `-` reads standard input
        #[arg(value_name = "FILE", required_unless_present = "jsonl", conflicts_with = "jsonl")]
        files: Vec<PathBuf>,
        /// Read lines of {"id", "text"}, and print JSON
        #[arg(long, value_name = "FILE")]
        jsonl: Option<PathBuf>,
        #[command(flatten)]
        method: MethodOptions,
    },
    /// Print all the text of a file, by OCR where needed
    Text { file: PathBuf },
    /// Score a method on lines of {"id", "text", "keyphrases"}
    Evaluate {
        #[arg(value_name = "GOLD")]
        gold_path: PathBuf,
        /// The stemmer that phrases are compared by: porter, or a language such as french
        #[arg(long, default_value = "porter")]
        stemmer: metrics::Stemmer,
        #[command(flatten)]
        method: MethodOptions,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum LibraryCommand {
    /// Add source directories, and index them
    Add {
        #[arg(value_name = "FOLDER", required = true)]
        directories: Vec<PathBuf>,
        #[command(flatten)]
        filter: FileFilter,
        #[command(flatten)]
        indexing: IndexingOptions,
    },
    /// Index what has changed in the source directories
    Update {
        /// Retry the files that failed
        #[arg(long)]
        retry: bool,
        #[command(flatten)]
        indexing: IndexingOptions,
    },
    /// Index changes as they happen, until interrupted
    Watch {
        /// Source directories to add first
        #[arg(value_name = "FOLDER")]
        directories: Vec<PathBuf>,
        #[command(flatten)]
        filter: FileFilter,
        /// The keyphrase method, which the library stores
        #[arg(long, value_name = METHOD_NAMES)]
        method: Option<Method>,
    },
    /// Remove a source directory, and purge its text from the library
    Remove {
        #[arg(value_name = "FOLDER")]
        directory: PathBuf,
        /// Delete your tags on its documents too
        #[arg(long)]
        forget_tags: bool,
    },
    /// Change the path of a source directory that has moved
    Move {
        old: PathBuf,
        new: PathBuf,
        #[command(flatten)]
        indexing: IndexingOptions,
    },
    /// Show counts, source directories, the device and the model
    Status,
    /// List files with their state, tags and keyphrases
    List {
        #[command(flatten)]
        files: FileSelection,
    },
    /// Run a keyword and semantic search
    Search(SearchOptions),
    /// Find documents that are similar to a file
    Related {
        file: PathBuf,
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: u32,
    },
    /// List, save or delete saved searches
    Searches(SavedSearchOptions),
    /// List the tags
    Tags,
    /// Add, remove, rename, merge or hide tags
    #[command(subcommand)]
    Tag(TagAction),
    /// Correct a document's title, date, issuer or another field, or write a note
    #[command(subcommand)]
    Metadata(MetadataAction),
    /// List the rules
    Rules,
    /// Add or remove a rule, which tags whatever matches a query
    #[command(subcommand)]
    Rule(RuleAction),
    /// Show the topic tree
    Topics,
    /// Rename a topic, move documents to it, or convert it to a tag
    #[command(subcommand)]
    Topic(TopicAction),
    /// Export your decisions as JSON, or the document list as CSV, BibTeX or RIS
    Export(ExportOptions),
    /// Import the decisions in an export
    Import { file: PathBuf },
}

#[derive(Args)]
pub struct MethodOptions {
    #[arg(long, value_name = METHOD_NAMES, default_value_t)]
    pub method: Method,
    /// The maximum number of keyphrases
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub top: usize,
    /// From 0 to 1: how much to prefer keyphrases that differ from higher-ranked ones
    #[arg(long, default_value_t = 0.0, value_parser = parse_fraction)]
    pub diversity: f32,
    /// Print themes too: key-sentence, central, frequent or k-means
    #[arg(long, value_name = "STRATEGY")]
    pub themes: Option<themes::Strategy>,
    /// LMRank's configuration: nouns-adjs, nouns-adjs-pos, deduplicate or deduplicate-nouns-adjs
    #[arg(long, value_name = "NAME", default_value_t)]
    pub set_up: lmrank::SetUp,
}

fn parse_fraction(value: &str) -> Result<f32, &'static str> {
    value
        .parse()
        .ok()
        .filter(|fraction| (0.0..=1.0).contains(fraction))
        .ok_or("expected a number from 0 to 1")
}

#[derive(Args)]
pub struct FileSelection {
    #[arg(value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// List the files and folders that were not indexed, with the reason
    #[arg(long, conflicts_with = "paths")]
    pub skipped: bool,
}

#[derive(Args)]
pub struct FileFilter {
    /// Exclude files that match, as in .gitignore. Replaces the directory's previous patterns
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// Read TIFF, PNG and JPEG files as scans
    #[arg(long, overrides_with = "no_pictures")]
    pub pictures: bool,
    /// Stop reading image files
    #[arg(long)]
    pub no_pictures: bool,
}

#[derive(Args)]
pub struct IndexingOptions {
    /// The last stage to run
    #[arg(long, value_enum, default_value_t = FinalStage::Tags)]
    pub until: FinalStage,
    /// The keyphrase method, which the library stores
    #[arg(long, value_name = METHOD_NAMES)]
    pub method: Option<Method>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FinalStage {
    /// Keyword search works
    Text,
    /// Keyphrases, tags, topics and scans
    Tags,
    /// Semantic search covers the whole of long documents
    Passages,
}

#[derive(Args)]
pub struct SearchOptions {
    /// Words, "phrases", -exclusions, OR, and filters such as tag:name. `-` reads one query per line
    #[arg(allow_hyphen_values = true)]
    pub query: String,
    #[arg(hide = true)]
    pub extra_terms: Vec<String>,
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub limit: u32,
    /// Skip the first results
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub offset: u32,
    /// Exclude related results
    #[arg(long)]
    pub exact: bool,
    #[arg(long, value_enum, default_value_t = SortOrder::Relevance)]
    pub sort: SortOrder,
    /// Treat the last word as a prefix, as the window does
    #[arg(long)]
    pub typing: bool,
    /// With --json, count the matches by tag, topic, type and directory
    #[arg(long)]
    pub counts: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SortOrder {
    Relevance,
    Date,
    Title,
}

#[derive(Args)]
pub struct ExportOptions {
    /// `-` is standard output
    pub file: PathBuf,
    /// [default: by the file's extension, or else json]
    #[arg(long, value_name = "json|csv|bib|ris", value_parser = parse_export_format)]
    pub format: Option<ExportFormat>,
    /// Export only the documents that match
    #[arg(long, allow_hyphen_values = true)]
    pub query: Option<String>,
    /// Replace the file even if it is not an export
    #[arg(long)]
    pub force: bool,
}

pub fn parse_export_format(name: &str) -> serde_json::Result<ExportFormat> {
    serde_json::from_value(name.to_lowercase().into())
}

#[derive(Args)]
pub struct SavedSearchOptions {
    #[command(subcommand)]
    pub action: Option<SearchAction>,
}

#[derive(Subcommand)]
pub enum SearchAction {
    /// Save a query under a name
    Save {
        name: String,
        #[arg(allow_hyphen_values = true)]
        query: String,
    },
    /// Delete a saved search
    Forget { name: String },
}

#[derive(Args)]
pub struct TagFileArguments {
    #[arg(allow_hyphen_values = true)]
    pub name: String,
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum TagAction {
    /// Add a tag to documents. A `/` nests it: finance/tax
    Add(TagFileArguments),
    /// Remove a tag from documents permanently
    Remove(TagFileArguments),
    /// Rename a tag and its children
    Rename { old: String, new: String },
    /// Merge one tag into another, for future documents too
    Merge { old: String, new: String },
    /// List the merges and renames
    Merges,
    /// Undo the merge or rename of a tag
    Unmerge { name: String },
    /// Hide a tag and its children in the whole library, for future documents too
    Hide { name: String },
    /// Restore a hidden tag
    Unhide { name: String },
    /// List a tag first
    Pin { name: String },
    /// Stop listing a tag first
    Unpin { name: String },
    /// Set or clear a tag's colour in the window
    Colour { name: String, colour: Option<String> },
    /// Suggest merges and likely versions or, for one tag, related tags and candidate documents
    Suggest {
        name: Option<String>,
        /// Only the files that are probably versions of a document with decisions
        #[arg(long, conflicts_with = "name")]
        versions: bool,
    },
    /// List the absent documents whose decisions wait for them
    Waiting,
    /// Give a file the decisions on the document with this id
    Attach { id: DocumentId, file: PathBuf },
}

#[derive(Subcommand)]
pub enum TopicAction {
    /// Rename the topic with this id
    Rename { id: TopicId, name: String },
    /// Move documents to the topic with this id
    Move {
        id: TopicId,
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Add a tag to all documents of the topic with this id
    Tag { id: TopicId, name: String },
}

#[derive(Subcommand)]
pub enum MetadataAction {
    /// Set a field. An empty value says that the documents have none
    Set {
        /// title, authors, date, type, issuer, recipient, amount, currency, due_date, doi, isbn or note
        field: MetadataField,
        #[arg(allow_hyphen_values = true)]
        value: String,
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Return a field to what was extracted
    Reset {
        field: MetadataField,
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Rename an issuer, for future documents too
    RenameIssuer { old: String, new: String },
}

#[derive(Subcommand)]
pub enum RuleAction {
    /// Tag whatever matches a query, now and later. It replaces the tag's previous rule
    Add {
        tag: String,
        #[arg(allow_hyphen_values = true)]
        query: String,
    },
    /// Remove a tag's rule, and the tag from the documents that have it only by the rule
    Remove { tag: String },
}
