"""Speaks through espeak-ng, or the system's own voice on Windows and macOS."""

import os
import queue
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable

from sparring.core.language import tr
from sparring.table.commentary import pronounced

_MOST_SECONDS = 60
_TEXT = "SPARRING_SPEECH"  # PowerShell gets the text in this variable, so that none of it is read as code.
_WINDOWS = (
    "$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Speech;"
    "$voice = New-Object System.Speech.Synthesis.SpeechSynthesizer;"
    "$own = $voice.GetInstalledVoices() | Where-Object {{ $_.VoiceInfo.Culture.Name -like '{language}*' }};"
    "$voice.SelectVoice(@($own)[0].VoiceInfo.Name); $voice.Speak($env:{text})"
)
_MAC_VOICES = {"en": "Samantha", "ru": "Milena"}


def _engine(language: str) -> Callable[[str], list[str]] | None:
    """What makes the command that speaks a text."""
    if sys.platform == "win32" and shutil.which("powershell"):
        return lambda _: ["powershell", "-NoProfile", "-Command", _WINDOWS.format(language=language, text=_TEXT)]
    if sys.platform == "darwin" and shutil.which("say"):
        return lambda text: ["say", "-v", _MAC_VOICES[language], text]
    program = shutil.which("espeak-ng") or shutil.which("espeak")
    return (lambda text: [program, "-v", language, "-s", "150", text]) if program else None


class Voice:
    """Says each text in turn while the game goes on. If it cannot speak, `warn` hears why, once."""

    def __init__(self, language: str, warn: Callable[[str], None]) -> None:
        self._command, self._warn = _engine(language), warn
        self._failed = tr(
            "The voice failed: {cause}. Check the sound and the system's voices. The game goes on in text."
        )
        self._waiting: queue.Queue[str] = queue.Queue()
        if self._command is None:
            warn(
                tr(
                    "There is no speech engine, so the game goes on in text. For a voice, install espeak-ng: apt "
                    "install espeak-ng"
                )
            )
        threading.Thread(target=self._speak, daemon=True).start()

    def say(self, text: str) -> None:
        self._waiting.put(pronounced(text).lstrip("- "))

    def finish(self) -> None:
        """Wait until all has been said."""
        self._waiting.join()

    def _speak(self) -> None:
        while True:
            text = self._waiting.get()
            if self._command and (cause := self._run(self._command(text), text)):
                self._command = None
                self._warn(self._failed.format(cause=cause))
            self._waiting.task_done()

    def _run(self, command: list[str], text: str) -> str | None:
        """Why it failed, if it did. Without a sound card, espeak-ng says so and yet succeeds."""
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_MOST_SECONDS,
                env=os.environ | {_TEXT: text},
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return str(error)
        complaints = done.stderr.decode(errors="replace").strip().splitlines()
        if done.returncode or any(line.startswith("error:") for line in complaints):
            return (complaints or [str(done.returncode)])[-1].removeprefix("error:").strip(" .")
        return None
