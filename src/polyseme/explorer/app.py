"""The Flask application: its views, its few assets and its error pages."""

import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import vl_convert
from flask import Flask, Response, abort, render_template, url_for
from werkzeug.exceptions import HTTPException

from polyseme.charts.style import colours
from polyseme.errors import PolysemeError
from polyseme.explorer import alternations, audit, nouns, readings, senses, usage
from polyseme.explorer.guards import is_local, protect
from polyseme.explorer.pages import amended, status_of, wants_json
from polyseme.explorer.workspace import Workspace
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.dot_types import list_dot_types
from polyseme.readings.induction.induce import MAX_K

_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def create_app(workspace: Workspace, hosts: Sequence[str] = ()) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["workspace"] = workspace
    protect(app, hosts)
    for module in (alternations, nouns, usage, senses, audit, readings):
        app.register_blueprint(module.views)
    app.add_url_rule("/assets/<name>", "asset", _asset)
    for error in (HTTPException, PolysemeError, OSError):
        app.register_error_handler(error, _error_page)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        workspace=workspace,
        names=workspace.model.senses.names,
        sense_names=corelex_senses().names,
        dot_types={r["dot_type"]: f"{r['literal']} / {r['metonymic']}" for r in list_dot_types()},
        amended=amended,
        is_local=is_local,
        asset=lambda name: url_for("asset", name=name, v=_version()),
    )
    app.jinja_env.filters.update(
        count="{:,}".format,
        percent="{:.0%}".format,
        decimal="{:.2f}".format,
        pairs=lambda values: [(value, value) for value in values],
    )
    return app


def warm_up(app: Flask, workspace: Workspace) -> None:
    """Load now what the first visitor would otherwise wait for."""
    with app.test_request_context():
        nouns.noun(workspace.model.nouns[-1])


@cache
def _assets() -> dict[str, bytes]:
    """All that is served besides pages. No request ever names a file."""
    assets = {file.name: file.read_bytes() for file in (files(__package__) / "static").iterdir()}
    rules = "".join(f".c{n}{{--colour:{colour}}}" for n, colour in enumerate(colours(MAX_K)))
    assets["explorer.css"] += rules.encode()
    vega = vl_convert.javascript_bundle()  # type: ignore[call-arg]  # its stub lacks the default
    return assets | {"vega.js": vega.encode()}


@cache
def _version() -> str:
    return hashlib.sha256(b"".join(_assets().values())).hexdigest()[:12]


def _asset(name: str) -> Response:
    if name not in _assets():
        abort(404)
    response = Response(_assets()[name], mimetype=_TYPES[name.rpartition(".")[2]])
    response.headers["Cache-Control"] = "max-age=31536000, immutable"
    return response


def _error_page(error: Exception) -> Any:
    message = error.description if isinstance(error, HTTPException) else str(error)
    if wants_json():
        return {"error": message}, status_of(error)
    return render_template("error.html", message=message), status_of(error)
