"""Where Sparring keeps a user's data, and paths as people type them."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    home = os.environ.get("SPARRING_HOME")
    return user_path(home) if home else platformdirs.user_data_path("sparring", appauthor=False)


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as the user typed it, with any `~` expanded."""
    return Path(os.path.expanduser(path))
