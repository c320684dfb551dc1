//! The user's edits, their undo history, and import and export.
//!
//! An edit is planned as a [`DecisionChange`] inside the transaction that applies it, and the store keeps
//! the read model in step.

mod api;
mod citations;
mod corrections;
mod csv_export;
mod directories;
mod edits;
mod error;
mod export_file;
mod history;
mod import;
mod merge;

mod rules;
mod saved_searches;

use std::sync::Arc;

pub use api::{Edit, ExportFormat, ListFormat, Rule, SavedSearch};
pub use citations::{Citation, format_bibtex, format_ris};
pub use csv_export::{CATALOGUE_HEADER, format_csv};
pub use error::{Error, Result};
pub use export_file::write_export_file;
pub use history::NextSteps;
use parking_lot::Mutex;
use store::decisions::{self, DecisionChange};
use store::{Connection, Store};

use crate::edits::Planner;
use crate::history::{Direction, History, Step};
use crate::saved_searches::RewriteFilters;

pub struct Curator {
    store: Arc<Store>,
    rewrite_filters: RewriteFilters,
    /// Taken before the write transaction, so that the steps are in the order of their commits.
    history: Mutex<History>,
}

impl Curator {
    /// `rewrite_filters` supplies the query language, which this crate does not know.
    pub fn new(store: Arc<Store>, rewrite_filters: RewriteFilters) -> Self {
        Self { store, rewrite_filters, history: Mutex::default() }
    }

    /// Returns a description of what was done.
    pub fn apply_edit(&self, edit: &Edit) -> Result<String> {
        self.record_step(|db| {
            let mut planner = Planner::new(db, self.rewrite_filters);
            let description = planner.add_edit(edit)?;
            Ok(Step { description, inverse: decisions::apply_change(planner.db, &planner.change)? })
        })
    }

    /// `apply` runs in a transaction, and may fail with an error of this crate only before it writes.
    fn record_step(&self, apply: impl FnOnce(&mut Connection) -> Result<Step>) -> Result<String> {
        let mut history = self.history.lock();
        let step = self.store.write(|db| match apply(db) {
            // The store must see its own errors, to roll back and to act on corruption.
            Err(Error::Store(error)) => Err(error),
            result => Ok(result),
        })??;
        let description = step.description.clone();
        history.record(step);
        Ok(description)
    }

    /// Reverts the last edit, and returns its description.
    pub fn undo(&self) -> Result<Option<String>> {
        self.revert_step(Direction::Undo)
    }

    pub fn redo(&self) -> Result<Option<String>> {
        self.revert_step(Direction::Redo)
    }

    fn revert_step(&self, direction: Direction) -> Result<Option<String>> {
        let apply = |change: &DecisionChange| self.store.write(|db| decisions::apply_change(db, change));
        Ok(self.history.lock().revert(direction, apply)?)
    }

    pub fn get_next_steps(&self) -> NextSteps {
        self.history.lock().get_next_steps()
    }

    pub fn clear_history(&self) {
        *self.history.lock() = History::default();
    }
}
