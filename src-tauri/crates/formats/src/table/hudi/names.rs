//! The names that Hudi gives to files and columns.

use uuid::Uuid;

use crate::Folder;

pub const MARKER: &str = ".hoodie_partition_metadata";
/// In the order in which they begin a file.
pub const META_COLUMNS: [&str; 5] = [
    "_hoodie_commit_time",
    "_hoodie_commit_seqno",
    "_hoodie_record_key",
    "_hoodie_partition_path",
    "_hoodie_file_name",
];

pub fn is_meta_column(name: &str) -> bool {
    META_COLUMNS.iter().chain(&["_hoodie_operation"]).any(|meta| meta.eq_ignore_ascii_case(name))
}

/// The same for a resumed run.
pub fn base_file_name(run: &str, index: usize, instant: &str) -> String {
    format!(
        "{}-0_0-0-0_{instant}.parquet",
        Uuid::new_v5(&Uuid::NAMESPACE_OID, format!("{run} {index}").as_bytes())
    )
}

/// `<file id>_<write token>_<instant>.<extension>`
pub fn is_base_file(name: &str) -> bool {
    let parts: Vec<&str> = name.rsplit_once('.').map_or("", |(stem, _)| stem).split('_').collect();
    let is_token = |token: &str| token.split('-').map(|part| part.parse::<u64>().is_ok()).eq([true; 3]);
    matches!(parts[..], [id, token, instant] if !id.starts_with('.') && is_token(token) && is_instant(instant))
}

/// `.<file id>_<instant>.log.<version>_<write token>`
pub fn is_log_file(name: &str) -> bool {
    name.starts_with('.') && is_log_name(name) && !name.ends_with(".crc") && !name.contains(".cdc")
}

/// A log, a partition's marker, or the checksum of either: the hidden files that Hudi's readers look for.
pub fn is_side_file(name: &str) -> bool {
    name.starts_with('.') && (is_log_name(name) || name.trim_start_matches('.').starts_with(&MARKER[1..]))
}

pub fn is_instant(text: &str) -> bool {
    matches!(text.len(), 14 | 17) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The instant in the name of a base file or a log.
pub fn instant_in(name: &str) -> Option<&str> {
    let stem = match is_log_file(name) {
        true => name.split_once(".log.")?.0,
        false => name.rsplit_once('.').filter(|_| is_base_file(name))?.0,
    };
    stem.rsplit('_').next()
}

/// It becomes part of an Avro name.
pub fn table_name(folder: &Folder) -> String {
    let name = folder.name().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("table_{name}") }
}

fn is_log_name(name: &str) -> bool {
    let before = name.split_once(".log.").and_then(|(before, _)| before.rsplit_once('_'));
    before.is_some_and(|(_, instant)| is_instant(instant))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_file_is_told_by_its_name() {
        let kinds = |name: &str| (is_base_file(name), is_log_file(name), is_side_file(name));
        assert_eq!(kinds(&base_file_name("run", 3, "20240101000000000")), (true, false, false));
        assert_eq!(kinds(".a-0_20240101000000000.log.1_0-1-2"), (false, true, true));
        for side in
            ["..a-0_20240101000000000.log.1_0-1-2.crc", ".a-0_20240101000000000.log.1_0-1-2.cdc", MARKER]
        {
            assert_eq!(kinds(side), (false, false, true), "{side}");
        }
        for other in [
            "my_data_0.parquet",
            "orders_eu_20240102000000.parquet",
            ".app.log.1.crc",
            ".a-0_0-0-0_20240101000000000.parquet.crc",
        ] {
            assert_eq!(kinds(other), (false, false, false), "{other}");
        }
    }
}
