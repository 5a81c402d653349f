import http.client
import io
import json
import os
import re
import select
import socket
import ssl
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from queue import SimpleQueue
from types import SimpleNamespace

import pytest
from PIL import Image

from benchmarks.serving import LAN_NAME, LOOPBACK, anew, serving
from blocksight.cli import main
from blocksight.engine.errors import BlocksightError
from blocksight.webui import lan
from blocksight.webui.app import create_app
from blocksight.webui.certificate import tls_context
from blocksight.webui.decode_queue import DecodeQueue
from blocksight.webui.server import WebServer
from blocksight.webui.turns import Turns
from tests.material import bare_table, failure_of, form


def test_thirty_phones_at_once_each_get_their_own_answer(server, sample):
    picture = Image.open(sample.path)
    picture.thumbnail((1000, 1000))
    photos, grids, rows = [], [], sample.truth["grid"]
    for turn in range(4):
        file = io.BytesIO()
        picture.rotate(-90 * turn, expand=True).save(file, "JPEG", quality=92)
        photos.append(file.getvalue())
        grids.append(rows)
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
    with ThreadPoolExecutor(30) as phones:
        replies = list(
            phones.map(lambda n: server.upload("/games", anew(photos[n % 4])), range(30))
        )
    assert [game["answer"]["grid"] for _, game in replies] == [grids[n % 4] for n in range(30)]
    assert len(server.call("GET", "/games?limit=50")[1]["games"]) == 30


def test_only_past_the_queues_length_is_an_upload_told_to_retry(services):
    with closing(DecodeQueue(queue_length=1)) as queue:
        host = create_app(replace(services, queue=queue)).test_client()
        assert failure_of(host.post("/api/v1/read", data=form(b""))) == (400, "empty-file")
        refused = queue.run(lambda: host.post("/api/v1/read", data=form(b"")))
        assert (failure_of(refused), refused.headers["Retry-After"]) == ((429, "busy"), "2")
        assert queue.run(lambda: host.get("/api/v1/games")).status_code == 200


def test_decodes_run_together_only_within_the_memory_budget(monkeypatch):
    def run_together(size, patience):
        meeting = threading.Barrier(2, timeout=patience)
        with ThreadPoolExecutor(2) as pool:
            runs = [
                pool.submit(queue.decode, io.BytesIO(bytes(size)), lambda _: meeting.wait())
                for _ in range(2)
            ]
            return not any(run.exception() for run in runs)

    monkeypatch.setattr("blocksight.webui.decode_queue.decode_cost_bytes", len)
    with closing(DecodeQueue(budget_bytes=100)) as queue:
        assert run_together(50, patience=30)
        assert not run_together(51, patience=0.3)
        with pytest.raises(BlocksightError, match="too much memory"):
            queue.decode(io.BytesIO(bytes(101)), len)


def test_a_club_that_fills_its_queues_keeps_no_other_club_and_no_referee_waiting():
    club, started, stuck = threading.local(), threading.Semaphore(0), threading.Event()

    def slow_upload():
        club.name = "busy"
        queue.run(lambda: (started.release(), stuck.wait()))

    with closing(DecodeQueue(lambda: club.name)) as queue, ThreadPoolExecutor(20) as phones:
        try:
            for _ in range(20):
                phones.submit(slow_upload)
            assert started.acquire(timeout=30) and started.acquire(timeout=30)
            for club.name in ("busy", "other"):
                assert queue.look(io.BytesIO(bare_table()), len) > 0
            assert queue.run(lambda: "read") == "read"
            assert queue.search(os.getpid) != os.getpid()
        finally:
            stuck.set()


def test_clubs_take_turns_however_many_jobs_one_has_sent():
    turns, order = Turns(places=1, share=1, length=9), []

    def job(club):
        with turns.turn(club):
            order.append(club)

    with ThreadPoolExecutor(5) as pool, turns.turn("first"):
        for count, club in enumerate("aaabb", 1):
            pool.submit(job, club)
            while sum(map(len, turns._waiting.values())) < count:
                time.sleep(0.001)
    assert "".join(order) == "ababa"


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--clubs", "3"], "--public"),
        (["--bind", LOOPBACK], "--public"),
        (["--public", "https://games.test", "--lan"], "--lan for a laptop"),
        (["--public", "http://games.test"], "https://"),
        (["--public", "https://games.test/blokus"], "no path"),
        (["--public", "https://games.test", "--bind", "games.test"], "IP address"),
    ],
)
def test_flags_that_cannot_work_are_refused_with_the_remedy(run, flags, remedy):
    status, _, err = run("serve", "--port", 0, *flags)
    assert (status, remedy in err) == (2, True)


def test_a_hundred_stalled_uploads_hold_nobody_up_and_log_nothing(server, sample, caplog, capfd):
    head = (
        f"POST /api/v1/games HTTP/1.1\r\nHost: {LOOPBACK}\r\nContent-Length: 3000000\r\n"
        "Content-Type: multipart/form-data; boundary=x\r\n\r\n--x\r\n"
    )
    with ExitStack() as phones:
        links = [
            phones.enter_context(socket.create_connection((LOOPBACK, server.port)))
            for _ in range(100)
        ]
        for link in links:
            link.sendall(head.encode())
        assert server.upload("/games", sample.data)[0] == 201
        assert select.select(links, [], [], 0)[0] == []  # none had to be given up first
    assert server.call("GET", "/games")[0] == 200
    assert (caplog.text, capfd.readouterr().err) == ("", "")


def test_a_second_server_on_one_data_folder_is_refused(services, run):
    status, _, err = run("serve", "--port", 0, "--data", services.club.store.folder)
    assert (status, "running already" in err) == (2, True)


def test_the_bare_command_starts_the_app_and_opens_it(run, monkeypatch):
    opened = SimpleQueue()
    monkeypatch.setattr("blocksight.cli.serve.DEFAULT_PORT", 0)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr(WebServer, "serve", lambda self: None)
    status, out, _ = run()
    assert (status, opened.get(timeout=30) in out) == (0, True)


@pytest.mark.parametrize(
    ("header", "status", "code"),
    [
        (("Content-Length", "70000000"), 413, "too-large"),
        (("Transfer-Encoding", "chunked"), 411, "length-required"),
    ],
)
def test_an_oversized_or_endless_upload_is_refused_from_its_headers(server, header, status, code):
    with closing(http.client.HTTPConnection(LOOPBACK, server.port, timeout=10)) as link:
        link.putrequest("POST", "/api/v1/read")
        link.putheader(*header)
        link.endheaders()
        response = link.getresponse()
        assert (response.status, json.load(response)["error"]["code"]) == (status, code)


def test_a_refused_upload_leaves_the_connection_usable(server):
    with closing(http.client.HTTPConnection(LOOPBACK, server.port, timeout=10)) as link:
        link.request("POST", "/api/v1/read", bytes(5_000_000), {"Origin": "http://other.test"})
        assert json.load(link.getresponse())["error"]["code"] == "foreign-origin"
        link.request("GET", "/api/v1/games")
        assert link.getresponse().status == 200


@pytest.mark.skipif(sys.platform != "linux", reason="needs to limit another process's file size")
def test_with_no_room_left_saves_are_refused_and_confirmed_games_stay(tmp_path, sample):
    import resource

    room = 4 * len(sample.data) + 1_000_000
    confirmed = []
    with serving(tmp_path) as server:
        # From outside: running code between fork and exec can deadlock a process with threads.
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, room))
        while (reply := server.upload("/games", anew(sample.data)))[0] == 201 and len(
            confirmed
        ) < 50:
            confirmed.append(reply[1])
        assert (reply[0], reply[1]["error"]["code"]) == (507, "disk-full")
        assert server.upload("/read", bytes(2 * room))[1]["error"]["code"] == "disk-full"
        assert len(server.call("GET", "/games")[1]["games"]) == len(confirmed) > 0
        server.process.kill()
    with serving(tmp_path) as server:
        assert [server.call("GET", f"/games/{game['id']}")[1] for game in confirmed] == confirmed
        assert server.upload("/games", anew(sample.data))[0] == 201


def test_lan_prints_a_code_and_serves_https_past_a_silent_connection(tmp_path):
    with serving(tmp_path, "--lan", "--address", LAN_NAME) as server:
        assert "▀" in server.welcome
        join_path = re.search(rf"http://{LAN_NAME}:{server.port}(/join/\S+)", server.welcome)[1]
        trust = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
        with (
            socket.create_connection((LOOPBACK, server.port)),
            closing(
                http.client.HTTPSConnection(LOOPBACK, server.port, timeout=8, context=trust)
            ) as link,
        ):
            link.request(
                "GET", join_path, headers={"Host": LAN_NAME, "Origin": f"https://{LAN_NAME}"}
            )
            assert link.getresponse().status == 302
    assert server.process.returncode == 0


def test_a_taken_port_is_explained(server, tmp_path, capsys):
    assert main(["serve", "--port", str(server.port), "--data", str(tmp_path)]) == 2
    assert "--port" in capsys.readouterr().err


def test_the_certificate_is_kept_until_the_address_changes(tmp_path):
    path = tmp_path / "certificate.pem"
    versions = []
    for hosts in ([LAN_NAME, LOOPBACK], [LOOPBACK], ["other.test"]):
        tls_context(path, hosts)
        versions.append(path.read_bytes())
    assert versions[0] == versions[1] != versions[2]
    assert os.name != "posix" or path.stat().st_mode & 0o077 == 0


def test_the_wifi_address_is_preferred_to_virtual_ones(monkeypatch):
    found = {"lo": LOOPBACK, "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wlan0": "10.0.0.8"}
    adapters = [
        SimpleNamespace(
            nice_name=name, ips=[SimpleNamespace(ip=ip), SimpleNamespace(ip=("::1", 0, 0))]
        )
        for name, ip in found.items()
    ]
    monkeypatch.setattr(lan.ifaddr, "get_adapters", lambda: adapters)
    assert lan.lan_addresses() == ["10.0.0.8", "172.17.0.1", "169.254.3.4"]
