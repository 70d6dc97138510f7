"""What the box runs."""

import os

from . import language
from .evaluation import DamagedWeights, Evaluation
from .game import Game
from .head import Head, Stopped
from .language import tr
from .robot import Robot
from .settings import FIRST, MOST_POSITIONS, VOICES
from .touch import Touch

WEIGHTS = os.path.join(os.path.dirname(__file__), "weights.txt")
_PEOPLE = {"second": (FIRST,), "first": (1 - FIRST,), "neither": (0, 1)}


def run(make_proxy, logger, stopping, parameters):
    """Plays until the game is over or `stopping` is set. However it ends, the robot is left as it was found."""
    robot = Robot(make_proxy, logger)
    head, touch = Head(robot, stopping), Touch(robot, stopping)
    try:
        _choose_language(robot, parameters["Language"])
        if parameters["NAO plays"] not in _PEOPLE:
            robot.say(tr("Set the parameter NAO plays to first, second or neither."))
            return
        limits = min(parameters["Positions a move"], MOST_POSITIONS), parameters["Seconds a move"]
        game = Game(robot, head, touch, stopping, Evaluation(WEIGHTS), _PEOPLE[parameters["NAO plays"]], limits)
        robot.borrow_head()
        game.play(first=True)
        while parameters["Play again"]:
            game.play(first=False)
    except DamagedWeights:
        robot.say(tr("My file of weights is missing or damaged. Export the project again."))
    except Stopped:
        pass
    finally:
        touch.close()
        head.release()
        robot.give_back()


def _choose_language(robot, wanted):
    """It falls back on any other that it knows."""
    spoken = next((one for one in [wanted] + sorted(VOICES) if robot.borrow_voice(one)), None)
    language.speak(spoken or "en")
    if spoken != wanted:
        robot.say(tr("NAO has no {language} voice. Install that language on it.", language=VOICES.get(wanted, wanted)))
