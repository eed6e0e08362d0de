"""Sockets that stand in front of the metastore, or in its place."""

import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


@contextmanager
def listening(serve):
    """Gives the address of a server that calls `serve` with each socket."""

    class Handler(BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                serve(self.request)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads, server.block_on_close = True, False
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"thrift://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


class Relay:
    """Passes calls on to the metastore, and goes down at the first that names `method`."""

    def __init__(self, port):
        self.port, self.method, self.is_delivered = port, None, False
        self.down = threading.Event()

    def fail_at(self, method, is_delivered):
        """A delivered call takes effect, and only its answer is lost."""
        self.method, self.is_delivered = method.encode(), is_delivered

    def mend(self):
        self.method = None
        self.down.clear()

    def __call__(self, client):
        with socket.create_connection(("127.0.0.1", self.port)) as server:
            is_fatal = threading.Event()
            threading.Thread(target=self.answer, args=[server, client, is_fatal], daemon=True).start()
            while (call := client.recv(1 << 16)) and not self.down.is_set():
                if self.method and self.method in call[:64]:
                    is_fatal.set()
                    if not self.is_delivered:
                        self.down.set()
                        break
                server.sendall(call)
            server.shutdown(socket.SHUT_RDWR)

    def answer(self, server, client, is_fatal):
        with suppress(OSError):
            while (reply := server.recv(1 << 16)) and not is_fatal.is_set():
                client.sendall(reply)
            if is_fatal.is_set():
                self.down.set()
            client.shutdown(socket.SHUT_RDWR)
