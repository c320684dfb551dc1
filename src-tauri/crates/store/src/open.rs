//! Opening a library: creating it, migrating it, or falling back to reading it.

use std::io::ErrorKind;
use std::path::Path;

use parking_lot::Mutex;

use crate::connection::{Access, sql};
use crate::copies::remove_copies;
use crate::files::{create_private_directory, open_private_file};
use crate::migration::{self, MIGRATIONS};
use crate::{Error, Lock, Result, Store, StoreOptions};

pub const DATABASE_FILE: &str = "library.sqlite";

impl Store {
    /// Opens the library in `directory`, read-only if its disk is full or write-protected. Unless it must be
    /// migrated or repaired, this takes constant time.
    pub fn open(directory: &Path, options: StoreOptions) -> Result<Self> {
        if !options.is_read_only {
            create_private_directory(directory)?;
        }
        let mut store = Self {
            directory: dunce::canonicalize(directory).map_err(Error::with_path(directory))?,
            access: Access::ReadWrite,
            overrides: options.overrides,
            idle_connections: Mutex::default(),
            file_key: None,
            quarantine_path: None,
        };
        if options.is_read_only {
            store.open_read_only()?;
        } else if let Err(error) = store.open_read_write()
            && !(is_storage_unwritable(&error) && store.open_read_only().is_ok())
        {
            return Err(error);
        }
        Ok(store)
    }

    fn open_read_only(&mut self) -> Result<()> {
        let file = self.directory.join(DATABASE_FILE);
        if !file.exists() {
            return Err(Error::NeedsMigration(self.directory.clone()));
        }
        self.close_connections();
        (self.access, self.file_key) = (Access::ReadOnly, self.read_file_key());
        let check = |store: &Self| store.with_connection(|db| migration::check_current(db, &store.directory));
        let is_log_empty = || file.with_extension("sqlite-wal").metadata().map_or(0, |log| log.len()) == 0;
        match check(self) {
            // SQLite cannot create the log's index here. With an empty log, the file holds everything.
            Err(Error::Database(_) | Error::Disk(_) | Error::ReadOnly) if is_log_empty() => {
                self.access = Access::Immutable;
                check(self)
            }
            result => result,
        }
    }

    fn open_read_write(&mut self) -> Result<()> {
        let _lock = Lock::Open.acquire(&self.directory)?;
        open_private_file(&Lock::Access.get_path(&self.directory))?;
        self.open_with_recovery()?;
        self.file_key = self.read_file_key();
        Ok(())
    }

    /// The caller holds [`Lock::Open`].
    pub(crate) fn initialize(&self) -> Result<()> {
        let file = self.directory.join(DATABASE_FILE);
        // Only if it is new: closing any handle of a database drops this process's POSIX locks on it.
        if !file.exists() {
            open_private_file(&file)?;
        }
        migration::migrate(self, &MIGRATIONS)?;
        self.open_backup()
    }

    /// Leaves no trace of deleted rows in the database, its log, its copies or the backup.
    pub fn vacuum_and_checkpoint(&self) -> Result<()> {
        remove_copies(&self.directory)?;
        let _lock = self.lock(Lock::Write)?;
        self.write_snapshot()?;
        let (is_blocked, _, _): (bool, i64, i64) = self.with_connection(|db| {
            db.execute(sql!("VACUUM"))?;
            db.fetch_one(sql!("PRAGMA wal_checkpoint(TRUNCATE)"))
        })?;
        if is_blocked { Err(Error::Busy) } else { Ok(()) }
    }
}

fn is_storage_unwritable(error: &Error) -> bool {
    match error {
        Error::Io { source, .. } => {
            matches!(source.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
        }
        Error::Disk(_) | Error::ReadOnly | Error::Database(_) => true,
        _ => false,
    }
}
