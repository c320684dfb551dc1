//! The backup from which a corrupted library is rebuilt: a snapshot, which is an export, and a journal.
//!
//! A transaction appends its changes to the journal before it commits, so a backup costs the edit. The changes
//! come from triggers, and a snapshot must match their running checksum, so damage to the database cannot
//! shrink the backup. Every function that writes runs under [`Lock::Write`].

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};

use serde::{Deserialize, Serialize};

use crate::connection::sql;
use crate::decisions::{self, Decision, DecisionChange};
use crate::encoding::{encode_json, encode_postcard, hash_to_i64};
use crate::export::{Export, ExportedDocument, ExportedHash};
use crate::files::{TEMPORARY_FILE_PREFIX, open_private_file, remove_files_with_prefix};
use crate::locations::FileMetadata;
use crate::recovery::check_tables;
use crate::state::{StateRecord, get_state, set_state};
use crate::{Connection, Error, Lock, Result, Store, catalog, directories, documents, write_file_atomically};

const SNAPSHOT_FILE: &str = "decisions.json";
const JOURNAL_FILE: &str = "decisions.journal";
/// A snapshot up to this size is written after every change, which takes a few milliseconds.
const MAX_EAGER_SNAPSHOT_BYTES: i64 = 256 << 10;
/// The least that a row of `backup_changes` adds to a journal entry, on average.
const MIN_CHANGE_BYTES: i64 = 400;

/// What the database knows of its backup.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct BackupState {
    /// Counts the transactions that have changed the backup.
    sequence: u64,
    /// The sum of the hashes of all decisions. It is unknown before the first snapshot.
    checksum: Option<i64>,
    /// The snapshot's size and modification time, or `None` if the files lack a change.
    snapshot: Option<(i64, i64)>,
    journal_bytes: u64,
}

impl StateRecord for BackupState {
    const NAME: &str = "backup";
}

/// Set once a new database has restored whatever backup lay beside it.
#[derive(Default, Serialize, Deserialize)]
struct IsRestored(bool);

impl StateRecord for IsRestored {
    const NAME: &str = "restored";
}

/// One transaction, as a line of the journal.
#[derive(Serialize, Deserialize)]
struct JournalEntry {
    /// The settings, the directories and the changed documents as they are now, without decisions.
    header: Export,
    changes: Vec<Change>,
}

#[derive(Serialize, Deserialize)]
struct Change {
    hash: Option<ExportedHash>,
    is_deletion: bool,
    decision: Decision,
}

fn hash_decision(hash: Option<ExportedHash>, decision: &Decision) -> i64 {
    hash_to_i64(&encode_postcard(&(hash.map(|hash| hash.0), decision)))
}

fn compute_checksum(export: &Export) -> i64 {
    let on_library = export.decisions.iter().map(|decision| hash_decision(None, decision));
    let on_documents = export
        .documents
        .iter()
        .flat_map(|it| it.decisions.iter().map(|decision| hash_decision(Some(it.hash), decision)));
    on_library.chain(on_documents).fold(0, i64::wrapping_add)
}

fn has_unrecorded_changes(db: &mut Connection) -> Result<bool> {
    db.fetch_scalar(sql!("SELECT EXISTS (SELECT 1 FROM backup_changes)"))
}

/// Empties `backup_changes`, and advances `state` by it. Returns the entry, unless that would outgrow the
/// snapshot, as that of a large import does.
fn take_journal_entry(db: &mut Connection, state: &mut BackupState) -> Result<Option<JournalEntry>> {
    check_tables(db, &["directories", "state"])?;
    state.sequence += 1;
    let row_count: i64 = db.fetch_scalar(sql!("SELECT count(*) FROM backup_changes"))?;
    let mut entry = None;
    if state
        .snapshot
        .is_some_and(|(size, _)| row_count * MIN_CHANGE_BYTES <= size.max(MAX_EAGER_SNAPSHOT_BYTES))
    {
        let (sequence, documents) = (Some(state.sequence), ExportedDocument::list_changed(db)?);
        entry = Some(JournalEntry {
            header: Export { sequence, documents, ..Export::load_header(db)? },
            changes: Vec::new(),
        });
    }
    let rows = sql!(
        "SELECT hash, is_deletion, kind, subject, name, value FROM backup_changes WHERE kind IS NOT NULL"
    );
    db.for_each_row(
        rows,
        |(hash, is_deletion, kind, subject, name, value): (Option<Vec<u8>>, bool, _, _, _, _)| {
            let hash = hash
                .map(|bytes| bytes[..].try_into().map(ExportedHash))
                .transpose()
                .map_err(Error::corrupted)?;
            let decision = Decision { kind, document_id: None, subject, name, value };
            let term = hash_decision(hash, &decision).wrapping_mul(if is_deletion { -1 } else { 1 });
            state.checksum = state.checksum.map(|checksum| checksum.wrapping_add(term));
            if let Some(entry) = &mut entry {
                entry.changes.push(Change { hash, is_deletion, decision });
            }
            Ok(())
        },
    )?;
    db.execute(sql!("DELETE FROM backup_changes"))?;
    Ok(entry)
}

/// Returns `snapshot` with `entries` applied.
fn apply_journal(mut snapshot: Export, entries: impl Iterator<Item = JournalEntry>) -> Export {
    let mut documents: BTreeMap<_, _> = snapshot.documents.drain(..).map(|it| (it.hash, it)).collect();
    for JournalEntry { mut header, changes } in entries {
        // A crash can leave entries that the snapshot includes.
        if header.sequence <= snapshot.sequence {
            continue;
        }
        for mut document in header.documents.drain(..) {
            document.decisions = documents.remove(&document.hash).map_or_default(|it| it.decisions);
            documents.insert(document.hash, document);
        }
        snapshot = Export { decisions: snapshot.decisions, ..header };
        for Change { hash, is_deletion, decision } in changes {
            let decisions = match hash {
                Some(hash) => documents.get_mut(&hash).map(|document| &mut document.decisions),
                None => Some(&mut snapshot.decisions),
            };
            if let Some(decisions) = decisions {
                decisions.retain(|other| (other.kind, &other.subject) != (decision.kind, &decision.subject));
                decisions.extend((!is_deletion).then_some(decision));
            }
        }
    }
    Export { documents: documents.into_values().filter(|it| !it.decisions.is_empty()).collect(), ..snapshot }
}

/// Fails with [`Error::Corrupted`] unless the result has every decision that was ever recorded.
fn load_checked_export(db: &mut Connection) -> Result<Export> {
    check_tables(db, &["decisions", "directories", "state"])?;
    let export = Export::load_unchecked(db)?;
    let checksum = get_state::<BackupState>(db)?.checksum;
    if checksum.is_some_and(|checksum| checksum != compute_checksum(&export)) && !has_unrecorded_changes(db)?
    {
        return Err(Error::corrupted("the decisions do not match their checksum"));
    }
    Ok(export)
}

/// Adds all that `backup` holds to the database.
fn restore_backup(db: &mut Connection, backup: Export) -> Result<()> {
    tracing::info!("restoring the decisions from the backup");
    set_state(db, &backup.settings)?;
    for directory in &backup.directories {
        directories::upsert_directory(db, &directory.path.to_path(), &directory.options)?;
    }
    let mut change = DecisionChange { deletions: Vec::new(), upserts: backup.decisions };
    for document in backup.documents {
        let (id, _) = document.upsert(db)?;
        change.upserts.extend(document.decisions.iter().map(|decision| decision.for_document(id)));
    }
    decisions::apply_change(db, &change).map(drop)
}

impl Store {
    /// Returns all decisions. If damage hides one, it fails as a corrupted library does.
    pub fn export_decisions(&self) -> Result<Export> {
        self.read(load_checked_export)
    }

    /// Checks the decisions, and writes the snapshot unless it is current and has no journal.
    pub fn verify_backup(&self) -> Result<()> {
        let _lock = self.lock(Lock::Write)?;
        let state: BackupState = self.with_connection(get_state)?;
        if self.is_backup_current(state) && state.journal_bytes == 0 {
            self.export_decisions().map(drop)
        } else {
            self.write_snapshot()
        }
    }

    /// Runs `work` in a write transaction, whose changes reach the journal if and only if it commits.
    pub(crate) fn run_backed_up<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let (mut changed_state, mut committed_bytes) = (None, None);
        let result = self.run_transaction(sql!("BEGIN IMMEDIATE"), |db| {
            let value = work(db)?;
            if has_unrecorded_changes(db)? {
                let mut state: BackupState = get_state(db)?;
                let entry = take_journal_entry(db, &mut state)?;
                if let Some(entry) = entry.filter(|_| self.is_backup_current(state)) {
                    committed_bytes = Some(state.journal_bytes);
                    state.journal_bytes =
                        self.write_journal(state.journal_bytes, &(encode_json(&entry) + "\n"))?;
                } else {
                    state.snapshot = None;
                }
                set_state(db, changed_state.insert(state))?;
            }
            Ok(value)
        });
        let is_snapshot_due = |state: BackupState| {
            state
                .snapshot
                .is_none_or(|(size, _)| size <= MAX_EAGER_SNAPSHOT_BYTES.max(state.journal_bytes as i64))
        };
        let follow_up = match (&result, committed_bytes) {
            (Ok(_), _) if changed_state.is_some_and(is_snapshot_due) => self.write_snapshot(),
            (Err(_), Some(length)) => self.write_journal(length, "").map(drop),
            _ => Ok(()),
        };
        // The outcome stands, and the next opening finds the backup out of date.
        if let Err(error) = follow_up {
            tracing::warn!(code = error.code(), "the backup could not be written");
        }
        result
    }

    /// Replaces the journal from `offset` on with `text`, and returns its length.
    fn write_journal(&self, offset: u64, text: &str) -> Result<u64> {
        let path = self.directory.join(JOURNAL_FILE);
        let mut file = open_private_file(&path)?;
        let mut write = || {
            file.set_len(offset)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(text.as_bytes())?;
            file.sync_data()
        };
        write().map_err(Error::with_path(&path))?;
        Ok(offset + text.len() as u64)
    }

    fn read_snapshot_stamp(&self) -> Option<(i64, i64)> {
        FileMetadata::read(&self.directory.join(SNAPSHOT_FILE)).map(|file| (file.size, file.modified))
    }

    fn is_backup_current(&self, state: BackupState) -> bool {
        let journal_bytes = self.directory.join(JOURNAL_FILE).metadata().map_or(0, |file| file.len());
        state.snapshot.is_some()
            && (state.snapshot, state.journal_bytes) == (self.read_snapshot_stamp(), journal_bytes)
    }

    /// Returns the snapshot with the journal applied, or `None` if there is no snapshot.
    pub(crate) fn read_backup(&self) -> Result<Option<Export>> {
        self.read_backup_after(None)
    }

    /// Like [`Self::read_backup`], but only if the backup has transactions that a database at `sequence` lacks.
    fn read_backup_after(&self, sequence: Option<u64>) -> Result<Option<Export>> {
        let path = self.directory.join(SNAPSHOT_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let snapshot = File::open(&path)
            .map_err(Error::with_path(&path))
            .and_then(|file| Export::parse(file, &path))
            .map_err(|error| Error::InvalidBackup(error.into()))?;
        let is_snapshot_ahead = sequence.is_none() || snapshot.sequence > sequence;
        let lines = File::open(self.directory.join(JOURNAL_FILE))
            .into_iter()
            .flat_map(|file| BufReader::new(file).split(b'\n'));
        // A crash can cut the last line short.
        let entries = lines.map_while(io::Result::ok).filter_map(|line| serde_json::from_slice(&line).ok());
        let backup = apply_journal(snapshot, entries);
        // One further entry is of a transaction that a crash kept from committing.
        let is_ahead = is_snapshot_ahead || backup.sequence > sequence.map(|sequence| sequence + 1);
        Ok(is_ahead.then_some(backup))
    }

    /// Replaces the snapshot and the journal. A new database, or one that is older than they are, restores
    /// them first.
    pub(crate) fn write_snapshot(&self) -> Result<()> {
        self.run_transaction(sql!("BEGIN IMMEDIATE"), |db| {
            let (mut state, IsRestored(is_restored)): (BackupState, _) = (get_state(db)?, get_state(db)?);
            let mut export = load_checked_export(db)?;
            let newer_backup = match is_restored {
                _ if self.is_backup_current(state) => None,
                true => self.read_backup_after(Some(state.sequence)).unwrap_or(None),
                false => self.read_backup()?,
            };
            if let Some(backup) = newer_backup {
                state.sequence = state.sequence.max(backup.sequence.unwrap_or(0));
                restore_backup(db, backup)?;
                catalog::refresh_catalog(db)?;
                export = Export::load_unchecked(db)?;
            }
            db.execute(sql!("DELETE FROM backup_changes"))?;
            export.sequence = Some(state.sequence);
            remove_files_with_prefix(&self.directory, TEMPORARY_FILE_PREFIX)?;
            write_file_atomically(&self.directory.join(SNAPSHOT_FILE), |output| export.write(output))?;
            fs::remove_file(self.directory.join(JOURNAL_FILE)).ok();
            let checksum = Some(compute_checksum(&export));
            set_state(
                db,
                &BackupState { checksum, snapshot: self.read_snapshot_stamp(), journal_bytes: 0, ..state },
            )?;
            set_state(db, &IsRestored(true))
        })
    }

    /// Restores the backup into a new database, and writes a missing or stale backup again.
    pub(crate) fn open_backup(&self) -> Result<()> {
        let (state, IsRestored(is_restored)): (BackupState, _) =
            self.read(|db| Ok((get_state(db)?, get_state(db)?)))?;
        if self.is_backup_current(state) {
            return Ok(());
        }
        if is_restored && state.checksum.is_none() {
            self.write(documents::upgrade_fingerprints)?;
        }
        let _lock = self.lock(Lock::Write)?;
        match self.write_snapshot() {
            // The database is whole, and the next opening tries again.
            Err(Error::Disk(_)) if is_restored => Ok(()),
            result => result,
        }
    }

    /// Writes a snapshot of whatever a corrupted database still yields, if there is none to rebuild from.
    pub(crate) fn salvage_backup(&self) -> Result<()> {
        let _lock = self.lock(Lock::Write)?;
        if self.read_backup().ok().flatten().is_none()
            && let Ok(export) = self.read(Export::load_unchecked)
            && !export.directories.is_empty()
        {
            fs::remove_file(self.directory.join(JOURNAL_FILE)).ok();
            write_file_atomically(&self.directory.join(SNAPSHOT_FILE), |output| export.write(output))?;
        }
        Ok(())
    }
}
