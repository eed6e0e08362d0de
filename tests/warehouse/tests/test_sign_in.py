"""OAuth, with the official SDK as the client wherever it can be."""

from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from databricks.sdk import WorkspaceClient
from databricks.sdk.oauth import OAuthClient, get_workspace_endpoints

from warehouse import credentials
from warehouse.tests.caller import Caller

ME = "/api/2.0/preview/scim/v2/Me"


def consent(warehouse, user):
    """The SDK's pending consent, and the query with which the browser comes back."""
    endpoints = get_workspace_endpoints(warehouse.address)
    scopes = ["all-apis", "offline_access"]
    pending = OAuthClient(endpoints, "http://localhost:8020", "databricks-cli", scopes).initiate_consent()
    answer = requests.get(pending.authorization_url, {"login_hint": user.name}, allow_redirects=False)
    return pending, dict(parse_qsl(urlsplit(answer.headers["Location"]).query))


def request_token(warehouse, **form):
    return requests.post(f"{warehouse.address}/oidc/v1/token", form | {"client_id": "databricks-cli"})


def test_each_personal_token_is_its_own_user(warehouse):
    tokens = (credentials.ENGINEER_TOKEN, credentials.ANALYST_TOKEN)
    clients = [WorkspaceClient(host=warehouse.address, token=token, auth_type="pat") for token in tokens]

    names = [client.current_user.me().user_name for client in clients]

    assert names == [credentials.ENGINEER, credentials.ANALYST]
    assert Caller(warehouse, "wrong").get(ME).status_code == 403
    assert requests.get(warehouse.address + ME).status_code == 401


def test_a_service_principal_signs_in_with_its_secret_only(warehouse):
    name, secret = credentials.CLIENT_ID, credentials.CLIENT_SECRET
    sdk = WorkspaceClient(host=warehouse.address, client_id=name, client_secret=secret, auth_type="oauth-m2m")
    form = {"grant_type": "client_credentials", "scope": "all-apis"}

    assert sdk.current_user.me().user_name == name
    assert requests.post(f"{warehouse.address}/oidc/v1/token", form, auth=(name, "wrong")).status_code == 401


def test_entra_checks_secret_and_scope(warehouse, user):
    url = f"{warehouse.address}/entra/{credentials.ENTRA_TENANT}/oauth2/v2.0/token"
    form = {"grant_type": "client_credentials", "client_id": user.name, "client_secret": user.secret}
    form["scope"] = credentials.ENTRA_SCOPE

    token = requests.post(url, form).json()["access_token"]

    assert Caller(warehouse, token).get(ME).json()["userName"] == user.name
    assert requests.post(url, form | {"client_secret": "wrong"}).json()["error"] == "invalid_client"
    assert requests.post(url, form | {"scope": "all-apis"}).json()["error"] == "invalid_scope"


def test_browser_sign_in_gives_a_long_refresh_token_that_works_once(warehouse, user):
    pending, query = consent(warehouse, user)
    token = pending.exchange_callback_parameters(query).token()
    refresh = {"grant_type": "refresh_token", "refresh_token": token.refresh_token}

    first, second = request_token(warehouse, **refresh).json(), request_token(warehouse, **refresh).json()

    assert len(token.refresh_token) > 2560
    assert first["refresh_token"] != token.refresh_token
    assert Caller(warehouse, first["access_token"]).get(ME).json()["userName"] == user.name
    assert second["error"] == "invalid_grant"
    warehouse.revoke_refresh_tokens(user.name)
    refresh["refresh_token"] = first["refresh_token"]
    assert request_token(warehouse, **refresh).json()["error"] == "invalid_grant"


def test_a_wrong_code_verifier_is_refused(warehouse, user):
    _, query = consent(warehouse, user)
    form = {"code": query["code"], "code_verifier": "x" * 43, "redirect_uri": "http://localhost:8020"}

    answer = request_token(warehouse, grant_type="authorization_code", **form)

    assert "code_verifier" in answer.json()["error_description"]


@pytest.mark.parametrize("cause", ["order", "age"])
def test_access_tokens_expire(warehouse, user, cause):
    warehouse.configure(user.name, access_token_seconds=0 if cause == "age" else 3600)
    pending, query = consent(warehouse, user)
    pending.exchange_callback_parameters(query)
    (issued,) = warehouse.issued_tokens(user.name)
    if cause == "order":
        warehouse.expire_tokens(user.name)

    assert Caller(warehouse, issued["access_token"]).get(ME).status_code == 401
