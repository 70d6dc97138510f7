"""Where Sparring keeps a user's data."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    home = os.environ.get("SPARRING_HOME")
    return Path(os.path.expanduser(home)) if home else platformdirs.user_data_path("sparring", appauthor=False)
