//! Identifies the volumes in and around one source directory.

use std::path::Path;
use std::time::UNIX_EPOCH;

use platform::fs::path_to_bytes;
use platform::volume::{Mount, VolumeId, get_device, get_volume_id, list_mounts};
use rustc_hash::FxHashMap;

/// Lists the mounts that hold `root` or lie inside it.
pub fn select_mounts(mounts: &[Mount], root: &Path) -> Vec<Mount> {
    mounts
        .iter()
        .filter(|mount| root.starts_with(&mount.path) || mount.path.starts_with(root))
        .cloned()
        .collect()
}

#[derive(PartialEq, Eq, Hash)]
enum CacheKey {
    Mount(u64),
    Device(u64),
}

/// A snapshot: it does not notice a later mount or unmount.
pub struct Volumes {
    mounts: Vec<Mount>,
    ids: FxHashMap<CacheKey, Option<i64>>,
}

impl Volumes {
    pub fn new(root: &Path) -> Self {
        Self { mounts: select_mounts(&list_mounts(), root), ids: FxHashMap::default() }
    }

    /// Returns the id of the volume at which `directory` is, or would be created. A bind mount has another
    /// id than its source.
    pub fn get_id(&mut self, directory: &Path) -> Option<i64> {
        let enclosing = self.mounts.iter().filter(|mount| directory.starts_with(&mount.path));
        let (key, path, subtree) = match enclosing.max_by_key(|mount| mount.path.as_os_str().len()) {
            Some(mount) => (CacheKey::Mount(mount.id), mount.path.as_path(), mount.root.as_path()),
            None => {
                let (path, metadata) =
                    directory.ancestors().find_map(|path| Some((path, path.metadata().ok()?)))?;
                (CacheKey::Device(get_device(&metadata)), path, Path::new("/"))
            }
        };
        *self.ids.entry(key).or_insert_with(|| Some(hash_volume_id(&get_volume_id(path)?, subtree)))
    }
}

/// The result is stored, so it must be the same in every release.
fn hash_volume_id(id: &VolumeId, subtree: &Path) -> i64 {
    let mut hasher = blake3::Hasher::new();
    match id {
        VolumeId::FileSystem(id) => hasher.update(&id.to_le_bytes()),
        VolumeId::Uuid(uuid) => hasher.update(uuid.as_encoded_bytes()),
        VolumeId::Created(time) => {
            hasher.update(&time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos().to_le_bytes())
        }
        VolumeId::MountPoint(path) => hasher.update(path_to_bytes(path)),
    };
    i64::from_le_bytes(hasher.update(path_to_bytes(subtree)).finalize().as_bytes().as_chunks().0[0])
}
