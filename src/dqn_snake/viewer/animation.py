"""One game as a GIF.

Pillow encodes the frames. Each holds only the cells that changed, and is encoded as it is drawn,
which keeps both the file and the memory small.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageDraw, ImageFont

from dqn_snake.game import drawing
from dqn_snake.game.drawing import Pixels
from dqn_snake.progress import Progress
from dqn_snake.viewer.film import Film, Still

_UNCHANGED = 255  # the palette's transparent entry
_KEEP_LAST_FRAME = 1  # a GIF disposal method
_TEXT = (232, 238, 248)
_TEXT_SHADES = 6
_MARGIN, _CAPTION_HEIGHT, _FONT_SIZE = 8, 26, 15
_NARROWEST = 260  # pixels, to fit the caption

# Frame lengths, in milliseconds. Browsers slow down any frame shorter than 20.
_QUICKEST, _SLOWEST, _OPENING, _ENDING = 30, 120, 600, 2500
_OUTCOME_WORDS = {"won": "Won", "wall": "Hit the wall", "body": "Bit itself", "starved": "Starved"}


def encode(film: Film, cell_size: int, seconds: float) -> Iterator[bytes]:
    """The bytes of a looping GIF that plays the game in about this time, or less."""
    painter = _Painter(cell_size)
    pace = int(np.clip(1000 * seconds // film.ending.moves, _QUICKEST, _SLOWEST))
    most = int(1000 * seconds // pace)
    stills = film.stills(most)
    before = painter.paint(next(stills))
    first = Image.fromarray(before)
    first.putpalette(painter.palette)
    yield from GifImagePlugin.getheader(first, info={"loop": 0, "optimize": False})[0]
    yield from GifImagePlugin.getdata(first, duration=_OPENING, disposal=_KEEP_LAST_FRAME)
    with Progress("Drawing", min(most, film.ending.moves)) as progress:
        for drawn, still in enumerate(stills):
            picture = painter.paint(still)
            yield from _changes(before, picture, _ENDING if still.outcome else pace)
            before = picture
            progress.reach(drawn)
    yield b";"


def _changes(before: Pixels, picture: Pixels, milliseconds: int) -> list[bytes]:
    changed = picture != before
    left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    patch = np.where(changed, picture, _UNCHANGED)[top:bottom, left:right]
    return GifImagePlugin.getdata(
        Image.fromarray(patch),
        (left, top),
        duration=milliseconds,
        transparency=_UNCHANGED,
        disposal=_KEEP_LAST_FRAME,
    )


def _tints(still: Still) -> NDArray[np.float64]:
    """Each cell keeps the colour that it was entered with, from a cycle as long as the board.

    A fade from head to tail would repaint most of the body in every frame, at thrice the bytes.
    """
    position = still.position
    entered = still.moves - np.arange(len(position.body))
    phase = entered / (position.width * position.height) % 1
    return 1 - np.abs(2 * phase - 1)


class _Painter:
    """Paints stills as indices into one palette: the caption's shades, then the tiles' colours."""

    def __init__(self, cell_size: int) -> None:
        tiles = drawing.tiles(cell_size)
        sheet = Image.fromarray(tiles.reshape(-1, cell_size, 3))
        indexed = sheet.quantize(_UNCHANGED - _TEXT_SHADES, Image.Quantize.MAXCOVERAGE)
        self._tiles = np.asarray(indexed).reshape(tiles.shape[:3]) + _TEXT_SHADES
        self._font = ImageFont.load_default(_FONT_SIZE)
        shades = np.linspace(drawing.GROUND, _TEXT, _TEXT_SHADES).astype(np.uint8)
        self.palette = (shades.tobytes() + bytes(indexed.getpalette() or [])).ljust(3 * 256, b"\0")

    def paint(self, still: Still) -> Pixels:
        board = drawing.assemble(self._tiles, drawing.layout(still.position, _tints(still)))
        side = max(_MARGIN, (_NARROWEST - board.shape[1]) // 2)
        framed = np.pad(board, ((0, _MARGIN), (side, side)))
        return np.vstack([self._caption(still, framed.shape[1]), framed])

    def _caption(self, still: Still, width: int) -> Pixels:
        strip = Image.new("L", (width, _CAPTION_HEIGHT))
        pen, inset = ImageDraw.Draw(strip), _MARGIN + 4
        label = _OUTCOME_WORDS[still.outcome] + " on move" if still.outcome else "Move"
        moves = f"{label} {still.moves:,}"
        pen.text((inset, 6), f"Score {still.score}", 255, self._font)
        pen.text((width - inset - pen.textlength(moves, self._font), 6), moves, 170, self._font)
        return np.rint(np.asarray(strip) / 255 * (_TEXT_SHADES - 1)).astype(np.uint8)
