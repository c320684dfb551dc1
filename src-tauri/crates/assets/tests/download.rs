//! Downloads from a mock server on the loopback interface, with scripted failures.

use std::assert_matches;
use std::error::Error as _;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use catchword_assets::models::ModelFile;
use catchword_assets::{DownloadObserver, Error};
use tempfile::TempDir;

const FILE_BYTES: usize = 600_000;

fn generate_content() -> Vec<u8> {
    Vec::from_fn(FILE_BYTES, |index| (index % 251) as u8)
}

fn build_model_file() -> ModelFile {
    let sha256 = catchword_assets::compute_sha256(&*generate_content()).unwrap().leak();
    ModelFile {
        repository: ("owner/model", "revision"),
        path: "onnx/model.onnx",
        bytes: FILE_BYTES as u64,
        sha256,
    }
}

#[derive(Clone, Copy)]
enum MockResponse {
    /// The requested range, but the connection closes at this offset of the file.
    ClosedAt(usize),
    RangeIgnored,
    /// A captive portal's sign-in page.
    SignInPage,
    /// The right length, and other bytes.
    WrongContent,
    /// The requested range up to this offset, and then nothing until the client disconnects.
    StalledAt(usize),
    /// An error status, with the seconds of its `Retry-After` header.
    Status(u16, u32),
}
use MockResponse::{ClosedAt, RangeIgnored, SignInPage, StalledAt, Status, WrongContent};

struct MockServer {
    endpoint: String,
    /// The start offset of each request.
    start_offsets: Receiver<usize>,
}

impl MockServer {
    fn new(responses: &[MockResponse]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let ((sender, start_offsets), mut responses) = (mpsc::channel(), Vec::from(responses).into_iter());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map(|line| line.unwrap().to_lowercase());
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                assert!(request[0].starts_with("get /owner/model/resolve/revision/onnx/model.onnx "));
                let range = request.iter().find_map(|line| line.strip_prefix("range: bytes="));
                let start: usize = range.unwrap().trim_end_matches('-').parse().unwrap();
                sender.send(start).unwrap();
                let response = responses.next().unwrap_or(Status(404, 0));
                let (status, length, body) = match response {
                    ClosedAt(end) | StalledAt(end) => {
                        (206, FILE_BYTES - start, generate_content()[start..end].to_vec())
                    }
                    RangeIgnored => (200, FILE_BYTES, generate_content()),
                    SignInPage => (200, 7, b"Sign in".to_vec()),
                    WrongContent => (200, FILE_BYTES, vec![0; FILE_BYTES]),
                    Status(status, _) => (status, 0, Vec::new()),
                };
                let delay = if let Status(_, seconds) = response { seconds } else { 0 };
                let headers = format!("Content-Length: {length}\r\nRetry-After: {delay}");
                let head = format!("HTTP/1.1 {status} Status\r\n{headers}\r\n\r\n");
                stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
                if matches!(response, StalledAt(_)) {
                    thread::spawn(move || std::io::copy(&mut stream, &mut std::io::sink()));
                }
            }
        });
        Self { endpoint, start_offsets }
    }

    fn take_start_offsets(&self) -> Vec<usize> {
        self.start_offsets.try_iter().collect()
    }
}

fn download_model_file(endpoint: &str, directory: impl AsRef<Path>) -> Result<PathBuf, Error> {
    build_model_file().download_from(endpoint, directory.as_ref(), &mut |_, _| {})
}

#[test]
fn an_interrupted_download_resumes_at_its_offset() {
    let (server, directory) = (
        MockServer::new(&[ClosedAt(1000), ClosedAt(300_000), ClosedAt(FILE_BYTES)]),
        TempDir::new().unwrap(),
    );
    let mut progress = Vec::new();
    let path = build_model_file()
        .download_from(&server.endpoint, directory.path(), &mut |bytes, _| progress.push(bytes))
        .unwrap();
    assert!(fs::read(&path).unwrap() == generate_content());
    assert_eq!(server.take_start_offsets(), [0, 1000, 300_000]);
    assert!(progress.is_sorted() && progress.last() == Some(&(FILE_BYTES as u64)));
    assert_eq!(build_model_file().find_in(directory.path()), Some(path));
}

#[test]
fn a_failure_gives_a_remedy_and_the_next_attempt_resumes() {
    for next_response in [ClosedAt(FILE_BYTES), RangeIgnored] {
        let (server, directory) =
            (MockServer::new(&[ClosedAt(1000), Status(403, 0), next_response]), TempDir::new().unwrap());
        let error = download_model_file(&server.endpoint, &directory).unwrap_err();
        assert!(error.source().unwrap().to_string().contains("403"), "{error:?}");
        let message = error.to_string();
        for expected in
            [&*server.endpoint, "403", "Connect to the internet", directory.path().to_str().unwrap()]
        {
            assert!(message.contains(expected), "{message}");
        }
        assert_eq!(build_model_file().find_in(directory.path()), None);
        assert!(
            fs::read(download_model_file(&server.endpoint, &directory).unwrap()).unwrap()
                == generate_content()
        );
        assert_eq!(server.take_start_offsets(), [0, 1000, 1000]);
    }
}

#[test]
fn content_with_a_wrong_checksum_is_discarded() {
    let (server, directory) =
        (MockServer::new(&[WrongContent, ClosedAt(FILE_BYTES)]), TempDir::new().unwrap());
    assert_matches!(download_model_file(&server.endpoint, &directory), Err(Error::ChecksumMismatch { .. }));
    assert_eq!(build_model_file().find_in(directory.path()), None);
    assert!(
        fs::read(download_model_file(&server.endpoint, &directory).unwrap()).unwrap() == generate_content()
    );
    assert_eq!(server.take_start_offsets(), [0, 0]);
}

#[test]
fn a_truncated_file_is_downloaded_again() {
    let (server, directory) = (MockServer::new(&[ClosedAt(FILE_BYTES); 2]), TempDir::new().unwrap());
    fs::write(download_model_file(&server.endpoint, &directory).unwrap(), "cut").unwrap();
    assert_eq!(build_model_file().find_in(directory.path()), None);
    assert!(
        fs::read(download_model_file(&server.endpoint, &directory).unwrap()).unwrap() == generate_content()
    );
}

#[test]
fn concurrent_downloads_make_one_request() {
    let (server, directory) = (MockServer::new(&[ClosedAt(FILE_BYTES)]), TempDir::new().unwrap());
    let endpoint = &server.endpoint;
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                assert!(
                    fs::read(download_model_file(endpoint, &directory).unwrap()).unwrap()
                        == generate_content()
                )
            });
        }
    });
    assert_eq!(server.take_start_offsets(), [0]);
}

fn assert_download_succeeds(server: &MockServer, directory: &TempDir) {
    assert!(
        fs::read(download_model_file(&server.endpoint, directory).unwrap()).unwrap() == generate_content()
    );
}

#[test]
fn a_busy_server_is_retried_and_progress_resets_the_retry_count() {
    let busy = [429, 500, 502, 503].map(|status| Status(status, 0));
    let server = MockServer::new(&[&busy[..], &[ClosedAt(1000)], &busy, &[ClosedAt(FILE_BYTES)]].concat());
    assert_download_succeeds(&server, &TempDir::new().unwrap());
    assert_eq!(server.take_start_offsets(), [[0; 5], [1000; 5]].concat());
}

#[test]
fn a_server_that_stays_busy_fails_the_download_after_five_retries() {
    let server = MockServer::new(&[Status(503, 0); 9]);
    let error = download_model_file(&server.endpoint, TempDir::new().unwrap()).unwrap_err();
    assert!(error.to_string().contains("503"), "{error}");
    assert_eq!(server.take_start_offsets(), [0; 6]);
}

#[test]
fn a_sign_in_page_does_not_replace_the_partial_file() {
    let server = MockServer::new(&[ClosedAt(1000), SignInPage, ClosedAt(FILE_BYTES)]);
    let directory = TempDir::new().unwrap();
    assert_matches!(download_model_file(&server.endpoint, &directory), Err(Error::Download { .. }));
    assert_download_succeeds(&server, &directory);
    assert_eq!(server.take_start_offsets(), [0, 1000, 1000]);
}

/// Cancels once 1,000 bytes have arrived and the server has answered `remaining_request_count` requests.
struct CancellingObserver<'a> {
    server: &'a MockServer,
    remaining_request_count: usize,
    received_bytes: u64,
}

impl DownloadObserver for CancellingObserver<'_> {
    fn report_progress(&mut self, received_bytes: u64, _: u64) {
        self.received_bytes = received_bytes;
    }

    fn should_continue(&mut self) -> bool {
        self.remaining_request_count -= self.server.take_start_offsets().len();
        self.remaining_request_count > 0 || self.received_bytes < 1000
    }
}

#[test]
fn a_download_that_stalls_or_waits_to_retry_is_cancelled_and_keeps_its_partial_file() {
    for responses in [&[StalledAt(1000)][..], &[ClosedAt(1000), Status(429, 60)]] {
        let server = MockServer::new(&[responses, &[ClosedAt(FILE_BYTES)]].concat());
        let directory = TempDir::new().unwrap();
        let mut observer = CancellingObserver {
            server: &server,
            remaining_request_count: responses.len(),
            received_bytes: 0,
        };
        let result = build_model_file().download_from(&server.endpoint, directory.path(), &mut observer);
        assert_matches!(result, Err(Error::Cancelled));
        assert_download_succeeds(&server, &directory);
        assert_eq!(server.take_start_offsets(), [1000]);
    }
}
