"""How every figure is drawn, so that any name shows as it is written."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from matplotlib import font_manager, style

from dqn_snake.streams import tell

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000")

_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.solid_capstyle": "butt",  # or a thick bar would reach past its interval
    "svg.hashsalt": "dqn-snake",  # the same data gives the same file
}
# Matplotlib's own font has no Chinese, Japanese or Korean. These come with Linux, Windows or macOS.
_CJK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC"),
    *("Microsoft YaHei", "SimHei", "Yu Gothic", "Malgun Gothic"),
    *("PingFang SC", "Hiragino Sans GB", "Apple SD Gothic Neo", "Arial Unicode MS"),
    *("WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Droid Sans Fallback", "Noto Serif CJK JP"),
)


@contextmanager
def figure_style() -> Iterator[None]:
    """Build and save a figure inside this block. The caller's Matplotlib settings play no part."""
    fonts = {"font.family": ["DejaVu Sans", *_cjk_fonts()]}
    with style.context(["default", _STYLE | fonts]), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        yield
    others = [warning for warning in caught if not str(warning.message).startswith("Glyph")]
    for warning in others:
        warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
    if len(others) < len(caught):
        tell(
            "A name in the figure shows as boxes, since no font here has its characters. "
            "For Chinese, Japanese or Korean, install Noto Sans CJK."
        )


def literal(name: str) -> str:
    """A user's text as a label, where dollar signs would otherwise start a formula."""
    return name.replace("$", r"\$")


@cache
def _cjk_fonts() -> list[str]:
    fonts = font_manager.fontManager

    def installed() -> list[str]:
        names = set(fonts.get_font_names())
        return [name for name in _CJK_FONTS if name in names]

    if not installed():
        # Matplotlib lists the fonts once for good, and so misses any installed since.
        for file in set(font_manager.findSystemFonts()) - {font.fname for font in fonts.ttflist}:
            with suppress(OSError, RuntimeError):  # not every font is of a kind that it reads
                fonts.addfont(file)
    return installed()
