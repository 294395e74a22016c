import gzip
import hashlib
import io
import time
import zipfile
import zlib
from dataclasses import replace
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import pytest
from study.datasets.local_server import Reply, local_server
from study.datasets.toy import FILES, TABLE, TOY

from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.datasets.download import Network, NotMirroredError, download, download_table
from scbounds.study.datasets.prepare import read_original
from scbounds.utils.errors import DataError

pytestmark = pytest.mark.usefixtures("toy")

ZIP = "/new/7/toy+set.zip"
HTML = b"\n<!DOCTYPE html><html><body>Down for maintenance</body></html>"
SECOND = FILES["toy.test"]


@pytest.fixture
def network(server):
    return Network(f"{server.url}/new", f"{server.url}/old", timeout=10, attempts=3, backoff=0)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "raw" / "toy"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


def serve_files(server, base):
    for name, content in FILES.items():
        server.serve(f"{base}/{name}", content)


def refusal(out, network, mirror=None):
    """The message of a download that must fail, name the set and the way out, and write nothing."""
    with pytest.raises(DataError, match=r"(?s)^Cannot download toy:.*`mirror=`") as caught:
        download("toy", out, mirror, network=network)
    assert contents(out) == {}
    return str(caught.value)


def test_one_request_to_the_current_address_gives_both_files(server, network, out):
    server.serve(ZIP, zipped(FILES))
    download("toy", out, network=network)
    assert contents(out) == FILES
    assert server.requests == [ZIP]
    assert read_original("toy", out).digest() == TABLE.digest()


def test_zip_members_are_picked_by_name(server, network, out):
    decoys = {"other.data": b"1", "old-toy.data": b"2", "costs/toy.data": b"3"}
    server.serve(ZIP, zipped(decoys | {"toy.data": FILES["toy.data"], "inner/toy.test": SECOND}))
    download("toy", out, network=network)
    assert contents(out) == FILES


@pytest.mark.parametrize("reply", [Reply(status=404), Reply(status=502), Reply(HTML)])
def test_the_older_address_is_the_second_try(server, network, out, reply):
    server.serve(ZIP, reply)
    serve_files(server, "/old/toys")
    download("toy", out, network=network)
    assert contents(out) == FILES
    assert server.requests[-3:] == [ZIP, "/old/toys/toy.data", "/old/toys/toy.test"]


@pytest.mark.parametrize(
    "fault", [Reply(status=502), Reply(status=429), Reply(HTML), Reply(zipped(FILES), cut_at=9)]
)
def test_a_passing_fault_is_retried(server, network, out, fault):
    server.serve(ZIP, fault, fault, zipped(FILES))
    download("toy", out, network=network)
    assert contents(out) == FILES
    assert server.requests == [ZIP] * 3


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(
        "scbounds.study.datasets.download.time", SimpleNamespace(sleep=slept.append)
    )
    return slept


@pytest.mark.parametrize("status", [429, 503])
def test_a_pause_that_the_server_asks_for_is_kept(server, network, out, pauses, status):
    asked = ["7", formatdate(time.time() + 40, usegmt=True), "soon"]
    server.serve(ZIP, *(Reply(status=status, retry_after=each) for each in asked), zipped(FILES))
    download("toy", out, network=replace(network, attempts=4))
    assert pauses == [7, pytest.approx(30, abs=10), 0]


def test_a_pause_past_the_limit_ends_the_attempts(server, network, out, pauses):
    server.serve(ZIP, Reply(status=429, retry_after="3600"))
    assert "asks for a pause of more than 60 s" in refusal(out, network)
    assert (pauses, server.requests.count(ZIP)) == ([], 1)


def test_retries_back_off_and_end_and_skip_a_404(server, network, out, pauses):
    server.serve(ZIP, Reply(status=503))
    message = refusal(out, replace(network, attempts=4, backoff=0.5))
    assert pauses == [0.5, 1, 2]
    assert server.requests == [ZIP] * 4 + ["/old/toys/toy.data"]
    assert f"{ZIP}: HTTP 503" in message
    assert "/old/toys/toy.data: HTTP 404" in message


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (HTML, "HTML page instead of a zip"),
        (b"", "zip archive is damaged"),
        (zipped(FILES)[:-30], "zip archive is damaged or truncated"),
        (zipped(FILES)[:38] + b"\xff" * 8 + zipped(FILES)[46:], "zip archive is damaged"),
        (zipped({"toy.data": FILES["toy.data"]}), "has no toy.test"),
        (zipped(FILES | {"toy.test": SECOND.upper()}), "toy.test has the wrong SHA-256"),
    ],
    ids=["html", "empty", "truncated", "corrupt", "missing member", "wrong hash"],
)
def test_a_bad_archive_is_refused(server, network, out, body, cause):
    server.serve(ZIP, body)
    assert cause in refusal(out, network)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(SECOND, cut_at=5), "transfer was truncated"),
        (Reply(SECOND[:5]), f"truncated or edited (5 of {len(SECOND)} bytes)"),
        (Reply(HTML), "HTML page instead of toy.test"),
        (Reply(HTML, status=502), "HTTP 502"),
        (Reply(status=404), "toy.test: HTTP 404"),
        (Reply(SECOND.upper()), "toy.test has the wrong SHA-256"),
    ],
)
def test_a_bad_second_file_leaves_neither(server, network, out, reply, cause, mirrored):
    serve_files(server, "/old/toys")
    server.serve("/old/toys/toy.test", reply)
    assert cause in refusal(out, network, f"{server.url}/old/toys" if mirrored else None)


@pytest.mark.parametrize("cut_at", [None, 9], ids=["before the headers", "inside the body"])
def test_a_stalled_server_times_out(server, network, out, cut_at):
    server.serve(ZIP, Reply(zipped(FILES), cut_at=cut_at, stall=True))
    assert f"{ZIP}: timed out after 0.2 s" in refusal(
        out, replace(network, timeout=0.2, attempts=1)
    )


def test_a_server_that_is_down_is_reported(network, out):
    with local_server() as stopped:
        mirror = stopped.url
    assert "refused" in refusal(out, network, mirror)


@pytest.mark.parametrize("slash", ["", "/"])
def test_a_mirror_can_be_a_base_url(server, network, out, slash):
    serve_files(server, "/mirror")
    download("toy", out, f"{server.url}/mirror{slash}", network=network)
    assert contents(out) == FILES
    assert server.requests == ["/mirror/toy.data", "/mirror/toy.test"]


@pytest.mark.parametrize("written", [str, Path.as_uri])
def test_a_mirror_can_be_a_folder(server, network, out, originals, written):
    originals = originals.rename(originals.with_name("é 1"))
    download("toy", out, written(originals), network=network)
    assert contents(out) == contents(originals) == FILES
    assert server.requests == []


def test_a_failing_mirror_does_not_fall_back(server, network, out, tmp_path):
    server.serve(ZIP, zipped(FILES))
    assert "HTTP 404" in refusal(out, network, f"{server.url}/mirror")
    assert "No such file" in refusal(out, network, str(tmp_path / "nowhere"))
    assert server.requests == ["/mirror/toy.data"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(SECOND[:5], "truncated"), (HTML, "HTML page"), (SECOND.upper(), "wrong SHA-256")],
)
def test_a_bad_file_in_a_mirror_folder_is_refused(network, out, originals, content, cause):
    (originals / "toy.test").write_bytes(content)
    assert cause in refusal(out, network, str(originals))


def test_the_bundle_is_offered_only_for_a_bundled_set(network, out, monkeypatch):
    assert "source=bundled" not in refusal(out, network)
    monkeypatch.setitem(CATALOGUE, "toy", replace(TOY, bundled=True))
    assert "source=bundled" in refusal(out, network)


def test_a_full_disk_leaves_no_file(network, out, originals, monkeypatch):
    write = Path.replace

    def fill_up(path, target):
        if target.name == "toy.test":
            raise OSError("No space left on device")
        return write(path, target)

    monkeypatch.setattr(Path, "replace", fill_up)
    with pytest.raises(OSError, match="No space"):
        download("toy", out, str(originals), network=network)
    assert list(out.iterdir()) == []


def test_only_a_mirror_that_answers_can_lack_a_set(server, network, out, tmp_path):
    server.serve("/down/toy.data", Reply(status=503))
    mirrors = {server.url: True, str(tmp_path): True, f"{server.url}/down": False, None: False}
    for mirror, lacks in (mirrors | {str(tmp_path / "nowhere"): False}).items():
        with pytest.raises(DataError) as caught:
            download("toy", out, mirror, network=network)
        assert isinstance(caught.value, NotMirroredError) == lacks


def test_a_users_table_is_kept_only_with_its_checksum(server, network, out):
    server.serve("/t.csv", SECOND)
    url, sha256 = f"{server.url}/t.csv", hashlib.sha256(SECOND).hexdigest()
    with pytest.raises(DataError, match=rf"^tables\.mine: .*wrong SHA-256 \({sha256}, expected 0"):
        download_table("mine", url, "0" * 64, out, network=network)
    assert not out.exists()
    download_table("mine", url, sha256.upper(), out, network=network)
    assert out.read_bytes() == SECOND


PACKED = gzip.compress(SECOND, mtime=0)


@pytest.mark.parametrize(
    ("file", "reply"),
    [
        (SECOND, Reply(PACKED, encoding="gzip")),
        (SECOND, Reply(zlib.compress(SECOND), encoding="deflate")),
        (SECOND, Reply(SECOND, encoding="gzip")),
        (PACKED, Reply(PACKED)),
        (PACKED, Reply(PACKED, encoding="gzip")),
        (PACKED, Reply(gzip.compress(PACKED), encoding="gzip")),
    ],
    ids=["gzip", "deflate", "false header", ".gz", ".gz with the header", ".gz packed again"],
)
def test_a_content_encoding_does_not_change_the_file(server, network, out, file, reply):
    server.serve("/t", reply)
    url = f"{server.url}/t"
    with pytest.raises(DataError, match="cannot download"):
        download_table("mine", url, "0" * 64, out, network=network)
    download_table("mine", url, hashlib.sha256(file).hexdigest(), out, network=network)
    assert out.read_bytes() == file
