"""The settings of a tile game, and the tables that follow from them."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry
from sparring.core.rules import Rules
from sparring.games.tiles.layout import MAX_RANK, MAX_SIDE, SLIDES, tile_looks
from sparring.util.errors import SettingError
from sparring.util.language import tr


class TileBoard(Rules):
    """A state is each cell's rank, then the entries named in `layout`."""

    rows: int = 4
    cols: int = 4
    evil: Literal["off", "blind", "sighted"] = "off"

    def __post_init__(self) -> None:
        if not (2 <= self.rows <= MAX_SIDE and 2 <= self.cols <= MAX_SIDE):
            raise SettingError(
                tr(
                    "A {rows}x{cols} board is not supported. Give rows and cols from 2 to 4.",
                    rows=self.rows,
                    cols=self.cols,
                )
            )

    @property
    def fibonacci(self) -> bool:
        """Whether neighbouring ranks merge, rather than equal ones."""
        return False

    @property
    def drops(self) -> tuple[int, int]:
        """The ranks of the common and the rare new tile."""
        return 1, 2

    @property
    def common_share(self) -> float:
        """How often the new tile is the common one."""
        return 0.9

    @property
    def values(self) -> NDArray[np.int64]:
        """The number on a tile of each rank."""
        values = [0, 1, 2] if self.fibonacci else [0, 2, 4]
        while len(values) <= MAX_RANK:
            values.append(values[-1] + values[-2 if self.fibonacci else -1])
        return np.array(values)

    @property
    def area(self) -> int:
        return self.rows * self.cols

    @property
    def lines(self) -> NDArray[np.int64]:
        """For each direction, each line's cells from the wall that it moves towards, padded with -1."""
        grid = np.arange(self.area).reshape(self.rows, self.cols)
        lines = np.full((SLIDES, MAX_SIDE, MAX_SIDE), -1)
        for direction, cells in enumerate((grid.T, grid[:, ::-1], grid.T[:, ::-1], grid)):
            lines[direction, : cells.shape[0], : cells.shape[1]] = cells
        return lines

    @property
    def blind(self) -> bool:
        return self.evil == "blind"

    @property
    def sighted(self) -> bool:
        return self.evil == "sighted"

    @property
    def geometry(self) -> Geometry:
        return Geometry(self.rows, self.cols, tile_looks(self.values.tolist(), self.fibonacci))
