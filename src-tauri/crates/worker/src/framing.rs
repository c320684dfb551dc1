//! The wire format: [`FRAME_START`], the payload's length as a little-endian `u32`, the postcard payload
//! and a newline. Receivers skip all bytes between frames.

use std::io::{self, BufRead, ErrorKind, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Never occurs in UTF-8, so text that a native library prints to standard output is skipped.
const FRAME_START: u8 = 0xFF;
const HEADER_BYTES: usize = 5;
/// Holds a typical frame without reallocation.
const INITIAL_FRAME_BYTES: usize = 16 << 10;
/// Bounds what a corrupted length can allocate before its payload arrives.
const MAX_PREALLOCATED_BYTES: usize = 64 << 20;

/// Writes `message` as one frame. Fails with [`ErrorKind::InvalidData`] if it cannot be encoded.
pub fn write_frame(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame = Vec::with_capacity(INITIAL_FRAME_BYTES);
    frame.extend([FRAME_START; HEADER_BYTES]);
    postcard::to_extend(message, &mut frame).map_err(to_invalid_data)?;
    let payload_length = u32::try_from(frame.len() - HEADER_BYTES).map_err(to_invalid_data)?;
    frame[1..HEADER_BYTES].copy_from_slice(&payload_length.to_le_bytes());
    // Standard output is line-buffered: without a final newline it splits the frame into two writes.
    frame.push(b'\n');
    output.write_all(&frame)?;
    output.flush()
}

/// Blocks until a complete frame arrives, and returns its payload.
pub fn read_frame(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let payload_length = read_frame_header(input)?;
    read_payload(input, payload_length)
}

/// Blocks until a frame starts, and returns the length of its payload.
pub fn read_frame_header(input: &mut impl BufRead) -> io::Result<usize> {
    input.skip_until(FRAME_START)?;
    let mut length_bytes = [0; 4];
    input.read_exact(&mut length_bytes)?;
    Ok(u32::from_le_bytes(length_bytes) as usize)
}

pub fn read_payload(input: &mut impl BufRead, payload_length: usize) -> io::Result<Vec<u8>> {
    let mut payload = Vec::with_capacity(payload_length.min(MAX_PREALLOCATED_BYTES));
    if input.take(payload_length as u64).read_to_end(&mut payload)? < payload_length {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    Ok(payload)
}

/// Fails with [`ErrorKind::InvalidData`] unless `payload` is exactly one `T`.
pub fn decode_payload<T: DeserializeOwned>(payload: &[u8]) -> io::Result<T> {
    postcard::from_bytes_exact(payload).map_err(to_invalid_data)
}

fn to_invalid_data(source: impl std::error::Error + Send + Sync + 'static) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_between_frames_is_skipped() {
        let mut stream = Vec::new();
        for message in [[255_u8, 0], [1, 255]] {
            stream.extend("Info: Gerät 0\n".bytes());
            write_frame(&mut stream, &message).unwrap();
        }
        let mut input = &*stream;
        assert_eq!(read_frame(&mut input).unwrap(), [255, 0]);
        assert_eq!(read_frame(&mut input).unwrap(), [1, 255]);
        assert_eq!(read_frame(&mut input).unwrap_err().kind(), ErrorKind::UnexpectedEof);
    }

    #[test]
    fn truncated_frame_is_an_error() {
        let mut stream = Vec::new();
        write_frame(&mut stream, &"message").unwrap();
        for length in 0..stream.len() - 1 {
            assert_eq!(read_frame(&mut &stream[..length]).unwrap_err().kind(), ErrorKind::UnexpectedEof);
        }
    }

    #[test]
    fn payload_of_another_type_is_invalid_data() {
        assert_eq!(decode_payload::<u8>(&[1, 2]).unwrap_err().kind(), ErrorKind::InvalidData);
    }
}
