//! Reads from `SHOW CREATE TABLE` the rules and layout that nothing else reports.

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Token {
    Word(String),
    Quoted(String),
    Literal,
    Symbol(char),
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Ddl {
    /// Each column with a rule that only its present format enforces.
    pub column_rules: Vec<(String, ColumnRule)>,
    pub partitioned_by: Vec<String>,
    /// Partition transforms, such as `days(ts)`.
    pub transforms: Vec<String>,
    pub clustered_by: Vec<String>,
    /// Whether it names a row filter or a column mask.
    pub has_policy: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColumnRule {
    Generated,
    Identity,
    Default,
    Collation,
}

impl Ddl {
    pub fn parse(sql: &str) -> Self {
        let tokens = tokens(sql);
        let top: Vec<usize> = at_top_level(&tokens).collect();
        let after = |first: &str, second: &str| {
            let is_start =
                |at: &&usize| is_word(tokens.get(**at), first) && is_word(tokens.get(**at + 1), second);
            top.iter().find(is_start).map(|at| &tokens[at + 2..])
        };
        let mut ddl = Self { has_policy: after("ROW", "FILTER").is_some(), ..Self::default() };

        let columns =
            tokens.iter().position(|token| *token == Token::Symbol('(')).map(|start| items(&tokens[start..]));
        for (name, rest) in columns.into_iter().flatten().filter_map(<[Token]>::split_first) {
            let has = |word: &str| at_top_level(rest).any(|at| is_word(rest.get(at), word));
            let rule = match () {
                () if has("GENERATED") && has("IDENTITY") => Some(ColumnRule::Identity),
                () if has("GENERATED") => Some(ColumnRule::Generated),
                () if has("DEFAULT") => Some(ColumnRule::Default),
                () => None,
            };
            let is_collated = rest
                .windows(2)
                .any(|pair| is_word(pair.first(), "COLLATE") && !is_word(pair.get(1), "UTF8_BINARY"));
            let rules = rule.into_iter().chain(is_collated.then_some(ColumnRule::Collation));
            ddl.column_rules.extend(rules.map(|rule| (text(std::slice::from_ref(name)), rule)));
            ddl.has_policy |= has("MASK");
        }
        for item in after("PARTITIONED", "BY").map(items).unwrap_or_default() {
            match item {
                [_, Token::Symbol('(' | '.'), ..] => ddl.transforms.push(text(item)),
                _ => ddl.partitioned_by.extend(item.get(..1).map(text)),
            }
        }
        let bucketed = after("CLUSTERED", "BY").map(items).unwrap_or_default();
        ddl.transforms.extend(bucketed.into_iter().map(|column| format!("bucket({})", text(column))));
        ddl.clustered_by =
            after("CLUSTER", "BY").map(items).unwrap_or_default().into_iter().map(text).collect();
        ddl
    }
}

pub fn tokens(sql: &str) -> Vec<Token> {
    let (mut tokens, mut characters) = (Vec::new(), sql.chars().peekable());
    let is_letter = |c: &char| c.is_alphanumeric() || *c == '_';
    while let Some(first) = characters.next() {
        tokens.push(match first {
            '`' => {
                let mut name = String::new();
                while let Some(next) = characters.next() {
                    if next == '`' && characters.next_if_eq(&'`').is_none() {
                        break;
                    }
                    name.push(next);
                }
                Token::Quoted(name)
            }
            '\'' | '"' => {
                while let Some(next) = characters.next().filter(|next| *next != first) {
                    characters.next_if(|_| next == '\\');
                }
                Token::Literal
            }
            _ if is_letter(&first) => Token::Word(
                [first].into_iter().chain(std::iter::from_fn(|| characters.next_if(is_letter))).collect(),
            ),
            _ if first.is_whitespace() => continue,
            _ => Token::Symbol(first),
        });
    }
    tokens
}

/// The positions outside any brackets. Angle brackets count only outside round ones, where they cannot be comparisons.
fn at_top_level(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let (mut round, mut angle) = (0_usize, 0_usize);
    tokens.iter().enumerate().filter_map(move |(at, token)| {
        let is_top = round + angle == 0;
        match token {
            Token::Symbol('(') => round += 1,
            Token::Symbol(')') => round = round.saturating_sub(1),
            Token::Symbol('<') if round == 0 => angle += 1,
            Token::Symbol('>') if round == 0 => angle = angle.saturating_sub(1),
            _ => {}
        }
        is_top.then_some(at)
    })
}

/// The comma-separated items of the bracketed list that `tokens` starts with.
fn items(tokens: &[Token]) -> Vec<&[Token]> {
    let Some((Token::Symbol('('), inner)) = tokens.split_first() else { return Vec::new() };
    let (mut items, mut start) = (Vec::new(), 0);
    for at in at_top_level(inner) {
        if let Token::Symbol(end @ (',' | ')')) = inner[at] {
            items.push(&inner[start..at]);
            start = at + 1;
            if end == ')' {
                break;
            }
        }
    }
    items
}

fn is_word(token: Option<&Token>, wanted: &str) -> bool {
    matches!(token, Some(Token::Word(word)) if word.eq_ignore_ascii_case(wanted))
}

fn text(tokens: &[Token]) -> String {
    let spell = |token: &Token| match token {
        Token::Word(text) | Token::Quoted(text) => text.clone(),
        Token::Literal => "'…'".into(),
        Token::Symbol(',') => ", ".into(),
        Token::Symbol(symbol) => symbol.to_string(),
    };
    tokens.iter().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn rules_and_layout_are_found() {
        let ddl = Ddl::parse(
            "CREATE TABLE main.`a(b`.t (id BIGINT GENERATED BY DEFAULT AS IDENTITY (START WITH 1),
               m MAP<STRING, STRUCT<generated: INT, mask: INT>>, `is ``big` BOOLEAN GENERATED ALWAYS AS (id > 1 AND id < 9),
               s STRING COLLATE UTF8_LCASE DEFAULT 'x', plain STRING COLLATE UTF8_BINARY)
             USING iceberg PARTITIONED BY (`s`, days(ts), bucket(4, id)) CLUSTER BY (m, plain)",
        );

        let rule = |name: &str, rule| (name.to_owned(), rule);
        assert_eq!(
            ddl,
            Ddl {
                column_rules: vec![
                    rule("id", ColumnRule::Identity),
                    rule("is `big", ColumnRule::Generated),
                    rule("s", ColumnRule::Default),
                    rule("s", ColumnRule::Collation),
                ],
                partitioned_by: vec!["s".into()],
                transforms: vec!["days(ts)".into(), "bucket(4, id)".into()],
                clustered_by: vec!["m".into(), "plain".into()],
                has_policy: false,
            }
        );
    }

    #[test]
    fn comments_and_names_that_imitate_rules_are_not_rules() {
        let sql = r"CREATE TABLE t (generated INT COMMENT 'it\'s GENERATED ALWAYS AS (x), MASK f', `mask` INT)
                    COMMENT 'PARTITIONED BY (days(ts)) WITH ROW FILTER f'";
        assert_eq!(Ddl::parse(sql), Ddl::default());
    }

    #[test]
    fn a_filter_or_mask_is_found() {
        for sql in
            ["CREATE TABLE t (a INT MASK main.s.f)", "CREATE TABLE t (a INT) WITH ROW FILTER main.s.f ON (a)"]
        {
            assert!(Ddl::parse(sql).has_policy, "{sql}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn nothing_is_found_that_the_text_lacks(sql in "(PARTITIONED BY|CLUSTER BY|[(),<>`'\\\\ a]){0,20}") {
            let ddl = Ddl::parse(&sql);
            prop_assert!(ddl.column_rules.is_empty() && !ddl.has_policy);
            prop_assert!(sql.contains("PARTITIONED BY") || (ddl.partitioned_by.is_empty() && ddl.transforms.is_empty()));
        }
    }
}
