"""The Choregraphe box, under Python 2.7, between the simulated NAO and a server."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rigs.nao import own_state
from served import Server
from support import EXAMPLES, ROOT

import sparring
from sparring.devices.nao.simulator import SimulatedNao
from sparring.devices.robot import RobotError

GREEN, BLUE, WHITE = 0x00FF00, 0x0040FF, 0xFFFFFF


class Box:
    """The box runs only while `until` answers its calls."""

    def __init__(self, link, version="2.8", **changes):
        python = shutil.which("python2.7")
        if not python or subprocess.run([python, "-V"], capture_output=True).returncode:  # pyenv's shim may be idle.
            pytest.skip("No working python2.7 is on the path")
        box = ElementTree.parse(EXAMPLES / "choregraphe" / "behavior.xar").find(".//{*}Diagram/{*}Box")
        Path("box.py").write_text(box.findtext(".//{*}content"), "utf-8")
        kinds = {"0": lambda text: text == "1", "1": int, "2": float, "3": str}
        given = {
            one.get("name"): kinds[one.get("content_type")](one.get("value")) for one in box.findall("{*}Parameter")
        }
        self.nao, self.stopping = SimulatedNao(version=version), False
        self.nao.set_up(sparring.game("draughts").start())
        self.as_found = own_state(self.nao)
        parameters = json.dumps(given | {"Link": link} | changes)
        command = [python, ROOT / "tests" / "rigs" / "choregraphe.py", "box.py", "pixels", parameters]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def until(self, wanted):
        """The last argument of its next call of this method."""
        while True:
            call = json.loads(self.process.stdout.readline())
            try:
                answer = {"value": self._answer(*call)}
            except RobotError as error:
                answer = {"error": str(error)}
            print(json.dumps(answer | {"stop": self.stopping}), file=self.process.stdin, flush=True)
            if call[1] == wanted:
                return call[-1]

    def _answer(self, service, method, *values):
        if method == "find" and values[0] not in {"log", "ALMemory", *self.nao.services}:
            raise RobotError(f"Can't find service: {values[0]}")
        if service in ("rig", "log", "ALMemory"):
            return None
        answer = self.nao.call(service, method, *values)
        if method == "getImageRemote":
            Path("pixels").write_bytes(answer[6])
            return [*answer[:6], None, *answer[7:]]
        return answer

    def close(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def server(keep, home):
    return keep(Server(home, "--classroom"))


@pytest.mark.parametrize("version", ["2.1", "2.8"])
def test_it_plays_with_a_still_head_and_leaves_the_robot_as_it_was(keep, server, version):
    box = keep(Box(server.links["class_link"], version, Language="ru", Level="level-1"))
    assert "доску" in box.until("say")
    box.nao.life.change_state()
    box.nao.set_up(sparring.game("draughts").start().play("c3-d4"))
    assert "цэ 3 на дэ 4" in box.until("say")
    assert "Мой ход" in box.until("say")
    while box.until("fadeRGB") and box.nao.life.leds.colours[-1] != BLUE:
        pass
    assert [own_state(box.nao)[part] for part in ("abilities", "idling", "head")] == [[], {}, [1.0, 0.0, 0.4]]
    assert set(box.nao.life.leds.colours) == {GREEN, BLUE}
    box.stopping = True
    box.until("stopped")
    assert (own_state(box.nao), box.nao.life.leds.colours[-1]) == (box.as_found, WHITE)


def test_after_a_refusal_or_an_error_it_leaves_the_robot_as_it_was(keep, server):
    refused = keep(Box(server.address))
    assert "Ask the teacher" in refused.until("say")
    refused.until("stopped")
    failing = keep(Box(server.links["class_link"]))
    failing.nao.services["ALVideoDevice"].getImageRemote = lambda _: failing.nao.call("ALVideoDevice", "missing")
    failing.until("stopped")
    assert (own_state(refused.nao), own_state(failing.nao)) == (refused.as_found, failing.as_found)
