"""Workspace files."""

import base64

import pytest
from databricks.sdk.errors import BadRequest, ResourceAlreadyExists, ResourceDoesNotExist
from databricks.sdk.service.workspace import ExportFormat, ImportFormat, ObjectType

from warehouse.client import ControlError

FOLDER = "/Applications/ucx"
PATH = f"{FOLDER}/mapping.csv"


def upload(sdk, content, **options):
    sdk.workspace.import_(
        PATH, content=base64.b64encode(content).decode(), format=ImportFormat.AUTO, **options
    )


def test_a_file_is_shared_with_a_colleague_but_not_with_other_tests(warehouse, user, sdk):
    sdk.workspace.mkdirs(FOLDER)
    upload(sdk, b"\xff\xfeours")
    assert warehouse.read_workspace_file(PATH, user.name) == b"\xff\xfeours"

    warehouse.write_workspace_file(PATH, "theirs!", user.name)

    status = sdk.workspace.get_status(f"/Workspace{PATH}")
    assert (status.object_type, status.size) == (ObjectType.FILE, 7)
    assert sdk.workspace.get_status(FOLDER).object_type == ObjectType.DIRECTORY
    assert base64.b64decode(sdk.workspace.export(PATH, format=ExportFormat.AUTO).content) == b"theirs!"
    with pytest.raises(ControlError, match="doesn't exist"):
        warehouse.read_workspace_file(PATH, warehouse.new_user().name)


def test_an_import_needs_a_folder_consent_to_overwrite_and_at_most_ten_megabytes(sdk):
    with pytest.raises(ResourceDoesNotExist, match="parent folder"):
        upload(sdk, b"first")
    sdk.workspace.mkdirs(FOLDER)
    upload(sdk, b"first")
    with pytest.raises(ResourceAlreadyExists):
        upload(sdk, b"second")
    upload(sdk, b"second", overwrite=True)
    with pytest.raises(BadRequest, match="exceeded max size"):
        upload(sdk, bytes(10 * 1024 * 1024 + 1), overwrite=True)

    assert sdk.workspace.download(PATH).read() == b"second"
