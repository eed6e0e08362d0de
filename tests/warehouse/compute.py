"""SQL warehouses. They all share the one Spark, and differ only in state."""

import time
from dataclasses import dataclass


@dataclass
class SqlWarehouse:
    id: str
    name: str
    ready_at: float | None = None

    @property
    def state(self) -> str:
        ready_at = self.ready_at
        if ready_at is None:
            return "STOPPED"
        return "RUNNING" if time.monotonic() >= ready_at else "STARTING"

    def start(self, seconds: float) -> None:
        if self.ready_at is None:
            self.ready_at = time.monotonic() + seconds

    def stop(self) -> None:
        self.ready_at = None
