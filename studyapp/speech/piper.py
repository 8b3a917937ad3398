"""The natural voice: an optional extra, with a model that is fetched only when asked for."""

import contextlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path
from urllib.request import urlopen

from studyapp.speech.files import replacing
from studyapp.speech.voices import Engine, SpeechUnavailable, VoiceFailed, VoiceInfo

VOICE = VoiceInfo("en_US-ljspeech-medium", "Natural voice (American English)", "en-us", Engine.PIPER)
MODEL = f"{VOICE.id}.onnx"
CONFIG = f"{MODEL}.json"
INSTALL_COMMAND = 'pip install "piper-tts>=1.3,<2"'
LICENCE = (
    "The voice was trained on the LJ Speech recordings, which are in the public domain; "
    "Piper, the separate program that speaks with it, is under the GNU GPL, version 3."
)
WORKER = Path(__file__).with_name("piper_worker.py")
TIMEOUT = 45.0
_FOLDER = "rhasspy/piper-voices/resolve/main/en/en_US/ljspeech/medium"


def installed() -> bool:
    return find_spec("piper") is not None


def ready(models_dir: Path) -> bool:
    return installed() and (models_dir / MODEL).is_file() and (models_dir / CONFIG).is_file()


def download(models_dir: Path, progress: Callable[[int, int], None]) -> None:
    """Fetch the voice, telling `progress` the model's bytes so far and in all (0 if unknown)."""
    try:
        with replacing(models_dir / MODEL) as model, replacing(models_dir / CONFIG) as config:
            _fetch(CONFIG, config, lambda done, total: None)
            _fetch(MODEL, model, progress)
    except (OSError, HTTPException) as error:
        raise SpeechUnavailable(
            f"The natural voice could not be downloaded ({error}). "
            f"Try again, or put {MODEL} and {CONFIG} in {models_dir}."
        ) from error


def _fetch(name: str, out: Path, progress: Callable[[int, int], None]) -> None:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    with urlopen(f"{hub}/{_FOLDER}/{name}", timeout=60) as response, out.open("wb") as file:
        total = int(response.headers.get("Content-Length", 0))
        while chunk := response.read(1 << 18):
            file.write(chunk)
            progress(file.tell(), total)
        if file.tell() < total:
            raise ConnectionError("the connection closed early")


class Process:
    """Started by the first clip, and again after a failure. For one thread at a time."""

    def __init__(self, models_dir: Path) -> None:
        self._command = [sys.executable, "-P", str(WORKER), str(models_dir / MODEL)]
        self._child: subprocess.Popen[bytes] | None = None

    def speak(self, words: str, speed: float, out: Path) -> None:
        if self._child is None or self._child.poll() is not None:
            self.close()
            self._child = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        jobs, answers = self._child.stdin, self._child.stdout
        assert jobs is not None
        assert answers is not None
        watchdog = threading.Timer(TIMEOUT, self._child.kill)
        watchdog.daemon = True
        watchdog.start()
        with contextlib.suppress(OSError):  # A dead child shows below, as no answer.
            jobs.write(json.dumps({"words": words, "speed": speed, "out": str(out)}).encode() + b"\n")
            jobs.flush()
        answered = any(line.strip() == b"done" for line in answers)
        watchdog.cancel()
        if not answered:
            self.close()
            raise VoiceFailed("Piper stopped or took too long")

    def close(self) -> None:
        if child := self._child:
            self._child = None
            with contextlib.suppress(OSError), child:
                child.kill()
            child.wait()
