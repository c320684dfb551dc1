//! The calls that go to the curator, which documents them.

use std::path::Path;

use store::directories::list_directories;
use store::export::Export;
use store::versions;

use crate::api::{DocumentId, Edit, SavedSearch};
use crate::{Library, Result};

impl Library {
    pub fn apply_edit(&self, edit: &Edit) -> Result<String> {
        self.announce_edit(self.curator.apply_edit(edit))
    }

    pub fn undo(&self) -> Result<Option<String>> {
        self.announce_edit(self.curator.undo())
    }

    pub fn redo(&self) -> Result<Option<String>> {
        self.announce_edit(self.curator.redo())
    }

    pub fn list_saved_searches(&self) -> Result<Vec<SavedSearch>> {
        Ok(self.curator.list_saved_searches()?)
    }

    /// Imports the decisions and directory options of the export at `path`, and returns a description.
    pub fn import(&self, path: &Path) -> Result<String> {
        let export = Export::read(path)?;
        let description =
            self.announce_edit(self.curator.import_decisions(export, reader::is_ocr_available()))?;
        for mut directory in self.store.with_connection(list_directories)? {
            if let Some(stored) = self.curator.find_stored_options(&directory.path)? {
                stored.apply_to(&mut directory.options);
                self.indexer.set_directory_options(directory.id, &directory.options)?;
                self.curator.consume_stored_options(stored, &directory.path)?;
            }
        }
        Ok(description)
    }

    /// Stops suggesting that document `id` is a version of another.
    pub fn dismiss_version_suggestions(&self, id: DocumentId) -> Result<()> {
        self.announce_edit(self.store.write(|db| versions::dismiss_suggestions(db, id)).map_err(Into::into))
    }

    fn announce_edit<T>(&self, result: curation::Result<T>) -> Result<T> {
        self.indexer.notify_changed();
        let value = result?;
        // The edit stands, and the next change applies the rules again.
        if let Err(error) = self.apply_rules() {
            tracing::warn!(code = error.code(), "the rules could not be applied");
        }
        Ok(value)
    }
}
