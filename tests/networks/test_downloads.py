"""Downloads, against a server on this machine only."""

import hashlib
import logging
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pooch
import pytest

from cgin.networks import downloads
from cgin.networks.downloads import Source, fetch, is_available

CONTENT = b"1 2\n2 3\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve_from(monkeypatch, tmp_path):
    """Replace the data sets with one on a loopback port, and the cache with `tmp_path`."""
    monkeypatch.delenv("CGIN_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path)

    def serve_from(port):
        url = f"http://127.0.0.1:{port}/toy.edges"
        source = Source(url, hashlib.sha256(CONTENT).hexdigest(), "made up")
        monkeypatch.setattr(downloads, "FILES", {"toy": source})

    return serve_from


@pytest.fixture
def server(serve_from):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.content = 0, 200, CONTENT
        serve_from(server.server_port)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once(server):
    assert not is_available("toy")
    assert fetch("toy").read_bytes() == fetch("toy").read_bytes() == CONTENT
    assert is_available("toy") and server.requests == 1


def test_a_download_logs_nothing(server, caplog, monkeypatch):
    monkeypatch.setattr(pooch.get_logger(), "handlers", [caplog.handler])
    fetch("toy")
    pooch.get_logger().info("restored")
    assert caplog.record_tuples == [("pooch", logging.INFO, "restored")]


def test_a_damaged_cache_is_replaced(server):
    fetch("toy").write_text("damaged")
    assert fetch("toy").read_bytes() == CONTENT


@pytest.mark.parametrize(("status", "cause"), [(200, "wrong checksum"), (404, "Could not")])
def test_a_bad_download_leaves_nothing(server, tmp_path, status, cause):
    server.status, server.content = status, b"something else"
    with pytest.raises(ValueError, match=cause):
        fetch("toy")
    assert not list(tmp_path.iterdir())


def test_a_dead_server_says_which_file_to_put_where(serve_from, tmp_path):
    with socket.socket() as deaf:  # bound, so nothing else can answer, but not listening
        deaf.bind(("127.0.0.1", 0))
        serve_from(deaf.getsockname()[1])
        with pytest.raises(ValueError) as caught:
            fetch("toy")
    assert f"/toy.edges and save it as {tmp_path / 'toy.edges'}" in str(caught.value)


def test_cgin_data_is_checked_and_nothing_is_downloaded(server, tmp_path, monkeypatch):
    (folder := tmp_path / "data").mkdir()
    monkeypatch.setenv("CGIN_DATA", str(folder))
    with pytest.raises(ValueError, match="lacks toy.edges"):
        fetch("toy")
    (folder / "toy.edges").write_text("damaged")
    with pytest.raises(ValueError, match="wrong checksum"):
        fetch("toy")
    (folder / "toy.edges").write_bytes(CONTENT)
    assert (fetch("toy"), server.requests) == (folder / "toy.edges", 0)


@pytest.mark.parametrize("place", ["data/attributed", "."])
def test_a_file_is_also_found_in_attributed_and_in_the_cache(server, tmp_path, monkeypatch, place):
    (tmp_path / "data" / "attributed").mkdir(parents=True)
    monkeypatch.setenv("CGIN_DATA", str(tmp_path / "data"))
    assert not is_available("toy")
    (path := tmp_path / place / "toy.edges").write_bytes(CONTENT)
    assert (is_available("toy"), fetch("toy"), server.requests) == (True, path, 0)
