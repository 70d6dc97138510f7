"""What a club has round its tower, whichever brick works that."""

import sparring
from sparring.core.agent import Entrant
from sparring.devices.line_reader import LineReader
from sparring.devices.tower.player import TowerPlayer
from sparring.table.history import History
from sparring.table.sitting import Sitting
from sparring.table.stored_boxes import StoredBoxes


class TowerClub:
    """`said` has all that the terminal has shown."""

    def __init__(self, keep, game):
        self.game, self.history, self.said = sparring.game(game), keep(History()), []

    def connect_tower(self, driver, clock):
        self.boxes, reader = StoredBoxes(self.game, self.history, 1), LineReader(None, shared=True)
        self.player = TowerPlayer(driver, self.boxes, self.history, reader, self.said.append, clock)

    def game_of(self, names, name="game", sitting=None):
        self.sitting = sitting or Sitting(self.game.start(), [], 0)
        self.sitting.listeners.clear()
        self.player.take_seat(self.sitting, name, names)
        agents = {"human": self.player, "matchboxes": self.boxes, "first": sparring.agent("first", self.game)}
        self.sitting.run([Entrant(name, agents[name]) for name in names])
        return [*map(str, self.sitting.moves)]
