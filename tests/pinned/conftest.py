import json
from pathlib import Path

import pytest


@pytest.fixture
def pinned(request):
    """Gives the figures that were pinned for this case. `pytest tests/pinned --pin` takes them anew."""
    path, case = Path(request.path).with_suffix(".json"), request.node.callspec.id

    def figures(found):
        known = json.loads(path.read_text("utf-8")) if path.exists() else {}
        if request.config.getoption("pin"):
            known[case] = found
            lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in known.items())
            path.write_text(f"{{\n{lines}\n}}\n", "utf-8")
        return known[case]

    return figures
