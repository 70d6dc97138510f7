"""The simulated NAO as qi services on 127.0.0.1, in a process of its own, with a person at its board."""

import json
import random
import re
import subprocess
import sys
import threading
import time

SQUARE = re.compile(r"\b[A-H][1-8]\b")


def own_state(nao):
    """All that is borrowed of a simulated NAO."""
    motion = nao.life.motion
    return {
        "cameras": list(nao.services["ALVideoDevice"].handles),
        "language": nao.services["ALTextToSpeech"].language,
        "head": [motion.stiffness, *motion.angles.values()],
        "abilities": [name for name, ability in nao.life.abilities.items() if ability.enabled],
        "idling": {chain: habit for chain, habit in motion.idling.items() if habit},
    }


class QiNao:
    """The person plays at random in the given seats, and makes the moves that NAO announces in English."""

    def __init__(self, game="draughts", start=None, seats=(0,), seed=1, version="2.8"):
        command = [sys.executable, __file__, json.dumps([game, start, seats, seed, version])]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.address = f"nao://127.0.0.1:{self.ask('port')}"

    def ask(self, *words):
        print(json.dumps(words), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def close(self):
        self.process.kill()
        self.process.communicate()


class Rig:
    def __init__(self, game, start, seats, seed, version):
        import qi

        import sparring
        from sparring.devices.nao.simulator import SimulatedNao

        qi.logging.setLevel(qi.logging.SILENT)
        self.qi, self.nao, self.seats, self.chance = qi, SimulatedNao(seed, version), seats, random.Random(seed)
        self.position = sparring.game(game).parse(start) if start else sparring.game(game).start()
        self.nao.set_up(self.position)
        self.moves, self.heard, self.number, self.signals = [], 0, 0, {}
        self.speech, self.video = self.nao.services["ALTextToSpeech"], self.nao.services["ALVideoDevice"]
        self.plug()
        threading.Thread(target=self._play, daemon=True).start()

    def plug(self):
        qi, video, signals = self.qi, self.video, self.signals

        class Camera:
            subscribeCamera, unsubscribe = staticmethod(video.subscribeCamera), staticmethod(video.unsubscribe)

            @qi.bind(returnType="(iiiiiiriffff)", paramsType=["s"])
            def getImageRemote(self, handle):
                return video.getImageRemote(handle) or (0, 0, 0, 0, 0, 0, b"", 0, 0.0, 0.0, 0.0, 0.0)

        class Subscriber:
            def __init__(self):
                self.signal = qi.Signal("(m)")

        class Memory:
            def subscriber(self, event):
                return signals.setdefault(event, Subscriber())

        signals.clear()
        self.session = qi.Session()
        self.session.listenStandalone(f"tcp://127.0.0.1:{self.number}")
        self.number = int(str(self.session.endpoints()[0]).rpartition(":")[2])
        self.services = self.nao.services | {"ALVideoDevice": Camera(), "ALMemory": Memory()}
        for name, service in self.services.items():
            self.session.registerService(name, service)

    def _play(self):
        while True:
            time.sleep(0.05)
            for text in list(self.speech.said)[self.heard :]:
                self.heard += 1
                if text.startswith("My move is"):
                    self._make(self.position.move("-".join(SQUARE.findall(text.partition(".")[0]))))
                due = text.startswith(("My move is", "I can see the board")) or " played " in text
                if (
                    due
                    and self.position.turn in self.seats
                    and (text.startswith("My") or not self.moves or len(self.seats) > 1)
                ):
                    time.sleep(self.chance.uniform(0.2, 2))
                    self._make(self.chance.choice(self.position.moves()))

    def _make(self, move):
        self.moves.append(str(move))
        self.position = self.position.play(move)
        self.nao.set_up(self.position)

    def port(self):
        return self.number

    def unplug(self):
        self.session.close()

    def blind(self, blind):
        self.video.blind = blind

    def install(self, languages):
        self.speech.installed = languages

    def touch(self):
        for value in (1.0, 0.0):
            self.signals["FrontTactilTouched"].signal(value)

    def stir(self):
        self.nao.life.change_state()

    def state(self):
        return {
            "own": own_state(self.nao),
            "said": list(self.speech.said),
            "eyes": list(self.nao.life.leds.colours),
            "moves": self.moves,
        }


if __name__ == "__main__":
    del sys.path[0]
    rig = Rig(*json.loads(sys.argv[1]))
    for line in sys.stdin:
        method, *values = json.loads(line)
        print(json.dumps(getattr(rig, method)(*values)), flush=True)
