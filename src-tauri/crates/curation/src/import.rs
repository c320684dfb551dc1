//! Takes over the decisions of another library, where paths may differ and documents may have been edited.

use rustc_hash::FxHashSet;
use store::decisions::{self, Decision, DecisionChange, DecisionKind};
use store::documents::Absence;
use store::export::Export;
use store::versions::{self, NewVersion, VersionMatcher};
use store::{Connection, DocumentId, catalog, locations};

use crate::directories::get_portable_name;
use crate::edits::format_document_count;
use crate::history::Step;
use crate::{Curator, Result, saved_searches};

impl Curator {
    /// Adds the decisions of `export` to the library's own, and returns a description. The options of its
    /// directories wait as decisions too, until [`Self::find_stored_options`] matches them.
    pub fn import_decisions(&self, export: Export, can_run_ocr: bool) -> Result<String> {
        self.record_step(|db| {
            let mut change = DecisionChange { deletions: Vec::new(), upserts: export.decisions };
            for search in change.upserts.iter_mut().filter(|decision| decision.kind == DecisionKind::Search) {
                search.value = saved_searches::drop_ids(self.rewrite_filters, &search.value);
            }
            change.upserts.extend(export.directories.iter().map(|directory| {
                let path = directory.path.to_path();
                Decision::directory_options(&path, &get_portable_name(&path), &directory.options)
            }));
            let (mut exported_ids, mut new_ids, mut counted_ids) =
                (FxHashSet::default(), FxHashSet::default(), Vec::new());
            // By value, so that each fingerprint is freed once it is stored.
            for document in export.documents {
                let (id, is_new) = document.upsert(db)?;
                change.upserts.extend(document.decisions.iter().map(|decision| decision.for_document(id)));
                exported_ids.insert(id);
                new_ids.extend(is_new.then_some(id));
                if document.absence != Some(Absence::Superseded)
                    && document.decisions.iter().any(|it| it.kind.is_visible())
                {
                    counted_ids.push(id);
                }
            }
            let mut inverse = decisions::apply_change(db, &change)?;
            if !new_ids.is_empty() {
                let matcher = VersionMatcher { can_run_ocr, source_ids: Some(new_ids) };
                inverse.add_later_inverse(match_present_documents(db, &matcher, &exported_ids)?);
            }
            let waiting_ids = FxHashSet::from_iter(versions::list_waiting_documents(db)?);
            let waiting_count = counted_ids.iter().filter(|id| waiting_ids.contains(id)).count();
            let mut description = format!(
                "Imported the decisions on {}",
                format_document_count(counted_ids.len() - waiting_count)
            );
            if waiting_count > 0 {
                description +=
                    &format!("; those on {} not found here will wait", format_document_count(waiting_count));
            }
            Ok(Step { description, inverse })
        })
    }
}

/// Treats the library's documents as if they arrived after the import, so that the order makes no difference.
/// Returns the inverse of what they inherit.
fn match_present_documents(
    db: &mut Connection,
    matcher: &VersionMatcher,
    exported_ids: &FxHashSet<DocumentId>,
) -> store::Result<DecisionChange> {
    let mut files = Vec::new();
    locations::for_each_path_page(db, |page| files.extend(page))?;
    for page in files.chunks(1_024) {
        let rows = catalog::list_rows(db, &page.iter().map(|file| file.content_id).collect::<Vec<_>>())?;
        let candidates = page.iter().zip(rows).filter(|(_, row)| !exported_ids.contains(&row.document_id));
        let versions = candidates.map(|(file, row)| NewVersion {
            document_id: row.document_id,
            path: &file.path,
            displaced_id: None,
            is_new: true,
        });
        matcher.match_versions(db, &versions.collect::<Vec<_>>())?;
    }
    let inheritances = versions::resolve_pending_matches(db)?;
    for (id, source_id) in inheritances.pairs {
        versions::mark_superseded(db, source_id, id)?;
    }
    Ok(inheritances.inverse)
}
