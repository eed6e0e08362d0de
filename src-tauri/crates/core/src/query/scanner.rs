//! One pass over the tokens, with a frame for each open parenthesis.

use foldhash::HashMap;

use super::tokens::{Flaw, Kind, Token};

const QUERY_STARTS: [&str; 5] = ["SELECT", "WITH", "FROM", "TABLE", "VALUES"];
const SET_OPERATORS: [&str; 4] = ["UNION", "INTERSECT", "EXCEPT", "MINUS"];
const AFTER_FROM: [&str; 6] = ["WHERE", "HAVING", "QUALIFY", "WINDOW", "LIMIT", "OFFSET"];

/// Each name in its parts.
#[derive(Default)]
pub struct Names {
    pub relations: Vec<Vec<String>>,
    pub calls: Vec<Vec<String>>,
    pub has_dynamic_name: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// Where a query may begin.
    Start,
    Expression,
    /// Where a common table expression's name comes next.
    CteName,
    /// Between that name and the end of its query.
    Cte,
    AfterCte,
    Relation,
    /// In a FROM clause, where a comma leads to another relation.
    From,
    /// Among an inline table's rows, which commas also part.
    Rows,
}

struct Frame {
    place: Place,
    offset: usize,
    /// Only in a query does FROM name a relation, as it does not in `extract(day FROM x)`.
    is_query: bool,
    holds_query: bool,
    is_recursive: bool,
    /// Unless it is recursive, a CTE hides tables only after its own query.
    next_cte: Option<String>,
    ctes: Vec<String>,
}

struct Scanner<'a> {
    tokens: &'a [Token<'a>],
    at: usize,
    frame: Frame,
    outer: Vec<Frame>,
    /// How many CTEs of each name are in scope.
    ctes: HashMap<String, usize>,
    names: Names,
}

pub fn scan(tokens: &[Token]) -> Result<Names, Flaw> {
    let frame = Frame::new(Place::Start, 0);
    let mut scanner = Scanner {
        tokens,
        at: 0,
        frame,
        outer: Vec::new(),
        ctes: HashMap::default(),
        names: Names::default(),
    };
    while let Some(token) = tokens.get(scanner.at) {
        match token.text {
            "(" => scanner.open(token),
            ")" => {
                scanner.close().ok_or(Flaw { what: "a parenthesis closes nothing", offset: token.offset })?
            }
            _ => scanner.step(token),
        }
    }
    match scanner.outer.is_empty() {
        true => Ok(scanner.names),
        false => Err(Flaw { what: "a parenthesis is never closed", offset: scanner.frame.offset }),
    }
}

impl Frame {
    fn new(place: Place, offset: usize) -> Self {
        Self {
            place,
            offset,
            is_query: false,
            holds_query: false,
            is_recursive: false,
            next_cte: None,
            ctes: Vec::new(),
        }
    }
}

impl Scanner<'_> {
    fn open(&mut self, token: &Token) {
        let is_subquery = self.peek(1, &QUERY_STARTS) && !self.peek(2, &[".", ")", ","]);
        let place = match self.frame.place {
            _ if self.peek(-1, &["TRIM"]) => Place::Expression,
            Place::Relation if !is_subquery => Place::Relation,
            _ => Place::Start,
        };
        self.frame.place = match self.frame.place {
            Place::Relation => Place::From,
            Place::Start | Place::AfterCte => Place::Expression,
            other => other,
        };
        self.outer.push(std::mem::replace(&mut self.frame, Frame::new(place, token.offset)));
        self.at += 1;
    }

    fn close(&mut self) -> Option<()> {
        let inner = std::mem::replace(&mut self.frame, self.outer.pop()?);
        for name in inner.ctes {
            *self.ctes.entry(name).or_insert(1) -= 1;
        }
        let holds_query = inner.is_query || inner.holds_query;
        self.frame.holds_query |= holds_query;
        if self.frame.place == Place::Cte && holds_query {
            self.frame.place = Place::AfterCte;
            self.bring_cte_into_scope();
        }
        self.at += 1;
        Some(())
    }

    fn step(&mut self, token: &Token) {
        let place = self.frame.place;
        let is_start = matches!(place, Place::Start | Place::AfterCte);
        // `o.from` and `json:from` are a column and a field.
        let is_keyword = |words: &[&str]| {
            token.is_any(words) && !self.peek(-1, &[".", ":", "AS"]) && !self.peek(1, &["."])
        };
        let is_comparison = self.peek(-1, &["DISTINCT"]) && self.peek(-2, &["IS", "NOT"]);
        let (next, is_query) = match place {
            Place::CteName if is_keyword(&["RECURSIVE"]) && !self.peek(1, &["AS", "("]) => {
                self.frame.is_recursive = true;
                (place, true)
            }
            Place::CteName => {
                self.frame.next_cte = token.name().map(|name| name.to_lowercase());
                if self.frame.is_recursive {
                    self.bring_cte_into_scope();
                }
                (Place::Cte, true)
            }
            Place::Cte => (place, true),
            Place::AfterCte if token.is(",") => (Place::CteName, true),
            Place::Relation if is_keyword(&["LATERAL"]) || (is_keyword(&["STREAM"]) && self.is_stream()) => {
                (place, true)
            }
            Place::Relation if is_keyword(&["VALUES"]) => (Place::Rows, true),
            Place::Relation => return self.relation(),
            _ if is_start && is_keyword(&["WITH"]) => (Place::CteName, true),
            _ if is_start && is_keyword(&["TABLE", "FROM"]) && !self.peek(1, &[")", ","]) => {
                (Place::Relation, true)
            }
            _ if is_start && is_keyword(&["VALUES"]) => (Place::Rows, true),
            Place::Start if is_keyword(&["ALL", "DISTINCT"]) && self.peek(-1, &SET_OPERATORS) => {
                (place, false)
            }
            _ if is_keyword(&["SELECT"]) => (Place::Expression, true),
            _ if is_keyword(&SET_OPERATORS) => (Place::Start, false),
            _ if self.frame.is_query && is_keyword(&["FROM", "JOIN"]) && !is_comparison => {
                (Place::Relation, true)
            }
            Place::From if token.is(",") => (Place::Relation, true),
            Place::From | Place::Rows if is_keyword(&AFTER_FROM) || self.peek(1, &["BY"]) => {
                (Place::Expression, false)
            }
            // Its commas part the generated columns.
            Place::From | Place::Rows if is_keyword(&["LATERAL"]) && self.peek(1, &["VIEW"]) => {
                (Place::Expression, false)
            }
            Place::Rows if token.kind == Kind::Word && (token.is("AS") || self.peek(-1, &[")"])) => {
                (Place::From, true)
            }
            _ => return self.expression(if is_start { Place::Expression } else { place }),
        };
        (self.frame.place, self.frame.is_query) = (next, self.frame.is_query || is_query);
        self.at += 1;
    }

    fn relation(&mut self) {
        (self.frame.place, self.frame.is_query) = (Place::From, true);
        let parts = self.name();
        match &parts[..] {
            [] => {}
            [word] if word.eq_ignore_ascii_case("IDENTIFIER") && self.peek(0, &["("]) => {
                self.names.has_dynamic_name = true;
                let literal = self
                    .tokens
                    .get(self.at + 1)
                    .filter(|token| token.kind == Kind::Text && self.peek(2, &[")"]));
                let parts = literal.map(|token| {
                    token.inner().split('.').map(|part| part.trim_matches('`').into()).collect()
                });
                self.names.relations.extend(parts);
            }
            _ if self.peek(0, &["("]) => self.names.calls.push(parts),
            [name] if self.ctes.get(&name.to_lowercase()).is_some_and(|count| *count > 0) => {}
            _ => self.names.relations.push(parts),
        }
    }

    fn expression(&mut self, place: Place) {
        self.frame.place = place;
        let parts = self.name();
        if !parts.is_empty() && self.peek(0, &["("]) {
            self.names.has_dynamic_name |=
                matches!(&parts[..], [word] if word.eq_ignore_ascii_case("IDENTIFIER"));
            self.names.calls.push(parts);
        }
    }

    /// Takes a dotted name. Any other token is passed over, and gives no parts.
    fn name(&mut self) -> Vec<String> {
        let mut parts = Vec::from_iter(self.tokens[self.at].name());
        self.at += 1;
        while !parts.is_empty() && self.peek(0, &["."]) {
            let Some(part) = self.tokens.get(self.at + 1).and_then(Token::name) else { break };
            parts.push(part);
            self.at += 2;
        }
        parts
    }

    /// `STREAM s.t` and `STREAM (t)`, and not a table named `stream` with its alias.
    fn is_stream(&self) -> bool {
        self.peek(1, &["("]) || self.peek(2, &["."])
    }

    fn bring_cte_into_scope(&mut self) {
        if let Some(name) = self.frame.next_cte.take() {
            *self.ctes.entry(name.clone()).or_default() += 1;
            self.frame.ctes.push(name);
        }
    }

    fn peek(&self, distance: isize, texts: &[&str]) -> bool {
        self.at
            .checked_add_signed(distance)
            .and_then(|at| self.tokens.get(at))
            .is_some_and(|token| token.is_any(texts))
    }
}
