//! Telling damage from other errors, and repairing it when the library is next opened.
//!
//! The process that meets damage only leaves a marker, since its caches hold ids of the present database.

use std::fs;

use serde::{Deserialize, Serialize};

use crate::connection::{Access, Statement, sql};
use crate::copies::quarantine_database;
use crate::directories::DirectoryOptions;
use crate::encoding::{decode_json, decode_postcard, encode_json};
use crate::extractions::StoredKeyphrases;
use crate::files::open_private_file;
use crate::locations::{compute_file_key, to_unix_nanoseconds};
use crate::open::DATABASE_FILE;
use crate::state::{StateRecord, get_state, set_state};
use crate::texts::{ChunkStart, CompressedChunk};
use crate::vectors::Passage;
use crate::{Connection, ContentId, DirectoryId, Error, Lock, Result, Store, catalog, search_index};

const CORRUPTION_MARKER: &str = "library.damaged";
const UNDECODABLE_MARKER: &str = "library.undecodable";
const MAX_QUICKLY_CHECKED_DOCUMENTS: u32 = 1_000;
const FULL_CHECK_INTERVAL_SECONDS: u64 = 7 * 24 * 3_600;

/// Fails with [`Error::Corrupted`] unless each of `tables` is well-formed and agrees with its indexes.
pub(crate) fn check_tables(db: &mut Connection, tables: &[&str]) -> Result<()> {
    for &table in tables {
        check_integrity(db, sql!("SELECT * FROM pragma_integrity_check(?1) LIMIT 1", table))?;
    }
    Ok(())
}

fn check_integrity(db: &mut Connection, statement: Statement) -> Result<()> {
    let result: String = db.fetch_scalar(statement)?;
    if result == "ok" { Ok(()) } else { Err(Error::corrupted(result)) }
}

/// When the whole database was last checked, in seconds since 1970.
#[derive(Default, Serialize, Deserialize)]
struct LastFullCheck(i64);

impl StateRecord for LastFullCheck {
    const NAME: &str = "full_check";
}

impl Store {
    /// Looks for damage that gives wrong results and no error, if the library is so small that this is quick.
    pub fn check_small_database(&self) -> Result<()> {
        self.read(|db| {
            if catalog::get_catalog_state(db)?.document_count > MAX_QUICKLY_CHECKED_DOCUMENTS {
                return Ok(());
            }
            // These three hold most bytes, and damage to them shows when they are decoded.
            let tables: Vec<String> = db.fetch_json_rows(sql!(
                "SELECT json_group_array(name) FROM sqlite_schema
                 WHERE type = 'table' AND name NOT IN ('text_chunks', 'extractions', 'vectors')"
            ))?;
            check_tables(db, &tables.iter().map(String::as_str).collect::<Vec<_>>())
        })
    }

    /// Checks the whole database, if [`FULL_CHECK_INTERVAL_SECONDS`] have passed since the last time. The first
    /// call only starts that interval.
    pub fn check_database_if_due(&self) -> Result<()> {
        let (LastFullCheck(last), now) =
            (self.with_connection(get_state)?, jiff::Timestamp::now().as_second());
        if last.abs_diff(now) < FULL_CHECK_INTERVAL_SECONDS {
            return Ok(());
        }
        if last != 0 {
            self.read(|db| check_integrity(db, sql!("PRAGMA integrity_check(1)")))?;
        }
        self.write(|db| set_state(db, &LastFullCheck(now)))
    }

    /// Whether the library must be opened again: to repair it, or because another process has rebuilt it.
    pub fn needs_reopening(&self) -> bool {
        self.check_not_replaced().is_err()
            || !self.is_read_only()
                && [CORRUPTION_MARKER, UNDECODABLE_MARKER].iter().any(|name| self.has_marker(name))
    }

    fn has_marker(&self, name: &str) -> bool {
        self.directory.join(name).exists()
    }

    pub(crate) fn read_file_key(&self) -> Option<i64> {
        let metadata = self.directory.join(DATABASE_FILE).metadata().ok()?;
        let (inode, _) = platform::fs::get_inode_and_change_time(&metadata);
        // Without the change time, which every write alters.
        Some(compute_file_key(inode, metadata.created().map_or(0, to_unix_nanoseconds), 0))
    }

    pub(crate) fn check_not_replaced(&self) -> Result<()> {
        if self.file_key.is_some() && self.file_key != self.read_file_key() {
            Err(Error::Replaced)
        } else {
            Ok(())
        }
    }

    /// Returns the true cause of `error`, and arranges for its repair.
    pub(crate) fn diagnose_error(&self, error: Error) -> Error {
        if let Err(replaced) = self.check_not_replaced() {
            return replaced;
        }
        // Damage can also show as a missing row, a violated constraint or a value of the wrong type.
        let check = || {
            let mut db = Connection::open(&self.directory.join(DATABASE_FILE), self.access)?;
            let result = check_integrity(&mut db, sql!("PRAGMA integrity_check(1)"));
            db.close();
            result
        };
        let error = match error {
            Error::Database(_) | Error::Undecodable(_) => match check() {
                Err(corruption @ Error::Corrupted(_)) => corruption,
                _ => error,
            },
            _ => error,
        };
        // If a marker cannot be created, the error is met and reported again.
        match error {
            _ if self.access != Access::ReadWrite => {}
            Error::Corrupted(_) => drop(open_private_file(&self.directory.join(CORRUPTION_MARKER))),
            Error::Undecodable(_) => drop(open_private_file(&self.directory.join(UNDECODABLE_MARKER))),
            Error::SearchIndex(_) => search_index::invalidate_index(&self.directory),
            _ => {}
        }
        error
    }

    /// The caller holds [`Lock::Open`].
    pub(crate) fn open_with_recovery(&mut self) -> Result<()> {
        if !self.has_marker(CORRUPTION_MARKER) {
            match self.open_and_repair_values() {
                Err(Error::Corrupted(_)) => {}
                result => return result,
            }
        }
        tracing::warn!("quarantining the corrupted database");
        self.salvage_backup()?;
        self.close_connections();
        // Waits for every other process's transaction. Its next one finds the file replaced.
        let lock = self.lock(Lock::Access)?;
        self.quarantine_path = Some(quarantine_database(&self.directory)?);
        for name in [CORRUPTION_MARKER, UNDECODABLE_MARKER] {
            fs::remove_file(self.directory.join(name)).ok();
        }
        drop(lock);
        self.initialize()
    }

    fn open_and_repair_values(&self) -> Result<()> {
        match self.initialize() {
            Err(Error::Undecodable(_)) => {}
            result if result.is_err() || !self.has_marker(UNDECODABLE_MARKER) => return result,
            _ => {}
        }
        tracing::warn!("discarding the values that cannot be decoded");
        self.write(|db| {
            self.repair_directory_options(db)?;
            discard_undecodable_contents(db)
        })?;
        fs::remove_file(self.directory.join(UNDECODABLE_MARKER)).ok();
        self.initialize()
    }

    fn repair_directory_options(&self, db: &mut Connection) -> Result<()> {
        let rows: Vec<(DirectoryId, Vec<u8>, Vec<u8>)> =
            db.fetch_all(sql!("SELECT id, path, CAST(options AS BLOB) FROM directories"))?;
        for (id, path, _) in rows.into_iter().filter(|row| decode_json::<DirectoryOptions>(&row.2).is_err()) {
            let path = platform::fs::path_from_bytes(path);
            let directories = self.read_backup().ok().flatten().map_or_default(|backup| backup.directories);
            let options =
                directories.into_iter().find(|it| it.path.to_path() == path).map_or_default(|it| it.options);
            crate::directories::set_directory_options(db, id, &options)?;
        }
        Ok(())
    }
}

/// Has the next update read and analyse again each document with a value that cannot be decoded.
fn discard_undecodable_contents(db: &mut Connection) -> Result<()> {
    type Check = fn(Vec<u8>) -> bool;
    let columns: [(&str, Check); 4] = [
        ("SELECT content_id, data FROM text_chunks", |data| {
            CompressedChunk { start: ChunkStart::default(), data }.decompress().is_ok()
        }),
        ("SELECT content_id, keyphrases FROM extractions", |data| {
            decode_postcard::<StoredKeyphrases>(&data).is_ok()
        }),
        ("SELECT content_id, terms FROM extractions", |data| decode_postcard::<topics::Terms>(&data).is_ok()),
        ("SELECT content_id, data FROM vectors", |data| {
            decode_postcard::<Vec<Passage>>(&data).is_ok_and(|passages| !passages.is_empty())
        }),
    ];
    let mut ids = Vec::<ContentId>::new();
    for (statement, is_decodable) in columns {
        db.for_each_row(sql!(statement), |(id, data): (ContentId, _)| {
            ids.extend((!is_decodable(data)).then_some(id));
            Ok(())
        })?;
    }
    db.execute(sql!(
        "DELETE FROM text_chunks WHERE content_id IN (SELECT value FROM json_each(?1));
         DELETE FROM extractions WHERE content_id IN (SELECT value FROM json_each(?1));
         DELETE FROM vectors WHERE content_id IN (SELECT value FROM json_each(?1));
         UPDATE contents SET word_count = 0, ocr = NULL, reader_key = 0, keyphrases_key = 0, terms_key = 0
         WHERE id IN (SELECT value FROM json_each(?1))",
        encode_json(&ids)
    ))
    .map(drop)
}
