//! Transactions and locks.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::connection::{Access, Statement, sql};
use crate::files::open_private_file;
use crate::open::DATABASE_FILE;
use crate::settings::SettingsOverrides;
use crate::{Connection, Error, Result, catalog};

#[derive(Debug, Clone, Default)]
pub struct StoreOptions {
    /// Neither creates, migrates nor changes the library.
    pub is_read_only: bool,
    pub overrides: SettingsOverrides,
}

/// The locks that all processes share, in the order in which a thread may nest them. `Access` is outside it,
/// since only a thread that holds `Open` alone takes it exclusively.
#[derive(Debug, Clone, Copy)]
pub enum Lock {
    Open,
    Ocr,
    Keyphrases,
    Passages,
    Text,
    Clustering,
    SearchIndex,
    Write,
    /// Shared by every use of a connection, and exclusive while the database is quarantined. SQLite finds its
    /// log by name, so an old connection could otherwise meet the new database's.
    Access,
}

impl Lock {
    pub(crate) fn get_path(self, directory: &Path) -> PathBuf {
        directory.join(match self {
            Self::Open => "open.lock",
            Self::Ocr => "ocr.lock",
            Self::Keyphrases => "tags.lock",
            Self::Passages => "passages.lock",
            Self::Text => "text.lock",
            Self::Clustering => "topics.lock",
            Self::SearchIndex => "index.lock",
            Self::Write => "write.lock",
            Self::Access => "access.lock",
        })
    }

    pub(crate) fn acquire(self, directory: &Path) -> Result<File> {
        let path = self.get_path(directory);
        let file = open_private_file(&path)?;
        file.lock().map_err(Error::with_path(&path))?;
        Ok(file)
    }
}

/// An open library. Any thread may use it, and every call blocks.
pub struct Store {
    pub(crate) directory: PathBuf,
    pub(crate) access: Access,
    pub(crate) overrides: SettingsOverrides,
    pub(crate) idle_connections: Mutex<Vec<Connection>>,
    /// The key of the database file that was opened, which a rebuild changes.
    pub(crate) file_key: Option<i64>,
    pub(crate) quarantine_path: Option<PathBuf>,
}

impl Store {
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Where a corrupted database was moved when this one was opened.
    pub fn quarantine_path(&self) -> Option<&Path> {
        self.quarantine_path.as_deref()
    }

    pub fn is_read_only(&self) -> bool {
        self.access != Access::ReadWrite
    }

    /// Runs `work` outside any transaction, which suits a single query.
    pub fn with_connection<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let _access = self.share_access();
        self.check_not_replaced()?;
        let idle = self.idle_connections.lock().pop();
        let open = || Connection::open(&self.directory.join(DATABASE_FILE), self.access);
        let mut connection = idle.map_or_else(open, Ok).map_err(|error| self.diagnose_error(error))?;
        match work(&mut connection) {
            Ok(value) => {
                self.idle_connections.lock().push(connection);
                Ok(value)
            }
            Err(error) => {
                // Closing rolls back any open transaction.
                connection.close();
                Err(self.diagnose_error(error))
            }
        }
    }

    /// Runs `work` on one consistent state.
    pub fn read<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        self.run_transaction(sql!("BEGIN"), work)
    }

    /// Runs `work` atomically. The same transaction refreshes the read model, and records in the backup any
    /// change to the decisions.
    pub fn write<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let _lock = self.lock(Lock::Write)?;
        self.run_backed_up(|db| {
            let value = work(db)?;
            catalog::refresh_catalog(db)?;
            Ok(value)
        })
    }

    pub(crate) fn run_transaction<T>(
        &self,
        begin: Statement,
        work: impl FnOnce(&mut Connection) -> Result<T>,
    ) -> Result<T> {
        self.with_connection(|db| {
            db.execute(begin)?;
            let value = work(db)?;
            db.execute(sql!("COMMIT"))?;
            Ok(value)
        })
    }

    fn check_writable(&self) -> Result<()> {
        if self.is_read_only() { Err(Error::ReadOnly) } else { Ok(()) }
    }

    /// Waits for `lock`. It is held until the file is dropped or the process ends.
    pub fn lock(&self, lock: Lock) -> Result<File> {
        self.check_writable()?;
        lock.acquire(&self.directory)
    }

    /// Returns `None` if another thread or process holds `lock`.
    pub fn try_lock(&self, lock: Lock) -> Result<Option<File>> {
        self.check_writable()?;
        let path = lock.get_path(&self.directory);
        let file = open_private_file(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(source)) => Err(Error::Io { path, source }),
        }
    }

    /// Returns `None` if the lock's file is missing, as in a library that no writer has opened.
    fn share_access(&self) -> Option<File> {
        File::open(Lock::Access.get_path(&self.directory)).ok().filter(|file| file.lock_shared().is_ok())
    }

    pub(crate) fn close_connections(&mut self) {
        let _access = self.share_access();
        for connection in self.idle_connections.get_mut().drain(..) {
            connection.close();
        }
    }

    /// Copies the log into the database file, as far as no reader needs it.
    pub fn checkpoint(&self) -> Result<()> {
        self.with_connection(|db| db.execute(sql!("PRAGMA wal_checkpoint(PASSIVE)")).map(drop))
    }

    /// Frees the page caches. One connection stays open, so that the log is not deleted and recreated.
    pub fn release_memory(&self) {
        let _access = self.share_access();
        let mut idle = self.idle_connections.lock();
        while idle.len() > 1 {
            idle.remove(1).close();
        }
        if let Some(connection) = idle.first_mut() {
            // At worst the cache stays.
            connection.execute(sql!("PRAGMA shrink_memory")).ok();
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.close_connections();
    }
}
