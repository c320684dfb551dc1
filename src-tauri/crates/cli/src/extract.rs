//! The commands that need no library: `extract`, `evaluate` and `text`.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use embedder::{Embedder, Model};
use keyphrases::{Extraction, lmrank, metrics};
use library::api::Metadata;
use library::api::Stage;
use library::{MemoryBudget, Reservation};
use parking_lot::Mutex;
use rayon::prelude::*;
use serde_json::{Value, json};
use text::Text;

use crate::arguments::{GlobalOptions, MethodOptions};
use crate::input::{InputRecord, RecordReader, copy_stdin, is_stdin};
use crate::output::{Output, format_count, print_message, round_score};
use crate::progress::ProgressDisplay;
use crate::show::add_metadata_fields;

/// Results are printed in input order after each batch.
const BATCH_SIZE_PER_THREAD: usize = 64;

struct Extractor {
    embedder: Embedder,
    options: keyphrases::Options,
    includes_themes: bool,
    thread_pool: rayon::ThreadPool,
    display: ProgressDisplay,
}

impl Extractor {
    fn new(method: &MethodOptions, options: &GlobalOptions) -> Result<Self> {
        let thread_count =
            options.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let model = Model::find(options.model.as_deref().unwrap_or(embedder::DEFAULT_MODEL))?;
        let display = ProgressDisplay::new();
        let mut report_download = |done, total| display.show_count(Stage::Download, done, total);
        let MethodOptions { method, top, diversity, themes, set_up } = *method;
        Ok(Self {
            embedder: Embedder::load(
                &model,
                options.device.unwrap_or_default(),
                thread_count,
                &mut report_download,
            )?,
            options: keyphrases::Options {
                method,
                top,
                diversity,
                themes: themes.unwrap_or_default(),
                lmrank: lmrank::Options { set_up },
            },
            includes_themes: themes.is_some(),
            thread_pool: rayon::ThreadPoolBuilder::new().num_threads(thread_count).build()?,
            display,
        })
    }

    /// Extracts from `items` in parallel, and calls `handle_result` in the order of `items`.
    fn extract_all<T: Sync>(
        &self,
        items: &[T],
        read_item: impl Fn(&T) -> Result<LoadedText> + Sync,
        mut handle_result: impl FnMut(&T, Result<Extraction>) -> Result<()>,
    ) -> Result<()> {
        let done_count = AtomicUsize::new(0);
        let extract_item = |item| {
            let extraction = read_item(item).and_then(|(text, _reservation)| {
                Ok(keyphrases::extract(&text, &self.embedder, &self.options)?)
            });
            self.display.show_count(Stage::Tags, done_count.fetch_add(1, Relaxed) + 1, items.len());
            extraction
        };
        for batch in items.chunks(BATCH_SIZE_PER_THREAD * self.thread_pool.current_num_threads()) {
            let results: Vec<_> =
                self.thread_pool.install(|| batch.par_iter().with_max_len(1).map(extract_item).collect());
            self.display.clear();
            for (item, result) in batch.iter().zip(results) {
                handle_result(item, result)?;
            }
        }
        Ok(())
    }

    /// Extracts from the valid lines of `records`, a bounded batch at a time.
    fn extract_records(
        &self,
        records: &mut RecordReader,
        mut handle_extraction: impl FnMut(&InputRecord, Extraction) -> Result<()>,
    ) -> Result<()> {
        let max_count = BATCH_SIZE_PER_THREAD * self.thread_pool.current_num_threads();
        while let batch @ [_, ..] = &records.read_batch(max_count)?[..] {
            self.extract_all(
                batch,
                |record| Ok((reader::parse_plain_text(&record.text), None)),
                |record, extraction| handle_extraction(record, extraction?),
            )?;
        }
        Ok(())
    }

    /// Returns `extraction` as a JSON object, identified by the field `key` with `value`.
    fn serialize_extraction(&self, key: &str, value: Value, extraction: &Extraction) -> Value {
        let keyphrases: Vec<_> = extraction
            .keyphrases
            .iter()
            .map(|phrase| json!({"text": phrase.text, "score": round_score(phrase.score)}))
            .collect();
        let mut object = json!({key: value, "language": extraction.language, "keyphrases": keyphrases});
        if self.includes_themes {
            object["themes"] = json!(extraction.themes);
        }
        object
    }
}

/// A text, with the share of a [`MemoryBudget`] that it holds.
type LoadedText = (Text, Option<Reservation>);

struct DocumentReader {
    program: PathBuf,
    pool: reader::Pool,
}

impl DocumentReader {
    fn new() -> Result<Self> {
        let program = std::env::current_exe()?;
        Ok(Self { pool: reader::Pool::new(program.clone()), program })
    }

    fn read_document(
        &self,
        path: &Path,
        budget: &Arc<MemoryBudget>,
        display: &ProgressDisplay,
    ) -> Result<(LoadedText, Metadata), reader::Error> {
        let mut report_page = |done, total| {
            display.show_count(Stage::Ocr, done, total);
            true
        };
        let (document, reservation) = budget.receive_document(|| {
            if !is_stdin(path) {
                return self.pool.read_with_ocr(path, &mut report_page);
            }
            // The reader detects the format and encoding of files only. Only a new worker can open the copy.
            let copy = copy_stdin()?;
            reader::Pool::new(self.program.clone()).read_with_ocr(&copy.path, &mut report_page)
        })?;
        let (text, metadata) = library::split_metadata(document, path);
        Ok(((text, reservation), metadata))
    }
}

pub fn print_text(file: &Path, output: &mut Output) -> Result<()> {
    let result = DocumentReader::new()?.read_document(file, &Arc::default(), &ProgressDisplay::new());
    let ((text, _), metadata) = result.with_context(|| file.display().to_string())?;
    if output.is_json {
        let path = format_absolute_path(file)?;
        let object =
            json!({"path": path, "title": metadata.title, "date": metadata.date, "text": text.content});
        return output.write_json(&add_metadata_fields(object, &metadata.into()));
    }
    if let Some(title) = &text.title
        && !text.content.contains(title)
    {
        output.write_line(title)?;
        output.write_line("")?;
    }
    for line in text.content.lines() {
        output.write_line(line)?;
    }
    Ok(())
}

fn format_absolute_path(file: &Path) -> Result<String> {
    Ok(if is_stdin(file) { "-".into() } else { std::path::absolute(file)?.to_string_lossy().into_owned() })
}

pub fn extract_from_files(
    files: &[PathBuf],
    method: &MethodOptions,
    options: &GlobalOptions,
    output: &mut Output,
) -> Result<()> {
    let (reader, budget) = (DocumentReader::new()?, Arc::default());
    let read_or_empty = |file: &PathBuf, display: &ProgressDisplay| match reader
        .read_document(file, &budget, display)
        .map(|(text, _)| text)
    {
        Err(error) if error.code() == "empty" => Ok(LoadedText::default()),
        result => result,
    };
    // The first file is read while the model loads.
    let (extractor, first_text) = std::thread::scope(|scope| {
        let thread = scope.spawn(|| read_or_empty(&files[0], &ProgressDisplay::new()));
        (Extractor::new(method, options), thread.join().expect("reading does not panic"))
    });
    let (extractor, first_text) = (extractor?, Mutex::new(Some(first_text)));
    let mut failure_count = 0;
    let read_file = |file: &PathBuf| {
        let preloaded = std::ptr::eq(file, &files[0]).then(|| first_text.lock().take()).flatten();
        Ok(preloaded.unwrap_or_else(|| read_or_empty(file, &extractor.display))?)
    };
    extractor.extract_all(files, read_file, |file, extraction| {
        let path = format_absolute_path(file)?;
        match extraction {
            Err(error) => {
                failure_count += 1;
                print_message(format!("{path}: {error}"));
            }
            Ok(extraction) if output.is_json => {
                output.write_json(&extractor.serialize_extraction("path", path.into(), &extraction))?
            }
            Ok(extraction) => {
                if files.len() > 1 {
                    output.write_heading(&path)?;
                }
                for phrase in &extraction.keyphrases {
                    output.write_line(format!("{:.3}  {}", phrase.score, phrase.text))?;
                }
                if extractor.includes_themes {
                    output.write_line(format!("themes: {}", extraction.themes.join(", ")))?;
                }
            }
        }
        output.flush()
    })?;
    ensure!(failure_count == 0, "{} could not be read", format_count(failure_count, "file"));
    Ok(())
}

pub fn extract_from_jsonl(
    path: &Path,
    method: &MethodOptions,
    options: &GlobalOptions,
    output: &mut Output,
) -> Result<()> {
    let (mut records, extractor) = (RecordReader::open(path)?, Extractor::new(method, options)?);
    extractor.extract_records(&mut records, |record, extraction| {
        output.write_json(&extractor.serialize_extraction("id", record.id.clone(), &extraction))
    })?;
    records.check_failures()
}

pub fn evaluate_method(
    gold_path: &Path,
    stemmer: metrics::Stemmer,
    method: &MethodOptions,
    options: &GlobalOptions,
    output: &mut Output,
) -> Result<()> {
    let mut records = RecordReader::open(gold_path)?.require_keyphrases();
    let top = metrics::CUTOFFS.into_iter().fold(method.top, usize::max);
    let extractor = Extractor::new(&MethodOptions { top, ..*method }, options)?;
    let mut gold_and_predicted = Vec::new();
    extractor.extract_records(&mut records, |record, extraction| {
        let predicted: Vec<_> = extraction.keyphrases.into_iter().map(|phrase| phrase.text).collect();
        gold_and_predicted.push((record.keyphrases.clone().unwrap_or_default(), predicted));
        Ok(())
    })?;
    let evaluation = metrics::evaluate(gold_and_predicted, stemmer);
    if output.is_json {
        output.write_json(&json!(evaluation))?;
    } else {
        for line in evaluation.to_string().lines() {
            output.write_line(line)?;
        }
    }
    records.check_failures()
}
