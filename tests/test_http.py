import gzip
import time
from contextlib import closing

import pytest

from picker.sources.http import MEGABYTE, Client, NotFoundError, Timeouts
from picker.sources.league import SourceError
from tests.event_samples import zipped
from tests.scripted_server import drip_headers, drop, hang, reply, scripted_server, trickle

BRISK = Timeouts(back_off=0.001)
GOOD = reply({"fine": True})
FAULTS = {
    "500": reply(status=500),
    "503 with a senseless Retry-After": reply(status=503, Retry_After="soon"),
    "429": reply(status=429),
    "cut JSON": reply(b'{"fine": tr'),
    "cut body": reply(b"{}", Content_Length=99),
    "bad gzip": reply(b"{}", Content_Encoding="gzip"),
    "bottomless JSON": reply(b"[" * 100_000),
    "html": reply(b"<html>Sign in to this network</html>"),
    "drop": drop,
}


@pytest.fixture
def server():
    with scripted_server() as running:
        yield running


def get(url, per_second=1000, timeouts=BRISK):
    with closing(Client(url, per_second, timeouts)) as client:
        return client.json("the scores", "/scores")


def test_a_request_says_who_is_asking_and_takes_gzip(server):
    server.answers = [reply(gzip.compress(b"[1]"), Content_Encoding="gzip")]
    assert get(server.url + "/") == [1]
    (request,) = server.requests
    assert (request.path, request.headers["Accept-Encoding"]) == ("/scores", "gzip")
    assert request.headers["User-Agent"].startswith("picker/")


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_is_retried_three_times_and_then_told_in_one_line_without_secrets(server, fault):
    server.answers = [fault, fault, fault, GOOD, fault]
    assert get(server.url) == {"fine": True}
    with pytest.raises(
        SourceError, match=r"^Could not get the scores from 127\.0\.0\.1: .*$"
    ) as error:
        get(server.url.replace("//", "//me:secret@") + "/secret")
    assert "secret" not in str(error.value)
    assert len(server.requests) == 8


@pytest.mark.parametrize(("status", "kind"), [(404, NotFoundError), (400, SourceError)])
def test_a_refusal_is_not_retried(server, status, kind):
    server.answers = [reply(status=status)]
    with pytest.raises(SourceError, match=f"HTTP {status}") as error:
        get(server.url)
    assert (type(error.value), len(server.requests)) == (kind, 1)


@pytest.mark.parametrize(
    ("fault", "timeouts", "message"),
    [
        (hang, Timeouts(silence=0.1), "in time"),
        (trickle, Timeouts(answer=0.05), "too slowly"),
        (drip_headers, Timeouts(answer=0.05), "too slowly"),
        (trickle, Timeouts(slowest_bytes=1, longest_answer=0.05), "too slowly"),
    ],
)
def test_a_hang_and_a_trickle_are_given_up_on(server, fault, timeouts, message):
    server.answers = [fault, fault, GOOD]
    with pytest.raises(SourceError, match=message):
        get(server.url, timeouts=timeouts)


def test_a_server_that_is_gone_cannot_be_reached():
    with scripted_server() as server:
        url = server.url
    with pytest.raises(SourceError, match="it cannot be reached"):
        get(url)


@pytest.mark.parametrize(
    "url", ["", "secret", "ftp://127.0.0.1", "http://me:secret@[1", "http://secret:x/y@z"]
)
def test_a_mistyped_address_points_to_the_settings(url):
    with pytest.raises(SourceError, match="Check the URL settings") as error:
        get(url)
    assert "secret" not in str(error.value)


def test_a_redirect_is_followed_but_not_round_in_circles(server):
    moved = reply(status=302, Location="/elsewhere")
    server.answers = [moved, GOOD, moved]
    assert get(server.url) == {"fine": True}
    with pytest.raises(SourceError, match="leads nowhere"):
        get(server.url)
    assert len(server.requests) == 2 + 6


def test_the_body_of_a_redirect_is_not_read(server):
    def endless(handler):
        reply(status=302, Location="/elsewhere", Content_Length=10**12)(handler)
        hang(handler)

    server.answers = [endless, GOOD]
    assert get(server.url, timeouts=Timeouts(answer=2)) == {"fine": True}
    assert server.requests[1].path == "/elsewhere"


def test_retries_keep_to_the_pace(server):
    server.answers = [drop, reply(b"cut"), GOOD]
    began = time.monotonic()
    get(server.url, per_second=10)
    assert server.requests[2].arrived >= began + 0.2


def test_a_short_retry_after_is_waited_for(server):
    server.answers = [reply(status=429, Retry_After=1), GOOD]
    assert get(server.url) == {"fine": True}
    assert server.requests[1].arrived >= server.requests[0].arrived + 1


def test_after_a_long_retry_after_the_server_is_left_alone(server):
    server.answers = [reply(status=429, Retry_After=86400), GOOD]
    with closing(Client(server.url, 1000)) as client:
        for _ in range(2):
            with pytest.raises(SourceError, match=r"Try again in (8\d\d|900) seconds"):
                client.json("the scores", "/scores")
    assert len(server.requests) == 1


def test_a_download_is_retried_until_it_is_a_whole_zip_and_refused_past_its_limit(server):
    archive = zipped({"a": "b"})
    inflating = reply(gzip.compress(bytes(2 * MEGABYTE)), Content_Encoding="gzip")
    server.answers = [reply(archive[:-5]), reply(b"<html>"), reply(archive), inflating]
    with closing(Client(server.url, 1000, BRISK)) as client:
        assert client.zip("a zip", "/", MEGABYTE) == archive
        with pytest.raises(SourceError, match="past the limit of 1 MB"):
            client.zip("a zip", "/", MEGABYTE)
    assert len(server.requests) == 4
