//! Volumes: which one holds a directory, and where they are mounted.

use std::ffi::OsString;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What distinguishes a volume from others. It is the same after a remount or a restart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum VolumeId {
    /// The `f_fsid` of statfs(2), where the file system derives it from its UUID.
    FileSystem(u64),
    /// The volume's name in `/dev/disk/by-uuid`.
    Uuid(OsString),
    /// The birth time of the volume's root directory.
    Created(SystemTime),
    /// The path at which it is mounted. Another such volume at that path has the same id.
    MountPoint(PathBuf),
}

/// Returns the number of the device that holds a file, or zero where there is none. It identifies a volume
/// only while that stays mounted.
pub fn get_device(metadata: &Metadata) -> u64 {
    cfg_select! {
        unix => std::os::unix::fs::MetadataExt::dev(metadata),
        _ => {
            let _ = metadata;
            0
        }
    }
}

/// Identifies the volume that holds `directory`. Returns `None` if `directory` cannot be accessed.
pub fn get_volume_id(directory: &Path) -> Option<VolumeId> {
    let device = get_device(&directory.metadata().ok()?);
    #[cfg(target_os = "linux")]
    if let Some(id) = find_linux_volume_id(directory, device) {
        return Some(id);
    }
    let is_on_device = |path: &&Path| path.metadata().is_ok_and(|metadata| get_device(&metadata) == device);
    let mount_point = directory.ancestors().take_while(is_on_device).last()?;
    // FAT reports 1970 or 1980 for the root directory of every volume.
    let min_time = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(11 * 365 * 86_400);
    Some(match mount_point.metadata().and_then(|metadata| metadata.created()) {
        Ok(time) if time > min_time => VolumeId::Created(time),
        _ => VolumeId::MountPoint(mount_point.to_owned()),
    })
}

#[cfg(target_os = "linux")]
fn find_linux_volume_id(directory: &Path, device: u64) -> Option<VolumeId> {
    use std::os::unix::fs::MetadataExt;
    // FAT, NTFS and XFS report the device number, which depends on the order in which disks are connected.
    if let Ok(system) = rustix::fs::statvfs(directory)
        && ![0, device, device.rotate_left(32)].contains(&system.f_fsid)
    {
        return Some(VolumeId::FileSystem(system.f_fsid));
    }
    let mut links = std::fs::read_dir("/dev/disk/by-uuid").ok()?.flatten();
    let link = links.find(|link| link.path().metadata().is_ok_and(|metadata| metadata.rdev() == device))?;
    Some(VolumeId::Uuid(link.file_name()))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mount {
    /// Unique among the present mounts. The next mount after an unmount usually reuses it.
    pub id: u64,
    /// `MAJOR:MINOR`.
    pub device: String,
    /// The directory of the file system that appears at `path`: `/`, except for a bind mount or a subvolume.
    pub root: PathBuf,
    pub path: PathBuf,
}

/// Lists the mounts on Linux, where file notifications do not report a new one. Elsewhere it is empty.
pub fn list_mounts() -> Vec<Mount> {
    if cfg!(target_os = "linux") {
        parse_mount_table(&std::fs::read("/proc/self/mountinfo").unwrap_or_default())
    } else {
        Vec::new()
    }
}

/// Parses the format of proc_pid_mountinfo(5).
fn parse_mount_table(table: &[u8]) -> Vec<Mount> {
    let parse_line = |line: &[u8]| {
        let mut fields = line.split(|&byte| byte == b' ');
        let id = str::from_utf8(fields.next()?).ok()?.parse().ok()?;
        let device = str::from_utf8(fields.nth(1)?).ok()?.to_owned();
        Some(Mount { id, device, root: unescape_path(fields.next()?)?, path: unescape_path(fields.next()?)? })
    };
    table.split(|&byte| byte == b'\n').filter_map(parse_line).collect()
}

/// Each backslash in `field` starts an octal escape of three digits.
fn unescape_path(field: &[u8]) -> Option<PathBuf> {
    let mut parts = field.split(|&byte| byte == b'\\');
    let mut path = parts.next()?.to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(3)?;
        path.push(u8::from_str_radix(str::from_utf8(digits).ok()?, 8).ok()?);
        path.extend(rest);
    }
    Some(crate::fs::path_from_bytes(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directories_on_one_volume_have_one_id() {
        let directories = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let id = get_volume_id(directories[0].path()).unwrap();
        assert_eq!(get_volume_id(directories[1].path()), Some(id));
        assert_eq!(get_volume_id(&directories[0].path().join("missing")), None);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_mounted_volume_is_listed_and_has_its_own_id() {
        assert!(list_mounts().iter().any(|mount| mount.path == Path::new("/proc")));
        assert_ne!(get_volume_id(Path::new("/proc")).unwrap(), get_volume_id(Path::new("/")).unwrap());
    }

    #[test]
    fn escapes_in_the_mount_table_are_decoded() {
        let table = b"36 35 98:0 / /media/My\\040Disk\\134a rw - ext4 /dev/sdb1 rw\n";
        assert_eq!(
            parse_mount_table(table),
            [Mount { id: 36, device: "98:0".into(), root: "/".into(), path: r"/media/My Disk\a".into() }]
        );
    }
}
