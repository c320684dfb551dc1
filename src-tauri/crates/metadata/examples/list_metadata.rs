//! Prints the metadata of each file as a line of JSON, with the field names of `catchword list --json` and
//! the time spent: `list_metadata [--ocr] FILE...`.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use reader::Pool;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    reader::serve_if_worker();
    let pool = Pool::new(std::env::current_exe()?);
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).partition(|argument| argument == "--ocr");
    for path in paths.iter().map(Path::new) {
        let read_start = Instant::now();
        let result =
            if flags.is_empty() { pool.read(path) } else { pool.read_with_ocr(path, &mut |_, _| true) };
        let Ok(mut document) = result.inspect_err(|error| eprintln!("{}: {error}", path.display())) else {
            continue;
        };
        let language = language::detect_language(&document.text.content);
        let read_time = read_start.elapsed();

        let extract_start = Instant::now();
        let mut metadata = catchword_metadata::extract_metadata(&mut document, language);
        metadata.apply_file_name(path);
        let extract_time = extract_start.elapsed();

        let mut row = serde_json::to_value(&metadata)?;
        row["path"] = path.to_string_lossy().into();
        row["type"] = row["document_type"].take();
        row["body_bytes"] = document.text.body().map(|(_, text)| text.len()).sum::<usize>().into();
        row["read_seconds"] = read_time.as_secs_f64().into();
        row["extract_seconds"] = extract_time.as_secs_f64().into();
        writeln!(io::stdout(), "{row}")?;
    }
    Ok(())
}
