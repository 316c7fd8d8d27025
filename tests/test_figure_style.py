import io

import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure

from dqn_snake import figure_style as style

pytestmark = pytest.mark.filterwarnings("error")


def drawn(name):
    picture = io.BytesIO()
    with style.figure_style():
        figure = Figure((2, 0.5))
        figure.text(0, 0.5, style.literal(name))
        figure.savefig(picture, format="png")
    return picture.getvalue()


def test_a_chinese_font_is_used_even_if_matplotlib_has_not_listed_it(monkeypatch, capsys):
    if not style._cjk_fonts():
        pytest.skip("no Chinese font is installed")
    listed = [
        font for font in font_manager.fontManager.ttflist if font.name not in style._CJK_FONTS
    ]
    stale = {font.fname for font in font_manager.fontManager.ttflist if font not in listed}
    monkeypatch.setattr(
        font_manager.fontManager, "ttflist", [f for f in listed if f.fname not in stale]
    )
    style._cjk_fonts.cache_clear()
    assert drawn("训练/小蛇") != drawn("训练/大蛇")
    assert capsys.readouterr().err == ""


def test_with_no_such_font_there_is_one_plain_line(monkeypatch, capsys):
    monkeypatch.setattr(style, "_cjk_fonts", list)
    drawn("训练/小蛇 $x^$")
    assert capsys.readouterr().err.count("install Noto Sans CJK") == 1
