//! Spark SQL as tokens, without its comments and white space.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, a bare name or a number. Spark lets a name start with a digit.
    Word,
    Quoted,
    Text,
    Symbol,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    /// With its quotes.
    pub text: &'a str,
    pub offset: usize,
}

pub struct Flaw {
    pub what: &'static str,
    pub offset: usize,
}

impl Flaw {
    pub fn describe(&self, sql: &str) -> String {
        let before = &sql[..self.offset];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        format!("{} at line {}, column {column}", self.what, before.split('\n').count())
    }
}

impl Token<'_> {
    /// Whether it is this keyword or symbol.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn name(&self) -> Option<String> {
        match self.kind {
            Kind::Word => Some(self.text.into()),
            Kind::Quoted => Some(self.inner().replace("``", "`")),
            Kind::Text | Kind::Symbol => None,
        }
    }

    pub fn inner(&self) -> &str {
        let quoted = self.text.trim_start_matches(['r', 'R']);
        quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default()
    }
}

pub fn tokens(sql: &str) -> Result<Vec<Token<'_>>, Flaw> {
    let (mut tokens, mut offset) = (Vec::new(), 0);
    while let Some(first) = sql[offset..].chars().next() {
        let rest = &sql[offset..];
        let open = |what| Flaw { what, offset };
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let (kind, length) = match rest.as_bytes() {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            [b'-', b'-', ..] => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
            [b'/', b'*', ..] => (None, comment_length(rest).ok_or(open("a comment is never closed"))?),
            [b'r' | b'R', quote @ (b'\'' | b'"'), ..] => (
                Some(Kind::Text),
                rest[2..].find(char::from(*quote)).ok_or(open("a string is never closed"))? + 3,
            ),
            [b'\'' | b'"', ..] => {
                (Some(Kind::Text), text_length(rest).ok_or(open("a string is never closed"))?)
            }
            [b'`', ..] => {
                (Some(Kind::Quoted), quoted_length(rest).ok_or(open("a backtick is never closed"))?)
            }
            _ if is_letter(first) => (Some(Kind::Word), rest.find(|c| !is_letter(c)).unwrap_or(rest.len())),
            _ => (Some(Kind::Symbol), first.len_utf8()),
        };
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], offset }));
        offset += length;
    }
    Ok(tokens)
}

/// Comments nest.
fn comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0_usize, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

fn text_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn quoted_length(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        at += text[at..].find('`')? + 1;
        if !text[at..].starts_with('`') {
            return Some(at);
        }
        at += 1;
    }
}
