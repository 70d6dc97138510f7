"""A font for drawing pixels, which has Cyrillic and the pieces' signs. Matplotlib brings it."""

import functools
from pathlib import Path
from typing import Any


@functools.cache
def font(size: int) -> Any:
    import matplotlib
    from PIL import ImageFont

    with Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSansMono.ttf").open("rb") as file:
        return ImageFont.truetype(file, size)
