//! Prints the blocks of each file, one per line with its page and kind: `catchword-blocks [--ocr] FILE...`.
//! The tests also use this program as their worker.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use catchword_reader::Pool;

fn main() -> io::Result<()> {
    catchword_reader::serve_if_worker();
    let pool = Pool::new(std::env::current_exe()?);
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).partition(|argument| argument == "--ocr");
    let mut output = BufWriter::new(io::stdout().lock());
    for path in paths.iter().map(Path::new) {
        write!(output, "# {}: ", path.display())?;
        match if flags.is_empty() { pool.read(path) } else { pool.read_with_ocr(path, &mut |_, _| true) } {
            Ok(document) => {
                let (text, ocr_note) = (&document.text, if document.needs_ocr { ", needs OCR" } else { "" });
                writeln!(
                    output,
                    "{}{ocr_note}, {:?}",
                    document.format.name(),
                    [&text.title, &text.author, &text.date]
                )?;
                for block in &text.blocks {
                    let block_text = text.content[block.range.clone()].replace('\n', " ");
                    writeln!(output, "{} {:?}: {block_text}", block.page.unwrap_or(0), block.kind)?;
                }
            }
            Err(error) => writeln!(output, "{}: {error}", error.code())?,
        }
    }
    output.flush()
}
