"""One HTML page that stands alone, and the same figures and numbers as files."""

from base64 import b64encode
from collections.abc import Mapping, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from dqn_snake.studies import figures, summary
from dqn_snake.studies.results import CURVE_GAMES, VariantResults
from dqn_snake.studies.statistics import CONFIDENCE, MIN_SEEDS
from dqn_snake.studies.tables import tables

PAGE = "report.html"


def report_files(
    variants: Sequence[VariantResults],
    setup: Mapping[str, object],
    settings: Mapping[str, object],
) -> dict[str, bytes]:
    """Each file's content by its path. `settings` are the baseline's."""
    findings = summary.findings(variants)
    pictures = figures.draw(variants, findings)
    files = {f"{name}.csv": table for name, table in tables(variants, findings).items()}
    for name, picture in pictures.items():
        files |= {f"figures/{name}.png": picture.png, f"figures/{name}.svg": picture.svg}
    templates = Environment(
        loader=PackageLoader("dqn_snake.studies", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    page = templates.get_template(PAGE).render(
        variants=variants,
        findings=findings,
        play=summary.measures_of_play(variants),
        endings={v.name: summary.ending_shares(v) for v in variants if v.runs},
        pictures={name: b64encode(picture.svg).decode() for name, picture in pictures.items()},
        setup=setup,
        settings=settings,
        confidence=f"{CONFIDENCE:.0%}",
        curve_games=CURVE_GAMES,
        min_seeds=MIN_SEEDS,
    )
    return files | {PAGE: page.encode()}
