"""Puts DBFS and cloud storage in local folders. Spark keeps and reports the URLs as they were written."""

from pathlib import Path

from py4j.java_gateway import JVMView

SOURCE = Path(__file__).with_name("FolderFileSystem.java")
FILE_COMMITTER = "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory"
SCHEMES = (
    *("dbfs", "s3", "s3a", "s3n", "abfs", "abfss", "wasb", "wasbs", "adl", "gs"),
    # Hadoop's own drivers for these would use the network.
    *("hdfs", "webhdfs", "swebhdfs", "http", "https", "ftp", "sftp"),
)


def options(root: Path) -> dict[str, str]:
    return {
        "spark.hadoop.fs.folder.root": str(root),
        "spark.hadoop.mapreduce.outputcommitter.factory.scheme.s3a": FILE_COMMITTER,
        **{f"spark.hadoop.fs.{scheme}.impl": SOURCE.stem for scheme in SCHEMES},
        **{f"spark.delta.logStore.{scheme}.impl": "io.delta.storage.LocalLogStore" for scheme in SCHEMES},
    }


def compile_into(jvm: JVMView, classes: Path) -> None:
    """Uses the compiler that Spark brings, so that a Java runtime is enough."""
    compiler = jvm.org.codehaus.janino.SimpleCompiler()
    compiler.cook(SOURCE.read_text())
    (classes / f"{SOURCE.stem}.class").write_bytes(compiler.getBytecodes()[SOURCE.stem])
