"""Reaches Unity Catalog with plain HTTP."""

import base64
import json
import time
import uuid
from dataclasses import dataclass, replace
from pathlib import Path

import requests
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding

API, USERS = "/api/2.1/unity-catalog/", "/api/1.0/unity-control/scim2/Users"
TIMEOUT_SECONDS = 120

http = requests.Session()
http.trust_env = False


@dataclass
class Unity:
    url: str
    # The administrator's, unless this came from `new_user`.
    token: str
    key_file: str

    def request(self, method, path, body=None, **query):
        """Gives the response, whatever its status. A relative path starts at the catalog's API."""
        url = self.url + (path if path.startswith("/") else API + path)
        headers = {"Authorization": f"Bearer {self.token}"}
        return http.request(method, url, json=body, params=query, headers=headers, timeout=TIMEOUT_SECONDS)

    def call(self, method, path, body=None, **query):
        response = self.request(method, path, body, **query)
        assert response.ok, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if "json" in response.headers.get("Content-Type", "") else None

    def get(self, path, **query):
        return self.call("GET", path, **query)

    def post(self, path, **body):
        return self.call("POST", path, body)

    def grant(self, kind, name, principal, *privileges):
        changes = [{"principal": principal, "add": privileges, "remove": []}]
        self.call("PATCH", f"permissions/{kind}/{name}", {"changes": changes})

    def grants(self, kind, name):
        assignments = self.get(f"permissions/{kind}/{name}")["privilege_assignments"]
        return {entry["principal"]: set(entry["privileges"]) for entry in assignments if entry["privileges"]}

    def new_user(self, email):
        """Gives a client that acts as the user, who has no privileges yet."""
        self.post(USERS, displayName=email, emails=[{"value": email, "primary": True}])
        return replace(self, token=self._access_token(email))

    def _access_token(self, email):
        """As the server issues one after a sign-in."""
        now = int(time.time())
        claims = {"sub": email, "iss": "internal", "type": "ACCESS", "jti": str(uuid.uuid4())}
        parts = {"alg": "RS512", "typ": "JWT"}, claims | {"iat": now, "exp": now + 24 * 3600}
        signed = ".".join(encoded(json.dumps(part).encode()) for part in parts)
        key = serialization.load_pem_private_key(Path(self.key_file).read_bytes(), None)
        return f"{signed}.{encoded(key.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA512()))}"


def encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
