"""A download that fails is one line, and never part of a file. The server is the test's own."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import ct2vec
from ct2vec._files import open_text, remote
from ct2vec.cli._main import main

pytest.importorskip("requests")

ROWS = b"".join(b"w%d 0.25 0.75\n" % row for row in range(30_000))


class Handler(BaseHTTPRequestHandler):
    """``/FAULT/NAME`` serves ``ROWS`` with that fault."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        fault = self.path.split("/")[1]
        body = gzip.compress(ROWS) if self.path.endswith(".gz") else ROWS
        self.close_connection = True
        if fault == "hangs-up":
            return
        self.send_response(404 if fault == "missing" else 200)
        if fault == "chunked":
            self.send_header("Transfer-Encoding", "chunked")
            body = b"%x\r\n%s\r\n" % (len(body), body)
        else:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if fault != "missing":
            self.wfile.write(body if fault == "none" else body[: len(body) // 2])
        if fault == "stalls":
            self.rfile.read()

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("name", ["v.txt", "v.txt.gz"])
def test_a_whole_download_is_the_file(site, name):
    assert ct2vec.load_vectors(f"{site}/none/{name}").index_to_key[-1] == "w29999"
    with open_text(f"{site}/none/{name}") as lines:
        assert "".join(lines).encode() == ROWS


@pytest.mark.parametrize("name", ["v.txt", "v.txt.gz"])
@pytest.mark.parametrize("fault", ["drops", "chunked", "stalls", "hangs-up", "missing"])
def test_a_failed_download_is_one_line(site, fault, name, tmp_path, capsys, monkeypatch):
    if fault == "stalls":
        monkeypatch.setattr(remote, "_SILENT_SECONDS", 0.2)
    address = f"{site}/{fault}/{name}"
    assert main(["convert", address, str(tmp_path / "v.bin")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("ct2vec: error: ")
    assert address in line
    assert not list(tmp_path.iterdir())


def test_half_a_corpus_is_not_trained_on(site):
    with pytest.raises(ct2vec.InputError, match=r"the download of .* failed"):
        ct2vec.train(f"{site}/drops/corpus.txt", min_count=1)
