//! Spark SQL as tokens, without its comments and white space.

use std::borrow::Cow;
use std::ops::Range;

/// Each level takes a scope in memory.
const MAX_NESTING: usize = 100_000;
const TOO_DEEP: &str = "parentheses nest deeper than 100,000 levels";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a bare name. Spark lets a name start with a digit.
    Word,
    Quoted,
    Number,
    Text,
    Symbol,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    /// With its quotes.
    pub text: &'a str,
    pub offset: usize,
    /// The position of the next token, or of the one after the bracket that closes this one.
    pub after: usize,
}

/// Its brackets are balanced.
pub struct Tokens<'a> {
    pub sql: &'a str,
    pub list: Vec<Token<'a>>,
    /// What each `/*+ … */` holds, with the position of the token after it.
    pub hints: Vec<(usize, Range<usize>)>,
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

impl<'a> Token<'a> {
    /// Whether it is this keyword or symbol.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }

    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }

    /// Unquoted, in lower case.
    pub fn name(&self) -> Cow<'a, str> {
        let text = if self.kind == Kind::Quoted { self.inner() } else { self.text };
        match text.bytes().any(|byte| byte.is_ascii_uppercase() || byte == b'`' || !byte.is_ascii()) {
            true => text.replace("``", "`").to_lowercase().into(),
            false => text.into(),
        }
    }

    /// What a string or a quoted name holds.
    pub fn value(&self) -> String {
        if self.kind == Kind::Quoted {
            return self.inner().replace("``", "`");
        }
        let has_escapes = self.text.starts_with(['\'', '"']);
        let mut letters = self.inner().chars();
        let next =
            || letters.next().and_then(|c| if has_escapes && c == '\\' { letters.next() } else { Some(c) });
        std::iter::from_fn(next).collect()
    }

    fn inner(&self) -> &'a str {
        let quoted = self.text.trim_start_matches(['r', 'R']);
        quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default()
    }
}

impl<'a> Tokens<'a> {
    pub fn of(sql: &'a str, span: Range<usize>) -> Result<Self, Flaw> {
        let mut tokens = Self { sql, list: Vec::with_capacity(span.len() / 4), hints: Vec::new() };
        let (mut offset, mut open) = (span.start, Vec::new());
        while offset < span.end {
            let (rest, position) = (&sql[offset..span.end], tokens.list.len());
            let flaw = |what| Flaw { what, offset };
            let follows_name = tokens.list.last().is_some_and(|last| last.is_name() && last.end() == offset);
            let (kind, length) = first_token(rest, follows_name).map_err(flaw)?;
            let text = &rest[..length];
            match text {
                "(" | "[" if open.len() == MAX_NESTING => return Err(flaw(TOO_DEEP)),
                "(" | "[" => open.push(position),
                ")" | "]" => {
                    let partner = if text == ")" { "(" } else { "[" };
                    let opener = open.pop().filter(|opener| tokens.list[*opener].text == partner);
                    tokens.list[opener.ok_or(flaw("a parenthesis closes nothing"))?].after = position + 1;
                }
                ";" if !open.is_empty() => break,
                _ if text.starts_with("/*+") => {
                    tokens.hints.push((position, offset + 3..offset + length - 2))
                }
                _ => {}
            }
            tokens.list.extend(kind.map(|kind| Token { kind, text, offset, after: position + 1 }));
            offset += length;
        }
        match open.pop() {
            Some(at) => Err(Flaw { what: "a parenthesis is never closed", offset: tokens.list[at].offset }),
            None => Ok(tokens),
        }
    }
}

/// Its kind, unless it is a comment or white space, and its length.
fn first_token(text: &str, follows_name: bool) -> Result<(Option<Kind>, usize), &'static str> {
    const OPEN_STRING: &str = "a string is never closed";
    let first = text.chars().next().unwrap_or_default();
    Ok(match text.as_bytes() {
        _ if first.is_whitespace() || first == '\u{feff}' => (None, first.len_utf8()),
        [b'-', b'-', ..] => (None, line_comment_length(text)),
        [b'/', b'*', ..] => (None, comment_length(text).ok_or("a comment is never closed")?),
        [b'r' | b'R', quote @ (b'\'' | b'"'), ..] => {
            (Some(Kind::Text), text[2..].find(char::from(*quote)).ok_or(OPEN_STRING)? + 3)
        }
        [b'\'' | b'"', ..] => (Some(Kind::Text), text_length(text).ok_or(OPEN_STRING)?),
        [b'$', b'$', ..] => (Some(Kind::Text), text[2..].find("$$").ok_or(OPEN_STRING)? + 4),
        [b'`', ..] => (Some(Kind::Quoted), quoted_length(text).ok_or("a backtick is never closed")?),
        [b'.', b'0'..=b'9', ..] if !follows_name => (Some(Kind::Number), 1 + word_length(&text[1..])?),
        [b'-' | b'=' | b'|', b'>', ..] | [b':', b':', ..] => (Some(Kind::Symbol), 2),
        _ => match word_length(text)? {
            0 => (Some(Kind::Symbol), first.len_utf8()),
            length if !text[..length].bytes().all(|byte| byte.is_ascii_digit()) => (Some(Kind::Word), length),
            length if text[length..].starts_with('.') => {
                (Some(Kind::Number), length + 1 + word_length(&text[length + 1..])?)
            }
            length => (Some(Kind::Number), length),
        },
    })
}

/// A `${variable}` is part of the word that it stands in.
fn word_length(text: &str) -> Result<usize, &'static str> {
    let mut at = 0;
    loop {
        at += text[at..].find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len() - at);
        if !text[at..].starts_with("${") {
            return Ok(at);
        }
        at += text[at..].find('}').ok_or("a variable is never closed")? + 1;
    }
}

/// A backslash carries it over a line feed.
fn line_comment_length(text: &str) -> usize {
    let mut ends = text.match_indices(['\n', '\r']);
    ends.find(|(at, end)| *end == "\r" || !text[..*at].ends_with('\\')).map_or(text.len(), |(at, _)| at)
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
