//! Evaluates the rules. `curation` stores them and `search` runs their queries, and neither knows the other.

use store::declared_tags::{list_rule_matches, set_rule_matches};

use crate::api::Rule;
use crate::{Library, Result};

impl Library {
    pub fn list_rules(&self) -> Result<Vec<Rule>> {
        Ok(self.curator.list_rules()?.into_iter().map(|(rule, _)| rule).collect())
    }

    /// Gives each rule's tag to the documents that match it now. It writes only what has changed.
    pub(crate) fn apply_rules(&self) -> Result<()> {
        if self.store.is_read_only() {
            return Ok(());
        }
        for (rule, decision) in self.curator.list_rules()? {
            let matches =
                self.engine.with_searcher(|searcher| searcher.match_rule(&rule.query))?.into_iter().collect();
            if matches != self.store.with_connection(|db| list_rule_matches(db, &decision))? {
                self.store.write(|db| set_rule_matches(db, &decision, &matches))?;
                self.indexer.notify_changed();
            }
        }
        Ok(())
    }
}
