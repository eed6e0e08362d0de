"""moto's Glue, served from this process."""

import logging
import threading
from contextlib import contextmanager

from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug.serving import make_server


@contextmanager
def running():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    # Glue alone: moto's other services need packages that are not installed.
    server = make_server("127.0.0.1", 0, create_backend_app("glue"), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield {"endpoint": f"http://127.0.0.1:{server.port}"}
    finally:
        server.shutdown()
