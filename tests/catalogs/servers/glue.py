"""moto's Glue, served from this process."""

import logging
import threading
from contextlib import contextmanager

from flask import request
from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug.serving import make_server


def no_functions():
    """moto lacks this call."""
    if request.headers.get("X-Amz-Target") == "AWSGlue.GetUserDefinedFunctions":
        return {"UserDefinedFunctions": []}
    return None


@contextmanager
def running():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    # Glue alone: moto's other services need packages that are not installed.
    app = create_backend_app("glue")
    app.before_request(no_functions)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield {"endpoint": f"http://127.0.0.1:{server.port}"}
    finally:
        server.shutdown()
