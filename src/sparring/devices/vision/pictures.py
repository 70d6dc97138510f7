"""Opens a picture. What is none, or is too large, is refused before it is decoded."""

import io
import warnings
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, ImageOps, UnidentifiedImageError
from PIL import Image as Pillow

from sparring.devices.vision.grid import Image
from sparring.formats.kinds import DRAWN_BY
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.text_input import read_bytes
from sparring.util.units import write_size

MOST_BYTES, MOST_PIXELS = 40 << 20, 120_000_000
SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp")
_LONGEST = 1400  # More pixels than this along a side show nothing that matters.


class Picture(NamedTuple):
    """Upright, and perhaps made smaller. `scale` is the original's pixels for each of these."""

    image: Image
    scale: float


def open_picture(path: Path) -> Picture:
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise FileError(tr("{name} is larger than {size}. Save it smaller.", name=path, size=write_size(MOST_BYTES)))
    return decode(read_bytes(path), str(path))


def decode(data: bytes, name: str, most_pixels: int = MOST_PIXELS) -> Picture:
    too_large = FileError(
        tr("{name} has more than {count} million pixels. Save it smaller.", name=name, count=most_pixels // 10**6)
    )
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Pillow.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP")) as file,
        ):
            if file.width * file.height > most_pixels:
                raise too_large
            longest = max(file.size)
            file.draft("RGB", (max(1, file.width * 1000 // longest), max(1, file.height * 1000 // longest)))
            ImageOps.exif_transpose(file, in_place=True)
            upright = _in_colour(file)
    except Pillow.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise FileError(tr("{name} is not a JPEG, PNG or WebP picture. Save it as one of those.", name=name)) from None
    except (OSError, ValueError, SyntaxError) as error:
        raise FileError(tr("{name} is damaged or cut short. Use another copy.", name=name)) from error
    upright.thumbnail((_LONGEST, _LONGEST), Pillow.Resampling.BILINEAR)
    return Picture(cv2.cvtColor(np.asarray(upright), cv2.COLOR_RGB2BGR), longest / max(upright.size))


def _in_colour(picture: Pillow.Image) -> Pillow.Image:
    if picture.mode.startswith("I"):  # Sixteen bits of grey, which a plain conversion would clip to white.
        picture = Pillow.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:  # A diagram's ink is meant for white paper.
        picture = Pillow.alpha_composite(Pillow.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("RGB")


def encoded(image: Image, suffix: str) -> bytes:
    """A picture of our own making, with a mark that tells it from a user's."""
    exif, file = Pillow.Exif(), io.BytesIO()
    exif[ExifTags.Base.Software] = DRAWN_BY
    Pillow.fromarray(image[..., ::-1]).save(file, Pillow.registered_extensions()[suffix.lower()], exif=exif, quality=95)
    return file.getvalue()
