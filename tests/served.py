"""A real server on 127.0.0.1, and ways to talk to it."""

import contextlib
import json
import os
import subprocess
import time
from urllib.parse import parse_qs, urlsplit

import httpx
from support import COMMAND
from websockets.sync.client import connect

PATIENCE = 180  # Seconds. A first use compiles, perhaps while other tests do.


def eventually(find, seconds=PATIENCE, pause=0.03):
    """The first true answer."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(pause)
    return found


class Server:
    def __init__(self, home, *words, browser=False):
        self.home, self.port, self._clients = home, 0, []
        self._words = [*map(str, words), "--browser" if browser else "--no-browser"]
        self.start()

    def start(self, *words):
        command = [*COMMAND, "serve", *self._words, *words, "--port", str(self.port), "--no-warm-up", "--json"]
        environment = os.environ | {"SPARRING_HOME": str(self.home), "SPARRING_LANGUAGE": "en"}
        with open(f"{self.home}.log", "a") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment, text=True)
        self.links = json.loads(self.process.stdout.readline())
        self.port = urlsplit(self.links["link"]).port
        self.address = f"http://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def restart(self, *words):
        self.kill()
        self.start(*words)

    def close(self):
        for client in self._clients:
            client.http.close()
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE)
        with open(f"{self.home}.log") as log:
            assert "Traceback" not in (text := log.read()), text

    def key(self, link):
        return parse_qs(urlsplit(self.links[link]).query)["key"][0]

    def visitor(self, key=None):
        self._clients.append(Client(self.address, key))
        return self._clients[-1]


class Client:
    """One browser, with its own cookies."""

    def __init__(self, address, key):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.http = httpx.Client(base_url=f"{address}/api/v1", headers=headers, timeout=PATIENCE, trust_env=False)
        self._address = address

    def ask(self, method, path, **body):
        answer = self.http.request(method, path, json=body or None)
        assert answer.is_success, answer.text
        return answer.json()

    def get(self, path):
        return self.ask("GET", path)

    def post(self, path, **body):
        return self.ask("POST", path, **body)

    def refusal(self, method, path, **body):
        answer = self.http.request(method, path, json=body or None)
        assert answer.is_client_error, answer.text
        return answer.status_code, answer.json()["error"]

    def open(self, game, *seats, **more):
        """The new table's path."""
        return "/tables/" + self.post("/tables", game=game, seats=seats, **more)["id"]

    def settled(self, table):
        """The table, once no agent is to move."""
        return eventually(lambda: not (state := self.get(table))["thinking"] and state)

    def play(self, table, *moves):
        for move in moves:
            self.settled(table)
            self.post(f"{table}/moves", move=move)
        return self.settled(table)

    @contextlib.contextmanager
    def events(self, path, **options):
        cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())}
        address = f"{self._address.replace('http', 'ws')}/api/v1{path}/events"
        with connect(address, additional_headers=cookies, proxy=None, **options) as socket:
            yield lambda: json.loads(socket.recv(PATIENCE))
