"""What a statement's handler works with."""

from dataclasses import dataclass, replace

from warehouse.errors import rejected
from warehouse.hive.metastore import Metastore
from warehouse.identity import Directory
from warehouse.shape import Shape, read_shape
from warehouse.spark import Spark
from warehouse.sql.tokens import quote_name
from warehouse.statements import Statement
from warehouse.unity import Name, Table, Unity


@dataclass(frozen=True)
class Context:
    statement: Statement
    spark: Spark
    unity: Unity
    metastore: Metastore
    directory: Directory
    namespace: Name

    @property
    def strict(self) -> bool:
        """Whether Databricks' own refusals apply."""
        return not self.statement.setup

    def within(self, namespace: Name) -> "Context":
        return replace(self, namespace=namespace)

    def qualify(self, name: Name, length: int = 3) -> Name:
        if len(name) > length:
            raise rejected(
                "IDENTIFIER_TOO_MANY_NAME_PARTS", f"{quote_name(name)} has too many parts.", "42601"
            )
        return tuple(part.lower() for part in self.namespace[: length - len(name)] + name)

    def table(self, name: Name) -> Table:
        return self.unity.get(self.qualify(name))

    def shape(self, table: Table) -> Shape:
        return read_shape(self.spark, table)

    def principal(self, name: str) -> str:
        if name not in self.directory.principals:
            raise rejected("PRINCIPAL_DOES_NOT_EXIST", f"Could not find principal with name {name}.", "42704")
        return name
