"""What keeps other web sites away from a server on the user's own machine."""

import re
from collections.abc import Sequence
from functools import partial

from flask import Flask, Response, abort, request

MAX_TEXT_CHARACTERS = 200_000
# A form spells a character in up to twelve bytes.
MAX_REQUEST_BYTES = 12 * MAX_TEXT_CHARACTERS + 10_000
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def protect(app: Flask, hosts: Sequence[str]) -> None:
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
    )
    app.before_request(partial(_refuse_other_hosts, {*_LOOPBACK, *map(_name, hosts)}))
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)


def is_local() -> bool:
    """Whether the visitor reached the explorer by a name for their own machine."""
    return _name(request.host) in _LOOPBACK


def _name(host: str) -> str:
    return re.sub(r":\d+$", "", host).lower()


def _refuse_other_hosts(names: set[str]) -> Response | None:
    """A site that points its own name at this machine would otherwise count as the same origin."""
    if _name(request.host) in names:
        return None
    message = "The explorer does not answer to this name. To add it, use --allow-host."
    return Response(message, 400, mimetype="text/plain")


def _refuse_other_sites() -> None:
    """Another site may link to a page, but neither write nor load one unseen."""
    headers = request.headers
    foreign = headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
    if request.method in ("GET", "HEAD"):
        foreign &= headers.get("Sec-Fetch-Dest", "document") != "document"
    elif origin := headers.get("Origin") or headers.get("Referer"):
        foreign |= origin.split("/")[2:3] != [request.host]
    if foreign:
        abort(403, "This request came from another site.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")
    return response
