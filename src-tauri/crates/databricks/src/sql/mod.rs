//! Databricks SQL as text. Every name and value that enters a statement passes through here.

pub mod ddl;
mod name;
pub mod types;

pub use lakeshift_core::sql_text::{identifier, identifiers, literal};
pub use lakeshift_core::type_text;
use lakeshift_core::{ErrorCode, Problem};
pub use name::{Name, split_name};

/// `'key' = 'value', …`, as properties and tags take them.
pub fn pairs<K: AsRef<str>, V: AsRef<str>>(pairs: impl IntoIterator<Item = (K, V)>) -> String {
    let pair = |(key, value): (K, V)| format!("{} = {}", literal(key.as_ref()), literal(value.as_ref()));
    pairs.into_iter().map(pair).collect::<Vec<_>>().join(", ")
}

/// The files in a folder as a relation. `pattern` is a glob that follows the folder's URL.
pub fn files_at(folder: &str, pattern: &str) -> String {
    let escape = |c: char| "*?[]{}\\".contains(c).then_some('\\').into_iter().chain([c]);
    let folder = if pattern.is_empty() { folder } else { folder.trim_end_matches('/') };
    format!("binaryFile.{}", identifier(&(folder.chars().flat_map(escape).collect::<String>() + pattern)))
}

/// Only a literal can escape `${`.
pub fn without_variables(sql: String) -> Result<String, Problem> {
    let Some(at) = sql.find("${") else { return Ok(sql) };
    let start: String = sql[at..].chars().take(20).collect();
    let message = format!("The warehouse would replace the start of `{start}` by a variable");
    Err(Problem::new(ErrorCode::Unsupported, message, "Take the `${` out of that name or query."))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::ddl::{Token, tokens};
    use super::*;

    #[test]
    fn text_is_escaped_as_databricks_documents() {
        assert_eq!(literal("it's C:\\ø\n${x} $5"), r"'it\'s C:\\ø\u000A\u0024{x} $5'");
        assert_eq!(identifier("a`b\\'"), "`a``b\\'`");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_stays_one_token(text in "[`'\"\\\\;a ø\n(-]{0,12}") {
            let sql = format!("{} {} x", identifier(&text), literal(&text));
            prop_assert_eq!(tokens(&sql), [Token::Quoted(text), Token::Literal, Token::Word("x".into())]);
        }
    }
}
