"""Where handicap stones go, as GTP fixes it."""


def most_handicap(size: int) -> int:
    """Only a board with a middle line, and room round it, has star points besides those of the corners."""
    return 1 if size < 7 else 9 if size % 2 and size > 7 else 4


def handicap_cells(size: int, stones: int) -> list[int]:
    near = 3 if size > 12 else 2
    far, middle = size - 1 - near, size // 2
    stars = [
        (far, near),
        (near, far),
        (near, near),
        (far, far),
        (middle, near),
        (middle, far),
        (far, middle),
        (near, middle),
    ]
    centre = [(middle, middle)] * (stones > 4 and stones % 2)
    return [row * size + col for row, col in stars[: stones - len(centre)] + centre]
