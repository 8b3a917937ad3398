"""Anki's .apkg and .colpkg packages."""

from studyapp.formats.anki.package import is_package
from studyapp.formats.anki.reader import LAYOUT, read
from studyapp.formats.anki.writer import write

__all__ = ["LAYOUT", "is_package", "read", "write"]
