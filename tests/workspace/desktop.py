"""What a laptop has besides `lakeshift`: a keyring, a browser and other command lines."""

import json
import os
import re
import subprocess
import sys
import tempfile
import warnings
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from interop.support.cli import wait_until

# It lists no service folders, so the bus starts no keyring or prompt of its own.
BUS = """<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""

BROWSER = """
from urllib.error import HTTPError
from urllib.parse import parse_qs, quote, urlsplit
from urllib.request import ProxyHandler, build_opener

visit, url = build_opener(ProxyHandler({})).open, sys.argv[1]
redirect = parse_qs(urlsplit(url).query)["redirect_uri"][0]
try:
    visit(redirect + "/?code=stray&state=wrong")
except HTTPError:
    visit(url + "&login_hint=" + quote(os.environ["BROWSER_USER"]))
"""


def uses_keyring(tests):
    """macOS has no private keychain to offer, and the developer's own must stay untouched."""
    if sys.platform == "darwin":
        tests.__test__ = False
        warnings.warn(f"{tests.__name__} is not run on macOS: it would use your keychain.", stacklevel=2)
    return tests


@dataclass
class Keyring:
    env: dict

    def entries(self):
        """The text of each of Lakeshift's entries."""
        listing = self.tool("search", "--all", "service", "lakeshift")
        assert listing.returncode == 0, listing.stderr
        return re.findall(r"^secret = (.*)$", listing.stdout, re.MULTILINE)

    def tool(self, *arguments):
        command = ["secret-tool", *arguments]
        return subprocess.run(command, env=self.env, input="x", capture_output=True, text=True, timeout=60)


@contextmanager
def private_keyring(machine):
    """Gives the machine a session bus with an unlocked gnome-keyring on it."""
    # A socket's path must be shorter than pytest's folders are.
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        env = {"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder}

        def start(*command):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = running.enter_context(subprocess.Popen(command, env=env, **pipes))
            running.callback(process.kill)
            return process

        config = Path(folder, "bus.conf")
        config.write_text(BUS.format(folder=folder))
        bus = start("dbus-daemon", f"--config-file={config}", "--nofork", "--print-address")
        address = bus.stdout.readline().strip()
        assert address, "dbus-daemon did not start"
        env["DBUS_SESSION_BUS_ADDRESS"] = machine.env["DBUS_SESSION_BUS_ADDRESS"] = address
        daemon = start("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
        daemon.stdin.write("dummy")
        daemon.stdin.close()
        keyring = Keyring(env)

        def keyring_is_open():
            assert daemon.poll() is None, "gnome-keyring-daemon ended"
            return keyring.tool("store", "--label=probe", "service", "probe").returncode == 0

        wait_until(keyring_is_open)
        yield keyring


@dataclass
class Program:
    path: Path

    def calls(self):
        """The arguments of each time that it was run."""
        return [json.loads(line) for line in self.path.with_suffix(".calls").read_text().splitlines()]


def install(machine, name, code):
    """Puts a Python program first on the machine's PATH."""
    path = machine.home / "bin" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"#!{sys.executable}\nimport json, os, sys\n"
        f"with open(sys.argv[0] + '.calls', 'a') as log: print(json.dumps(sys.argv[1:]), file=log)\n{code}\n"
    )
    path.chmod(0o755)
    machine.env["PATH"] = f"{path.parent}{os.pathsep}{os.environ['PATH']}"
    return Program(path)


def install_browser(machine, user_name):
    """It first answers with a wrong state, and signs in only if that was turned away."""
    browser = install(machine, "browser", BROWSER)
    machine.env |= {"BROWSER": str(browser.path), "BROWSER_USER": user_name}
    return browser


def with_input(machine, text, *arguments):
    with tempfile.TemporaryFile() as piped:
        piped.write(text.encode())
        piped.seek(0)
        return machine(*arguments, stdin=piped)


def save_profiles(machine, content):
    machine.home.mkdir(exist_ok=True)
    (machine.home / ".databrickscfg").write_bytes(content.encode() if isinstance(content, str) else content)


def checks(machine, *arguments, **options):
    """`connection test`'s checks, by name."""
    answer = machine("connection", "test", *arguments, **options)
    assert "checks" in answer.json, answer.stderr
    answer.expect(0 if answer.json["passed"] else 1)
    return {check["name"]: check for check in answer.json["checks"]}


def warehouses(machine, *arguments, **options):
    """The cheapest command that must sign in."""
    return machine("connection", "warehouses", *arguments, **options)


def assert_signed_in(machine, name, *arguments):
    assert checks(machine, *arguments)["Sign-in"]["detail"] == f"Signed in as {name}"


def assert_nowhere(secrets, machine, *answers):
    """No output, log or other file in the machine's home holds the beginning or the end of a secret."""
    places = {path: path.read_bytes() for path in machine.home.rglob("*") if path.is_file()}
    assert any(path.name == "lakeshift.log" and content for path, content in places.items())
    places |= {index: (answer.stdout + answer.stderr).encode() for index, answer in enumerate(answers)}
    pieces = [piece.encode() for secret in secrets for piece in (secret[:24], secret[-24:])]
    assert pieces
    assert [place for place, content in places.items() if any(piece in content for piece in pieces)] == []
