"""Speaks through espeak-ng, or the system's own voice on Windows and macOS."""

import os
import queue
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from sparring.table.commentary import pronounced
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.threads import start_daemon

_MOST_SECONDS = 60
_TEXT, _FILE = "SPARRING_SPEECH", "SPARRING_SPEECH_FILE"  # PowerShell gets those so, and reads neither as code.
_WINDOWS = (
    "$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Speech;"
    "$voice = New-Object System.Speech.Synthesis.SpeechSynthesizer;"
    "$own = $voice.GetInstalledVoices() | Where-Object {{ $_.VoiceInfo.Culture.Name -like '{language}*' }};"
    "$voice.SelectVoice(@($own)[0].VoiceInfo.Name);"
    "if ($env:{file}) {{ $voice.SetOutputToWaveFile($env:{file}) }}; $voice.Speak($env:{text}); $voice.Dispose()"
)
_COMPLAINTS_IN = "oem" if sys.platform == "win32" else "utf-8"  # PowerShell writes in the console's code page.
_MAC_VOICES = {"en": "Samantha", "ru": "Milena"}


def _engine(language: str, file: Path | None = None) -> Callable[[str], list[str]] | None:
    """What makes the command that speaks a text, aloud or into a file."""
    if sys.platform == "win32" and shutil.which("powershell"):
        script = _WINDOWS.format(language=language, text=_TEXT, file=_FILE)
        return lambda _: ["powershell", "-NoProfile", "-Command", script]
    if sys.platform == "darwin" and shutil.which("say"):
        output = ["-o", str(file), "--data-format=LEI16@16000"] if file else []
        return lambda text: ["say", "-v", _MAC_VOICES[language], *output, text]
    program, output = shutil.which("espeak-ng") or shutil.which("espeak"), ["-w", str(file)] if file else []
    return (lambda text: [program, "-v", language, "-s", "150", *output, text]) if program else None


def recording(text: str, language: str) -> bytes:
    """The text, spoken into a WAV file."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "speech.wav")
        if (command := _engine(language, file)) is None:
            raise SettingError(tr("There is no speech engine. Install espeak-ng: apt install espeak-ng"))
        cause = _run(command(text), text, file)
        if cause or not file.exists():
            raise SettingError(tr("The voice failed: {cause}. Check the system's voices.", cause=cause or text))
        return file.read_bytes()


def try_aloud(text: str, language: str) -> str | None:
    """Why it could not be said, if so."""
    command = _engine(language)
    assert command
    return _run(command(text), text)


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
        start_daemon(self._speak)

    def say(self, text: str) -> None:
        self._waiting.put(pronounced(text).lstrip("- "))

    def finish(self) -> None:
        """Wait until all has been said."""
        self._waiting.join()

    def _speak(self) -> None:
        while True:
            text = self._waiting.get()
            if self._command and (cause := _run(self._command(text), text)):
                self._command = None
                self._warn(self._failed.format(cause=cause))
            self._waiting.task_done()


def _run(command: list[str], text: str, file: Path | None = None) -> str | None:
    """Why it failed, if it did. Without a sound card, espeak-ng says so and yet succeeds."""
    environment = os.environ | {_TEXT: text, _FILE: str(file or "")}
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_MOST_SECONDS, env=environment
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    complaints = done.stderr.decode(_COMPLAINTS_IN, errors="replace").strip().splitlines()
    if done.returncode or any(line.startswith("error:") for line in complaints):
        if any(line.startswith("ALSA") for line in complaints):
            return tr("no sound device can be opened")
        return (complaints or [str(done.returncode)])[-1].removeprefix("error:").strip(" .")
    return None
