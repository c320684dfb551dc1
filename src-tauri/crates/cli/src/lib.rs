//! The `catchword` command. Its names and JSON fields are a public interface: see docs/commands.md.

mod arguments;
mod curate;
mod export;
mod extract;
mod index;
mod input;
mod output;
mod progress;
mod search;
mod show;

use std::io;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{CommandFactory, Parser};
use library::api::Stage;
use library::{Config, Library};

use crate::arguments::{Arguments, Command, GlobalOptions, LibraryCommand};
use crate::output::{Output, print_message};

/// Indexing frees most allocations on another thread than made them, which glibc's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MAX_QUICK_REPAIRS: u32 = 3;
const QUICK_REPAIR_INTERVAL: Duration = Duration::from_secs(60);

pub fn main() -> ExitCode {
    library::serve_if_worker();
    let Arguments { options, command } = Arguments::parse();
    // A command without a library writes no log file.
    let is_read_only = options.read_only || !matches!(command, Command::Library(_));
    library::init_logging(&Config { is_read_only, ..options.to_config() }, options.verbose);
    let mut output = Output::new(options.json);
    match run_command(&command, &options, &mut output).and_then(|()| output.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        // The consumer of standard output closed it early, as `head` does.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            drop(output);
            print_message(format!("error: {}", library::format_error_chain(&*error)));
            ExitCode::FAILURE
        }
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn run_command(command: &Command, options: &GlobalOptions, output: &mut Output) -> Result<()> {
    match command {
        Command::Extract { files, jsonl: None, method } => {
            extract::extract_from_files(files, method, options, output)
        }
        Command::Extract { jsonl: Some(path), method, .. } => {
            extract::extract_from_jsonl(path, method, options, output)
        }
        Command::Text { file } => extract::print_text(file, output),
        Command::Evaluate { gold_path, stemmer, method } => {
            extract::evaluate_method(gold_path, *stemmer, method, options, output)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "catchword", &mut script);
            output.write_raw(&String::from_utf8(script)?)
        }
        Command::Library(command) => run_with_repairs(command, options, output),
    }
}

/// Reopening repairs or rebuilds a library. `watch` may need that at any time, but never in quick succession.
fn run_with_repairs(command: &LibraryCommand, options: &GlobalOptions, output: &mut Output) -> Result<()> {
    let mut repair_count = 0;
    loop {
        let start_time = Instant::now();
        let result = run_library_command(command, options, output);
        repair_count = if start_time.elapsed() < QUICK_REPAIR_INTERVAL { repair_count + 1 } else { 1 };
        let is_damaged = result
            .as_ref()
            .is_err_and(|error| error.downcast_ref().is_some_and(library::Error::is_corruption));
        if !is_damaged || repair_count > MAX_QUICK_REPAIRS {
            return result;
        }
    }
}

fn run_library_command(command: &LibraryCommand, options: &GlobalOptions, output: &mut Output) -> Result<()> {
    let library = &Library::open(options.to_config())?;
    if let Some(path) = library.quarantine_path() {
        print_message(format!(
            "The database was corrupted. It was moved to {}, and is being rebuilt with your tags.",
            path.display()
        ));
        index::update_library(library, Stage::Tags)?;
    }
    match command {
        LibraryCommand::Add { directories, filter, indexing } => {
            index::add_directories(library, directories, filter)?;
            index::run_indexing(library, indexing, options, output)
        }
        LibraryCommand::Update { retry, indexing } => {
            if *retry {
                let ids: Vec<_> =
                    library.list_failed_documents()?.iter().map(|failed| failed.document).collect();
                library.retry_documents(&ids)?;
            }
            index::run_indexing(library, indexing, options, output)
        }
        LibraryCommand::Watch { directories, filter, method } => {
            index::add_directories(library, directories, filter)?;
            index::watch_directories(library, *method, options)
        }
        LibraryCommand::Remove { directory, forget_tags } => {
            Ok(library.remove_directory_at(directory, *forget_tags)?)
        }
        LibraryCommand::Move { old, new, indexing } => {
            library.move_directory(library.find_directory(old)?, new)?;
            index::run_indexing(library, indexing, options, output)
        }
        LibraryCommand::Status => show::print_status(library, output),
        LibraryCommand::List { files } => show::print_files(library, files, output),
        LibraryCommand::Search(arguments) => search::run_search(library, arguments, output),
        LibraryCommand::Related { file, limit } => search::print_related(library, file, *limit, output),
        LibraryCommand::Searches(arguments) => {
            curate::run_search_action(library, arguments.action.as_ref(), output)
        }
        LibraryCommand::Tags => show::print_tags(&library.list_tags()?, output),
        LibraryCommand::Tag(action) => curate::run_tag_action(library, action, output),
        LibraryCommand::Metadata(action) => curate::run_metadata_action(library, action),
        LibraryCommand::Rules => curate::print_rules(library, output),
        LibraryCommand::Rule(action) => curate::run_rule_action(library, action),
        LibraryCommand::Topics => show::print_topics(library, output),
        LibraryCommand::Topic(action) => curate::run_topic_action(library, action),
        LibraryCommand::Export(arguments) => export::run_export(library, arguments),
        LibraryCommand::Import { file } => {
            print_message(library.import(file)?);
            Ok(())
        }
    }
}
