"""The control API, which Databricks does not have. `warehouse.client` documents each call."""

import base64
import uuid
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import TypeVar

from flask import Blueprint, request

from warehouse import credentials
from warehouse.api import catalog, statements
from warehouse.api.common import Json, body, number, present, workspace
from warehouse.clusters import CLUSTER_DEFAULTS
from warehouse.compute import SqlWarehouse
from warehouse.errors import ApiError, SqlError, invalid
from warehouse.faults import Fault
from warehouse.hive import estate
from warehouse.identity import Principal
from warehouse.locations import ExternalLocation
from warehouse.settings import Settings
from warehouse.statements import Statement
from warehouse.unity import KINDS

routes = Blueprint("control", __name__, url_prefix="/_test")

Value = TypeVar("Value")


@routes.errorhandler(SqlError)
def report_sql_error(error: SqlError) -> tuple[Json, int]:
    return {"error_code": "SQL_ERROR", "message": str(error)}, 400


@routes.get("/status")
def status() -> Json:
    state = workspace()
    return {"external_root": str(state.external_root), "running_jobs": state.spark.running_jobs()}


@routes.post("/sql")
def run_sql() -> Json:
    fields = body()
    user, catalog, schema = (
        fields.get("user") or credentials.ENGINEER,
        fields.get("catalog"),
        fields.get("schema"),
    )
    statement = Statement(fields["statement"], user, Settings(), catalog=catalog, schema=schema, setup=True)
    result = workspace().engine.execute(statement)
    return {"columns": [column.name for column in result.columns], "rows": result.rows}


@routes.post("/hive-tables")
def copy_hive_table() -> Json:
    spark, fields = workspace().spark, body()
    spark.call(lambda: estate.copy_table(spark, fields["schema"], fields["model"], fields["names"]))
    return {}


@routes.post("/hive-tables/corrupt")
def corrupt_hive_table() -> Json:
    spark, fields = workspace().spark, body()
    spark.call(lambda: estate.corrupt_table(spark, fields["schema"], fields["table"]))
    return {}


@routes.get("/local-path")
def get_local_path() -> Json:
    spark, url = workspace().spark, body()["url"]
    return {"path": str(spark.call(lambda: spark.local_path(url)).resolve())}


@routes.get("/statements")
def list_statements() -> list[Json]:
    return [
        {
            "id": statement.id,
            "text": statement.text,
            "parameters": {entry["name"]: entry.get("value") for entry in statement.parameters},
            "tags": {entry["key"]: entry.get("value") for entry in statement.tags},
            "user": statement.user,
            "warehouse_id": statement.warehouse_id,
            "cluster_id": statement.cluster and statement.cluster["cluster_id"],
            "state": statement.state,
            "executed": statement.executed,
            "error": statement.error and str(statement.error),
            "duration_ms": statement.ended_ms and statement.ended_ms - statement.started_ms,
        }
        for statement in list(workspace().statements.by_id.values())
    ]


@routes.post("/statements/<statement_id>/close")
def close_statement(statement_id: str) -> Json:
    statement = statements.find(statement_id)
    if statement.state != "SUCCEEDED":
        raise invalid(f"The statement is {statement.state}.")
    statement.state = "CLOSED"
    return {}


@routes.post("/statements/<statement_id>/forget")
def forget_statement(statement_id: str) -> Json:
    statements.find(statement_id).forgotten = True
    return {}


@routes.get("/requests")
def list_requests() -> list[Json]:
    return list(workspace().requests)


@routes.post("/principals")
def add_principal() -> Json:
    workspace().directory.add(_from_body(Principal))
    return {}


@routes.delete("/principals")
def remove_principal() -> Json:
    workspace().directory.principals.pop(body()["name"], None)
    return {}


@routes.post("/policies")
def add_policy() -> Json:
    policy = body()
    name = policy.pop("on")
    securable = catalog.find(KINDS.get(name.count(".") + 1, "table"), name)
    securable.policies.append(policy | {"id": str(uuid.uuid4())})
    return {}


@routes.post("/external-locations")
def add_external_location() -> Json:
    fields = body()
    location = ExternalLocation((fields["key"],), credentials.METASTORE_ADMINS, url=fields["url"])
    workspace().external_locations.put(fields["user"], location.full_name, location)
    return {}


@routes.post("/storage-credentials")
def add_storage_credential() -> Json:
    fields = body()
    role = f"arn:aws:iam::123456789012:role/{fields['key']}"
    workspace().storage_credentials.put(fields["user"], fields["key"], role)
    return {}


@routes.post("/mounts")
def add_mount() -> Json:
    fields = body()
    workspace().mounts.mount(fields["user"], fields["key"], fields["source"])
    return {}


@routes.post("/clusters")
def add_cluster() -> Json:
    fields = body()
    cluster = CLUSTER_DEFAULTS | {"cluster_id": fields["key"]} | fields["cluster"]
    workspace().clusters.put(fields["user"], fields["key"], present(cluster))
    return {}


@routes.post("/account-workspaces")
def add_account_workspace() -> Json:
    fields = body()
    workspace().account_workspaces.put(fields["user"], fields["key"], fields)
    return {}


@routes.get("/contexts")
def list_contexts() -> list[Json]:
    return [{"id": context.id, "user": context.user} for context in list(workspace().contexts.values())]


@routes.get("/files")
def read_file() -> Json:
    content = workspace().files(body()["user"]).get(body()["path"]).content
    return {"content": base64.b64encode(content or b"").decode()}


@routes.put("/files")
def write_file() -> Json:
    fields = body()
    files = workspace().files(fields["user"])
    files.make_folders(str(PurePosixPath(fields["path"]).parent))
    files.write(fields["path"], base64.b64decode(fields["content"]), overwrite=True)
    return {}


@routes.delete(
    "/<any('account-workspaces', clusters, 'external-locations', 'storage-credentials', mounts):kind>"
)
def remove_added(kind: str) -> Json:
    getattr(workspace(), kind.replace("-", "_")).remove(body()["user"], body()["key"])
    return {}


@routes.post("/warehouses")
def add_warehouse() -> Json:
    warehouse = SqlWarehouse(uuid.uuid4().hex[:16], body()["name"])
    workspace().warehouses[warehouse.id] = warehouse
    return {"id": warehouse.id}


@routes.get("/tokens")
def list_tokens() -> list[Json]:
    return list(workspace().directory.issued)


@routes.post("/tokens/expire")
def expire_tokens() -> Json:
    workspace().directory.expire_access_tokens(body().get("user"))
    return {}


@routes.post("/tokens/revoke")
def revoke_tokens() -> Json:
    workspace().directory.revoke_refresh_tokens(body().get("user"))
    return {}


@routes.patch("/settings")
def change_settings() -> Json:
    changes = body()
    workspace().settings.change(changes.pop("user", None), changes)
    return {}


@routes.delete("/settings")
def reset_settings() -> Json:
    workspace().settings.reset(body().get("user"))
    return {}


@routes.post("/faults")
def add_fault() -> Json:
    fault = _from_body(Fault)
    workspace().faults.add(fault)
    return {"id": fault.id}


@routes.get("/faults/<fault_id>")
def get_fault(fault_id: str) -> Json:
    fault = workspace().faults.by_id.get(fault_id)
    if fault is None:
        raise ApiError(404, "NOT_FOUND", "There is no such fault.")
    reached = fault.reached.wait(number("wait_seconds"))
    return {"reached": reached, "fired": fault.fired}


@routes.post("/faults/<fault_id>/release")
def release_fault(fault_id: str) -> Json:
    get_fault(fault_id)
    workspace().faults.by_id[fault_id].released.set()
    return {}


@routes.delete("/faults")
def remove_faults() -> Json:
    faults = workspace().faults
    for fault_id in request.args.getlist("id") or list(faults.by_id):
        faults.remove(fault_id)
    return {}


def _from_body(build: Callable[..., Value]) -> Value:
    try:
        return build(**body())
    except TypeError as error:
        raise invalid(str(error)) from error
