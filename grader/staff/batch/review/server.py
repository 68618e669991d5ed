"""Serves a review on the loopback address, until it is interrupted."""

import logging
import secrets
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from waitress.server import create_server

from ....errors import UserError
from .app import site
from .marker import Marker
from .totals import Totals

LOOPBACK = "127.0.0.1"
PORTS = range(8642, 8742)


def serve(marker: Marker, port: int | None, on_ready: Callable[[str], None]) -> str:
    """Gives the state of the totals at the end."""
    token = secrets.token_urlsafe(24)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of every request that waits.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A browser stores unsaved changes by port, so a restarted server must prefer its previous one.
    port_file = marker.sheet.path.with_name(f".{marker.sheet.path.name}.port")
    ports = [*_read_previous_port(port_file), *PORTS] if port is None else [port]
    with _listen(ports) as listener, Totals(marker) as totals:
        with suppress(OSError):  # The first save reports a directory that cannot be written.
            port_file.write_text(str(listener.getsockname()[1]), "ascii")
        server = create_server(site(marker, token, totals.get_status), sockets=[listener], threads=8)
        with suppress(KeyboardInterrupt):
            on_ready(f"http://{LOOPBACK}:{listener.getsockname()[1]}/{token}/")
            server.run()
    return totals.get_status().message


def _read_previous_port(path: Path) -> list[int]:
    with suppress(OSError, ValueError):
        port = int(path.read_bytes())
        return [port] if 0 < port < 2**16 else []
    return []


def _listen(ports: Sequence[int]) -> socket.socket:
    for port in ports:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, port))
    raise UserError(f"Port {ports[0]} is taken or not allowed. Choose another with --port.")
