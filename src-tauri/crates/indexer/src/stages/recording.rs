//! Records in the database what the text stage found: moves, deletions and the files that it read.

use language::search_tokens::TokenizedText;
use platform::file_tags::read_file_tags;
use reader::Format;
use rustc_hash::{FxHashMap, FxHashSet};
use store::documents::{self, ContentHash};
use store::fingerprint::is_editable_format;
use store::locations::{self, Location, LocationRow};
use store::versions::{NewVersion, VersionMatcher};
use store::{Connection, ContentId, contents, declared_tags, directories};

use super::content::{PreparedContent, get_reader_key};

use crate::files::FileChanges;
use crate::{Indexer, Result};

/// A larger file without text has other content, such as a picture.
const MAX_BLANK_FILE_BYTES: i64 = 16 << 10;

pub struct ReadFile<'a> {
    pub location: &'a Location,
    pub hash: ContentHash,
    /// `None` if the library already has this content.
    pub prepared: Option<PreparedContent>,
    pub desktop_tags: Vec<String>,
}

impl ReadFile<'_> {
    /// Whether it is identified by its path, since it has no content that could tell it from others.
    pub fn is_blank(&self) -> bool {
        self.prepared.as_ref().is_some_and(|PreparedContent { content, .. }| {
            content.chunks.is_empty()
                && (self.hash == documents::hash_path(&self.location.path)
                    || content.failure.as_ref().is_none_or(|failure| failure.code == "empty")
                        && is_editable_format(content.format)
                        && self.location.metadata.size <= MAX_BLANK_FILE_BYTES)
        })
    }
}

fn match_versions(db: &mut Connection, versions: &[NewVersion]) -> store::Result<()> {
    VersionMatcher { can_run_ocr: reader::is_ocr_available(), source_ids: None }.match_versions(db, versions)
}

impl Indexer {
    /// Records the changes that need no reading, and returns the files that do.
    pub(super) fn record_moves(&self, changes: FileChanges) -> Result<Vec<Location>> {
        let FileChanges { changed_files, deleted_files, replaced_files, changed_directories } = changes;
        let mut sources: FxHashMap<_, _> = deleted_files
            .iter()
            .chain(&replaced_files)
            .map(|row| (row.location.metadata.move_key(), row))
            .collect();
        let (mut moves, mut unread_files) = (Vec::new(), Vec::new());
        for file in changed_files {
            match sources.remove(&file.metadata.move_key()) {
                Some(source) => moves.push((file, source)),
                None => unread_files.push(file),
            }
        }
        let vacated: Vec<_> = deleted_files.iter().chain(moves.iter().map(|&(_, source)| source)).collect();
        let vacated_ids: Vec<_> = vacated.iter().map(|row| row.id).collect();
        if vacated_ids.is_empty() && changed_directories.is_empty() {
            return Ok(unread_files);
        }
        self.store.write(|db| {
            for directory in &changed_directories {
                directories::set_directory_presence(db, directory)?;
            }
            locations::delete_locations(db, &vacated_ids)?;
            let moved: Vec<_> = moves.iter().map(|(file, source)| (file, source.document_id)).collect();
            let mut versions = Vec::new();
            for (&(location, document_id), displaced_id) in
                moved.iter().zip(locations::upsert_locations(db, &moved)?)
            {
                // A draft that is moved over its original is that document's next version.
                if displaced_id.is_some() {
                    versions.push(NewVersion {
                        document_id,
                        path: &location.path,
                        displaced_id,
                        is_new: false,
                    });
                }
            }
            match_versions(db, &versions)?;
            let desktop_tags: Vec<_> =
                moves.iter().map(|(file, _)| (&*file.path, read_file_tags(&file.path))).collect();
            declared_tags::set_desktop_tags(db, &desktop_tags)?;
            request_new_readings(db, &vacated, &mut unread_files)
        })?;
        Ok(unread_files)
    }
}

/// Has each document that may now lie only under another extension read again, since that chooses the parser.
fn request_new_readings(
    db: &mut Connection,
    vacated: &[&LocationRow],
    unread_files: &mut Vec<Location>,
) -> store::Result<()> {
    let mut unread_formats = FxHashMap::<_, FxHashSet<_>>::default();
    for file in &*unread_files {
        unread_formats.entry(file.metadata.size).or_default().insert(Format::from_path(&file.path));
    }
    let mut ids = FxHashSet::default();
    let path_lists =
        documents::list_paths(db, &vacated.iter().map(|row| row.document_id).collect::<Vec<_>>())?;
    for (row, paths) in vacated.iter().zip(path_lists) {
        let format = Format::from_path(&row.location.path);
        let is_renamed = paths.iter().all(|path| Format::from_path(path) != format);
        match paths.first() {
            Some(path) if is_renamed && ids.insert(row.document_id) => {
                unread_files.extend(locations::find_location(db, path)?.map(|row| row.location));
            }
            // It may have been copied and deleted, which only its hash will tell.
            None if unread_formats
                .get(&row.location.metadata.size)
                .is_some_and(|it| it.iter().any(|&it| it != format)) =>
            {
                ids.insert(row.document_id);
            }
            _ => {}
        }
    }
    contents::request_retry(db, &Vec::from_iter(ids))
}

/// Stores a batch, and returns the tokens of its new contents.
pub fn record_files(
    db: &mut Connection,
    batch: Vec<ReadFile>,
) -> store::Result<FxHashMap<ContentId, TokenizedText>> {
    let reader_key = get_reader_key();
    let get_hash = |file: &ReadFile| {
        if file.is_blank() { documents::find_blank_file_hash(db, &file.location.path) } else { Ok(file.hash) }
    };
    let hashes: Vec<_> = batch.iter().map(get_hash).collect::<store::Result<_>>()?;
    let documents = documents::upsert_documents(db, &hashes)?;
    let located: Vec<_> =
        batch.iter().zip(&documents).map(|(file, document)| (file.location, document.id)).collect();
    let displaced_ids = locations::upsert_locations(db, &located)?;
    let desktop_tags: Vec<_> =
        batch.iter().map(|file| (&*file.location.path, file.desktop_tags.clone())).collect();
    declared_tags::set_desktop_tags(db, &desktop_tags)?;
    let (mut seen_ids, mut versions) = (FxHashSet::default(), Vec::new());
    let (mut new_contents, mut new_tokens, mut returned_ids) = (Vec::new(), Vec::new(), Vec::new());
    for ((file, document), displaced_id) in batch.into_iter().zip(documents).zip(displaced_ids) {
        // Of two copies in one batch, the second adds only a location.
        let is_first = seen_ids.insert(document.id);
        if let Some(PreparedContent { content, tokens }) = file.prepared.filter(|_| is_first) {
            if document.content_id.is_some() {
                contents::replace_content(db, &reader_key, document.id, content)?;
            } else {
                new_contents.push((document.id, content));
                new_tokens.push(tokens);
                returned_ids
                    .extend((document.has_decisions && !document.has_fingerprint).then_some(document.id));
            }
        }
        let is_new = is_first && document.content_id.is_none() && !document.has_decisions;
        versions.push(NewVersion {
            document_id: document.id,
            path: &file.location.path,
            displaced_id,
            is_new,
        });
    }
    let content_ids = contents::insert_contents(db, &reader_key, &new_contents)?;
    for id in returned_ids {
        documents::store_fingerprint(db, id)?;
    }
    match_versions(db, &versions)?;
    Ok(content_ids.into_iter().zip(new_tokens).collect())
}
