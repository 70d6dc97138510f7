import pytest

import sparring

GAME = sparring.game("draughts")


@pytest.mark.parametrize(
    ("settings", "fen", "moves", "reason"),
    [
        ("style=plain", "W:Wd4:BKc5,e5", "d4:b6", "capture c5"),
        ("style=plain", "W:WKa3,h4:Bb4,d6,e7,g5", "a3:c5", "capture b4"),
        ("style=plain", "W:Wd4:Bc5,e5,a7", "d4:f6", "capture e5, and land safely"),
        ("longest=true", "W:Wa3,h2:Bb4,d6,e7,f8,h8,b6,Kg3", "a3:c5:a7", "capture b4 and b6"),
        ("style=plain", "W:Wd4,h2:Bc5,b6", "d4-e5", "save d4 by moving it"),
        ("style=plain", "W:Wd4,d2,c3:Bc5,b6,d6,f6,g7", "d2-e3", "save d4 by backing it up"),
        ("style=plain", "W:Wa3,h2:Bc5,h8", "h2-g3", "advance"),
        ("style=plain", "W:Wg5,a1:Bg7", "g5-h6", "set up a capture of g7"),
        ("advanced=true", "W:Wa1,a5:Bh8", "a5-b6", "advance towards the last rank"),
        ("style=race", "W:Wg5,b6:Bg7", "b6-a7 b6-c7", "race to crown"),
    ],
)
def test_each_rule_chooses_and_says_so(settings, fen, moves, reason):
    agent, position = sparring.agent(f"rules:{settings}", GAME, seed=1), GAME.parse(fen)
    assert {str(move) for move, odds in agent.analyse(position) if odds} == set(moves.split())
    assert reason in agent.explain(position, agent.choose(position))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("shots=true", "give a piece to win more"),
        ("breakthrough=true", "give a man to crown another"),
        ("style=traps", "set a trap"),
        ("style=blockade", "blockade"),
    ],
)
def test_a_setting_brings_its_rule_into_play(settings, words):
    def reasons(name):
        agent, other = sparring.agent(name, GAME, seed=1), sparring.agent("rules", GAME, seed=2)
        for _ in range(12):
            position = GAME.start()
            while not position.over:
                move = (other if position.turn else agent).choose(position)
                yield "" if position.turn else agent.explain(position, move)
                position = position.play(move)

    assert any(words in reason for reason in reasons(f"rules:{settings}"))
    assert not any(words in reason for reason in reasons("rules"))


@pytest.mark.parametrize("variant", ["russian", "english", "poddavki"])
def test_it_beats_random_play(variant):
    assert sparring.match(f"draughts:variant={variant}", ["rules", "random"], games=30, seed=1).agents[0].score > 0.7


def test_it_plays_only_draughts():
    with pytest.raises(sparring.SettingError, match="only draughts"):
        sparring.agent("rules", "othello")
