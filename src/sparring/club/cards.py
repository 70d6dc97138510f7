"""A card for each pupil, to print and cut out."""

from collections.abc import Sequence
from html import escape

import segno

from sparring.club.roster import Pupil
from sparring.formats import printout
from sparring.util.language import tr

_STYLE = """
.card { display: inline-flex; align-items: center; justify-content: space-between; gap: 2mm; box-sizing: border-box;
  width: 90mm; min-height: 50mm; padding: 4mm; border: 0.2mm dashed #000; vertical-align: top; break-inside: avoid; }
.card p { margin: 1mm 0; overflow-wrap: anywhere; }
.card b { font-size: 13pt; }
.code { font: bold 17pt monospace; white-space: nowrap; }
.card svg { flex: none; width: 28mm; }
"""


def cards(pupils: Sequence[Pupil], address: str | None) -> str:
    """With the app's `address`, each has that too, and a QR code."""
    return printout.page(tr("Pupils' cards"), _STYLE, "".join(_card(pupil, address) for pupil in pupils))


def _card(pupil: Pupil, address: str | None) -> str:
    where = (
        tr("Open {address} and type your code.", address=address)
        if address
        else tr("Sign in to Sparring with your code.")
    )
    warning = tr("Keep it to yourself.")
    lines = f"<p><b>{escape(pupil.name)}</b></p><p>{escape(pupil.group)}</p><p>{escape(where)}</p>"
    lines += f'<p class="code">{pupil.written_code}</p><p>{escape(warning)}</p>'
    qr = segno.make(f"{address}/sign-in?code={pupil.code}", micro=False).svg_inline(omitsize=True) if address else ""
    return f'<div class="card"><div>{lines}</div>{qr}</div>'
