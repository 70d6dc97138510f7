"""The optional parts, and what to say when one is missing."""

import importlib.util
import sys

from sparring.util.errors import SettingError
from sparring.util.language import advice, tr

_BEYOND_SOME = sys.version_info >= (3, 15)  # PettingZoo, OpenSpiel and ONNX Runtime have no builds for it.
_LEFT_BEHIND = {"openspiel": "OpenSpiel", "onnx": "ONNX Runtime"}
MODULES = {
    "neural": ("torch",),
    "onnx": ("onnx", "onnxruntime"),
    "rl": ("gymnasium",) if _BEYOND_SOME else ("gymnasium", "pettingzoo"),
    "openspiel": ("pyspiel",),
    "cluster": ("distributed", "cryptography"),
    "nao": ("qi",),
    "lego": ("nxt", "serial", "soundfile"),
    "pybricks": ("pybricksdev",),
}


def installed(extra: str) -> bool:
    return all(importlib.util.find_spec(module) for module in MODULES[extra])


def remedy(extra: str) -> str:
    if extra in _LEFT_BEHIND and _BEYOND_SOME:
        return _older_python(_LEFT_BEHIND[extra])
    # Another Python's pip would not see this installation, and would download whatever has the same name.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return tr('Install it with: {python} -m pip install "sparring[{extra}]"', python=python, extra=extra)


def require(extra: str, otherwise: str = "") -> None:
    """`otherwise` names a way to do without it."""
    if not installed(extra):
        cause = tr("This needs the extra {extra} ({modules}).", extra=extra, modules=", ".join(MODULES[extra]))
        typed = f"{remedy(extra)}  {otherwise}".rstrip()
        raise SettingError(f"{cause} {advice(typed, page=tr('The manual tells how to install it.'))}")


def require_pettingzoo() -> None:
    if _BEYOND_SOME and not importlib.util.find_spec("pettingzoo"):
        raise SettingError(_older_python("PettingZoo"))


def _older_python(library: str) -> str:
    return tr("{library} has no build for this Python. Use Python 3.14.", library=library)
