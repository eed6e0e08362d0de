//! Between a path on this machine and its `file:` location. A path's own shape says whether it is Windows', so
//! a backslash in another system's file name stays what it is.

/// Whether a location is a URL, and not a path on this machine.
pub fn is_url(location: &str) -> bool {
    location.contains("://")
}

/// A folder's path or URL, as the inventory spells it.
pub fn url_of(folder: &str) -> String {
    super::canonical(&if is_url(folder) { folder.into() } else { file_location(folder) })
}

/// With `/` between its names.
pub fn with_slashes(path: &str) -> String {
    let plain = path.strip_prefix(r"\\?\").filter(|rest| has_drive(rest)).unwrap_or(path);
    if has_drive(plain) || plain.starts_with(r"\\") { plain.replace('\\', "/") } else { path.into() }
}

/// As Hadoop spells it: with one slash, and nothing escaped.
pub fn file_location(path: &str) -> String {
    format!("file:/{}", with_slashes(path).trim_start_matches('/'))
}

/// The path that a canonical `file://` URL stands for.
pub fn file_path(url: &str) -> Option<&str> {
    let path = url.strip_prefix("file://")?;
    Some(path.strip_prefix('/').filter(|rest| has_drive(rest)).unwrap_or(path))
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::canonical;

    #[test]
    fn a_path_of_any_system_comes_back_from_its_location() {
        for (path, location, back) in [
            ("/data/orders", "file:/data/orders", "/data/orders"),
            (r"/data/a\b", r"file:/data/a\b", r"/data/a\b"),
            (r"C:\data\orders", "file:/C:/data/orders", "C:/data/orders"),
            (r"\\?\C:\data\orders", "file:/C:/data/orders", "C:/data/orders"),
            (r"d:\data\metadata/v1.json", "file:/d:/data/metadata/v1.json", "d:/data/metadata/v1.json"),
        ] {
            assert_eq!(file_location(path), location);
            assert_eq!(file_path(&canonical(location)), Some(back));
        }
        assert_eq!(file_path("s3://lake/orders"), None);
    }

    #[test]
    fn a_table_on_a_windows_drive_can_be_registered() {
        let statements = crate::iceberg_registrations("sales.orders", r"C:\lake\orders\metadata/v1.json");
        let all = serde_json::to_string(&statements).unwrap();
        assert!(all.contains("table_location => 'file:///C:/lake/orders'"), "{all}");
    }
}
