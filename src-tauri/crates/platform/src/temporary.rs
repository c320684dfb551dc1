//! A temporary file that the system deletes when the process ends, however it ends.

use std::fs::File;
use std::io;
use std::path::PathBuf;

pub struct AnonymousFile {
    pub file: File,
    /// Opens the file in this process, and in the child processes that are started while it exists.
    pub path: PathBuf,
}

impl AnonymousFile {
    pub fn create() -> io::Result<Self> {
        cfg_select! {
            unix => {
                let file = tempfile::tempfile()?;
                // Without `CLOEXEC`, child processes inherit the descriptor under the same number.
                rustix::io::fcntl_setfd(&file, rustix::io::FdFlags::empty())?;
                let path = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file)).into();
                Ok(Self { file, path })
            }
            _ => {
                const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
                let mut options = File::options();
                std::os::windows::fs::OpenOptionsExt::custom_flags(&mut options, FILE_FLAG_DELETE_ON_CLOSE);
                options.read(true).write(true).create_new(true);
                let (file, path) =
                    tempfile::Builder::new().disable_cleanup(true).make(|path| options.open(path))?.into_parts();
                Ok(Self { file, path: path.to_path_buf() })
            }
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{Seek, Write};
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn a_child_process_reads_a_file_that_has_no_name() {
        let AnonymousFile { mut file, path } = AnonymousFile::create().unwrap();
        file.write_all(b"content").unwrap();
        file.rewind().unwrap();
        assert_eq!(file.metadata().unwrap().nlink(), 0);
        assert_eq!(std::process::Command::new("cat").arg(path).output().unwrap().stdout, b"content");
    }
}
