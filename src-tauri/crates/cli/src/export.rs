//! The `export` command.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use library::api::ExportFormat;
use library::{ExportRequest, Library};

use crate::arguments::{ExportOptions, parse_export_format};

pub fn run_export(library: &Library, options: &ExportOptions) -> Result<()> {
    let by_extension = || parse_export_format(options.file.extension()?.to_str()?).ok();
    let format = options.format.or_else(by_extension).unwrap_or(ExportFormat::Json);
    ensure!(
        format != ExportFormat::Json || options.query.is_none(),
        "--query needs the format csv, bib or ris"
    );
    let request = ExportRequest { format, query: options.query.as_deref().unwrap_or_default() };
    if options.file == Path::new("-") {
        let mut output = BufWriter::new(io::stdout());
        library.prepare_export(request)?(&mut output)?;
        return Ok(output.flush()?);
    }
    library.export_to_file(&options.file, request, options.force).map_err(|error| match error.code() {
        "exists" => anyhow!("{error}, or pass --force"),
        _ => error.into(),
    })
}
