//! Hive-style folder names: `key=value`, percent-escaped once.

use std::fmt::Write;

use percent_encoding::percent_decode_str;

pub const NULL: &str = "__HIVE_DEFAULT_PARTITION__";
pub const MAX_FOLDER_NAME_BYTES: usize = 255;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Level {
    /// Absent in a folder such as `2024/`.
    pub key: Option<String>,
    pub value: Option<String>,
}

/// The levels of a folder path; `None` if an escape is not UTF-8.
pub fn parse(folders: &str) -> Option<Vec<Level>> {
    let decode = |text: &str| Some(percent_decode_str(text).decode_utf8().ok()?.into_owned());
    let level = |name: &str| {
        let (key, value) = match name.split_once('=') {
            Some((key, value)) if !key.is_empty() => (Some(decode(key)?), value),
            _ => (None, name),
        };
        Some(Level { key, value: if value == NULL { None } else { Some(decode(value)?) } })
    };
    folders.split_terminator('/').map(level).collect()
}

/// A folder path without its escapes, for people.
pub fn readable(folders: &str) -> String {
    percent_decode_str(&folders.replace(NULL, "null")).decode_utf8_lossy().into()
}

pub fn folder_name(key: &str, value: Option<&str>) -> String {
    format!("{}={}", escape(key), value.map_or_else(|| NULL.to_owned(), escape))
}

pub fn is_partition_folder(name: &str) -> bool {
    name.split_once('=').is_some_and(|(key, _)| !key.is_empty() && !key.starts_with('.'))
}

fn escape(text: &str) -> String {
    // Hive escapes four more characters on Windows, which forbids or trims them in names.
    let special = if cfg!(windows) { "\"#%'*/:=?\\{[]^ <>|" } else { "\"#%'*/:=?\\{[]^" };
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_ascii_control() || special.contains(character) {
            let _ = write!(escaped, "%{:02X}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_path_is_split_before_it_is_decoded_once() {
        let levels =
            parse("day=2023%2F05%2F30/q=a=b+%2541/2024/k=__HIVE_DEFAULT_PARTITION__/p=100%/").unwrap();
        let levels: Vec<_> =
            levels.iter().map(|level| (level.key.as_deref(), level.value.as_deref())).collect();
        let expected = [
            (Some("day"), Some("2023/05/30")),
            (Some("q"), Some("a=b+%41")),
            (None, Some("2024")),
            (Some("k"), None),
            (Some("p"), Some("100%")),
        ];
        assert_eq!(levels, expected);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_key_and_value_make_one_folder(key in "(?s).+", value in proptest::option::of("(?s).*")) {
            let name = folder_name(&key, value.as_deref());
            prop_assert_eq!(parse(&name), Some(vec![Level { key: Some(key), value }]));
        }
    }
}
