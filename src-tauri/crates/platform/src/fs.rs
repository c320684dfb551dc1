//! Paths, permissions and file metadata.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// Returns the bytes of `path`. [`path_from_bytes`] is the inverse.
pub fn path_to_bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Converts `bytes` to a path: losslessly on Unix, and replacing invalid UTF-8 elsewhere.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    cfg_select! {
        unix => <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into(),
        _ => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

/// Returns options that create a file which only its owner can read.
pub fn private_open_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).truncate(false).read(true).write(true);
    options
}

/// Opens `path` for reading and writing, creating it with [`private_open_options`].
pub fn open_private_file(path: &Path) -> io::Result<File> {
    private_open_options().open(path)
}

/// Limits access to `directory` to its owner. On Windows the user profile's ACL already does.
pub fn make_directory_private(directory: &Path) -> io::Result<()> {
    cfg_select! {
        unix => std::fs::set_permissions(directory, std::os::unix::fs::PermissionsExt::from_mode(0o700)),
        _ => directory.metadata().map(drop),
    }
}

/// Returns the inode number and the status change time in nanoseconds, or zeros where there are none.
pub fn get_inode_and_change_time(metadata: &Metadata) -> (i64, i64) {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            let changed = metadata.ctime().wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec());
            (metadata.ino() as i64, changed)
        }
        _ => {
            let _ = metadata;
            (0, 0)
        }
    }
}

/// Whether the file's content is in cloud storage only, so that reading it would download it.
pub fn is_cloud_placeholder(metadata: &Metadata) -> bool {
    cfg_select! {
        target_os = "macos" => {
            const SF_DATALESS: u32 = 0x4000_0000;
            std::os::macos::fs::MetadataExt::st_flags(metadata) & SF_DATALESS != 0
        }
        windows => {
            const OFFLINE: u32 = 0x1000;
            const RECALL_ON_OPEN: u32 = 0x4_0000;
            const RECALL_ON_DATA_ACCESS: u32 = 0x40_0000;
            let attributes = std::os::windows::fs::MetadataExt::file_attributes(metadata);
            attributes & (OFFLINE | RECALL_ON_OPEN | RECALL_ON_DATA_ACCESS) != 0
        }
        _ => {
            let _ = metadata;
            false
        }
    }
}

/// Whether `directory` is on a file system that other hosts can change without a local notification.
pub fn is_network_directory(directory: &Path) -> bool {
    cfg_select! {
        target_os = "linux" => {
            // From statfs(2): NFS, SMB, SMB2, CIFS, FUSE, 9P, Ceph and AFS.
            const NETWORK_TYPES: [u32; 8] =
                [0x6969, 0x517b, 0xfe53_4d42, 0xff53_4d42, 0x6573_5546, 0x0102_1997, 0x00c3_6400, 0x5346_414f];
            rustix::fs::statfs(directory).is_ok_and(|system| NETWORK_TYPES.contains(&(system.f_type as u32)))
        }
        windows => {
            use std::path::{Component, Prefix};
            // A local path that is too long for the plain form also starts with two backslashes.
            matches!(
                directory.components().next(),
                Some(Component::Prefix(prefix)) if matches!(prefix.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..))
            )
        }
        _ => directory.starts_with("/Volumes"),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;

    #[test]
    fn a_unicode_path_round_trips_through_bytes() {
        let path = Path::new("Résumés").join("大学.txt");
        assert_eq!(path_from_bytes(path_to_bytes(&path).to_vec()), path);
    }

    #[test]
    fn invalid_utf8_is_preserved_on_unix_and_replaced_elsewhere() {
        let expected: &[u8] = if cfg!(unix) { b"caf\xe9" } else { "caf\u{fffd}".as_bytes() };
        assert_eq!(path_to_bytes(&path_from_bytes(b"caf\xe9".to_vec())), expected);
    }

    #[test]
    fn opening_a_private_file_does_not_truncate_it() {
        let directory = TempDir::new().unwrap();
        let path = directory.path().join("file");
        fs::write(&path, "content").unwrap();
        assert_eq!(io::read_to_string(open_private_file(&path).unwrap()).unwrap(), "content");
    }

    #[cfg(unix)]
    #[test]
    fn private_files_and_directories_deny_access_to_other_users() {
        use std::os::unix::fs::PermissionsExt;
        let get_mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        let directory = TempDir::new().unwrap();
        fs::set_permissions(&directory, fs::Permissions::from_mode(0o755)).unwrap();
        make_directory_private(directory.path()).unwrap();
        assert_eq!(get_mode(directory.path()), 0o700);

        let path = directory.path().join("file");
        open_private_file(&path).unwrap();
        assert_eq!(get_mode(&path), 0o600);
    }

    #[test]
    fn making_a_missing_directory_private_fails() {
        let directory = TempDir::new().unwrap();
        let error = make_directory_private(&directory.path().join("missing")).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::NotFound);
    }

    #[cfg(unix)]
    #[test]
    fn the_inode_identifies_a_file_across_a_rename() {
        let directory = TempDir::new().unwrap();
        let get_path = |name: &str| directory.path().join(name);
        let get_inode = |name: &str| get_inode_and_change_time(&get_path(name).metadata().unwrap()).0;
        fs::write(get_path("old"), "").unwrap();
        fs::write(get_path("other"), "").unwrap();
        let inode = get_inode("old");
        fs::rename(get_path("old"), get_path("new")).unwrap();
        assert_eq!(get_inode("new"), inode);
        assert_ne!(get_inode("other"), inode);
    }

    #[cfg(unix)]
    #[test]
    fn the_change_time_does_not_follow_the_modification_time() {
        let file = tempfile::tempfile().unwrap();
        let (_, time_before) = get_inode_and_change_time(&file.metadata().unwrap());
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        let (_, time_after) = get_inode_and_change_time(&file.metadata().unwrap());
        assert!(0 < time_before && time_before <= time_after, "{time_before}, {time_after}");
    }

    #[test]
    fn a_local_file_is_not_a_cloud_placeholder() {
        assert!(!is_cloud_placeholder(&tempfile::tempfile().unwrap().metadata().unwrap()));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn local_and_missing_directories_are_not_network_directories() {
        assert!(!is_network_directory(Path::new("/proc")));
        assert!(!is_network_directory(Path::new("/proc/missing")));
    }

    #[cfg(windows)]
    #[test]
    fn only_unc_paths_are_network_directories() {
        for (path, expected) in [
            (r"\\server\share\docs", true),
            (r"\\?\UNC\server\share\docs", true),
            (r"\\?\C:\docs", false),
            (r"C:\docs", false),
        ] {
            assert_eq!(is_network_directory(Path::new(path)), expected, "{path}");
        }
    }
}
