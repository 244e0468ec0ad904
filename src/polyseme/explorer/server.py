"""Running the explorer."""

import logging
import socket
import threading
import webbrowser
from collections.abc import Sequence

from polyseme.alternations.model import Model
from polyseme.corpus.index import Index
from polyseme.errors import PolysemeError, StrPath, require
from polyseme.explorer.workspace import Workspace
from polyseme.lexicon.lemmas import as_words

log = logging.getLogger(__name__)

THREADS = 12
_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    *,
    model: Model | StrPath | None = None,
    index: Index | StrPath | None = None,
    taggers: StrPath | Sequence[StrPath] = (),
    decisions: StrPath = "decisions.jsonl",
    fast: bool = False,
    encoder: str | None = None,
    port: int = 8765,
    host: str = "127.0.0.1",
    allowed_hosts: str | Sequence[str] = (),
    browser: bool = False,
) -> None:
    """Serve the explorer until interrupted, by default on the bundled model and to this machine.

    `index` adds concordances, `taggers` are folders of your own, and `decisions` is the audit's
    file. `fast` leaves out the bundled neural tagger. Requests must name the machine as localhost,
    as `host` or by one of `allowed_hosts`.
    """
    require("flask", "explorer")
    waitress = require("waitress", "explorer")
    from polyseme.explorer.app import create_app, warm_up
    from polyseme.explorer.guards import MAX_REQUEST_BYTES

    workspace = Workspace.open(model, index, taggers, decisions, fast=fast, encoder=encoder)
    name = "127.0.0.1" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    app = create_app(workspace, [name, *as_words(allowed_hosts)])
    with _listen(host, port) as listener:
        server = waitress.create_server(
            app, sockets=[listener], threads=THREADS, max_request_body_size=MAX_REQUEST_BYTES
        )
        address = f"http://{name}:{listener.getsockname()[1]}/"
        warm_up(app, workspace)
        log.info("The explorer is at %s (Ctrl-C stops it).", address)
        log.info("The audit's decisions are kept in %s.", workspace.decisions.path)
        if host in _EVERY_ADDRESS and not allowed_hosts:
            log.warning("To let other machines in, give this one's name with --allow-host.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise PolysemeError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from error
