//! Makes any text fit for the log. Lakeshift logs no secret itself, but a server's or a library's message may
//! repeat one.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::sync::Mutex;

use lakeshift_core::Secret;
use lakeshift_core::inventory::redact::{self, REDACTED};
use lakeshift_core::text::printable;

use crate::locked;

/// A shorter value, such as `true`, would blot out ordinary words.
const SHORTEST_SECRET: usize = 8;
const LONGEST_TEXT: usize = 12_000;
/// How a personal access token, an OAuth secret and a JSON web token begin.
const TOKEN_STARTS: [&str; 3] = ["dapi", "dose", "eyJ"];
const SHORTEST_TOKEN: usize = 24;
/// Spark quotes the statement after this.
const QUOTED_STATEMENT: &str = "== SQL";

/// The secrets that this process has handled.
static KNOWN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub fn keep_out(secret: &Secret) {
    if secret.expose().len() >= SHORTEST_SECRET {
        locked(&KNOWN).insert(secret.expose().into());
    }
}

pub fn keep_out_variables(variables: impl Iterator<Item = (OsString, OsString)>) {
    for (name, value) in variables {
        // The shell's `PWD` is a folder.
        if name != "PWD" && redact::is_secret_key(&name.to_string_lossy()) {
            keep_out(&Secret::new(value.to_string_lossy()));
        }
    }
}

/// Further lines are indented, so that no text can forge a record.
pub fn scrubbed(text: &str) -> String {
    let mut text = text.split(QUOTED_STATEMENT).next().unwrap_or_default().to_owned();
    // In this order, a secret goes before one that it starts with.
    for secret in locked(&KNOWN).iter().rev() {
        text = text.replace(secret, REDACTED);
    }
    let lines: Vec<_> = text.lines().map(|line| printable(&redact::text(&without_tokens(line)))).collect();
    let mut text = lines.join("\n    ");
    if text.len() > LONGEST_TEXT {
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        text.push('…');
    }
    text
}

fn without_tokens(line: &str) -> String {
    let ends_word = |character: char| !character.is_ascii_alphanumeric() && !"-._~+/".contains(character);
    let (mut safe, mut follows_scheme) = (String::new(), false);
    for piece in line.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word);
        let is_token =
            word.len() >= SHORTEST_TOKEN && TOKEN_STARTS.iter().any(|start| word.starts_with(start));
        let is_hidden = is_token || (follows_scheme && word.len() >= SHORTEST_SECRET);
        safe.extend([if is_hidden { REDACTED } else { word }, &piece[word.len()..]]);
        follows_scheme = piece.eq_ignore_ascii_case("bearer ") || piece == "Basic ";
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_and_the_rest_stays() {
        keep_out(&Secret::new(" from-the-keyring\n"));
        let variables =
            [("AWS_SECRET_ACCESS_KEY", "wJalr/K7MDENG"), ("PWD", "/data/orders"), ("A_TOKEN", "no")];
        keep_out_variables(variables.into_iter().map(|(name, value)| (name.into(), value.into())));

        for (text, safe) in [
            ("The server refused from-the-keyring.", "The server refused #."),
            ("Bad key wJalr/K7MDENG for /data/orders: no", "Bad key # for /data/orders: no"),
            ("Invalid token `dapi0123456789abcdef0123456789abcdef`", "Invalid token `#`"),
            ("Got eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln, expired", "Got #, expired"),
            ("Authorization: Bearer opaque-value was sent", "Authorization: Bearer # was sent"),
            ("The bearer token is missing for dose_rates", "The bearer token is missing for dose_rates"),
            (
                "Cannot read https://a.example/c?sv=1&sig=hu%2Bsh&sp=r",
                "Cannot read https://a.example/c?sv=1&sig=#&sp=r",
            ),
            (
                "Cannot reach https://ann:hush@proxy.example:3128/",
                "Cannot reach https://#@proxy.example:3128/",
            ),
            ("Syntax error\n== SQL ==\nCREATE TABLE t OPTIONS (password 'hush')", "Syntax error"),
            ("Table a\n2030-01-01 forged\u{1b}[2J", "Table a\n    2030-01-01 forged\\u{1b}[2J"),
        ] {
            assert_eq!(scrubbed(text), safe.replace('#', REDACTED));
        }
    }

    #[test]
    fn a_long_text_is_cut_between_characters() {
        assert_eq!(
            scrubbed(&format!("a{}", "ø".repeat(LONGEST_TEXT))).len(),
            LONGEST_TEXT - 1 + '…'.len_utf8()
        );
    }
}
