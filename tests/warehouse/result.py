"""What a statement returns: typed columns, and cells that are text or null."""

import json
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate

Row = list[str | None]


@dataclass(frozen=True)
class Column:
    name: str
    type_name: str = "STRING"
    type_text: str = "STRING"


@dataclass
class Result:
    columns: list[Column] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    truncated: bool = False

    @property
    def byte_count(self) -> int:
        return len(json.dumps(self.rows))

    def limited(self, row_limit: int | None, byte_limit: int | None) -> "Result":
        rows = self.rows[:row_limit]
        if byte_limit is not None:
            rows = rows[: bisect_right(list(accumulate(len(json.dumps(row)) for row in rows)), byte_limit)]
        return Result(self.columns, rows, truncated=len(rows) < len(self.rows))
