"""The SQL Warehouses API."""

from flask import Blueprint

from warehouse.api.common import Json, number, page, present, settings, workspace
from warehouse.compute import SqlWarehouse
from warehouse.errors import ApiError

routes = Blueprint("warehouses", __name__, url_prefix="/api/2.0/sql/warehouses")


def find(warehouse_id: str) -> SqlWarehouse:
    if warehouse_id not in workspace().warehouses:
        raise ApiError(404, "RESOURCE_DOES_NOT_EXIST", f"SQL warehouse {warehouse_id} does not exist.")
    return workspace().warehouses[warehouse_id]


@routes.get("")
def list_warehouses() -> Json:
    ids, token = page(list(workspace().warehouses), str, number("page_size"))
    return present({"warehouses": [get(warehouse_id) for warehouse_id in ids], "next_page_token": token})


@routes.get("/<warehouse_id>")
def get(warehouse_id: str) -> Json:
    warehouse = find(warehouse_id)
    return {
        "id": warehouse.id,
        "name": warehouse.name,
        "state": warehouse.state,
        "cluster_size": "2X-Small",
        "warehouse_type": "PRO",
        "enable_serverless_compute": True,
        "auto_stop_mins": 10,
    }


@routes.post("/<warehouse_id>/start")
def start(warehouse_id: str) -> Json:
    find(warehouse_id).start(settings().warehouse_start_seconds)
    return {}


@routes.post("/<warehouse_id>/stop")
def stop(warehouse_id: str) -> Json:
    find(warehouse_id).stop()
    return {}
