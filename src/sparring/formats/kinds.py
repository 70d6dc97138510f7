"""Tells from a file's first bytes what it holds, whatever its name says."""

import enum
import re
import struct

from sparring.util.language import mark
from sparring.util.text_input import latin

HEAD = 1 << 16  # The bytes that are looked at.
DRAWN_BY = "Drawn by sparring see"  # In a picture's EXIF.
PRINTED_BY = '<meta name="generator" content="Sparring">'
EXPORTED_BY = "sparring"  # An ONNX model's producer.


class Kind(enum.Enum):
    """Each value is how an error names the kind."""

    AGENT = mark("an agent")
    WEIGHTS = mark("TDL2048+ weights")
    ONNX = mark("an exported network")
    COMPARISON = mark("a comparison's log")
    RECORD = mark("a record of games")
    EPISODES = mark("episode records")
    PDN = mark("games in PDN")
    SGF = mark("games in SGF")
    RESULTS = mark("a table of results")
    PLOT = mark("a plot")
    TREE = mark("a game tree")
    LABELS = mark("matchbox labels")
    PRINTOUT = mark("a page to print")
    PUZZLES = mark("puzzles")
    PUPIL = mark("a pupil's records")
    PICTURE = mark("a marked board")
    CLIP = mark("a sound clip")
    PHOTO = mark("a photo or a picture")
    EXPORT = mark("a robot's program")
    PROGRAM = mark("a Python program")
    OTHER = mark("something else")


_IMAGE = rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP"
_SIGNATURES = {
    Kind.AGENT: rb'.{8}\{.*?"sparring": ?"\{',
    Kind.WEIGHTS: rb"w?\x00..\x00\x00\x04",
    Kind.ONNX: rb"\x08.\x12.%s\x1a" % EXPORTED_BY.encode(),
    Kind.COMPARISON: rb'\{"comparison": \{',
    Kind.PLOT: rb"\x89PNG.{0,200}Software\x00Matplotlib|<\?xml.{0,2000}<dc:title>Matplotlib"
    rb"|%PDF-[\d.]+\n%\xac\xdc \xab\xba",
    Kind.PICTURE: rb"(?:%s).*%s" % (_IMAGE, DRAWN_BY.encode()),
    Kind.PHOTO: _IMAGE,
    Kind.TREE: rb"<svg [^>]*><title>[^<]*: minimax values for ",
    Kind.LABELS: rb"<!doctype html>.{0,100}<title>Matchboxes for ",
    Kind.PRINTOUT: rb"<!doctype html>.{0,100}%s" % PRINTED_BY.encode(),
    Kind.PUZZLES: rb'\{"puzzles": \[',
    Kind.PUPIL: rb'\{\s*"pupil": \{',
    Kind.EXPORT: rb"(?:PK\x03\x04.{0,200}?|\xef\xbb\xbf)?(?:(?:# -\*-|<\?xml)[^\n]*\n)?"
    rb"(?:#|//|<!--) sparring export \S+ ",
}
_CLIP = struct.Struct(">HH4x")  # The brick's code for sampled sound, and the count of samples.
_SAMPLED = 0x0100
# A spreadsheet may have saved them again, with its own quotes and separators.
_COLUMNS = re.compile(
    r"\W*(?:number\W+name\W+games\W+wins|games\W+moves\W+seconds\W+average_score|learner\W+measure"
    r"|class\W+name\W+game\W+games|place\W+name\W+points)\W"
)
_PYTHON = re.compile(r"^(?:import [\w.]+(?: as \w+)?\s*$|from [\w.]+ import |(?:class|def) \w+.*:\s*$)", re.MULTILINE)
_EPISODE = re.compile(r"^[^|\n{]{0,400}@\d+\s*\|", re.MULTILINE)
_RECORD = re.compile(r'(?:[^\[{]*\n)? *\{"format": ')  # After any title, and not in a list.
_SGF = re.compile(r"^[ \t]*\(\s*;\s*(?:[A-Za-z]+\s*\[|[;()])", re.MULTILINE)
_TAG = re.compile(r'^[ \t]*\[ ?\w+\s*["\u201c\u00ab]', re.MULTILINE)
_GAME_TYPE = re.compile(r'^[ \t]*\[gametype "[2-4]\d\b', re.MULTILINE)  # Below 20 are chess, Othello and others.
_NUMBER = r"^[ \t]*\d+(?: ?[.)]| )[. ]*"
_NUMBERED = re.compile(rf"{_NUMBER}[a-z]", re.MULTILINE)
_SQUARE = r"(?:[a-h\ufffd][1-8]|\d\d?)"  # A code page's Cyrillic letter arrives as the replacement character.
_DRAUGHTS = re.compile(rf"{_NUMBER}(?:{_SQUARE} ?[-:x\ufffd] ?{_SQUARE}|[a-h][1-8]?[a-h][1-8]\b)", re.MULTILINE)


def kind_of(head: bytes, suffix: str) -> Kind | None:
    """What a file that begins with these bytes holds. It is None for a blank one, which has nothing to lose.

    The suffix decides only whether games below other text are a file of them with a title, or examples in a letter.
    """
    if signed := next((kind for kind, form in _SIGNATURES.items() if re.match(form, head, re.DOTALL)), None):
        return signed
    if len(head) > _CLIP.size and _is_clip(head):
        return Kind.CLIP
    if not head.removeprefix(b"\xef\xbb\xbf").strip():
        return None
    # Only ASCII matters here, and without its zeros that of UTF-16 reads the same.
    text = head.replace(b"\0", b"").decode(errors="replace").lstrip("\ufeff\ufffd").replace("\r", "\n").lstrip()
    if _SGF.match(text) or (suffix.lower() == ".sgf" and is_sgf(text)):
        return Kind.SGF
    if _PYTHON.search(text):
        return Kind.PROGRAM
    if _COLUMNS.match(text):
        return Kind.RESULTS
    if _RECORD.match(text):
        return Kind.RECORD
    if is_episodes(text):
        return Kind.EPISODES
    return Kind.PDN if _is_pdn(latin(text), titled=suffix.lower() == ".pdn") else Kind.OTHER


def is_episodes(text: str) -> bool:
    return bool(_EPISODE.search(text[:HEAD]))


def is_sgf(text: str) -> bool:
    """A game starts a line, after any title."""
    return bool(_SGF.search(text))


def _is_clip(head: bytes) -> bool:
    code, samples = _CLIP.unpack_from(head)
    return bool(code == _SAMPLED and min(_CLIP.size + samples, HEAD) == len(head))


def _is_pdn(text: str, *, titled: bool) -> bool:
    """The PGN of chess and Othello has the same tags, but other moves."""
    text = re.sub(r"\{[^{}]*\}|^[%;].*", "", text, flags=re.MULTILINE).lstrip()
    if not (titled or _TAG.match(text) or _DRAUGHTS.match(text)):
        return False
    return bool(_DRAUGHTS.search(text) or _GAME_TYPE.search(text) or (_TAG.search(text) and not _NUMBERED.search(text)))
