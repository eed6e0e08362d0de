"""A proxy that holds each request back for a while, as distance would, and counts them.

The tests' own proxy opens a connection for each request, and would be slower than the delay.
"""

import asyncio
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

from stores.servers import LOOPBACK

BODY_LENGTH = re.compile(rb"^content-length: *(\d+)", re.IGNORECASE | re.MULTILINE)


class Distance:
    def __init__(self, store: str, seconds: float) -> None:
        self.store_port, self.seconds = urlsplit(store).port, seconds
        self.address, self.requests = "", 0

    async def serve(self, client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        store, to_store = await asyncio.open_connection(LOOPBACK, self.store_port)

        async def answer() -> None:
            with closing(to_client), suppress(ConnectionError):
                while part := await store.read(1 << 20):
                    to_client.write(part)

        answering = asyncio.create_task(answer())
        with closing(to_store), suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                head = await client.readuntil(b"\r\n\r\n")
                length = BODY_LENGTH.search(head)
                body = await client.readexactly(int(length[1]) if length else 0)
                self.requests += 1
                await asyncio.sleep(self.seconds)
                to_store.write(head + body)
        await answering


@contextmanager
def at_a_distance(store: str, seconds: float) -> Iterator[Distance]:
    distance, loop = Distance(store, seconds), asyncio.new_event_loop()
    with closing(loop.run_until_complete(asyncio.start_server(distance.serve, LOOPBACK, 0))) as server:
        distance.address = f"http://{LOOPBACK}:{server.sockets[0].getsockname()[1]}"
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield distance
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
