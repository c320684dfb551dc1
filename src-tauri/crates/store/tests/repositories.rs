//! The repositories on a real database.

use std::path::Path;

use catchword_store::contents::{self, NewContent, ReadFailure, RetryPolicy};
use catchword_store::locations::{self, FileMetadata, Location};
use catchword_store::search_index::{Pattern, SearchIndexReader, TextField};
use catchword_store::texts::EncodedText;
use catchword_store::{Connection, DocumentId, Result, Store, StoreOptions, catalog, directories, documents};
use text::{BlockKind, Text};

const READER_KEY: &str = "reader/test";

fn create_store() -> (Store, tempfile::TempDir) {
    let directory = tempfile::tempdir().unwrap();
    (Store::open(directory.path(), StoreOptions::default()).unwrap(), directory)
}

fn create_content(source: &str) -> NewContent {
    let encoded = EncodedText::new(&Text::from_iter([(BlockKind::Paragraph, source)]));
    NewContent { word_count: encoded.tokens.word_count, chunks: encoded.chunks, ..NewContent::default() }
}

/// Inserts a document at `path`, as a member of the location at `container` if that is given.
fn insert_document(
    db: &mut Connection,
    path: &str,
    container: Option<&str>,
    content: NewContent,
) -> Result<DocumentId> {
    let directory_id = directories::upsert_directory(db, Path::new("/mail"), &Default::default())?;
    let parent = container.map(|path| locations::find_location(db, Path::new(path))).transpose()?.flatten();
    let metadata = FileMetadata { size: 1, modified: 0, changed: 0, file_key: 0 };
    let location = Location {
        directory_id,
        parent_id: parent.map(|row| row.id),
        path: path.into(),
        metadata,
        nested_volume_id: None,
    };
    let id = documents::upsert_documents(db, &[blake3::hash(path.as_bytes()).into()])?[0].id;
    locations::upsert_locations(db, &[(&location, id)])?;
    contents::insert_contents(db, READER_KEY, &[(id, content)])?;
    Ok(id)
}

fn count_postings(store: &Store, word: &str) -> usize {
    let (words, mut count) = ([word.to_owned()], 0);
    let reader = SearchIndexReader::open(store, None).unwrap();
    reader
        .for_each_posting(TextField::Body, Pattern { words: &words, is_prefix: false }, |_, _| count += 1)
        .unwrap();
    count
}

#[test]
fn members_are_documents_that_go_with_their_container() {
    let (store, _directory) = create_store();
    let (mailbox, message, attachment) =
        ("/mail/inbox.mbox", "/mail/inbox.mbox!/1", "/mail/inbox.mbox!/1!/bill.pdf");
    let insert = |path, container| {
        store.write(|db| insert_document(db, path, container, create_content("invoice"))).unwrap()
    };
    insert(mailbox, None);
    insert(message, Some(mailbox));
    let attachment_id = insert(attachment, Some(message));
    assert_eq!(
        store.read(|db| catalog::get_row_at(db, Path::new(attachment))).unwrap().document_id,
        attachment_id
    );
    assert_eq!(count_postings(&store, "invoice"), 3);

    // A scan must not take the members for files that were deleted.
    let files = store.read(|db| locations::list_files_below(db, Path::new("/mail"))).unwrap();
    assert_eq!(files.iter().map(|row| &row.location.path).collect::<Vec<_>>(), [Path::new(mailbox)]);
    store.write(|db| locations::delete_locations(db, &[files[0].id])).unwrap();
    assert_eq!(store.read(catalog::get_catalog_state).unwrap().document_count, 0);
    assert_eq!(count_postings(&store, "invoice"), 0);
}

/// No writer of the search index runs here, as after a crash that follows the database's commit.
#[test]
fn a_reader_applies_the_changes_that_the_search_index_lacks() {
    let (store, _directory) = create_store();
    let id =
        store.write(|db| insert_document(db, "/mail/a.txt", None, create_content("lighthouse"))).unwrap();
    assert_eq!(count_postings(&store, "lighthouse"), 1);
    store.write(|db| contents::replace_content(db, READER_KEY, id, create_content("windmill"))).unwrap();
    // The content leaves the catalog and returns before the index has seen any of it.
    let row = store.read(|db| locations::find_location(db, Path::new("/mail/a.txt"))).unwrap().unwrap();
    store.write(|db| locations::delete_locations(db, &[row.id])).unwrap();
    store.write(|db| locations::upsert_locations(db, &[(&row.location, id)])).unwrap();
    assert_eq!([count_postings(&store, "lighthouse"), count_postings(&store, "windmill")], [0, 1]);
}

#[test]
fn each_first_timeout_is_retried_once() {
    let (store, _directory) = create_store();
    let create_timeout = || {
        let failure = ReadFailure { code: "timeout", message: "too slow".into(), retry: RetryPolicy::Once };
        NewContent { failure: Some(failure), ..NewContent::default() }
    };
    let is_due = || !store.read(|db| contents::list_outdated_documents(db, READER_KEY)).unwrap().is_empty();
    let id = store.write(|db| insert_document(db, "/mail/a.txt", None, create_timeout())).unwrap();
    let mut actual = vec![is_due()];
    for content in [create_timeout(), create_content("Some words."), create_timeout()] {
        store.write(|db| contents::replace_content(db, READER_KEY, id, content)).unwrap();
        actual.push(is_due());
    }
    assert_eq!(actual, [true, false, false, true]);
}
