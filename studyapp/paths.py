"""Where the program's files and the learner's data lie."""

import hashlib
import os
import secrets
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

PACKAGE = Path(__file__).parent
# A wheel holds `templates`, `static` and `decks` inside the package; a checkout holds them beside it.
BUNDLED = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent


def data_dir() -> Path:
    folder = Path(os.environ.get("STUDYAPP_DATA_DIR") or user_data_path("studyapp", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def static_fingerprint() -> str:
    """Part of every static file's address, so that browsers can keep them for good."""
    digest = hashlib.sha256(version("django-htmx").encode())
    for path in sorted((BUNDLED / "static").rglob("*.*")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
