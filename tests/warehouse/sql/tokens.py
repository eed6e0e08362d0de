"""Splits SQL into tokens by Spark's lexical rules, and walks them.

A token keeps its text and the blanks and comments before it, so what is not rewritten reaches Spark as sent.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from warehouse.errors import SqlError, rejected

BLANK = re.compile(r"(?:\s+|--[^\r\n]*)*")
COMMENT_EDGE = re.compile(r"/\*|\*/")
TOKEN = re.compile(
    r"""(?P<string>[rR]'[^']*'|[rR]"[^"]*"|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
      | (?P<quoted>`(?:[^`]|``)*`)
      | (?P<word>[A-Za-z0-9_]+)
      | (?P<symbol>[^'"`])""",
    re.VERBOSE | re.DOTALL,
)
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[01][0-7]{2}|.)", re.DOTALL)
ESCAPED = {"0": "\0", "b": "\b", "n": "\n", "r": "\r", "t": "\t", "Z": "\x1a", "%": "\\%", "_": "\\_"}
PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    lead: str = " "

    @property
    def keyword(self) -> str | None:
        return self.text.upper() if self.kind in ("word", "symbol") else None

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "quoted")

    @property
    def value(self) -> str:
        if self.kind == "quoted":
            return self.text[1:-1].replace("``", "`")
        if self.kind == "string":
            return self.text[2:-1] if self.text[0] in "rR" else ESCAPE.sub(_unescape, self.text[1:-1])
        return self.text


END = Token("end", "")


def tokenise(text: str) -> list[Token]:
    tokens, position = [], 0
    while (start := _skip_blanks(text, position)) < len(text):
        match = TOKEN.match(text, start)
        if not match:
            raise syntax_error(text[start:])
        tokens.append(Token(match.lastgroup, match[0], text[position:start]))
        position = match.end()
    while tokens and tokens[-1].keyword == ";":
        tokens.pop()
    return tokens


def render(tokens: Iterable[Token]) -> str:
    return "".join(token.lead + token.text for token in tokens)


def quote_name(parts: Iterable[str], always: bool = True) -> str:
    return ".".join(
        part if not always and PLAIN_NAME.fullmatch(part) else "`" + part.replace("`", "``") + "`"
        for part in parts
    )


def quote_text(value: str) -> str:
    # Spark would replace ${name} by a variable.
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{") + "'"


def syntax_error(near: str) -> SqlError:
    where = f"'{near[:40]}'" if near else "end of input"
    return rejected("PARSE_SYNTAX_ERROR", f"Syntax error at or near {where}.", "42601")


def bind(tokens: list[Token], parameters: list[dict[str, str]]) -> list[Token]:
    """Puts a typed literal in the place of each `:name`. Spark reports the markers that remain."""
    by_name = {parameter["name"]: parameter for parameter in parameters}
    bound: list[Token] = []
    for token in tokens:
        is_marker = len(bound) > 1 and bound[-1].keyword == ":" and token.kind == "word" and not token.lead
        # In `STRUCT<a:int>` the colon touches the name before it.
        if is_marker and token.text in by_name and (bound[-1].lead or not bound[-2].is_name):
            first, *rest = tokenise(_literal(by_name[token.text]))
            bound[-1:] = [replace(first, lead=" "), *rest]
        else:
            bound.append(token)
    return bound


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.position = tokens, 0

    def __bool__(self) -> bool:
        return self.position < len(self.tokens)

    def peek(self, offset: int = 0) -> Token:
        index = self.position + offset
        return self.tokens[index] if 0 <= index < len(self.tokens) else END

    def next(self) -> Token:
        if not self:
            raise syntax_error("")
        self.position += 1
        return self.peek(-1)

    def at(self, keywords: str) -> bool:
        return all(self.peek(offset).keyword == word for offset, word in enumerate(keywords.split()))

    def accept(self, keywords: str) -> bool:
        found = self.at(keywords)
        if found:
            self.position += len(keywords.split())
        return found

    def expect(self, keywords: str) -> None:
        if not self.accept(keywords):
            raise syntax_error(self.peek().text)

    def expect_end(self) -> None:
        if self:
            raise syntax_error(self.peek().text)

    def rest(self) -> list[Token]:
        return self.tokens[self.position :]

    def identifier(self) -> str:
        if not self.peek().is_name:
            raise syntax_error(self.peek().text)
        return self.next().value

    def name(self) -> tuple[str, ...]:
        parts = [self.identifier()]
        while self.peek().keyword == "." and self.peek(1).is_name:
            self.next()
            parts.append(self.identifier())
        return tuple(parts)

    def string(self) -> str:
        """Adjacent literals join, which is why `'it''s'` loses its apostrophe."""
        if self.peek().kind != "string":
            raise syntax_error(self.peek().text)
        value = ""
        while self.peek().kind == "string":
            value += self.next().value
        return value

    def group(self) -> "Cursor":
        """Consumes a pair of parentheses, and returns what they hold."""
        self.expect("(")
        start = self.position
        while not self.accept(")"):
            self.skip()
        return Cursor(self.tokens[start : self.position - 1])

    def skip(self) -> None:
        if self.at("("):
            self.group()
        else:
            self.next()

    def items(self) -> Iterator["Cursor"]:
        """Consumes a parenthesised list. Commas within `MAP<…>` and `STRUCT<…>` do not divide it."""
        inner, start, angles = self.group(), 0, 0
        while inner:
            angles += inner.at("<") - inner.at(">")
            if inner.at(",") and angles == 0:
                yield Cursor(inner.tokens[start : inner.position])
                start = inner.position + 1
            inner.skip()
        yield Cursor(inner.tokens[start:])

    def identifiers(self) -> list[str]:
        return [item.identifier() for item in self.items()]

    def pairs(self) -> dict[str, str]:
        """Consumes `(key = value, …)`, in which a value may be left out."""
        pairs = {}
        for item in self.items():
            key = item.string() if item.peek().kind == "string" else ".".join(item.name())
            item.accept("=")
            if item.peek().kind == "string":
                pairs[key] = item.string()
                item.expect_end()
            else:
                pairs[key] = render(item.rest()).strip().lower()
        return pairs


def _skip_blanks(text: str, position: int) -> int:
    position = BLANK.match(text, position).end()
    while text.startswith("/*", position):
        depth = 0
        for edge in COMMENT_EDGE.finditer(text, position):
            depth += 1 if edge[0] == "/*" else -1
            if depth == 0:
                break
        else:
            raise rejected("UNCLOSED_BRACKETED_COMMENT", "Found an unclosed bracketed comment.", "42601")
        position = BLANK.match(text, edge.end()).end()
    return position


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) == 1:
        return ESCAPED.get(code, code)
    return chr(int(code[1:], 16) if code[0] in "uU" else int(code, 8))


def _literal(parameter: dict[str, str]) -> str:
    value, data_type = parameter.get("value"), parameter.get("type") or "STRING"
    if value is not None and data_type.upper() == "STRING":
        return quote_text(value)
    return f"CAST({'NULL' if value is None else quote_text(value)} AS {data_type})"
