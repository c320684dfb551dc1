// Generated from src-tauri/src/commands.rs by `CATCHWORD_UPDATE_BINDINGS=1 cargo test -p catchword-app`.

import type { Analysis, AnalysisOptions, Completion, DecisionHolder, DirectoryId, DirectoryOptions, Document, DocumentId, Edit, Event, FailedDocument, HighlightTarget, Hit, Keyphrase, KnownModel, ListFormat, MergeSuggestion, PageImage, Preview, Progress, QueryTerm, Rule, SavedSearch, SearchRequest, SearchResults, Settings, SkippedFile, Status, TagGroup, TagMerge, TagSuggestions, Topic, TopicMap, VersionSuggestion } from "./types";

export type AppEvent = { "type": "library", event: Event, } | { "type": "dragging", is_over_window: boolean, } | { "type": "dropped" } | { "type": "analysing", id: number, progress: Progress, };

export type DroppedItem = { id: number, kind: DropKind, 
/**
 * For display only. For pasted text, a prefix of the text.
 */
path: string, };

export type DropKind = "file" | "directory" | "text";

export interface Commands {
  search(args: { request: SearchRequest }): Promise<SearchResults>;
  list_matches(args: { request: SearchRequest }): Promise<Array<DocumentId>>;
  parse_query_terms(args: { query: string }): Promise<Array<QueryTerm>>;
  complete_query(args: { query: string }): Promise<Array<Completion>>;
  list_saved_searches(): Promise<Array<SavedSearch>>;
  warm_up(): Promise<null>;
  list_topics(): Promise<Array<Topic>>;
  get_topic_map(): Promise<TopicMap>;
  get_title(args: { id: DocumentId }): Promise<string>;
  get_document(args: { id: DocumentId }): Promise<Document>;
  list_related(args: { id: DocumentId, limit: number }): Promise<Array<Hit>>;
  get_preview(args: { id: DocumentId, target: HighlightTarget, around: number | null }): Promise<Preview>;
  render_page(args: { id: DocumentId, page: number, width: number, target: HighlightTarget }): Promise<PageImage>;
  open_document(args: { id: DocumentId }): Promise<null>;
  reveal_document(args: { id: DocumentId }): Promise<null>;
  list_tag_groups(args: { filter: string }): Promise<Array<TagGroup>>;
  list_hidden_tags(): Promise<Array<string>>;
  suggest_merges(): Promise<Array<MergeSuggestion>>;
  suggest_for_tag(args: { name: string }): Promise<TagSuggestions>;
  list_rules(): Promise<Array<Rule>>;
  list_merges(): Promise<Array<TagMerge>>;
  list_waiting_documents(args: { limit: number }): Promise<Array<DecisionHolder>>;
  suggest_versions(args: { id: DocumentId | null, limit: number }): Promise<Array<VersionSuggestion>>;
  dismiss_version_suggestions(args: { id: DocumentId }): Promise<null>;
  apply_edit(args: { edit: Edit }): Promise<string>;
  undo(): Promise<string | null>;
  redo(): Promise<string | null>;
  list_dropped_items(): Promise<Array<DroppedItem>>;
  choose_files(): Promise<null>;
  paste_text(args: { text: string }): Promise<null>;
  remove_dropped_items(args: { ids: Array<number> }): Promise<null>;
  add_dropped_directory(args: { id: number }): Promise<DirectoryId>;
  analyse_text(args: { id: number, options: AnalysisOptions }): Promise<Analysis>;
  format_keyphrases(args: { keyphrases: Array<Keyphrase>, format: ListFormat }): Promise<string>;
  save_keyphrases(args: { keyphrases: Array<Keyphrase>, format: ListFormat }): Promise<string | null>;
  get_status(): Promise<Status>;
  pause_indexing(): Promise<null>;
  resume_indexing(): Promise<null>;
  cancel_indexing(): Promise<null>;
  list_failed_documents(): Promise<Array<FailedDocument>>;
  list_skipped_files(): Promise<Array<SkippedFile>>;
  retry_documents(args: { documents: Array<DocumentId> }): Promise<null>;
  add_directory(): Promise<string | null>;
  move_directory(args: { id: DirectoryId }): Promise<string | null>;
  remove_directory(args: { id: DirectoryId, forget: boolean }): Promise<null>;
  set_directory_options(args: { id: DirectoryId, options: DirectoryOptions }): Promise<null>;
  get_settings(): Promise<Settings>;
  set_settings(args: { settings: Settings }): Promise<null>;
  list_known_models(): Promise<Array<KnownModel>>;
  choose_model(): Promise<string | null>;
  export_decisions(): Promise<string | null>;
  export_catalogue(): Promise<string | null>;
  export_bibtex(): Promise<string | null>;
  export_ris(): Promise<string | null>;
  import_decisions(): Promise<string | null>;
  set_zoom(args: { factor: number }): Promise<null>;
  quit_app(): Promise<null>;
}
