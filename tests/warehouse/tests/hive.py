"""Runs SQL through the SDK, with `hive_metastore` as the current catalog unless told otherwise."""

from dataclasses import dataclass

from databricks.sdk import WorkspaceClient
from databricks.sdk.service.sql import StatementResponse, StatementState

from warehouse.client import HIVE, Warehouse


@dataclass
class Hive:
    sdk: WorkspaceClient

    def execute(self, text: str, catalog: str | None = HIVE, schema: str | None = None) -> StatementResponse:
        return self.sdk.statement_execution.execute_statement(
            text, Warehouse.warehouse_id, catalog=catalog, schema=schema, wait_timeout="50s"
        )

    def rows(self, *texts: str, **current: str | None) -> list[list[str | None]]:
        for text in texts:
            answer = self.execute(text, **current)
            assert answer.status.state == StatementState.SUCCEEDED, (text, answer.status)
        return answer.result.data_array or []

    def columns(self, text: str) -> list[str]:
        return [column.name for column in self.execute(text).manifest.schema.columns]

    def details(self, table: str) -> dict[str, str]:
        return {row[0]: row[1] for row in self.rows(f"DESCRIBE TABLE EXTENDED {table}")}

    def error(self, text: str, **current: str | None) -> str:
        status = self.execute(text, **current).status
        assert status.state == StatementState.FAILED, text
        return status.error.message
