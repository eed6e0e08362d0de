"""What can stand between a laptop and its workspace: a front that relays requests, and a proxy."""

import http.client
import select
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

LOOPBACK = "127.0.0.1"
# A reserved name, which only the proxy resolves.
PRIVATE_NAME = "workspace.lakeshift.test"


class Quiet(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Relay(Quiet):
    """Passes a request on, unless `server.answer` holds a status and headers to give instead."""

    def do_GET(self):
        front = self.server
        front.seen.append(self.headers)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, headers, content = (*front.answer, b"") if front.answer else self.ask_warehouse(body)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def ask_warehouse(self, body):
        behind, host = urlsplit(self.server.behind), self.headers["Host"]
        connection = http.client.HTTPConnection(behind.hostname, behind.port)
        connection.request(self.command, self.path, body, dict(self.headers))
        with connection.getresponse() as response:
            content = response.read().replace(
                f"http://{host}".encode(), f"{self.server.scheme}://{host}".encode()
            )
            return response.status, {}, content


class Tunnel(Quiet):
    """Leads every CONNECT to the front, whatever it names."""

    def do_CONNECT(self):
        self.server.seen.append(self.path)
        with socket.create_connection(self.server.behind) as front, suppress(OSError):
            self.send_response(200)
            self.end_headers()
            other = {front: self.connection, self.connection: front}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@contextmanager
def serving(handler, behind, tls=None):
    with ThreadingHTTPServer((LOOPBACK, 0), handler) as server:
        server.behind, server.seen, server.answer = behind, [], None
        server.scheme = "https" if tls else "http"
        server.address = f"{server.scheme}://{LOOPBACK}:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def front_of(warehouse, tls=None):
    """Its `seen` holds each request's headers."""
    return serving(Relay, warehouse.address, tls)


def proxy_to(front):
    """Its `seen` holds each host and port that was asked for."""
    return serving(Tunnel, front.server_address)


def private_tls(folder):
    """A server's context, and the file of the new authority that signed its certificate."""
    authority_key, server_key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    authority_name = x509.Name.from_rfc4514_string("CN=Lakeshift test authority")

    def certificate(name, key, *extensions):
        now, day = datetime.now(UTC), timedelta(days=1)
        builder = (
            x509.CertificateBuilder(authority_name, name, key.public_key(), x509.random_serial_number())
            .not_valid_before(now - day)
            .not_valid_after(now + day)
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=False)
        return builder.sign(authority_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    authority, server = folder / "authority.pem", folder / "server.pem"
    authority.write_bytes(certificate(authority_name, authority_key, x509.BasicConstraints(True, None)))
    names = x509.SubjectAlternativeName([x509.DNSName(PRIVATE_NAME), x509.IPAddress(ip_address(LOOPBACK))])
    usage = x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH])
    key = server_key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    server.write_bytes(
        key + certificate(x509.Name.from_rfc4514_string(f"CN={PRIVATE_NAME}"), server_key, names, usage)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(server)
    return context, authority
