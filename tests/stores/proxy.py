"""Stands between `lakeshift` and MinIO, to watch requests and to make them go wrong."""

import http.client
import re
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from stores.buckets import texts
from stores.servers import LOOPBACK
from support.cli import TIMEOUT_SECONDS


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)


# The connection is closed without an answer.
SILENCE = Reply(0)


def error(status, code, message="The proxy says so."):
    return Reply(status, f"<Error><Code>{code}</Code><Message>{message}</Message></Error>".encode())


@dataclass
class Request:
    store: str
    method: str
    target: str
    headers: Message
    body: bytes
    reply: Reply | None = None

    @property
    def key(self):
        return unquote(urlsplit(self.target).path).lstrip("/").partition("/")[2]

    @property
    def query(self):
        return parse_qs(urlsplit(self.target).query, keep_blank_values=True)

    @property
    def key_id(self):
        """Of the S3 credentials that signed it."""
        found = re.search(r"Credential=([^/]+)/\d+/[^/]+/s3/", self.headers.get("Authorization", ""))
        return found and found[1]

    @property
    def is_conditional_put(self):
        return self.method == "PUT" and ("If-None-Match" in self.headers or "If-Match" in self.headers)

    @property
    def deleted(self):
        if self.method == "POST" and "delete" in self.query:
            return texts(self.body, "Key")
        return [self.key] if self.method == "DELETE" else []

    def puts(self, ending):
        return self.method == "PUT" and self.key.endswith(ending)

    def gets(self, ending):
        return self.method == "GET" and self.key.endswith(ending)

    def forward(self):
        """The Host header stays, so the signature holds."""
        with closing(http.client.HTTPConnection(urlsplit(self.store).netloc)) as connection:
            connection.request(self.method, self.target, self.body, dict(self.headers))
            response = connection.getresponse()
            headers = {name.title(): value for name, value in response.getheaders()}
            headers.pop("Transfer-Encoding", None)
            return Reply(response.status, response.read(), headers)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        proxy, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(proxy.store, self.command, self.path, self.headers, body)
        proxy.seen.append(request)
        try:
            reply = proxy.rule(request) or request.forward()
        except Exception as failure:
            proxy.failures.append(failure)
            reply = SILENCE
        request.reply = reply
        if reply is SILENCE:
            self.close_connection = True
            return
        length = {} if self.command == "HEAD" and reply.headers else {"Content-Length": len(reply.body)}
        self.send_response_only(reply.status)
        for name, value in (reply.headers | length).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body)

    do_DELETE = do_HEAD = do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass


class Hold:
    """A rule that keeps back the first request that matches, and every request after it."""

    def __init__(self, proxy, matches):
        self.proxy, self.matches = proxy, matches
        self.held, self.reply, self.ended = [], None, threading.Event()

    def __call__(self, request):
        if self.ended.is_set() or not (self.held or self.matches(request)):
            return self.reply
        self.held.append(request)
        self.ended.wait()
        return self.reply

    def wait(self, process):
        """Until a request is held, and the store has answered all that got past."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not self.held or sum(seen.reply is None for seen in self.proxy.seen) > len(self.held):
            assert process.poll() is None, f"it ended before it could be held: {process.stdout.read()}"
            assert time.monotonic() < deadline, "no request matched"
            time.sleep(0.02)

    def release(self):
        self.ended.set()

    def kill(self, process):
        """No request that was held ever reaches the store."""
        process.kill()
        process.wait()
        self.reply = SILENCE
        self.release()


class Proxy(ThreadingHTTPServer):
    """`rule` gives a request's reply, or nothing to let it pass. `seen` holds the requests as they came."""

    request_queue_size = 128

    def __init__(self, store):
        super().__init__((LOOPBACK, 0), Handler)
        self.store, self.address = store, f"http://{LOOPBACK}:{self.server_port}"
        self.seen, self.failures, self.rule = [], [], lambda _: None

    @contextmanager
    def holding(self, matches):
        earlier, self.rule = self.rule, (hold := Hold(self, matches))
        try:
            yield hold
        finally:
            hold.release()
            self.rule = earlier


@contextmanager
def proxy_to(store):
    with Proxy(store) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
    assert proxy.failures == []
