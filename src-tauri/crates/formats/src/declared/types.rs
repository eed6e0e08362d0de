//! Types as a catalog spells them, such as `map<string,array<bigint>>`.

use lakeshift_core::type_text::{is_letter, member_name};

use crate::limits::MAX_NESTING;
use crate::schema::{Field, Type, dotted};

/// `None` for a type that no table format holds, and for text that is no type.
pub fn parse(name: &str, sql: &str) -> Option<Field> {
    let mut parser = Parser { rest: sql, has_length_limit: false };
    let field = parser.field(name, 1)?;
    let limited_type = parser.has_length_limit.then(|| sql.to_owned());
    parser.rest.trim().is_empty().then_some(Field { limited_type, ..field })
}

/// `variants` are dotted names. Types that SQL lacks are spelled as a copy holds them.
pub fn spell(field: &Field, parent: &str, variants: &[String]) -> String {
    let column = dotted(parent, &field.name);
    let part = |child: &Field| spell(child, &column, variants);
    let joined =
        |spell: &dyn Fn(&Field) -> String| field.children.iter().map(spell).collect::<Vec<_>>().join(",");
    match field.data_type {
        _ if variants.contains(&column) => "variant".into(),
        Type::Byte => "tinyint".into(),
        Type::Short => "smallint".into(),
        Type::Long => "bigint".into(),
        Type::Uuid | Type::Fixed(_) => "binary".into(),
        Type::List => format!("array<{}>", joined(&part)),
        Type::Map => format!("map<{}>", joined(&part)),
        Type::Struct => {
            format!("struct<{}>", joined(&|member| format!("{}:{}", member_name(&member.name), part(member))))
        }
        other => other.to_string(),
    }
}

struct Parser<'a> {
    rest: &'a str,
    has_length_limit: bool,
}

impl Parser<'_> {
    fn field(&mut self, name: &str, depth: usize) -> Option<Field> {
        let word = self.word().filter(|_| depth <= MAX_NESTING)?.to_lowercase();
        let data_type = match word.as_str() {
            "array" => Type::List,
            "map" => Type::Map,
            "struct" => Type::Struct,
            _ => return Some(Field::new(name, self.primitive(&word)?)),
        };
        self.take('<')?;
        let mut children = Vec::new();
        match data_type {
            Type::List => children.push(self.field("element", depth + 1)?),
            Type::Map => {
                children.push(Field { nullable: false, ..self.field("key", depth + 1)? });
                self.take(',')?;
                children.push(self.field("value", depth + 1)?);
            }
            _ => {
                while children.is_empty() || self.take(',').is_some() {
                    let member = self.name()?;
                    self.take(':');
                    children.push(self.field(&member, depth + 1)?);
                }
            }
        }
        self.take('>').map(|()| Field { children, ..Field::new(name, data_type) })
    }

    fn primitive(&mut self, word: &str) -> Option<Type> {
        let mut arguments = None;
        if self.take('(').is_some() {
            let (inside, rest) = self.rest.split_once(')')?;
            (arguments, self.rest) = (Some(inside), rest);
        }
        match (word, arguments) {
            ("char" | "varchar", Some(_)) => {
                self.has_length_limit = true;
                Some(Type::String)
            }
            ("decimal" | "dec" | "numeric", _) => {
                format!("decimal({})", arguments.unwrap_or("10")).parse().ok()
            }
            (_, Some(_)) => None,
            ("real", None) => Some(Type::Float),
            ("timestamp_ltz", None) => Some(Type::Timestamp),
            (other, None) => other.parse().ok(),
        }
    }

    fn name(&mut self) -> Option<String> {
        let mut pieces = Vec::new();
        self.rest = self.rest.trim_start();
        while let Some(inside) = self.rest.strip_prefix('`') {
            let (piece, rest) = inside.split_once('`')?;
            pieces.push(piece);
            self.rest = rest;
        }
        if pieces.is_empty() { self.word() } else { Some(pieces.join("`")) }
    }

    fn word(&mut self) -> Option<String> {
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(text.find(|c| !is_letter(c)).unwrap_or(text.len()));
        self.rest = rest;
        (!word.is_empty()).then(|| word.into())
    }

    fn take(&mut self, symbol: char) -> Option<()> {
        self.rest = self.rest.trim_start().strip_prefix(symbol)?;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_is_spelled_one_way_or_refused() {
        let endless = "array<".repeat(100_000);
        let cases = [
            ("LONG", Some("bigint")),
            ("decimal", Some("decimal(10,0)")),
            ("map<varchar(3), ARRAY<decimal(5, 2)>>", Some("map<string,array<decimal(5,2)>>")),
            ("struct<Ab: int, `a``<,`:struct<b byte>>", Some("struct<Ab:int,`a``<,`:struct<b:tinyint>>")),
            ("decimal(39,0)", None),
            ("interval day", None),
            ("array<int>>", None),
            ("struct<>", None),
            (&endless, None),
        ];
        for (sql, expected) in cases {
            assert_eq!(parse("c", sql).map(|field| spell(&field, "", &[])).as_deref(), expected);
        }
    }
}
