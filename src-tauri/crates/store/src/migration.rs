//! Migrating a library of an earlier format.
//!
//! A migration's SQL file runs in one transaction. Format 2 then converts the old rows in a second one, so
//! a process that is killed at any point leaves a state from which the next opening continues.

mod format1;

use std::path::Path;

use futures_lite::future::block_on;
use sqlx::migrate::{MigrateError, Migrator};

use crate::connection::sql;
use crate::copies::copy_before_migration;
use crate::files::remove_directory;
use crate::{Connection, Error, Result, Store};

pub static MIGRATIONS: Migrator = sqlx::migrate!("../../../migrations");

#[derive(Debug, PartialEq)]
struct SchemaState {
    /// 0 for an empty database.
    version: i64,
    has_format1_tables: bool,
}

fn get_schema_state(db: &mut Connection, directory: &Path, migrations: &Migrator) -> Result<SchemaState> {
    let (has_migrations, has_format1_tables) = db.fetch_one(sql!(
        "SELECT count(*) FILTER (WHERE name = '_sqlx_migrations'), count(*) FILTER (WHERE name = 'format1_texts')
         FROM sqlite_schema"
    ))?;
    let mut state = SchemaState { version: 0, has_format1_tables };
    if has_migrations {
        state.version = db.fetch_scalar(sql!("SELECT ifnull(max(version), 0) FROM _sqlx_migrations"))?;
    }
    if state.version > get_latest_version(migrations) {
        Err(Error::NewerFormat(directory.into()))
    } else {
        Ok(state)
    }
}

fn get_latest_version(migrations: &Migrator) -> i64 {
    migrations.iter().map(|migration| migration.version).max().unwrap_or(0)
}

/// Fails unless the database has the current format.
pub fn check_current(db: &mut Connection, directory: &Path) -> Result<()> {
    let current = SchemaState { version: get_latest_version(&MIGRATIONS), has_format1_tables: false };
    let is_current = get_schema_state(db, directory, &MIGRATIONS)? == current;
    if is_current { Ok(()) } else { Err(Error::NeedsMigration(directory.into())) }
}

pub fn migrate(store: &Store, migrations: &Migrator) -> Result<()> {
    let directory = store.directory();
    let has_format1_tables = store.with_connection(|db| {
        let state = get_schema_state(db, directory, migrations)?;
        if state.version == get_latest_version(migrations) {
            return Ok(state.has_format1_tables);
        }
        tracing::info!(from = state.version, to = get_latest_version(migrations), "migrating the database");
        // A new database that was killed between two migrations holds nothing to preserve.
        let has_content =
            state.version > 0 && db.fetch_scalar(sql!("SELECT EXISTS (SELECT 1 FROM state)"))?;
        let copy = has_content.then(|| copy_before_migration(db, directory, state.version)).transpose()?;
        db.execute(sql!("PRAGMA page_size = 8192; PRAGMA journal_mode = WAL"))?;
        let result = block_on(migrations.run(&mut db.0));
        // Every later command tries again, and a copy for each would fill the disk.
        if let Some(copy) = copy.filter(|_| result.is_err())
            && get_schema_state(db, directory, migrations)? == state
        {
            remove_directory(&copy)?;
        }
        result.map_err(|error| match error {
            MigrateError::Execute(source) | MigrateError::ExecuteMigration(source, _) => source.into(),
            error => Error::Database(error.into()),
        })?;
        Ok(get_schema_state(db, directory, migrations)?.has_format1_tables)
    })?;
    if has_format1_tables { format1::convert_library(store) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use sqlx::SqlStr;
    use sqlx::migrate::{Migration, MigrationType};

    use super::*;
    use crate::StoreOptions;
    use crate::connection::Access;
    use crate::open::DATABASE_FILE;

    fn append_migration(statement: &'static str) -> Migrator {
        let next =
            Migration::new(9999, "next".into(), MigrationType::Simple, SqlStr::from_static(statement), false);
        Migrator::with_migrations(MIGRATIONS.iter().cloned().chain([next]).collect())
    }

    fn create_store() -> (Store, tempfile::TempDir) {
        let directory = tempfile::tempdir().unwrap();
        let store = Store::open(directory.path(), StoreOptions::default()).unwrap();
        store
            .write(|db| db.execute(sql!("INSERT INTO state (name, value) VALUES ('probe', 'old')")))
            .unwrap();
        (store, directory)
    }

    fn get_probe(db: &mut Connection) -> Result<String> {
        db.fetch_scalar(sql!("SELECT value FROM state WHERE name = 'probe'"))
    }

    /// sqlx refuses to migrate a library whose applied migrations differ from the embedded ones.
    #[test]
    fn migration_checksums_are_pinned() {
        let to_hex = |bytes: &[u8]| bytes[..16].iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let checksums: Vec<_> = MIGRATIONS.iter().map(|migration| to_hex(&migration.checksum)).collect();
        assert_eq!(
            checksums,
            [
                "aafd0df5ba22f29d9e76b3edc39da305",
                "842eb2337722b7b464ce6ca6a403d816",
                "08d14b3d458e2b0f618735e46b8804d7"
            ]
        );
    }

    #[test]
    fn a_migration_copies_the_database_first() {
        let (store, directory) = create_store();
        migrate(&store, &append_migration("UPDATE state SET value = 'new'")).unwrap();
        assert_eq!(store.read(get_probe).unwrap(), "new");
        let copy = directory.path().join("copies/version-3-1").join(DATABASE_FILE);
        assert_eq!(get_probe(&mut Connection::open(&copy, Access::ReadOnly).unwrap()).unwrap(), "old");
    }

    #[test]
    fn a_failed_migration_changes_nothing_and_leaves_no_copy() {
        let (store, directory) = create_store();
        assert!(migrate(&store, &append_migration("DELETE FROM state; SELECT missing")).is_err());
        assert_eq!(fs::read_dir(directory.path().join("copies")).unwrap().count(), 0);
        assert_eq!(store.read(get_probe).unwrap(), "old");
    }

    #[test]
    fn a_newer_library_is_refused_unchanged() {
        let (store, directory) = create_store();
        migrate(&store, &append_migration("CREATE TABLE later (x)")).unwrap();
        drop(store);
        let before = fs::read(directory.path().join(DATABASE_FILE)).unwrap();
        assert!(matches!(Store::open(directory.path(), StoreOptions::default()), Err(Error::NewerFormat(_))));
        assert!(fs::read(directory.path().join(DATABASE_FILE)).unwrap() == before);
    }
}
