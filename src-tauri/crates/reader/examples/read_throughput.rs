//! Reads every file under a directory through a [`Pool`] and prints the throughput:
//! `read_throughput DIRECTORY [THREAD_COUNT]`. Under `time`, the CPU time includes the workers'.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, io, thread};

use catchword_reader::Pool;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    catchword_reader::serve_if_worker();
    let directory = env::args_os().nth(1).ok_or("usage: read_throughput DIRECTORY [THREAD_COUNT]")?;
    let thread_count: usize = env::args().nth(2).map_or(Ok(2), |count| count.parse())?;
    let mut paths = Vec::new();
    collect_files(directory.as_ref(), &mut paths)?;

    let pool = Pool::new(env::current_exe()?);
    let (next_index, error_count) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let start = Instant::now();
    thread::scope(|scope| {
        for _ in 0..thread_count {
            scope.spawn(|| {
                while let Some(path) = paths.get(next_index.fetch_add(1, Ordering::Relaxed)) {
                    if pool.read(path).is_err() {
                        error_count.fetch_add(1, Ordering::Relaxed);
                    }
                }
            });
        }
    });
    let (file_count, seconds) = (paths.len(), start.elapsed().as_secs_f64());
    let files_per_second = file_count as f64 / seconds;
    println!("{file_count} files, {error_count:?} errors, {seconds:.2} s, {files_per_second:.0} files/s");
    Ok(())
}

fn collect_files(directory: &Path, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in directory.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            collect_files(&entry.path(), paths)?;
        } else {
            paths.push(entry.path());
        }
    }
    Ok(())
}
