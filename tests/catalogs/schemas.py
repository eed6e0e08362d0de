"""A schema in the metastore or in Glue, filled without Spark, which takes seconds for each table."""

from copy import deepcopy

from hive_metastore import ttypes as hms

from support.cli import Convertible
from support.samples import ORDERS
from support.writers import append_parquet

HIVE = "org.apache.hadoop.hive.ql.io"
PARQUET = tuple(
    f"{HIVE}.parquet.{name}"
    for name in ("MapredParquetInputFormat", "MapredParquetOutputFormat", "serde.ParquetHiveSerDe")
)
ORC = tuple(f"{HIVE}.orc.{name}" for name in ("OrcInputFormat", "OrcOutputFormat", "OrcSerde"))
COLUMNS, KEYS = {"id": "bigint", "amount": "bigint"}, {"region": "string"}


class Named(Convertible):
    def __init__(self, schema, name):
        self.schema, self.name, self.path = schema, name, schema.root / name
        self.argument, self.lakeshift = f"{schema.name}.{name}", schema.run

    def entry(self):
        return self.schema.entry(self.name)


class Schema:
    def __init__(self, lakeshift, name, root, *connection):
        self.lakeshift, self.name, self.root = lakeshift, name, root
        lakeshift("connection", "add", "source", *connection).expect(0)

    def __getitem__(self, name):
        return Named(self, name)

    def run(self, *arguments, **options):
        return self.lakeshift(*arguments, "--connection", "source", **options)

    def orders(self, name="orders", regions=("north", "south"), **definition):
        """A Parquet table with the files of all `ORDERS`, and the partitions of these regions."""
        append_parquet(self.root / name, ORDERS, ["region"])
        self.declare(name, keys=KEYS, **definition)
        self.add_partitions(name, {region: f"region={region}" for region in regions})
        return self[name]

    def location(self, *parts):
        return f"file:{self.root.joinpath(*parts)}"


class HiveSchema(Schema):
    def __init__(self, lakeshift, server, name, root):
        super().__init__(lakeshift, name, root, "--hive", server.uri)
        self.server = server
        with server.connect() as client:
            client.create_database(hms.Database(name, parameters={}))

    def declare(self, name, columns=COLUMNS, keys=(), classes=PARQUET, parameters=(), owner="someone"):
        def fields(types):
            return [hms.FieldSchema(*field) for field in dict(types).items()]

        serde = hms.SerDeInfo(serializationLib=classes[2], parameters={})
        storage = hms.StorageDescriptor(fields(columns), self.location(name), *classes[:2], serdeInfo=serde)
        parameters = {"EXTERNAL": "TRUE"} | dict(parameters)
        entry = hms.Table(name, self.name, owner, sd=storage, partitionKeys=fields(keys))
        entry.parameters, entry.tableType = parameters, "EXTERNAL_TABLE"
        with self.server.connect() as client:
            client.create_table(entry)

    def add_partitions(self, name, folders):
        def partition(value, folder):
            storage = deepcopy(table.sd)
            storage.location = self.location(name, folder)
            return hms.Partition([value], self.name, name, sd=storage, parameters={})

        with self.server.connect() as client:
            table = client.get_table(self.name, name)
            client.add_partitions([partition(*each) for each in folders.items()])

    def set_parameter(self, name, key, value):
        with self.server.connect() as client:
            table = client.get_table(self.name, name)
            table.parameters[key] = value
            client.alter_table(self.name, name, table)

    def grant(self, name, user, privilege):
        table = hms.HiveObjectRef(hms.HiveObjectType.TABLE, self.name, name)
        info = hms.PrivilegeGrantInfo(privilege, 0, "admin", hms.PrincipalType.USER, False)
        with self.server.connect() as client:
            client.grant_privileges(
                hms.PrivilegeBag([hms.HiveObjectPrivilege(table, user, hms.PrincipalType.USER, info)])
            )

    def names(self):
        with self.server.connect() as client:
            return set(client.get_all_tables(self.name))

    def entry(self, name):
        """All that an undo must bring back."""
        table = hms.HiveObjectRef(hms.HiveObjectType.TABLE, self.name, name)
        with self.server.connect() as client:
            found, grants = client.get_table(self.name, name), client.list_privileges(None, None, table)
            partitions = client.get_partitions(self.name, name, -1)
        found.parameters.pop("transient_lastDdlTime", None)
        return {
            "parameters": found.parameters,
            "storage": found.sd,
            "keys": [key.name for key in found.partitionKeys],
            "kind": (found.tableType, found.owner),
            "partitions": {partition.values[0]: partition.sd.location for partition in partitions},
            "grants": {(grant.principalName, grant.grantInfo.privilege) for grant in grants},
        }

    def iceberg(self):
        return self.server.iceberg()


class GlueSchema(Schema):
    def __init__(self, lakeshift, server, name, root):
        lakeshift.env |= server.env
        super().__init__(lakeshift, name, root, "--glue", server.region)
        self.server, self.client = server, server.client
        self.client.create_database(DatabaseInput={"Name": name})

    def declare(self, name, columns=COLUMNS, keys=(), classes=PARQUET, parameters=(), owner="someone"):
        def fields(types):
            return [{"Name": name, "Type": kind} for name, kind in dict(types).items()]

        storage = {
            "Columns": fields(columns),
            "Location": self.location(name),
            "InputFormat": classes[0],
            "OutputFormat": classes[1],
            "SerdeInfo": {"SerializationLibrary": classes[2], "Parameters": {}},
        }
        entry = {"Name": name, "Owner": owner, "TableType": "EXTERNAL_TABLE", "PartitionKeys": fields(keys)}
        entry |= {"StorageDescriptor": storage, "Parameters": {"EXTERNAL": "TRUE"} | dict(parameters)}
        self.client.create_table(DatabaseName=self.name, TableInput=entry)

    def add_partitions(self, name, folders):
        storage = self.entry(name)["storage"]
        partitions = [
            {"Values": [value], "StorageDescriptor": storage | {"Location": self.location(name, folder)}}
            for value, folder in folders.items()
        ]
        self.client.batch_create_partition(
            DatabaseName=self.name, TableName=name, PartitionInputList=partitions
        )

    def set_parameter(self, name, key, value):
        found = self.server.table(f"{self.name}.{name}")
        found["Parameters"][key] = value
        kept = ("Name", "Owner", "TableType", "PartitionKeys", "StorageDescriptor", "Parameters")
        self.client.update_table(
            DatabaseName=self.name, TableInput={key: found[key] for key in kept if key in found}
        )

    def names(self):
        return {table["Name"] for table in self.client.get_tables(DatabaseName=self.name)["TableList"]}

    def entry(self, name):
        found = self.server.table(f"{self.name}.{name}")
        partitions = self.client.get_partitions(DatabaseName=self.name, TableName=name)["Partitions"]
        return {
            "parameters": found["Parameters"],
            "storage": found["StorageDescriptor"],
            "keys": [key["Name"] for key in found.get("PartitionKeys", [])],
            "kind": (found["TableType"], found.get("Owner")),
            "partitions": {each["Values"][0]: each["StorageDescriptor"]["Location"] for each in partitions},
        }

    def iceberg(self):
        return self.server.iceberg()
