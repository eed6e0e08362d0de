"""The Clusters API."""

from flask import Blueprint, g, request

from warehouse.api.common import Json, number, page, present, required, workspace
from warehouse.errors import invalid

routes = Blueprint("clusters", __name__, url_prefix="/api/2.1/clusters")

MAX_PAGE_SIZE = 100
FILTERS = {"cluster_source": "filter_by.cluster_sources", "state": "filter_by.cluster_states"}


def find(cluster_id: str) -> Json:
    if cluster := workspace().clusters.of(g.user).get(cluster_id):
        return cluster
    raise invalid(f"Cluster {cluster_id} does not exist")


@routes.get("/list")
def list_clusters() -> Json:
    if number("page_size") > MAX_PAGE_SIZE:
        raise invalid(f"The page size must be at most {MAX_PAGE_SIZE}.")
    wanted = {field: request.args.getlist(name) for field, name in FILTERS.items() if name in request.args}
    matching = [
        cluster
        for cluster in workspace().clusters.of(g.user).values()
        if all(cluster[field] in values for field, values in wanted.items())
    ]
    clusters, token = page(matching, lambda cluster: cluster["cluster_id"], number("page_size"))
    # Unlike Unity Catalog's lists, this one ends with an empty token.
    return present({"clusters": clusters, "next_page_token": token or ""})


@routes.get("/get")
def get() -> Json:
    return find(required("cluster_id"))
