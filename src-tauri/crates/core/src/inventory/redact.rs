//! Takes secrets out of what a catalog says, before it is stored or shown.

use serde_json::Value as Json;

use super::{HiveObject, Properties};

pub const REDACTED: &str = "*********(redacted)";

/// Matched against a key's letters alone, in lower case.
const SECRET_PARTS: [&str; 17] = [
    "userinfo",
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "accesskey",
    "accountkey",
    "privatekey",
    "apikey",
    "masterkey",
    "sharedkey",
    "encryptionkey",
    "connectionstring",
    "jaasconfig",
    "authorization",
];
/// Too short to look for inside other words.
const SECRET_WORDS: [&str; 6] = ["pwd", "pass", "sas", "saskey", "sig", "signature"];

/// Kinds of key that name columns.
const TABLE_KEYS: [&str; 16] = [
    "primary",
    "foreign",
    "unique",
    "natural",
    "surrogate",
    "business",
    "record",
    "row",
    "partition",
    "sort",
    "cluster",
    "bucket",
    "distribution",
    "merge",
    "join",
    "precombine",
];

pub fn is_secret_key(key: &str) -> bool {
    let words = words(key);
    // `tokenizer` is no token.
    let letters = words.concat().replace("tokeniz", "");
    let is_a_key =
        matches!(&words[..], [.., kind, last] if last == "key" && !TABLE_KEYS.contains(&kind.as_str()));
    let is_secret = is_a_key
        || words.iter().any(|word| SECRET_WORDS.contains(&word.as_str()))
        || SECRET_PARTS.iter().any(|part| letters.contains(part));
    // A CHECK constraint is named by its author.
    is_secret && !key.starts_with("delta.constraints.")
}

/// In lower case. A capital after a small letter starts one too.
fn words(key: &str) -> Vec<String> {
    let (mut spaced, mut was_small) = (String::new(), false);
    for character in key.chars() {
        spaced.extend((was_small && character.is_ascii_uppercase()).then_some(' '));
        spaced.push(if character.is_ascii_alphabetic() { character.to_ascii_lowercase() } else { ' ' });
        was_small = character.is_ascii_lowercase();
    }
    spaced.split_whitespace().map(Into::into).collect()
}

/// Hides the passwords and signatures in any URLs, connection strings and JSON.
pub fn text(text: &str) -> String {
    let mut json = text.starts_with(['{', '[']).then(|| serde_json::from_str::<Json>(text).ok()).flatten();
    match json.as_mut().is_some_and(hide_members) {
        true => json.unwrap_or_default().to_string(),
        false => hide_parameters(&hide_passwords(text)),
    }
}

/// Gives whether there was anything to hide.
fn hide_members(json: &mut Json) -> bool {
    let hide = |(key, value): (&String, &mut Json)| {
        is_secret_key(key).then(|| *value = REDACTED.into()).is_some() || hide_members(value)
    };
    match json {
        Json::Object(members) => members.iter_mut().map(hide).filter(|hid| *hid).count() > 0,
        Json::Array(items) => items.iter_mut().map(hide_members).filter(|hid| *hid).count() > 0,
        Json::String(value) => {
            let safe = hide_parameters(&hide_passwords(value));
            std::mem::replace(value, safe) != *value
        }
        _ => false,
    }
}

pub fn properties(properties: &mut Properties) {
    for (key, value) in properties {
        if is_secret_key(key) {
            *value = REDACTED.into();
        } else if !key.starts_with("delta.constraints.") {
            *value = text(value);
        }
    }
}

pub fn object(object: &mut HiveObject) {
    properties(&mut object.properties);
    properties(&mut object.options);
    object.location = object.location.as_deref().map(without_login);
    let messages = object.error.iter_mut().map(|problem| &mut problem.message);
    for message in messages.chain(&mut object.why_no_size).chain(&mut object.why_no_grants) {
        *message = text(message);
    }
}

/// A storage URL without its `key:secret@` or its signed query. Azure's `container@` stays.
pub fn without_login(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.into() };
    let rest = login_length(rest).map_or(rest, |length| &rest[length + 1..]);
    let rest = rest.split_once('?').filter(|(_, query)| text(query) != *query).map_or(rest, |(path, _)| path);
    format!("{scheme}://{rest}")
}

/// The length of `user:password` at the start of `rest`. An AWS secret can hold slashes.
fn login_length(rest: &str) -> Option<usize> {
    let colon = rest.find([':', '/', '@', ' ']).filter(|at| rest[*at..].starts_with(':'))?;
    let after = rest[colon + 1..].split(char::is_whitespace).next()?;
    let digits = after.len() - after.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let is_port = digits > 0 && digits <= 5 && after[digits..].starts_with(['/', ';', '?']);
    let first = after.find('@').filter(|_| !is_port)?;
    let host_end = after[first..].find(['/', ';', '?']).map_or(after.len(), |end| first + end);
    Some(colon + 1 + after[..host_end].rfind('@')?)
}

fn hide_passwords(text: &str) -> String {
    let mut parts = text.split("://");
    let mut safe = parts.next().unwrap_or_default().to_owned();
    for rest in parts {
        safe += "://";
        safe += &login_length(rest).map_or(rest.into(), |length| format!("{REDACTED}{}", &rest[length..]));
    }
    // Oracle writes `jdbc:oracle:thin:user/password@host`.
    let oracle = safe.split_once("jdbc:oracle:").and_then(|(start, rest)| {
        let (driver, rest) = rest.split_once(':')?;
        let (_, host) = rest.rsplit_once('@').filter(|(login, _)| login.contains('/'))?;
        Some(format!("{start}jdbc:oracle:{driver}:{REDACTED}@{host}"))
    });
    oracle.unwrap_or(safe)
}

fn hide_parameters(text: &str) -> String {
    let (mut safe, mut rest) = (String::new(), text);
    while let Some((before, value)) = rest.split_once('=') {
        safe.extend([before, "="]);
        let key = before.trim_end().rsplit([';', '&', '?', ',', ' ', '/']).next().unwrap_or_default();
        rest = value;
        if is_secret_key(key) {
            let closer = match value.chars().next() {
                Some('{') => value.rfind('}'),
                Some(quote @ ('"' | '\'')) => value[1..].find(quote).map(|at| at + 1),
                _ => Some(0),
            };
            // Where the parameters are joined by semicolons, a password can hold an ampersand.
            let separator = if text.contains(';') { ';' } else { '&' };
            let end = closer.and_then(|from| Some(from + value[from..].find(separator)?));
            safe += REDACTED;
            rest = &value[end.unwrap_or(value.len())..];
        }
    }
    safe + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_known_by_their_keys() {
        let secret = [
            "password",
            "sfPassword",
            "personalAccessToken",
            "fs.azure.account.key.x",
            "db.pwd",
            "dbPass",
            "aws_key",
            "tokenization.api.secret",
            "basic.auth.user.info",
        ];
        let plain = ["recordkey", "primaryKey", "bypass", "passenger", "delta.constraints.token_set", "user"];
        assert!(secret.into_iter().all(is_secret_key) && !plain.into_iter().any(is_secret_key));
    }

    #[test]
    fn secrets_inside_values_are_hidden_and_the_rest_stays() {
        for (value, safe) in [
            (
                "jdbc:mysql://db:3306/x?user=a&password=hush&ssl=true",
                "jdbc:mysql://db:3306/x?user=a&password=#&ssl=true",
            ),
            (
                "jdbc:sqlserver://db:1433;user=a@b;PWD={hu;sh};x=1",
                "jdbc:sqlserver://db:1433;user=a@b;PWD=#;x=1",
            ),
            ("jdbc:sqlserver://db;password=hu&sh;x=1", "jdbc:sqlserver://db;password=#;x=1"),
            ("jdbc:oracle:oci:ann/hush@db", "jdbc:oracle:oci:#@db"),
            (r#"{"db":[{"user":"ann","password":"hush"}]}"#, r##"{"db":[{"user":"ann","password":"#"}]}"##),
            ("mongodb://ann:hu@sh@db/x", "mongodb://#@db/x"),
            ("jdbc:oracle:thin:ann/hush@db:1521:x", "jdbc:oracle:thin:#@db:1521:x"),
            ("Cannot open s3a://KEY:hu/sh@lake/x now", "Cannot open s3a://#@lake/x now"),
            ("abfss://raw@acct.dfs.core.windows.net/a=1", "abfss://raw@acct.dfs.core.windows.net/a=1"),
            ("å=ø, token=é", "å=ø, token=#"),
        ] {
            assert_eq!(text(value), safe.replace('#', REDACTED));
        }
    }

    #[test]
    fn a_location_loses_its_login() {
        assert_eq!(without_login("s3a://KEY:hu/sh@lake/x"), "s3a://lake/x");
        assert_eq!(
            without_login("wasbs://c@a.blob.core.windows.net/x?sv=1&sig=hush"),
            "wasbs://c@a.blob.core.windows.net/x"
        );
        assert_eq!(without_login("hdfs://node:8020/home/a@b"), "hdfs://node:8020/home/a@b");
    }
}
