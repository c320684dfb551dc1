//! One HTTP request for the end of a file. It runs on its own thread, so that its caller never blocks on
//! the network and can abandon it.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use ureq::http::{HeaderName, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};

const CHUNK_BYTES: usize = 1 << 17;
const MAX_QUEUED_CHUNKS: usize = 64;

pub(crate) struct RequestFailure {
    pub source: io::Error,
    /// The status was 408, 429 or 5xx, so the same request may succeed later.
    pub is_transient: bool,
    pub retry_after: Option<Duration>,
}

impl From<io::Error> for RequestFailure {
    fn from(source: io::Error) -> Self {
        Self { source, is_transient: false, retry_after: None }
    }
}

/// Requests `range` of the file at `url`, whose size is `range.end`. Dropping the receiver ends the request
/// at its next chunk or timeout.
pub(crate) fn start_range_request(
    url: String,
    range: Range<u64>,
) -> Receiver<Result<Vec<u8>, RequestFailure>> {
    let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_CHUNKS);
    std::thread::spawn(move || {
        let forward_body = || -> Result<(), RequestFailure> {
            let (mut body, mut buffer) = (open_range(&url, range)?, vec![0; CHUNK_BYTES]);
            while let length @ 1.. = body.read(&mut buffer)?
                && sender.send(Ok(buffer[..length].to_vec())).is_ok()
            {}
            Ok(())
        };
        if let Err(failure) = forward_body() {
            sender.send(Err(failure)).ok();
        }
    });
    receiver
}

fn open_range(url: &str, Range { start, end }: Range<u64>) -> Result<impl Read + use<>, RequestFailure> {
    let request = build_agent().get(url).header(header::RANGE, format!("bytes={start}-"));
    let response = request.call().map_err(ureq::Error::into_io)?;
    let get_header = |name: HeaderName| response.headers().get(name).and_then(|value| value.to_str().ok());
    let status = response.status();
    if !status.is_success() {
        return Err(RequestFailure {
            source: io::Error::other(format!("HTTP status {status}")),
            is_transient: status.is_server_error()
                || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT),
            retry_after: get_header(header::RETRY_AFTER)
                .and_then(|seconds| seconds.parse().ok())
                .map(Duration::from_secs),
        });
    }
    // A server may send a part of the range, or ignore it and send the whole file.
    let is_partial = status == StatusCode::PARTIAL_CONTENT;
    let body_start = if is_partial { start } else { 0 };
    // A captive portal's page must not be appended to a partial file.
    let is_html = response.body().mime_type() == Some("text/html");
    if !is_partial && response.body().content_length().map_or(is_html, |length| length != end) {
        return Err(io::Error::other("the response is not that file, and may be a sign-in page").into());
    }
    let mut body = response.into_body().into_reader();
    io::copy(&mut body.by_ref().take(start - body_start), &mut io::sink())?;
    Ok(body.take(end - start))
}

/// A request that times out is repeated if it received any bytes, so these timeouts abort a stalled
/// download but not a slow one. The agent reads the proxy from the environment or the Windows registry.
fn build_agent() -> ureq::Agent {
    let to_timeout = |seconds| Some(Duration::from_secs(seconds));
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .http_status_as_error(false)
        .timeout_resolve(to_timeout(15))
        .timeout_connect(to_timeout(15))
        .timeout_recv_response(to_timeout(300))
        .timeout_recv_body(to_timeout(120));
    config.build().into()
}
