"""A page for A4 paper, as one HTML file that needs nothing else."""

from collections.abc import Iterable, Sequence
from html import escape

from sparring.formats.kinds import PRINTED_BY
from sparring.util import language

_STYLE = """
@page { size: A4; margin: 12mm; }
body { max-width: 186mm; margin: auto; background: #fff; color: #000; font: 10.5pt/1.3 sans-serif; }
@media screen { body { padding: 4mm; } }
h1 { margin: 0 0 3mm; font-size: 14pt; overflow-wrap: anywhere; }
h2 { margin: 5mm 0 1mm; font-size: 12pt; break-after: avoid; }
table { width: 100%; border-collapse: collapse; }
tr { break-inside: avoid; }
th, td { padding: 1mm 1.5mm; border: 0.2mm solid #000; text-align: left; }
"""


def page(title: str, style: str, body: str) -> str:
    """`body` is markup."""
    head = f'<!doctype html><html lang="{language.current()}"><meta charset="utf-8">{PRINTED_BY}'
    head += '<meta name="viewport" content="width=device-width, initial-scale=1">'
    return f"{head}<title>{escape(title)}</title><style>{_STYLE}{style}</style>{body}</html>\n"


def table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    return f"<table><thead>{row('th', headings)}</thead>{''.join(row('td', cells) for cells in rows)}</table>"
