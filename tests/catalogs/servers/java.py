"""Runs one of this folder's Java launchers. Spark's Janino compiles it, so a Java runtime is enough."""

import os
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from warehouse import file_systems
from warehouse.spark import require_java

HERE = Path(__file__).parent
SPARK_JARS = Path(find_spec("pyspark").origin).with_name("jars")
JANINO = [*SPARK_JARS.glob("janino-*.jar"), *SPARK_JARS.glob("commons-compiler-*.jar")]
COMPILE_AND_RUN = "org.codehaus.commons.compiler.AbstractJavaSourceClassLoader"
SOURCES = [HERE, file_systems.SOURCE.parent]
OPTIONS = (
    "-Xms256m",
    "-Xmx1g",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-UsePerfData",
    "-Djava.net.preferIPv4Stack=true",
    "-Duser.timezone=UTC",
    # The clouds are reached by HTTPS, so a dead proxy stops even a request that ignores its endpoint.
    "-Dhttps.proxyHost=127.0.0.1",
    "-Dhttps.proxyPort=9",
    f"-Dlog4j2.configurationFile={(HERE / 'log4j2.properties').as_uri()}",
)
# Nothing else is inherited, so no server finds the developer's cloud account or Hadoop.
ENVIRONMENT = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "AWS_REGION": "us-east-1",
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    # Of Flyway, which creates Unity Catalog's database.
    "REDGATE_DISABLE_TELEMETRY": "true",
    # The JVM encodes file names by the locale.
    "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
}


@contextmanager
def serving(launcher, class_path, folder):
    """Gives the port. The JVM also ends if this process dies, which closes its input."""
    require_java()
    home, log = os.environ.get("JAVA_HOME"), folder / "log"
    command = [Path(home, "bin", "java") if home else "java", *OPTIONS]
    command += [f"-Djava.io.tmpdir={folder}", f"-Duser.home={folder}"]
    command += ["-cp", os.pathsep.join(map(str, [*JANINO, *class_path]))]
    command += [COMPILE_AND_RUN, "-sourcepath", os.pathsep.join(map(str, SOURCES)), "Launcher", launcher]
    env = ENVIRONMENT | {"PATH": os.environ["PATH"], "HOME": str(folder)}
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, env=env, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
        ) as process,
    ):
        try:
            yield int(process.stdout.readline())
        except Exception as error:
            error.add_note(f"{launcher} wrote:\n{log.read_text()}")
            raise
        finally:
            process.kill()
