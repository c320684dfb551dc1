//! The commands that index.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use keyphrases::Method;
use library::Library;
use library::api::{Event, SkipReason, Stage};

use crate::arguments::{FileFilter, FinalStage, GlobalOptions, IndexingOptions};
use crate::output::{Output, print_message};
use crate::progress::ProgressDisplay;
use crate::show;

const MAX_PRINTED_FAILURES: usize = 20;
const REOPENING_POLL_INTERVAL: Duration = Duration::from_millis(500);

pub fn add_directories(library: &Library, directories: &[PathBuf], filter: &FileFilter) -> Result<()> {
    for directory in directories {
        library.add_directory_with(directory, |options| {
            if !filter.exclude.is_empty() {
                options.exclusions =
                    filter.exclude.iter().filter(|pattern| !pattern.is_empty()).cloned().collect();
            }
            options.pictures = filter.pictures || options.pictures && !filter.no_pictures;
        })?;
    }
    Ok(())
}

pub fn update_library(library: &Library, final_stage: Stage) -> Result<()> {
    let display = ProgressDisplay::new();
    Ok(library.update(final_stage, &|progress| display.show_progress(progress))?)
}

/// Updates `library`, then prints the documents that failed and the status.
pub fn run_indexing(
    library: &Library,
    indexing: &IndexingOptions,
    options: &GlobalOptions,
    output: &mut Output,
) -> Result<()> {
    update_settings(library, indexing.method, options)?;
    let final_stage = match indexing.until {
        FinalStage::Text => Stage::Text,
        FinalStage::Tags => Stage::Tags,
        FinalStage::Passages => Stage::Passages,
    };
    update_library(library, final_stage)?;
    let failed_documents = library.list_failed_documents()?;
    for failed in failed_documents.iter().take(MAX_PRINTED_FAILURES) {
        print_message(format!("{}: {}", failed.path, failed.failure.message));
    }
    if failed_documents.len() > MAX_PRINTED_FAILURES {
        print_message("`catchword search is:failed` lists the other files that could not be read.");
    }
    let skipped_files = library.list_skipped_files()?;
    let unreadable = skipped_files.iter().filter(|skipped| skipped.reason == SkipReason::Unreadable);
    for skipped in unreadable.take(MAX_PRINTED_FAILURES) {
        print_message(format!("{}: skipped, because it could not be read", skipped.path));
    }
    if output.is_json {
        return show::print_status(library, output);
    }
    let status = library.get_status()?;
    print_message(show::format_summary(&status));
    for hint in show::list_hints(&status) {
        print_message(hint);
    }
    Ok(())
}

/// Indexes changes until the process is terminated, or the library must be reopened. Committed transactions survive any termination.
pub fn watch_directories(library: &Library, method: Option<Method>, options: &GlobalOptions) -> Result<()> {
    update_settings(library, method, options)?;
    let (display, library_handle) = (ProgressDisplay::new(), library.clone());
    let _indexer = library.start_background_indexer(move |event| match event {
        Event::Progress { progress } => display.show_progress(progress),
        Event::Changed => {}
        Event::Idle => {
            display.clear();
            match library_handle.get_status() {
                Ok(status) => print_message(show::format_summary(&status)),
                Err(error) => print_message(format!("error: {error}")),
            }
        }
        Event::Failed { failure } => {
            display.clear();
            print_message(format!("error: {}", failure.message));
        }
    });
    while !library.needs_reopening() {
        std::thread::sleep(REOPENING_POLL_INTERVAL);
    }
    Err(library::Error::NeedsReopening.into())
}

/// Stores `method` and `options.model` in the library's settings, where they are given.
fn update_settings(library: &Library, method: Option<Method>, options: &GlobalOptions) -> Result<()> {
    if method.is_some() || options.model.is_some() {
        let mut settings = library.get_settings()?;
        settings.method = method.unwrap_or(settings.method);
        settings.model = options.model.clone().unwrap_or(settings.model);
        library.set_settings(&settings)?;
    }
    Ok(())
}
