//! The table of IPC commands. No command takes a path as an argument.

use library::api::*;

use crate::drops::{DropId, DroppedItem};

crate::bridge::define_commands! {
    state, library:

    // Searching and browsing
    search(request: SearchRequest) -> SearchResults = library()?.search(&request)?;
    list_matches(request: SearchRequest) -> Vec<DocumentId> = library()?.list_matches(&request)?;
    parse_query_terms(query: String) -> Vec<QueryTerm> = library::parse_query_terms(&query);
    complete_query(query: String) -> Vec<Completion> = library()?.complete_query(&query)?;
    list_saved_searches() -> Vec<SavedSearch> = library()?.list_saved_searches()?;
    warm_up() -> () = drop(library()?.warm_up());
    list_topics() -> Vec<Topic> = library()?.list_topics()?;
    get_topic_map() -> TopicMap = library()?.get_topic_map()?;

    // One document
    get_title(id: DocumentId) -> String = library()?.get_title(id)?;
    get_document(id: DocumentId) -> Document = library()?.get_document(id)?;
    list_related(id: DocumentId, limit: u32) -> Vec<Hit> = library()?.list_related(id, limit)?;
    get_preview(id: DocumentId, target: HighlightTarget, around: Option<u32>) -> Preview =
        library()?.get_preview(id, &target, around)?;
    render_page(id: DocumentId, page: u32, width: u32, target: HighlightTarget) -> PageImage =
        library()?.render_page(id, page, width, &target)?;
    open_document(id: DocumentId) -> () = state.open_document(id)?;
    reveal_document(id: DocumentId) -> () = state.reveal_document(id)?;

    // Tags and edits
    list_tag_groups(filter: String) -> Vec<TagGroup> = library()?.list_tag_groups(&filter)?;
    list_hidden_tags() -> Vec<String> = library()?.list_hidden_tags()?;
    suggest_merges() -> Vec<MergeSuggestion> = library()?.suggest_merges()?;
    suggest_for_tag(name: String) -> TagSuggestions = library()?.suggest_for_tag(&name)?;
    list_rules() -> Vec<Rule> = library()?.list_rules()?;
    list_merges() -> Vec<TagMerge> = library()?.list_merges()?;
    list_waiting_documents(limit: u32) -> Vec<DecisionHolder> = library()?.list_waiting_documents(limit)?;
    suggest_versions(id: Option<DocumentId>, limit: u32) -> Vec<VersionSuggestion> =
        library()?.suggest_versions(id, limit)?;
    dismiss_version_suggestions(id: DocumentId) -> () = library()?.dismiss_version_suggestions(id)?;
    apply_edit(edit: Edit) -> String = library()?.apply_edit(&edit)?;
    undo() -> Option<String> = library()?.undo()?;
    redo() -> Option<String> = library()?.redo()?;

    // Dropped files and pasted text
    list_dropped_items() -> Vec<DroppedItem> = state.drops.list_items();
    choose_files() -> () = state.choose_files();
    paste_text(text: String) -> () = state.paste_text(&text);
    remove_dropped_items(ids: Vec<DropId>) -> () = state.drops.remove_items(&ids);
    add_dropped_directory(id: DropId) -> DirectoryId = library()?.add_directory(&state.drops.get_directory(id)?)?;
    analyse_text(id: DropId, options: AnalysisOptions) -> Analysis = state.analyse_dropped_item(id, &options)?;
    format_keyphrases(keyphrases: Vec<Keyphrase>, format: ListFormat) -> String =
        library::format_keyphrases(&keyphrases, format);
    save_keyphrases(keyphrases: Vec<Keyphrase>, format: ListFormat) -> Option<String> =
        state.save_keyphrases(&keyphrases, format)?;

    // Indexing
    get_status() -> Status = library()?.get_status()?;
    pause_indexing() -> () = library()?.pause_indexing();
    resume_indexing() -> () = state.resume_indexing()?;
    cancel_indexing() -> () = library()?.cancel_indexing();
    list_failed_documents() -> Vec<FailedDocument> = library()?.list_failed_documents()?;
    list_skipped_files() -> Vec<SkippedFile> = library()?.list_skipped_files()?;
    retry_documents(documents: Vec<DocumentId>) -> () = library()?.retry_documents(&documents)?;

    // Source directories and settings. A command returns `None` if its file dialog is cancelled.
    add_directory() -> Option<String> =
        state.with_chosen_directory("Choose a folder", |path| library()?.add_directory(path))?;
    move_directory(id: DirectoryId) -> Option<String> =
        state.with_chosen_directory("Find the folder", |path| library()?.move_directory(id, path))?;
    remove_directory(id: DirectoryId, forget: bool) -> () = library()?.remove_directory(id, forget)?;
    set_directory_options(id: DirectoryId, options: DirectoryOptions) -> () =
        library()?.set_directory_options(id, &options)?;
    get_settings() -> Settings = library()?.get_settings()?;
    set_settings(settings: Settings) -> () = state.set_settings(&settings)?;
    list_known_models() -> Vec<KnownModel> = library::list_known_models();
    choose_model() -> Option<String> = state.choose_model()?;
    export_decisions() -> Option<String> =
        state.export_file("Export decisions", "catchword-decisions.json", ExportFormat::Json)?;
    export_catalogue() -> Option<String> =
        state.export_file("Export the catalogue", "catchword-catalogue.csv", ExportFormat::Csv)?;
    export_bibtex() -> Option<String> = state.export_file("Export as BibTeX", "catchword.bib", ExportFormat::Bib)?;
    export_ris() -> Option<String> = state.export_file("Export as RIS", "catchword.ris", ExportFormat::Ris)?;
    import_decisions() -> Option<String> = state.import_decisions()?;

    // The window
    set_zoom(factor: f64) -> () = crate::get_main_window(&state.app)?.set_zoom(factor)?;
    quit_app() -> () = state.app.exit(0);
}
