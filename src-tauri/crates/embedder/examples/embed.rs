//! `embed MODEL DEVICE THREADS`: runs the embedder as a process, for tests and benchmarks.
//!
//! Each input line is a JSON array of texts. Each output line is `[vectors, device in use]`.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use catchword_embedder::{Embedder, Model};

pub fn main() -> ExitCode {
    catchword_embedder::serve_if_worker();
    match serve_requests() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn serve_requests() -> Result<(), Box<dyn Error>> {
    let [_, model, device, thread_count] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: embed MODEL DEVICE THREADS".into());
    };
    let embedder =
        Embedder::load(&Model::find(model)?, device.parse()?, thread_count.parse()?, &mut |_, _| {})?;
    let mut output = BufWriter::new(io::stdout());
    for line in io::stdin().lines() {
        let texts: Vec<String> = serde_json::from_str(&line?)?;
        let vectors = embedder.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
        serde_json::to_writer(&mut output, &(vectors, embedder.device()))?;
        writeln!(output)?;
        output.flush()?;
    }
    Ok(())
}
