"""The optional parts, and what to say when one is missing."""

import importlib.util

from sparring.core.errors import SettingError
from sparring.core.language import tr

MODULES = {
    "neural": ("torch",),
    "rl": ("gymnasium", "pettingzoo"),
    "openspiel": ("pyspiel",),
    "cluster": ("distributed",),
    "nao": ("qi",),
    "lego": ("nxt", "serial", "soundfile"),
}


def installed(extra: str) -> bool:
    return all(importlib.util.find_spec(module) for module in MODULES[extra])


def remedy(extra: str) -> str:
    return tr('Install it with: pip install "sparring[{extra}]"', extra=extra)


def require(extra: str, otherwise: str = "") -> None:
    """`otherwise` names a way to do without it."""
    if not installed(extra):
        cause = tr("This needs the extra {extra} ({modules}).", extra=extra, modules=", ".join(MODULES[extra]))
        raise SettingError(f"{cause} {remedy(extra)}  {otherwise}".rstrip())
