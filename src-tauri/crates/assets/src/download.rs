//! Downloads one pinned file: Catchword's only use of the network.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use crate::Error;
use crate::range_request::{RequestFailure, start_range_request};

/// How often a request is repeated while the server reports that it is busy.
const MAX_RETRY_COUNT: u32 = 5;
/// Doubles with each retry, unless the server names a delay.
const INITIAL_RETRY_DELAY: Duration = Duration::from_secs(1);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(60);
const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Receives a download's progress, and can cancel it. A closure that takes the progress is one.
pub trait DownloadObserver {
    fn report_progress(&mut self, received_bytes: u64, total_bytes: u64);

    /// Polled ten times a second. `false` cancels the download, which keeps its partial file.
    fn should_continue(&mut self) -> bool {
        true
    }
}

impl<F: FnMut(u64, u64)> DownloadObserver for F {
    fn report_progress(&mut self, received_bytes: u64, total_bytes: u64) {
        self(received_bytes, total_bytes);
    }
}

pub(crate) struct Download<'a> {
    pub url: String,
    pub bytes: u64,
    pub sha256: &'static str,
    pub destination: PathBuf,
    pub observer: &'a mut dyn DownloadObserver,
    /// Of a download of several files: the size of the earlier ones, and of all.
    pub completed_bytes: u64,
    pub total_bytes: u64,
}

impl Download<'_> {
    /// Downloads `url`, resuming an interrupted download, and returns `destination`. That path is created
    /// only after the checksum is verified.
    pub fn run(mut self) -> Result<PathBuf, Error> {
        // A second process waits for the lock, and then finds the first one's file.
        let _lock_file = self.acquire_lock()?;
        if crate::has_file_size(&self.destination, self.bytes) {
            return Ok(self.destination);
        }
        let partial_path = self.destination.with_added_extension("part");
        let file = File::options().read(true).append(true).create(true).open(&partial_path);
        let mut file = file.map_err(|source| self.wrap_write_error(source))?;
        self.complete_file(&mut file)?;

        let to_write_error = |source| self.wrap_write_error(source);
        if sync_and_hash(file).map_err(to_write_error)? != self.sha256 {
            fs::remove_file(partial_path).map_err(to_write_error)?;
            return Err(Error::ChecksumMismatch { url: self.url });
        }
        fs::rename(partial_path, &self.destination).map_err(to_write_error)?;
        Ok(self.destination)
    }

    fn acquire_lock(&mut self) -> Result<File, Error> {
        let created = self.destination.parent().map_or(Ok(()), fs::create_dir_all);
        let file = created.and_then(|()| File::create(self.destination.with_added_extension("lock")));
        let file = file.map_err(|source| self.wrap_write_error(source))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => self.wait_for(CANCELLATION_POLL_INTERVAL)?,
                Err(TryLockError::Error(source)) => return Err(self.wrap_write_error(source)),
            }
        }
    }

    /// Appends the missing bytes to `file`. A request that received any is repeated at once.
    fn complete_file(&mut self, file: &mut File) -> Result<(), Error> {
        let mut length = file.metadata().map_err(|source| self.wrap_write_error(source))?.len();
        let mut retry_count = 0;
        while length < self.bytes {
            let start = length;
            match self.append_response(file, &mut length)? {
                None => {}
                Some(_) if length > start => retry_count = 0,
                Some(RequestFailure { is_transient: true, retry_after, .. })
                    if retry_count < MAX_RETRY_COUNT =>
                {
                    self.wait_for(get_retry_delay(retry_count, retry_after))?;
                    retry_count += 1;
                }
                Some(RequestFailure { source, .. }) => {
                    let (url, destination) = (self.url.clone(), self.destination.clone());
                    return Err(Error::Download { url, source, destination });
                }
            }
        }
        Ok(())
    }

    /// Requests the bytes from offset `length`, and appends them. Returns the request's failure, if any.
    fn append_response(
        &mut self,
        file: &mut File,
        length: &mut u64,
    ) -> Result<Option<RequestFailure>, Error> {
        self.check_cancellation()?;
        let chunks = start_range_request(self.url.clone(), *length..self.bytes);
        let mut last_check = Instant::now();
        while *length < self.bytes {
            match chunks.recv_timeout(CANCELLATION_POLL_INTERVAL) {
                Ok(Ok(chunk)) => {
                    file.write_all(&chunk).map_err(|source| self.wrap_write_error(source))?;
                    *length += chunk.len() as u64;
                    self.observer.report_progress(self.completed_bytes + *length, self.total_bytes);
                }
                Ok(Err(failure)) => return Ok(Some(failure)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Ok(Some(io::Error::from(io::ErrorKind::UnexpectedEof).into()));
                }
            }
            if last_check.elapsed() >= CANCELLATION_POLL_INTERVAL {
                self.check_cancellation()?;
                last_check = Instant::now();
            }
        }
        Ok(None)
    }

    fn wait_for(&mut self, delay: Duration) -> Result<(), Error> {
        let started = Instant::now();
        while let Some(remaining) = delay.checked_sub(started.elapsed()) {
            self.check_cancellation()?;
            std::thread::sleep(remaining.min(CANCELLATION_POLL_INTERVAL));
        }
        Ok(())
    }

    fn check_cancellation(&mut self) -> Result<(), Error> {
        self.observer.should_continue().ok_or(Error::Cancelled)
    }

    fn wrap_write_error(&self, source: io::Error) -> Error {
        Error::Write { path: self.destination.clone(), source }
    }
}

fn get_retry_delay(retry_count: u32, retry_after: Option<Duration>) -> Duration {
    retry_after.unwrap_or(INITIAL_RETRY_DELAY * (1 << retry_count)).min(MAX_RETRY_DELAY)
}

fn sync_and_hash(mut file: File) -> io::Result<String> {
    file.sync_all()?;
    file.rewind()?;
    crate::compute_sha256(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_retry_delay_doubles_unless_the_server_names_one() {
        let delays: Vec<_> =
            (0..MAX_RETRY_COUNT).map(|count| get_retry_delay(count, None).as_secs()).collect();
        assert_eq!(delays, [1, 2, 4, 8, 16]);
        assert_eq!(get_retry_delay(0, Some(Duration::from_secs(7))).as_secs(), 7);
        assert_eq!(get_retry_delay(0, Some(Duration::from_secs(86_400))), MAX_RETRY_DELAY);
    }
}
