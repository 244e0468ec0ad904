import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
import waitress

from polyseme import find_gaps
from polyseme.explorer import readings
from polyseme.explorer.app import create_app
from polyseme.explorer.guards import MAX_REQUEST_BYTES, MAX_TEXT_CHARACTERS
from polyseme.explorer.server import THREADS
from polyseme.explorer.workspace import SLOW_JOBS


@pytest.fixture
def acceptance():
    gap = find_gaps(top=1)[0]
    return {"word": gap["word"], "missing": gap["missing"], "decision": "accepted"}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(host, 200) for host in ("localhost:80", "LOCALHOST", "127.0.0.1:9", "[::1]:8765")],
        ("classroom.test:8765", 200),
        *[(host, 400) for host in ("other.test", "localhost.other.test", "127.0.0.1.test:1")],
    ],
)
def test_only_this_machines_names_are_answered(workspace, host, status):
    client = create_app(workspace, ["Classroom.test"]).test_client()
    assert client.get("/suggest?q=lamb", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Referer": "http://other.test/localhost"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_write(client, workspace, acceptance, headers):
    assert client.post("/audit", data=acceptance, headers=headers).status_code == 403
    assert not workspace.decisions.path.exists()
    own = {"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/audit", data=acceptance, headers=own).status_code == 303
    assert len(workspace.decisions.table()) == 1


def test_another_site_may_link_to_a_page_but_not_embed_it(client):
    def status(destination):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        return client.get("/text", headers=headers).status_code

    assert [status("document"), status("image"), status("iframe")] == [200, 403, 403]
    assert "default-src 'none'" in client.get("/text").headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "path", ["/assets/../app.py", "/assets/..%2Fapp.py", "/static/explorer.css", "/senses/.."]
)
def test_no_file_is_served_by_path(client, path):
    assert client.get(path).status_code == 404


def test_the_address_cannot_name_a_taggers_folder(client, marked):
    response = client.get("/text", query_string={"text": "lamb", "tagger": marked / "induced"})
    assert response.status_code == 400


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("é" * (MAX_TEXT_CHARACTERS + 1), "200,000 characters"),
        ("lamb. " * 10_001, "10,000 mentions"),
    ],
    ids=["characters", "mentions"],
)
def test_oversized_text_is_refused_and_handed_back(client, monkeypatch, text, cause):
    if len(text) > MAX_TEXT_CHARACTERS:
        monkeypatch.setattr(readings, "tag", None)
    response = client.post("/text", data={"text": text})
    assert response.status_code == 413
    assert cause in response.text
    assert text in response.text


def test_the_server_is_on_loopback_and_refuses_a_huge_body_unread(serving, cli, tmp_path):
    with serving(tmp_path) as site:
        host, port = site.removeprefix("http://").split(":")
        assert host == "127.0.0.1"
        with socket.create_connection((host, int(port)), timeout=60) as connection:
            length = f"Content-Length: {MAX_REQUEST_BYTES + 1}"
            connection.sendall(f"POST /text HTTP/1.1\r\nHost: {host}\r\n{length}\r\n\r\n".encode())
            assert b" 413 " in connection.recv(100)
        assert "another --port" in cli("serve", "--port", port, status=1, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_tagging_blocks_no_other_page(workspace, monkeypatch):
    started, finish, tag = threading.Semaphore(0), threading.Event(), readings.tag

    def held(*arguments, **options):
        started.release()
        finish.wait(120)
        return tag(*arguments, **options)

    monkeypatch.setattr(readings, "tag", held)
    app = create_app(workspace)
    server = waitress.create_server(app, host="127.0.0.1", port=0, threads=THREADS)
    threading.Thread(target=server.run, daemon=True).start()
    site, form = f"http://127.0.0.1:{server.effective_port}", {"text": "We ate lamb."}

    def status(path, body=None):
        with urlopen(site + path, body, timeout=100) as response:
            return response.status

    with ThreadPoolExecutor(SLOW_JOBS) as pool:
        jobs = [pool.submit(status, "/text", urlencode(form).encode()) for _ in range(SLOW_JOBS)]
        try:
            assert all(started.acquire(timeout=60) for _ in jobs)
            assert status("/word/lamb") == 200
            assert app.test_client().post("/text", data=form).status_code == 503
            assert not any(job.done() for job in jobs)
        finally:
            finish.set()
        assert [job.result() for job in jobs] == [200] * SLOW_JOBS
    assert status("/text", urlencode(form).encode()) == 200
    server.task_dispatcher.shutdown()
