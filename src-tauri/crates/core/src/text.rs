//! Numbers and names as people read them.

/// `1234567` as `1,234,567`.
pub fn number(value: u64) -> String {
    let digits = value.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 file`, `2 files`.
pub fn count(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// A size in decimal units.
pub fn bytes(value: u64) -> String {
    if value < 1000 {
        return format!("{value} B");
    }
    let mut size = value as f64 / 1000.0;
    for unit in ["kB", "MB", "GB", "TB"] {
        if size < 999.95 {
            return format!("{size:.1} {unit}");
        }
        size /= 1000.0;
    }
    format!("{size:.1} PB")
}

/// The first few items, and how many more there are.
pub fn some_of<T: AsRef<str>>(items: &[T]) -> String {
    some_by(items, |item| item.as_ref().into())
}

/// Only those that are shown get a name.
pub(crate) fn some_by<T>(items: &[T], name: impl Fn(&T) -> String) -> String {
    const SHOWN: usize = 3;
    let shown = items.iter().take(SHOWN).map(name).collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown} and {} more", number(more as u64)),
    }
}

/// Spells out control and direction characters, so that a name cannot steer a terminal or forge a line.
pub fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let steers = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || steers {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// As one word of a POSIX shell.
pub fn shell_word(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:@".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// A text file's contents. Windows tools save UTF-16 or their own code page.
pub fn decode(bytes: &[u8]) -> String {
    likely_encoding(bytes).decode(bytes).0.into_owned()
}

/// For a file without a byte-order mark.
pub(crate) fn likely_encoding(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    match bytes {
        [_, 0, ..] => encoding_rs::UTF_16LE,
        [0, _, ..] => encoding_rs::UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    }
}

/// Catalogs and table formats compare names without their case.
pub fn is_same_name(one: &str, other: &str) -> bool {
    one == other || one.to_lowercase() == other.to_lowercase()
}

/// What was typed into a field, without the space around it.
pub fn unless_blank(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_round_into_the_next_unit() {
        let sizes = [0, 999, 1000, 999_949, 999_950, 2_500_000_000].map(bytes);
        assert_eq!(sizes, ["0 B", "999 B", "1.0 kB", "999.9 kB", "1.0 MB", "2.5 GB"]);
    }

    #[test]
    fn counts_are_grouped_and_plural() {
        assert_eq!([1, 100, 1_234_567].map(|n| count(n, "row")), ["1 row", "100 rows", "1,234,567 rows"]);
    }

    #[test]
    fn a_name_cannot_hold_an_escape_sequence() {
        assert_eq!(printable("å\u{1b}[2J\nb"), "å\\u{1b}[2J\\nb");
    }
}
