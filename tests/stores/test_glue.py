"""Glue's tables lie in buckets."""

import pytest

from catalogs.glue import Glue
from catalogs.schemas import KEYS, GlueSchema
from catalogs.servers.glue import running
from support.readers import records
from support.samples import ORDERS


class InBucket(GlueSchema):
    def location(self, *parts):
        return "/".join([self.url, *parts])


@pytest.fixture
def schema(lakeshift, bucket, tmp_path):
    with running() as address:
        schema = InBucket(lakeshift, Glue(**address), bucket.name.replace("-", "_"), tmp_path)
        lakeshift.env |= bucket.env
        yield schema


@pytest.mark.parametrize("scheme", ["s3", "s3a"])
def test_a_table_in_a_bucket_is_converted_by_name_and_upgraded(schema, table, bucket, scheme):
    table.write("parquet", ORDERS, ["region"])
    schema.url = f"{scheme}://{bucket.name}/sales"
    schema.declare("orders", keys=KEYS)
    schema.add_partitions("orders", {region: f"region={region}/" for region in ("north", "south")})
    named, before = schema["orders"], (schema.entry("orders"), bucket.contents())

    operation = named.convert("iceberg", "--verify", "full").operation
    loaded = schema.server.iceberg(**bucket.iceberg_properties).load_table(named.argument)
    assert records(loaded.scan().to_arrow()) == records(ORDERS)
    schema.lakeshift.undo(operation).expect(0)
    assert (named.entry(), bucket.contents()) == before

    schema.run("crawl", "--schema", schema.name).expect(0)
    results = schema.run("upgrade", "--verify", "full", "--yes").expect(0).json["results"]
    assert results[-1]["verification"]["rows_checksummed"] == 4
    schema.run("verify").expect(0)
