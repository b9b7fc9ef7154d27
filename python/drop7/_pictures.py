"""Positions as pictures that need no script."""

import numpy as np
from numpy.typing import NDArray

_SIZE = 32
_GROUND = (32, 40, 56)
_COLOURS = ["2f8f3a", "a68a00", "d2691e", "cf3434", "a23fb0", "1691b0", "3f5fd9"] + 2 * ["8b93a1"]
# Five rows of three dots, an octal digit a row.
_DIGITS = ["26227", "71747", "71717", "55711", "74717", "74757", "71111"]
_COUNTER = 10  # the tile of one move until the rise


def _tiles() -> NDArray[np.uint8]:
    tiles = np.full((_COUNTER + 1, _SIZE, _SIZE, 3), _GROUND, np.uint8)
    y, x = np.indices((_SIZE, _SIZE)) - (_SIZE - 1) / 2
    radius = np.hypot(x, y)
    for content, colour in enumerate(_COLOURS, 1):
        tiles[content, radius < 14.5] = tuple(bytes.fromhex(colour))
    for disc, rows in enumerate(_DIGITS, 1):
        dots = np.array([[int(row) >> bit & 1 for bit in (2, 1, 0)] for row in rows], bool)
        tiles[disc, 8:23, 11:20][dots.repeat(3, 0).repeat(3, 1)] = 255
    tiles[9, (np.abs(np.abs(x) - np.abs(y)) < 1.5) | (np.abs(radius - 10) < 1)] = _GROUND
    tiles[_COUNTER, radius < 4] = 255
    return tiles


_TILES = _tiles()


def pictures(
    boards: NDArray[np.uint8], next_disc: NDArray[np.int64], moves_until_rise: NDArray[np.int64]
) -> NDArray[np.uint8]:
    """N × 256 × 224 × 3. Over a board: a dot for each move until the rise, and the next disc."""
    heading = np.where(np.arange(7) < moves_until_rise[:, None], _COUNTER, 0)
    heading[:, 6] = next_disc
    cells = np.concatenate([heading[:, None], boards], axis=1)
    pixels: NDArray[np.uint8] = _TILES[cells].transpose(0, 1, 3, 2, 4, 5)
    return pixels.reshape(-1, 8 * _SIZE, 7 * _SIZE, 3)


def svg(board: NDArray[np.uint8], next_disc: int) -> str:
    """With the next disc above the board, unless it is 0."""
    cells = [(3, -1, next_disc)] + [(x, y, int(board[y, x])) for y, x in np.ndindex(7, 7)]
    discs = "".join(
        f"<circle cx='{x}' cy='{y}' r='.44' fill='#{_COLOURS[content - 1]}'/>"
        f"<text x='{x}' y='{y + 0.2}' fill='#fff'>{'1234567 ×'[content - 1]}</text>"
        for x, y, content in cells
        if content
    )
    return (
        "<svg width='210' viewBox='-.5 -1.5 7 8' font-size='.6' text-anchor='middle'>"
        f"<rect x='-.5' y='-.5' width='7' height='7' fill='rgb{_GROUND}'/>{discs}</svg>"
    )
