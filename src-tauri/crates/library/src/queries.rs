//! The calls that go to the search engine, which documents them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use embedder::Embedder;
use search::Searcher;

use crate::api::*;
use crate::{Error, Library, Result, Text};

/// How many files [`Library::for_each_file`] reads in one transaction.
const FILES_PER_PAGE: u32 = 512;

/// Defines methods that pass their arguments to the [`Searcher`] method of the same name.
macro_rules! forward_to_searcher {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        $(pub fn $name(&self, $($argument: $type),*) -> Result<$result> {
            self.run_query(|searcher| searcher.$name($($argument),*))
        })*
    };
}

impl Library {
    forward_to_searcher! {
        list_matches(request: &SearchRequest) -> Vec<DocumentId>;
        complete_query(query: &str) -> Vec<Completion>;
        find_document(path: &Path) -> (DocumentId, PathBuf);
        get_document(id: DocumentId) -> Document;
        list_documents(ids: &[DocumentId]) -> Vec<Document>;
        get_title(id: DocumentId) -> String;
        get_path(id: DocumentId) -> PathBuf;
        get_preview(id: DocumentId, target: &HighlightTarget, around: Option<u32>) -> Preview;
        list_related(id: DocumentId, limit: u32) -> Vec<Hit>;
        list_failed_documents() -> Vec<FailedDocument>;
        list_tags() -> Vec<Tag>;
        list_hidden_tags() -> Vec<String>;
        list_tag_groups(filter: &str) -> Vec<TagGroup>;
        suggest_for_tag(name: &str) -> TagSuggestions;
        suggest_merges() -> Vec<MergeSuggestion>;
        list_merges() -> Vec<TagMerge>;
        list_waiting_documents(limit: u32) -> Vec<DecisionHolder>;
        suggest_versions(id: Option<DocumentId>, limit: u32) -> Vec<VersionSuggestion>;
        list_topics() -> Vec<Topic>;
        list_topic_paths(id: TopicId) -> Vec<PathBuf>;
        get_topic_map() -> TopicMap;
    }

    /// Runs ahead of any background indexing.
    fn run_query<T>(&self, query: impl FnOnce(&mut Searcher) -> search::Result<T>) -> Result<T> {
        let _foreground = self.indexer.begin_foreground_request();
        Ok(self.engine.with_searcher(query)?)
    }

    pub fn search(&self, request: &SearchRequest) -> Result<SearchResults> {
        self.run_query(|searcher| searcher.search(request, &|| drop(self.warm_up())))
    }

    /// Starts loading the model and the vectors, and sends `Changed` when they are loaded. It never
    /// downloads, and leaves any failure for the call that needs the model to report.
    pub fn warm_up(&self) -> JoinHandle<Result<()>> {
        let library = self.clone();
        std::thread::spawn(move || {
            if let Some(_lock) = library.warm_up_lock.try_lock()
                && library.engine.with_searcher(|searcher| searcher.warm_up())?
            {
                library.indexer.notify_changed();
            }
            Ok(())
        })
    }

    /// Visits every file in the order of the paths, with its document.
    pub fn for_each_file<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&Path, &Document) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut last_path = PathBuf::new();
        loop {
            let page = self.run_query(|searcher| searcher.list_files_after(&last_path, FILES_PER_PAGE))?;
            if page.is_empty() {
                return Ok(());
            }
            for (path, document) in page {
                visit(&path, &document)?;
                last_path = path;
            }
        }
    }

    /// Renders a page, counted from 1, at `width` pixels.
    pub fn render_page(
        &self,
        id: DocumentId,
        page: u32,
        width: u32,
        target: &HighlightTarget,
    ) -> Result<PageImage> {
        let _foreground = self.indexer.begin_foreground_request();
        let (path, words) = self.run_query(|searcher| {
            Ok((searcher.get_path(id)?, searcher.list_page_highlights(id, page, target)?))
        })?;
        let rendered = self.readers.render_page(&path, page, width, &words)?;
        let image = format!("data:{};base64,{}", rendered.mime_type, BASE64_STANDARD.encode(rendered.image));
        Ok(PageImage { image, width: rendered.width, height: rendered.height, marks: rendered.highlights })
    }

    /// Reads any file, with OCR where it is needed, and does not add it to the library.
    pub fn read_file(&self, path: &Path, report: &mut dyn FnMut(Progress)) -> Result<Text> {
        let _foreground = self.indexer.begin_foreground_request();
        let mut report_pages = |done, total| {
            report(Progress::new(Stage::Ocr, done, total));
            true
        };
        let parsed =
            reader::limit_received_text(|_| {}, || self.readers.read_with_ocr(path, &mut report_pages))?;
        Ok(crate::split_metadata(parsed, path).0)
    }

    pub fn analyse_text(
        &self,
        text: &Text,
        options: &AnalysisOptions,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Analysis> {
        let _foreground = self.indexer.begin_foreground_request();
        Ok(self.engine.analyse_text(text, options, &*self.load_embedder(report)?)?)
    }

    pub fn list_related_to(&self, text: &Text, limit: u32) -> Result<Vec<Hit>> {
        Ok(self.engine.list_related_to(text, &*self.load_embedder(&mut |_| {})?, limit as usize)?)
    }

    fn load_embedder(&self, report: &mut dyn FnMut(Progress)) -> Result<Arc<Embedder>> {
        let options = self.store.get_effective_settings()?.embedder_options();
        Ok(self.embedders.load(&options, &mut |done, total| report(Progress::for_download(done, total)))?)
    }
}
