"""Reaches moto's Glue with boto3 and with pyiceberg."""

from dataclasses import dataclass
from functools import cached_property

import boto3
from botocore.config import Config
from pyiceberg.catalog.glue import GlueCatalog

REGION, KEY_ID, SECRET_KEY = "us-east-1", "dummy", "dummy"


@dataclass
class Glue:
    endpoint: str
    # moto keeps a catalog for each region, so a test may have one to itself.
    region: str = REGION

    @property
    def env(self):
        """For a program that should use this Glue."""
        return {
            "AWS_ENDPOINT_URL_GLUE": self.endpoint,
            "AWS_REGION": self.region,
            "AWS_ACCESS_KEY_ID": KEY_ID,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    @cached_property
    def client(self):
        session = boto3.Session(KEY_ID, SECRET_KEY, region_name=self.region)
        config = Config(proxies={}, retries={"total_max_attempts": 1})
        return session.client("glue", endpoint_url=self.endpoint, config=config)

    def table(self, name):
        """The raw entry of `schema.table`."""
        schema, table = name.split(".")
        return self.client.get_table(DatabaseName=schema, Name=table)["Table"]

    def iceberg(self, **properties):
        return GlueCatalog("glue", client=self.client, **properties)
