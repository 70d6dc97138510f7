"""What the tower announces, by the name of each phrase."""

from sparring.util.language import mark

PHRASES = {
    "turn_you": mark("Your turn"),
    "turn_me": mark("My turn"),
    "turn_1": mark("Player one"),
    "turn_2": mark("Player two"),
    "take_1": mark("One cube"),
    "take_2": mark("Two cubes"),
    "take_3": mark("Three cubes"),
    "win_you": mark("You win"),
    "win_me": mark("I win"),
    "win_1": mark("Player one wins"),
    "win_2": mark("Player two wins"),
}
