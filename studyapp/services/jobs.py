"""Long work that runs beside the requests, such as an import.

A job is a folder. Its state is a file there, so any process can show it, even while the job holds the
database.
"""

import errno
import json
import logging
import shutil
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connections
from django.http import Http404
from filelock import FileLock, Timeout

from studyapp.models import Learner

KEPT_SECONDS = 86_400
log = logging.getLogger(__name__)


class JobError(Exception):
    """The job can't go on. The message is for the learner."""


class Job:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.token = folder.name

    @classmethod
    def create(cls, learner: Learner, kind: str) -> "Job":
        job = cls(_home(learner, kind) / str(uuid.uuid4()))
        job.folder.mkdir(parents=True)
        return job

    @classmethod
    def find(cls, learner: Learner, kind: str, token: uuid.UUID) -> "Job":
        if not (folder := _home(learner, kind) / str(token)).is_dir():
            raise Http404
        return cls(folder)

    @classmethod
    def running(cls, learner: Learner, kind: str) -> int:
        """How many are at work or wait their turn."""
        return sum(cls(folder).state()["status"] == "running" for folder in _home(learner, kind).glob("*/"))

    def load(self, name: str) -> Any:
        path = self.folder / f"{name}.json"
        return json.loads(path.read_bytes()) if path.exists() else None

    def save(self, name: str, value: object) -> None:
        draft = self.folder / f"{uuid.uuid4()}.tmp"
        draft.write_text(json.dumps(value))
        draft.replace(self.folder / f"{name}.json")

    def report(self, message: str, share: float | None = None) -> None:
        self.save("state", {"status": "running", "message": message, "share": share})

    def state(self) -> dict[str, Any]:
        """Its `status` is "running", "done" (with a `result`) or "failed" (with a `message`)."""
        try:
            with self._running():
                state = self.load("state")
        except Timeout:
            return self.load("state") or {"status": "running", "message": "Starting"}
        # The lock dies with its process, so a free lock on an unfinished job means that it was killed.
        if state is None or state["status"] == "running":
            return {
                "status": "failed",
                "message": "studyapp was stopped before this finished. Please try again.",
            }
        return dict(state)

    def start(self, work: Callable[[], object], patience: float = 1.0) -> None:
        """Waits a moment, so that short work needs no progress bar. Does nothing if the job is running."""
        running = self._running(timeout=0.2)
        try:
            running.acquire()
        except Timeout:
            return
        self.report("Waiting for your other work to finish")
        thread = threading.Thread(target=self._run, args=(work, running), daemon=True)
        thread.start()
        thread.join(patience)

    def _running(self, timeout: float = 0.02) -> FileLock:
        return FileLock(self.folder / "running.lock", timeout=timeout, thread_local=False)

    def _run(self, work: Callable[[], object], running: FileLock) -> None:
        try:
            # A learner's jobs of one kind take turns, so that nobody can stall the class.
            with FileLock(self.folder.parent / "turn.lock"):
                self.save("state", {"status": "done", "result": work()})
        except JobError as error:
            self.save("state", {"status": "failed", "message": str(error)})
        except Exception as error:
            log.exception("Job %s failed", self.folder.parent.name)
            full = isinstance(error, OSError) and error.errno == errno.ENOSPC
            cause = (
                "The server’s disk is full." if full else "Something went wrong. The server’s log says what."
            )
            self.save("state", {"status": "failed", "message": cause})
        finally:
            running.release()
            connections.close_all()


def sweep() -> None:
    """Removes the day-old jobs that `Job.create` made, with their uploads and exports."""
    for old in Path(settings.DATA_DIR, "jobs").glob("*/*/*-*-*-*-*/"):
        with suppress(FileNotFoundError):
            if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)


def folder_of(learner: Learner) -> Path:
    return Path(settings.DATA_DIR, "jobs", str(learner.key))


def _home(learner: Learner, kind: str) -> Path:
    return folder_of(learner) / kind
