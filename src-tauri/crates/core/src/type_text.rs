//! Types as `DESCRIBE` and Unity Catalog spell them, read so that nothing but a type can pass for one.

use serde_json::Value as Json;

use crate::sql_text::identifier;

const MAX_DEPTH: usize = 100;
const PLAIN: &str = "boolean tinyint smallint int bigint float double string binary date timestamp timestamp_ntz \
    variant void decimal char varchar time interval geometry geography";
const INTERVAL_WORDS: [&str; 7] = ["year", "month", "day", "hour", "minute", "second", "to"];

/// Spells the name of a struct's member.
type Quote = fn(&str) -> String;

/// For a statement. `None` for a shortened or unknown type.
pub fn for_sql(text: &str) -> Option<String> {
    whole(text, identifier)
}

/// The inventory's spelling.
pub fn canonical(text: &str) -> Option<String> {
    whole(text, member_name)
}

/// The type that `text` starts with, for a statement, and what follows it.
pub fn leading(text: &str) -> Option<(String, &str)> {
    let mut reader = Reader { rest: text, quote: identifier };
    Some((reader.data_type(0)?, reader.rest))
}

/// The inventory's spelling of a type, or of a field's, in Spark's JSON.
pub fn from_json(json: &Json) -> Option<String> {
    let inner = |key: &str| from_json(&json[key]);
    if let Some(name) = json.as_str() {
        return canonical(name);
    } else if json.get("name").is_some() {
        // Spark holds char and varchar as string, with the real type beside it.
        let declared = json["metadata"]["__CHAR_VARCHAR_TYPE_STRING"].as_str();
        return declared.and_then(canonical).or_else(|| inner("type"));
    }
    Some(match json["type"].as_str()? {
        "array" => format!("array<{}>", inner("elementType")?),
        "map" => format!("map<{},{}>", inner("keyType")?, inner("valueType")?),
        "struct" => {
            let member = |field: &Json| {
                Some(format!("{}:{}", member_name(field["name"].as_str()?), from_json(field)?))
            };
            let members: Option<Vec<_>> = json["fields"].as_array()?.iter().map(member).collect();
            format!("struct<{}>", members?.join(","))
        }
        _ => return None,
    })
}

pub fn member_name(name: &str) -> String {
    let is_plain = !name.is_empty() && name.chars().all(is_letter);
    if is_plain { name.into() } else { identifier(name) }
}

/// The length of the quoted name or string that `text` starts with.
pub fn quoted_length(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().peekable();
    let (_, quote) = characters.next().filter(|(_, first)| matches!(first, '`' | '\'' | '"'))?;
    loop {
        match characters.next()? {
            (_, '\\') if quote != '`' => drop(characters.next()),
            (_, '`') if quote == '`' && characters.next_if(|(_, next)| *next == '`').is_some() => {}
            (at, character) if character == quote => return Some(at + 1),
            _ => {}
        }
    }
}

pub fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn whole(text: &str, quote: Quote) -> Option<String> {
    let mut reader = Reader { rest: text, quote };
    reader.data_type(0).filter(|_| reader.rest.trim().is_empty())
}

struct Reader<'a> {
    rest: &'a str,
    quote: Quote,
}

impl Reader<'_> {
    fn data_type(&mut self, depth: usize) -> Option<String> {
        let word = self.word_if(|_| depth <= MAX_DEPTH)?.to_lowercase();
        let name = match word.as_str() {
            "array" | "map" | "struct" => return self.nested(&word, depth + 1),
            "long" => "bigint",
            "integer" => "int",
            "short" => "smallint",
            "byte" => "tinyint",
            other => PLAIN.split(' ').find(|known| *known == other)?,
        };
        let mut text = name.to_owned();
        if self.take('(') {
            let mut sizes = vec![self.word_if(|_| true)?];
            while !self.take(')') {
                self.take(',').then_some(())?;
                sizes.push(self.word_if(|_| true)?);
            }
            text += &format!("({})", sizes.join(",").to_lowercase());
        }
        let is_unit =
            |word: &str| name == "interval" && INTERVAL_WORDS.contains(&word.to_lowercase().as_str());
        while let Some(unit) = self.word_if(is_unit) {
            text += &format!(" {}", unit.to_lowercase());
        }
        if self.keyword("COLLATE") {
            let collation = self.word_if(|_| true)?.to_lowercase();
            if collation != "utf8_binary" {
                text += &format!(" collate {collation}");
            }
        }
        Some(text)
    }

    fn nested(&mut self, kind: &str, depth: usize) -> Option<String> {
        self.take('<').then_some(())?;
        let mut parts = Vec::new();
        while !self.take('>') {
            (parts.is_empty() || self.take(',')).then_some(())?;
            parts.push(if kind == "struct" { self.member(depth)? } else { self.data_type(depth)? });
        }
        let fits = matches!((kind, parts.len()), ("struct", _) | ("array", 1) | ("map", 2));
        fits.then(|| format!("{kind}<{}>", parts.join(",")))
    }

    /// Its `NOT NULL` and its comment are left out.
    fn member(&mut self, depth: usize) -> Option<String> {
        let start = self.rest.trim_start();
        let name = if start.starts_with('`') {
            let (quoted, rest) = start.split_at(quoted_length(start)?);
            self.rest = rest.strip_prefix(':')?;
            quoted[1..quoted.len() - 1].replace("``", "`")
        } else {
            let (bare, rest) = start.split_once(':').filter(|(bare, _)| !bare.contains(['<', '>', ',']))?;
            self.rest = rest;
            bare.into()
        };
        let data_type = self.data_type(depth)?;
        (!self.keyword("NOT") || self.keyword("NULL")).then_some(())?;
        if self.keyword("COMMENT") {
            let comment = self.rest.trim_start();
            self.rest = &comment[quoted_length(comment)?..];
        }
        Some(format!("{}:{data_type}", (self.quote)(&name)))
    }

    fn take(&mut self, symbol: char) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.word_if(|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    fn word_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let start = self.rest.trim_start();
        let (word, rest) = start.split_at(start.find(|c| !is_letter(c)).unwrap_or(start.len()));
        (!word.is_empty() && is_wanted(word)).then(|| {
            self.rest = rest;
            word.into()
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_spelling_of_a_type_gives_the_same_text() {
        let described =
            "struct<first name:varchar(9),10.0:map<decimal(9,2),array<bigint>>,Wait:interval day to second>";
        let as_sql = "STRUCT<`first name`: VARCHAR(9) NOT NULL COMMENT 'it\\'s >', \
                      `10.0`: MAP<DECIMAL(9, 2), ARRAY<BIGINT>>, Wait: INTERVAL DAY TO SECOND>";
        let as_json = json!({ "type": "struct", "fields": [
            { "name": "first name", "type": "string", "metadata": { "__CHAR_VARCHAR_TYPE_STRING": "varchar(9)" } },
            { "name": "10.0", "type": { "type": "map", "keyType": "decimal(9,2)", "valueType": { "type": "array", "elementType": "long" } } },
            { "name": "Wait", "type": "interval day to second" },
        ] });

        let expected = "struct<`first name`:varchar(9),`10.0`:map<decimal(9,2),array<bigint>>,Wait:interval day to second>";
        for found in [canonical(described), canonical(as_sql), from_json(&as_json)] {
            assert_eq!(found.unwrap(), expected);
        }
        assert_eq!(for_sql(described).unwrap(), expected.replace("Wait", "`Wait`"));
    }

    #[test]
    fn what_is_not_surely_a_type_is_refused() {
        let endless = "array<".repeat(100_000);
        for text in [
            "int) LOCATION 's3://x' --",
            "int, b int",
            "struct<a:struct<x:int,... 6 more fields>,b:int>",
            "struct<a:b:int>",
            "map<int>",
            "uniontype<int,string>",
            "",
            &endless,
        ] {
            assert_eq!(for_sql(text), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_member_name_survives(name in "[a`:,<> ø'\\\\]{0,5}") {
            let text = format!("struct<{}:int>", member_name(&name));
            prop_assert_eq!(canonical(&text), Some(text.clone()));
            prop_assert_eq!(for_sql(&text), Some(format!("struct<{}:int>", identifier(&name))));
        }
    }
}
