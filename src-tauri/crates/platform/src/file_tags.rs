//! The tags that a file manager puts on a file: Finder's on macOS, and `user.xdg.tags` on Linux.

use std::path::Path;

/// Returns no tag if the file system has no extended attributes, or if they cannot be read.
pub fn read_file_tags(path: &Path) -> Vec<String> {
    cfg_select! {
        target_os = "macos" => {
            let value = xattr::get(path, "com.apple.metadata:_kMDItemUserTags").ok().flatten().unwrap_or_default();
            let tags: Vec<String> = plist::from_bytes(&value).unwrap_or_default();
            // A second line holds the number of the tag's colour.
            tags.iter().filter_map(|tag| tag.lines().next()).map(String::from).collect()
        }
        unix => {
            let value = xattr::get(path, "user.xdg.tags").ok().flatten().unwrap_or_default();
            String::from_utf8_lossy(&value).split_terminator(',').map(String::from).collect()
        }
        _ => {
            let _ = path;
            Vec::new()
        }
    }
}
