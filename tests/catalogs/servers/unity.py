"""The open-source Unity Catalog server, with authorisation on and its database in memory."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from catalogs.servers import java
from warehouse.spark import cached_jars

JAR_SUMS = Path(__file__).with_name("unity-jars.txt")
DATABASE = {
    "hibernate.connection.driver_class": "org.h2.Driver",
    "hibernate.connection.url": "jdbc:h2:mem:unity;DB_CLOSE_DELAY=-1",
}


def write_properties(path, properties):
    path.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))


@contextmanager
def running(folder):
    jars = cached_jars(JAR_SUMS.read_text().splitlines(), "unity", "scripts/test")
    configuration = folder / "etc" / "conf"
    configuration.mkdir(parents=True)
    # Tests sign in as other users with this key, which saves them an identity provider.
    key, key_file = rsa.generate_private_key(65537, 2048), configuration / "signing-key.pem"
    key_file.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    settings = {
        "server.authorization": "enable",
        "server.token-signing-private-key-file": key_file,
        # Iceberg tables and managed storage are refused in any other local folder.
        "server.external-local-roots": Path(tempfile.gettempdir()).resolve(),
    }
    write_properties(configuration / "server.properties", settings)
    write_properties(configuration / "hibernate.properties", DATABASE)
    with java.serving("LoopbackUnity", jars, folder) as port:
        token = (folder / "admin-token").read_text()
        yield {"url": f"http://127.0.0.1:{port}", "token": token, "key_file": str(key_file)}
