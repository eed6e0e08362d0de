"""The Command Execution API, for Python."""

from flask import Blueprint, g, request

from warehouse.api import clusters
from warehouse.api.common import Json, body, required, workspace
from warehouse.clusters import SHARED_MODES, Command, ExecutionContext
from warehouse.errors import ApiError, invalid

routes = Blueprint("commands", __name__, url_prefix="/api/1.2")


@routes.post("/contexts/create")
def create_context() -> Json:
    _require_python()
    context = ExecutionContext(_running_cluster()["cluster_id"], g.user)
    workspace().contexts[context.id] = context
    return {"id": context.id}


@routes.get("/contexts/status")
def context_status() -> Json:
    return {"id": _context().id, "status": "Running"}


@routes.post("/contexts/destroy")
def destroy_context() -> Json:
    context = workspace().contexts.pop(_context().id)
    context.destroy()
    return {"id": context.id}


@routes.post("/commands/execute")
def execute() -> Json:
    _require_python()
    is_shared = _running_cluster().get("data_security_mode") in SHARED_MODES
    command = Command(_field("command"), None if is_shared else workspace().mounts.of(g.user))
    _context().submit(command)
    return {"id": command.id}


@routes.get("/commands/status")
def command_status() -> Json:
    command = _command()
    return {"id": command.id, "status": command.status, "results": command.results}


@routes.post("/commands/cancel")
def cancel() -> Json:
    _context().cancel(_command())
    return {"id": _command().id}


def _field(name: str) -> str:
    if request.method == "GET":
        return required(name)
    if not isinstance(value := body().get(name), str):
        raise invalid(f"Missing required field: {name}")
    return value


def _require_python() -> None:
    if _field("language") != "python":
        raise invalid("The test warehouse's clusters run only Python.")


def _running_cluster() -> Json:
    cluster = clusters.find(_field("clusterId"))
    if cluster["state"] != "RUNNING":
        message = f"Cluster {cluster['cluster_id']} is in unexpected state {cluster['state'].title()}."
        raise ApiError(400, "INVALID_STATE", message)
    return cluster


def _context() -> ExecutionContext:
    context = workspace().contexts.get(_field("contextId"))
    if context is None or (context.cluster_id, context.user) != (_field("clusterId"), g.user):
        raise invalid(f"ContextNotFound: {_field('contextId')}")
    return context


def _command() -> Command:
    if command := _context().commands.get(_field("commandId")):
        return command
    raise invalid(f"CommandNotFound: {_field('commandId')}")
