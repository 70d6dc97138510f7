"""Makes text from files and other programs safe to print: a terminal shows it, and obeys none of it."""

import logging

_UNKNOWN = "\ufffd"
_PICTURES = 0x2400  # Unicode has a symbol for each of the first 32 control characters, from here on.
_REORDERING = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))  # Bidirectional embeddings, overrides and isolates.
_STAND_INS = (
    {code: chr(_PICTURES + code) for code in range(0x20)}
    | dict.fromkeys((*range(0x7F, 0xA0), *_REORDERING, *range(0xD800, 0xE000)), _UNKNOWN)
    | dict.fromkeys(map(ord, "\u2028\u2029"), " ")
    | {ord(kept): kept for kept in "\t\n"}
)


def printable(text: str) -> str:
    """The text with a visible stand-in for each control character but the tab and the line feed."""
    return text.translate(_STAND_INS)


def one_line(text: str) -> str:
    """Printable text that cannot pass for a line of our own."""
    return printable(text).replace("\n", " ").replace("\t", " ")


def make_printable(record: logging.LogRecord) -> bool:
    """A filter for a logger, which passes every record."""
    record.msg, record.args = printable(record.getMessage()), ()
    return True
