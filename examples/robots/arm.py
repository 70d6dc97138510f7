"""Another robot: sparring table draughts --robot examples/robots/arm.py

This one only prints what an arm would do. Put your robot's own calls in place of `print`.
"""

import re

import sparring


class Arm:
    def say(self, text: str) -> None:
        print(f"[speaker] {text}")

    def move(self, position: sparring.Position, move: sparring.Move) -> None:
        """An agent has chosen this move. The game waits until this returns."""
        origin, *stops = re.split("[-:]", str(move))
        print(f"[arm] lift {origin}" + "".join(f", touch {square}" for square in stops))

    def close(self) -> None:
        print("[arm] park")
