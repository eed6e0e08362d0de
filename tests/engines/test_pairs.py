"""Each format to each other one."""

from itertools import permutations

import pytest

from engines.orders import FILTERS, fill_with_deletes, orders
from engines.table import FORMATS

HUDI_VERSION_FOR = {"delta": "9", "iceberg": "8", "parquet": "6"}


@pytest.mark.parametrize(("source", "to"), list(permutations(FORMATS, 2)))
def test_a_partitioned_table_reads_the_same_and_takes_writes(table, source, to):
    options = ["--record-key", "id"] if (source, to) == ("delta", "hudi") else []
    if source == "parquet":
        table.create_as(source, orders(1, 30), ["region"])
    elif source == "hudi":
        table.write_hudi_version(HUDI_VERSION_FOR[to])
        fill_with_deletes(table, source)
        options = ["--accept-loss"]
    else:
        fill_with_deletes(table, source)

    table.assert_converts(to, *options, filters=FILTERS)

    table.assert_takes_writes()
