"""Importing this registers the games with Gymnasium and PettingZoo, as `sparring/connect-four-v0` and so on."""

from sparring.interop.rl.registry import register as _register

__all__: list[str] = []

_register()
