"""DBFS mounts. Each is a symbolic link to its source's folder."""

import shutil
import threading

from warehouse.errors import invalid
from warehouse.per_user import PerUser
from warehouse.spark import Spark

STANDING = {
    "/databricks-datasets": "databricks-datasets",
    "/Volumes": "UnityCatalogVolumes",
    "/databricks/mlflow-tracking": "databricks/mlflow-tracking",
    "/databricks-results": "databricks-results",
    "/databricks/mlflow-registry": "databricks/mlflow-registry",
    "/Volume": "DbfsReserved",
    "/volumes": "DbfsReserved",
    "/": "DatabricksRoot",
    "/volume": "DbfsReserved",
}


class Mounts(PerUser[str]):
    """Sources by mount point. The list is each user's own, but there is only one DBFS."""

    def __init__(self, spark: Spark) -> None:
        super().__init__()
        self._spark, self._lock = spark, threading.Lock()
        for point, source in STANDING.items():
            self.put(None, point, source)

    def mount(self, user: str | None, point: str, source: str) -> None:
        if not point.startswith("/mnt/") or "://" not in source:
            raise invalid(f"A mount leads from within /mnt to a cloud URL, not from {point} to {source}.")
        link, target = self._spark.call(lambda: list(map(self._spark.local_path, (f"dbfs:{point}", source))))
        with self._lock:
            if not link.is_symlink():
                target.mkdir(parents=True, exist_ok=True)
                link.parent.mkdir(parents=True, exist_ok=True)
                # Tables may have been created there first.
                if link.exists():
                    shutil.copytree(link, target, symlinks=True, dirs_exist_ok=True)
                    shutil.rmtree(link)
                link.symlink_to(target)
            elif link.readlink() != target:
                raise invalid(f"{point} already leads elsewhere. Give each test's mounts their own names.")
        self.put(user, point, source)
