"""Mount lists, and Terraform as HashiCorp's own HCL library reads it."""

import json
import re

import openpyxl
import pygohcl

RAW, AZURE = "s3a://lake/raw,v=2", "abfss://in@acct.dfs.core.windows.net/my files"
PAIRS = [("/mnt/in", AZURE), ("/mnt/raw", RAW)]
MOUNT_LISTS = {
    "display() as CSV": (
        "mountPoint,source,encryptionType\r\n/databricks-datasets,databricks-datasets,\r\n"
        f'/mnt/raw,"{RAW}","a;\tb"\r\n/mnt/in,{AZURE},\r\n'
    ),
    "Python": (
        f"Out[1]: [MountInfo(mountPoint='/mnt/raw', source='{RAW}', encryptionType=''),\n"
        f" MountInfo(mountPoint=u'/mnt/in', source=u'{AZURE}')]"
    ),
    "show()": f"+-+-+\n|mountPoint|source|\n+-+-+\n|/mnt/raw |{RAW} |\n|/mnt/in  |{AZURE}|\n+-+-+",
    "typed": f"[prod] Mounts of https://example.com\n\ndbfs:/mnt/raw/ -> {RAW}/\n/dbfs/mnt/in => {AZURE}\n",
    "source first, twice": f"{RAW}\t/mnt/raw\n{AZURE};/mnt/in\n/mnt/raw {RAW}\n",
    "JSON list": json.dumps([{"mountPoint": name, "source": source} for name, source in PAIRS]),
    "JSON lines": "\n".join(json.dumps({"name": name, "source": source}) for name, source in PAIRS),
    "JSON pairs": json.dumps({"mounts": PAIRS}),
    "JSON object": json.dumps(dict(PAIRS), indent=2),
}
FAULTY_LISTS = {
    "mountPoint,source": "holds no mount",
    "/mnt/a,s3://b/a\n/mnt/c,": "Line 2 gives no source",
    "/mnt/a,s3://b/a\n,s3://b/c": "Line 2 gives no mount point",
    "/mnt/a,s3://b/a\n\n/mnt/a/,s3://b/c": "Line 3 leads /mnt/a to s3://b/c, and line 1 to s3://b/a",
    "/mnt/a,s3://b/a,/mnt/c,s3://b/c": "Line 1 has more than one mount point",
    "|/mnt/a|s3a://a-long-buck...|": "Line 1 was shortened",
    "MountInfo(/mnt/a,s3://b/a,), MountInfo(/mnt/c,s3://b": "Mount 2 of the list is cut short",
    '[{"name": "/mnt/a", "source": "s3://b/a"}, {"name": "/mnt/c"}]': "Mount 2 of the list gives no source",
    '{"/mnt/a": "s3://b/a",\n"/mnt/c": ': "not sound JSON",
}


def add_mounts(estate, contents, *options):
    path = estate.lakeshift.home / "mounts"
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return estate.lakeshift("locations", "--mounts", path, *options)


def mounts(answer):
    listed = [(used["mount"]["name"], used["mount"]["source"]) for used in answer.expect(0).json["mounts"]]
    return [(name, source) for name, source in listed if name.startswith("/mnt/")]


def terraform(estate):
    """Each resource's URL by its name."""
    path = estate.lakeshift.home / "locations.tf"
    estate.crawl()
    estate.lakeshift("locations", "--terraform", path).expect(0)
    text = path.read_text(encoding="utf-8")
    document = pygohcl.loads(text)
    assert list(document["variable"]) == ["storage_credential_name"]
    resources = document.get("resource", {}).get("databricks_external_location", {})
    for label, resource in resources.items():
        assert re.fullmatch("[a-z][a-z0-9_]{0,254}", label)
        assert (resource["name"], resource["credential_name"]) == (label, "var.storage_credential_name")
    # A whole file is only parsed. An attribute is also evaluated, which would run a template.
    urls = [pygohcl.attributes_loads(line)["url"] for line in re.findall(r"(?m)^  url .*", text)]
    assert sorted(urls) == sorted(resource["url"] for resource in resources.values())
    return {label: resource["url"] for label, resource in resources.items()}


def test_a_list_of_mounts_is_read_in_each_form(estate, tmp_path):
    book = openpyxl.Workbook()
    for row in [("Our mounts",), ("mountPoint", "source"), *PAIRS]:
        book.active.append(row)
    book.save(tmp_path / "mounts.xlsx")
    forms = MOUNT_LISTS | {
        "workbook": (tmp_path / "mounts.xlsx").read_bytes(),
        "UTF-16": MOUNT_LISTS["JSON list"].encode("utf-16"),
    }

    read = {form: mounts(add_mounts(estate, text, "--forget-mounts")) for form, text in forms.items()}

    assert read == dict.fromkeys(forms, PAIRS)


def test_a_faulty_list_is_refused_with_its_place_and_changes_nothing(shop):
    add_mounts(shop, "ArrayBuffer(MountInfo(/mnt/kept,s3a://key:secret@lake/kept,))").expect(0)

    for text, message in FAULTY_LISTS.items():
        assert message in add_mounts(shop, text, "--forget-mounts").expect(2).json["error"]["message"]
    assert "larger than 10.0 MB" in add_mounts(shop, "\n" * 10_000_001).expect(2).json["error"]["message"]

    assert mounts(shop.lakeshift("locations")) == [("/mnt/kept", "s3a://lake/kept")]


def test_the_longest_mount_resolves_a_table_by_whole_segments(estate):
    for name, path in [("plain", "raw/t"), ("nested", "raw/eu/t"), ("unknown", "raw2/t")]:
        estate.add(f"s.{name}", f"dbfs:/mnt/{path}")
    estate.crawl()

    report = add_mounts(estate, "/mnt/raw, s3a://lake/raw\n/mnt/raw/eu, gs://eu").expect(0).json

    assert estate.tables("url") == {"s.plain": "s3://lake/raw/t", "s.nested": "gs://eu/t", "s.unknown": None}
    assert report["unknown_mounts"] == [{"name": "/mnt/raw2", "tables": 1}]
    assert mounts(estate.lakeshift("locations", "--forget-mounts")) == []


def test_terraform_proposes_what_is_missing_and_then_nothing(estate):
    locations = [
        "s3://data.example/x/t",
        "s3://data-example/x/t",
        "s3a://fork/a/b/t1",
        "s3n://fork/a/c/t2",
        "s3://root",
        "gs://2024/t",
        "abfss://raw@acct.dfs.core.windows.net/in/t",
        "s3://covered/sales/deep/down/t",
        "s3://covered/sales_eu/t",
    ]
    for number, location in enumerate(locations):
        estate.add(f"s.t{number}", location)
    estate.cover("fork_a", "s3://covered/sales/")

    proposed = terraform(estate)

    assert proposed == {
        "data_example_x": "s3://data-example/x",
        "data_example_x_2": "s3://data.example/x",
        "fork_a_2": "s3://fork/a",
        "root": "s3://root",
        "location_2024": "gs://2024",
        "raw_acct_in": "abfss://raw@acct.dfs.core.windows.net/in",
        "covered_sales_eu": "s3://covered/sales_eu",
    }
    for name, url in proposed.items():
        estate.cover(name, url)
    assert terraform(estate) == {}
    assert set(estate.tables("status").values()) == {"ready"}


def test_a_path_stays_text_in_terraform_and_on_the_terminal(estate):
    folders = ["${x}", "$${x}", "$$${x}", "%{ if x }", "%%{", '"} evil {"', "a\nb\r", "\\", "é😀$", "\x1b[2J"]
    urls = [f"s3://b{number}/{folder}" for number, folder in enumerate(folders)]
    for number, url in enumerate(urls):
        estate.add(f"s.t{number}", f"{url}/t")

    assert sorted(terraform(estate).values()) == urls
    assert "\x1b" not in estate.lakeshift.text("locations").expect(0).stdout


def test_terraform_does_not_replace_someones_own(shop, tmp_path):
    own = tmp_path / "main.tf"
    own.write_text("terraform {}\n")

    shop.lakeshift("locations", "--terraform", own).expect(2)

    assert own.read_text() == "terraform {}\n"
