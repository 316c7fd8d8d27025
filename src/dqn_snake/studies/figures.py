"""Charts as pictures: whole for the folder, and panel by panel for the page."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dqn_snake.figure_style import figure_style
from dqn_snake.studies.panels import PANEL_WIDTH, Chart, Key, Panel, wrapped


@dataclass(frozen=True)
class Picture:
    png: bytes
    svg: bytes


@dataclass(frozen=True)
class Drawn:
    whole: Picture
    panels: dict[str, bytes]  # an SVG for each title, with no background
    legend: list[Key]


def render(figure: Figure) -> Picture:
    png = BytesIO()
    figure.savefig(png, format="png", dpi=120)
    figure.set_layout_engine("none")  # it is laid out now, and that takes most of the time
    return Picture(png.getvalue(), _svg(figure))


def draw(charts: Mapping[str, Chart]) -> dict[str, Drawn]:
    with figure_style():
        return {
            name: Drawn(
                render(whole(chart)),
                {panel.title: _alone(panel, chart.height) for panel in chart.panels},
                chart.legend,
            )
            for name, chart in charts.items()
        }


def light_ink(svg: bytes) -> bytes:
    """A panel for a dark page. What is filled with black names no colour, and so inherits one."""
    return svg.replace(b"#000000", b"#e6e6e6").replace(b"<svg ", b'<svg fill="#e6e6e6" ', 1)


def _svg(figure: Figure, transparent: bool = False) -> bytes:
    svg = BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None}, transparent=transparent)
    return svg.getvalue()


def _fill(axes: Axes, panel: Panel) -> None:
    panel.draw(axes)
    axes.set_title(panel.title, loc="left", fontsize=11)


def _alone(panel: Panel, height: float) -> bytes:
    figure = Figure((PANEL_WIDTH, height), layout="constrained")
    _fill(figure.subplots(), panel)
    return _svg(figure, transparent=True)


def whole(chart: Chart) -> Figure:
    columns = min(chart.columns, len(chart.panels))
    rows = -(-len(chart.panels) // columns)
    labels = [wrapped(key.label, 42) for key in chart.legend]
    across = 4 if all(len(key.label) < 17 for key in chart.legend) else 2
    legend_height = 0.2 * max(map(len, labels), default=0) * -(-len(labels) // across)
    size = PANEL_WIDTH * max(columns, 2), chart.height * rows + legend_height
    figure = Figure(size, layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False).flat
    for axes, panel in zip(panels, chart.panels, strict=True):
        _fill(axes, panel)
    if chart.legend:
        marks, texts = list(map(_mark, chart.legend)), list(map("\n".join, labels))
        figure.legend(marks, texts, loc="outside lower center", ncols=across)
    return figure


def _mark(key: Key) -> Line2D:
    if key.dashes == "patch":
        return Line2D([], [], color=key.colour, linewidth=8)
    return Line2D([], [], color=key.colour, linestyle=key.dashes)  # type: ignore[arg-type]
