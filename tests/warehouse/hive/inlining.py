"""Lets queries and views call SQL functions, which Spark 3.5 lacks, by putting the body in the call's place.

The call travels along in a comment, so that a view's text can be reported as it was written.
"""

import re
from dataclasses import replace

from warehouse.errors import rejected
from warehouse.hive.metastore import Metastore, Parameter, SqlFunction
from warehouse.sql.tokens import Cursor, Token, quote_name, render, tokenise

INLINED = re.compile(r"\(/\*call ([0-9a-f]+)\*/.*?/\*end of call\*/\)", re.DOTALL)
BEFORE_DEFINITION = {"TABLE", "VIEW", "FUNCTION", "EXISTS", "INTO"}
MAX_DEPTH = 32
GROUP_TESTS = dict.fromkeys(
    ("is_member", "is_account_group_member"),
    SqlFunction([Parameter("name", "STRING")], "BOOLEAN", tokenise("false")),
)


def expand(metastore: Metastore, schema: str, tokens: list[Token], depth: int = 0) -> list[Token]:
    if depth > MAX_DEPTH:
        raise rejected("CYCLIC_FUNCTION_REFERENCE", "A function calls itself.", "42887")
    cursor, output = Cursor(tokens), []
    while cursor:
        start, first, previous = cursor.position, cursor.peek(), cursor.peek(-1).keyword
        name = tuple(part.lower() for part in cursor.name()) if first.is_name else (cursor.next().text,)
        key = (schema, *name)[-2:]
        function = metastore.functions.get(key) or GROUP_TESTS.get(".".join(name))
        if not function or not cursor.at("(") or previous in BEFORE_DEFINITION:
            output += tokens[start : cursor.position]
            continue
        arguments = [render(expand(metastore, schema, part, depth + 1)) for part in _arguments(cursor)]
        body = expand(metastore, key[0], function.body, depth + 1)
        text = _typed(function, _with_arguments(key, function, body, arguments))
        if depth == 0:
            call = render(tokens[start : cursor.position]).removeprefix(first.lead)
            text = f"/*call {call.encode().hex()}*/{text}/*end of call*/"
        opening, *rest = tokenise(f"({text})")
        output += [replace(opening, lead=first.lead), *rest]
    return output


def restore(text: str) -> str:
    return INLINED.sub(lambda match: bytes.fromhex(match[1]).decode(), text)


def _arguments(cursor: Cursor) -> list[list[Token]]:
    """`Cursor.items` would take a comparison's `<` for the start of a type."""
    inner, arguments = cursor.group(), []
    while inner:
        start = inner.position
        while inner and not inner.at(","):
            inner.skip()
        arguments.append(inner.tokens[start : inner.position])
        inner.accept(",")
    return arguments


def _with_arguments(
    name: tuple[str, ...], function: SqlFunction, body: list[Token], arguments: list[str]
) -> str:
    given = arguments + [parameter.default for parameter in function.parameters[len(arguments) :]]
    if len(given) != len(function.parameters) or None in given:
        message = f"{quote_name(name)} takes {len(function.parameters)} arguments, not {len(arguments)}."
        raise rejected("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", message, "42605")
    values = {
        parameter.name.lower(): f"CAST({value} AS {parameter.type})"
        for parameter, value in zip(function.parameters, given, strict=True)
    }
    cursor, output = Cursor(body), []
    while cursor:
        start, first, previous = cursor.position, cursor.peek(), cursor.peek(-1).keyword
        word = ".".join(cursor.name()).lower() if first.is_name else cursor.next().text
        value = values.get(word.removeprefix(f"{name[-1]}."))
        is_parameter = value and previous != "AS" and not cursor.at("(")
        output.append(first.lead + value if is_parameter else render(body[start : cursor.position]))
    return "".join(output)


def _typed(function: SqlFunction, body: str) -> str:
    if isinstance(function.returns, str):
        return f"CAST(({body}) AS {function.returns})"
    names = [quote_name([column.name]) for column in function.returns]
    casts = (f"CAST({name} AS {column.type})" for name, column in zip(names, function.returns, strict=True))
    return f"SELECT {', '.join(casts)} FROM ({body}) AS result({', '.join(names)})"
