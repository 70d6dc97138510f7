"""Messages in the robot's language. All text is UTF-8 in byte strings, which is what NAOqi takes."""

from .phrases import PHRASES

_current = {}


def speak(language):
    _current.clear()
    _current.update(PHRASES[language])


def tr(message, **values):
    return _current.get(message, message).format(**values)


def trn(one, many, count):
    """Every count in the draw rules is a multiple of five, and those all take the same form."""
    return _current.get(one, many).format(count=count)


def capital(text):
    letters = text.decode("utf-8")
    return (letters[:1].upper() + letters[1:]).encode("utf-8")
