"""Serves the site with waitress."""

import errno
import ipaddress
import socket
import threading
import webbrowser

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from waitress import create_server

from studyapp.concepts import linker
from studyapp.demos.catalogue import demos
from studyapp.services import annotations
from studyapp.web.assets import packed_plotly

LARGEST_UPLOAD = 1_100_000_000


class ServeError(Exception):
    pass


def listen(host: str, port: int) -> socket.socket:
    if host != "localhost" and not _is_loopback(host):
        raise ServeError(
            f"Without accounts, anyone who reached {host} could read and change your cards. Use 127.0.0.1."
        )
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise ServeError(f"Can't listen on {host}, port {port}: {error.strerror}.") from error
        raise ServeError(
            f"Port {port} is already in use, perhaps by studyapp itself. Choose another: --port {port + 1}"
        ) from error


def serve(listener: socket.socket, open_browser: bool) -> None:
    host, port = listener.getsockname()[:2]
    host = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(host)
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=6,
        # The default stalls at 98 kept-alive connections.
        connection_limit=1000,
        asyncore_use_poll=True,
        max_request_body_size=LARGEST_UPLOAD,
    )
    address = f"http://{host}:{port}/"
    print(
        f"studyapp is running at {address} (Ctrl+C stops it)\nYour data is in {settings.DATA_DIR}", flush=True
    )
    threading.Thread(target=_warm_up, daemon=True).start()
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.run()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _warm_up() -> None:
    """Slow first uses happen while the learner is still on the home page."""
    demos()
    packed_plotly()
    linker.link([("k-means", "clusters")])
    annotations.renew_outdated()
    connections.close_all()
