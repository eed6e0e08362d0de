"""The Workspace API, for plain files."""

import base64
from pathlib import PurePosixPath

from flask import Blueprint, Response, g, request

from warehouse.api.common import Json, body, required, workspace
from warehouse.errors import ApiError, invalid

routes = Blueprint("files", __name__, url_prefix="/api/2.0/workspace")

MAX_BYTES = 10 * 1024 * 1024


@routes.post("/mkdirs")
def make_folders() -> Json:
    workspace().files(g.user).make_folders(body().get("path", ""))
    return {}


@routes.post("/import")
def import_file() -> Json:
    fields = body()
    if fields.get("format") not in ("AUTO", "RAW"):
        raise invalid("A file needs the format AUTO or RAW. The others are for notebooks.")
    try:
        content = base64.b64decode(fields.get("content", ""), validate=True)
    except ValueError as error:
        raise ApiError(400, "MALFORMED_REQUEST", "The content is not base64.") from error
    if len(content) > MAX_BYTES:
        message = f"File size imported is ({len(content)} bytes), exceeded max size ({MAX_BYTES} bytes)"
        raise ApiError(400, "MAX_NOTEBOOK_SIZE_EXCEEDED", message)
    workspace().files(g.user).write(fields.get("path", ""), content, fields.get("overwrite") is True)
    return {}


@routes.get("/export")
def export_file() -> Json | Response:
    path = required("path")
    content = workspace().files(g.user).get(path).content
    if content is None:
        raise invalid(f"Path ({path}) is a folder.")
    if request.args.get("direct_download") == "true":
        return Response(content, content_type="application/octet-stream")
    return {"content": base64.b64encode(content).decode(), "file_type": PurePosixPath(path).suffix[1:]}


@routes.get("/get-status")
def get_status() -> Json:
    path = required("path")
    entry = workspace().files(g.user).get(path)
    status = {"path": path, "object_id": entry.id, "resource_id": str(entry.id), "object_type": "DIRECTORY"}
    if entry.content is None:
        return status
    times = {"created_at": entry.created_ms, "modified_at": entry.modified_ms}
    return status | times | {"object_type": "FILE", "size": len(entry.content)}
