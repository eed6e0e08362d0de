"""A stand-in for systemd's login manager, on a bus of its own."""

import os
import select
import subprocess
import tempfile
import threading
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from jeepney import HeaderFields, MessageType, message_bus, new_error, new_method_return
from jeepney.io.blocking import open_dbus_connection

from workspace.desktop import BUS


@dataclass
class LoginManager:
    address: str
    # The kinds of inhibitor that this user may not take.
    denied: tuple = ()
    is_silent: bool = False
    # Each request's arguments, with our end of the pipe that stands for it.
    granted: list = field(default_factory=list)

    def held(self):
        """An inhibitor lasts until its holder closes the other end."""
        return {request for request, pipe in self.granted if not select.select([pipe], [], [], 0)[0]}

    def answer(self, bus, message):
        if self.is_silent or message.header.message_type != MessageType.method_call:
            return
        if message.header.fields[HeaderFields.member] != "Inhibit" or message.body[0] in self.denied:
            bus.send(new_error(message, "org.freedesktop.DBus.Error.AccessDenied"))
            return
        ours, theirs = os.pipe()
        self.granted.append((message.body, ours))
        bus.send(new_method_return(message, "h", (theirs,)))
        os.close(theirs)


@contextmanager
def login_manager():
    # A socket's path must be shorter than pytest's folders are.
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        config = Path(folder, "bus.conf")
        config.write_text(BUS.format(folder=folder))
        command = ["dbus-daemon", f"--config-file={config}", "--nofork", "--print-address"]
        daemon = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        running.callback(daemon.kill)
        manager = LoginManager(daemon.stdout.readline().strip())
        with open_dbus_connection(manager.address, enable_fds=True) as bus:
            bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.login1"))

            def serve():
                with suppress(ConnectionError):
                    while True:
                        manager.answer(bus, bus.receive())

            server = threading.Thread(target=serve, daemon=True)
            server.start()
            try:
                yield manager
            finally:
                daemon.kill()
                server.join()
