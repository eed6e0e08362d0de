"""A bucket and a container, reached by plain HTTP. The libraries would hide folder markers, or add them."""

import base64
import hashlib
import hmac
import uuid
from datetime import UTC, datetime
from urllib.parse import quote, urlencode, urlsplit
from xml.etree import ElementTree

from pyiceberg.io.pyarrow import PyArrowFileIO

from stores.servers import ACCOUNT, ACCOUNT_KEY, KEY_ID, SECRET_KEY, http

REGION = "us-east-1"
SAS_END, SAS_VERSION = "2999-01-01T00:00:00Z", "2019-12-12"
AZURE_HOST = f"{ACCOUNT}.dfs.core.windows.net"


def texts(document, tag):
    return [element.text for element in ElementTree.fromstring(document).iterfind(f".//{{*}}{tag}")]


def checked(response):
    assert response.ok, f"{response.request.method} {response.url}: {response.status_code} {response.text}"
    return response.content


def signed_for_aws(method, endpoint, path, query=(), body=b"", service="s3", headers=()):
    """Sends a request with Signature Version 4."""
    now, digest = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}", hashlib.sha256(body).hexdigest()
    path, query = quote(path), urlencode(sorted(dict(query).items()), quote_via=quote)
    signed = {"host": urlsplit(endpoint).netloc, "x-amz-content-sha256": digest, "x-amz-date": now}
    names, scope = ";".join(signed), f"{now[:8]}/{REGION}/{service}/aws4_request"
    lines = [method, path, query, *(f"{name}:{value}" for name, value in signed.items()), "", names, digest]
    text = "\n".join(["AWS4-HMAC-SHA256", now, scope, hashlib.sha256("\n".join(lines).encode()).hexdigest()])
    key = f"AWS4{SECRET_KEY}".encode()
    for part in [*scope.split("/"), text]:
        key = hmac.digest(key, part.encode(), "sha256")
    proof = f"AWS4-HMAC-SHA256 Credential={KEY_ID}/{scope}, SignedHeaders={names}, Signature={key.hex()}"
    headers = signed | {"authorization": proof} | dict(headers)
    return checked(http.request(method, f"{endpoint}{path}?{query}", data=body, headers=headers))


class Objects:
    def get(self, key):
        return self.send("GET", key)

    def put(self, key, content):
        self.send("PUT", key, body=content)

    def contents(self):
        """Every key, with a digest of its object."""
        return {key: hashlib.sha256(self.get(key)).hexdigest() for key in self.keys()}


class Bucket(Objects):
    def __init__(self, endpoint):
        self.endpoint, self.name = endpoint, f"lake-{uuid.uuid4().hex[:12]}"
        self.url = f"s3://{self.name}"
        self.env = {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": KEY_ID,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
        }
        self.storage_options = {name.lower(): value for name, value in self.env.items()}
        self.storage_options["aws_allow_http"] = "true"
        self.iceberg_properties = {
            "s3.endpoint": endpoint,
            "s3.region": REGION,
            "s3.access-key-id": KEY_ID,
            "s3.secret-access-key": SECRET_KEY,
        }
        self.send("PUT")

    def send(self, method, key="", query=(), body=b""):
        return signed_for_aws(method, self.endpoint, f"/{self.name}/{key}", query, body)

    def keys(self, prefix=""):
        listing = self.send("GET", query={"list-type": 2, "prefix": prefix})
        assert texts(listing, "IsTruncated") == ["false"]
        return texts(listing, "Key")

    def open_uploads(self):
        return texts(self.send("GET", query={"uploads": ""}), "Key")


class AzureFileIO(PyArrowFileIO):
    """pyiceberg would hand pyarrow `container@host` as the container's name."""

    @staticmethod
    def parse_location(location, properties):
        return PyArrowFileIO.parse_location(location.replace(f"@{AZURE_HOST}/", "/", 1), properties)


class Container(Objects):
    def __init__(self, address):
        self.endpoint, self.name = f"{address}/{ACCOUNT}", f"lake-{uuid.uuid4().hex[:12]}"
        self.url = f"abfss://{self.name}@{AZURE_HOST}"
        self.env = {
            "AZURE_STORAGE_ENDPOINT": self.endpoint,
            "AZURE_STORAGE_ACCOUNT_NAME": ACCOUNT,
            "AZURE_STORAGE_ACCOUNT_KEY": ACCOUNT_KEY,
        }
        self.storage_options = {name.lower(): value for name, value in self.env.items()}
        self.storage_options["allow_http"] = "true"
        self.iceberg_properties = {"adls.account-name": ACCOUNT, "adls.account-key": ACCOUNT_KEY}
        for service in ("blob", "dfs"):
            self.iceberg_properties[f"adls.{service}-storage-authority"] = urlsplit(address).netloc
            self.iceberg_properties[f"adls.{service}-storage-scheme"] = "http"
        self.iceberg_properties["py-io-impl"] = f"{__name__}.{AzureFileIO.__name__}"
        self.send("PUT", query={"restype": "container"})

    def send(self, method, key="", query=(), body=b""):
        url = f"{self.endpoint}/{quote(f'{self.name}/{key}' if key else self.name)}?{account_token()}"
        headers = {"x-ms-blob-type": "BlockBlob"}
        return checked(http.request(method, url, params=dict(query), data=body, headers=headers))

    def keys(self, prefix=""):
        return texts(
            self.send("GET", query={"restype": "container", "comp": "list", "prefix": prefix}), "Name"
        )

    def sas_token(self, rights="racwdl"):
        """For this container alone: Azurite takes no batch of deletes under an account's token."""
        lines = [rights, "", SAS_END, f"/blob/{ACCOUNT}/{self.name}", "", "", "", SAS_VERSION, "c", *[""] * 6]
        return signed_for_azure({"sp": rights, "sr": "c"}, lines)


def signed_for_azure(terms, lines):
    signature = hmac.digest(base64.b64decode(ACCOUNT_KEY), "\n".join(lines).encode(), "sha256")
    return urlencode(terms | {"se": SAS_END, "sv": SAS_VERSION, "sig": base64.b64encode(signature)})


def account_token():
    lines = [ACCOUNT, "rwdlac", "b", "sco", "", SAS_END, "", "", SAS_VERSION, ""]
    return signed_for_azure({"sp": "rwdlac", "ss": "b", "srt": "sco"}, lines)


def temporary_keys(endpoint, policy=None):
    """From MinIO's own STS."""
    form = {"Action": "AssumeRole", "Version": "2011-06-15"} | ({"Policy": policy} if policy else {})
    headers = {"content-type": "application/x-www-form-urlencoded"}
    answer = signed_for_aws("POST", endpoint, "/", (), urlencode(form).encode(), "sts", headers)
    return {name: texts(answer, name)[0] for name in ("AccessKeyId", "SecretAccessKey", "SessionToken")}
