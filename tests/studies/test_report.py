import csv
import io
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import stats

from dqn_snake.studies import summary
from dqn_snake.studies.report import report_files
from dqn_snake.studies.results import VariantResults
from dqn_snake.studies.statistics import bootstrap_mean, difference
from tests.studies.support import HOSTILE, sample_report, study_of, variant


def verdict(*variants):
    return summary.findings(variants)[0].verdict


def rows(table):
    return list(csv.DictReader(io.StringIO(table.decode())))


@pytest.fixture(scope="module")
def files():
    return sample_report()


def test_five_seed_intervals_cover_the_truth_nine_times_in_ten():
    samples = np.random.default_rng(0).normal(size=(400, 5))
    assert 0.89 < np.mean([not bootstrap_mean(s).excludes_zero for s in samples]) < 0.97


def test_equal_variants_are_seldom_told_apart():
    studies = np.random.default_rng(0).normal(size=(100, 6, 5))
    alarms = [any(difference(v, first, 5).excludes_zero for v in rest) for first, *rest in studies]
    assert np.mean(alarms) <= 0.08


@pytest.mark.filterwarnings("error")
def test_the_difference_is_welchs():
    # Against a baseline with no spread: 2 degrees of freedom, and a standard error of 1 / sqrt(3).
    margin = stats.t.isf(0.025 / 2, 2) / np.sqrt(3)
    assert difference([4.0, 5, 6], [1.0] * 5, 2) == pytest.approx((4, 4 - margin, 4 + margin))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.floats(-1e3, 1e3), min_size=3, max_size=8))
def test_an_interval_holds_its_mean_and_stays_within_the_seeds(values):
    mean, low, high = bootstrap_mean(values)
    assert min(values) - 1e-9 <= low <= mean <= high <= max(values) + 1e-9


def test_the_verdict_follows_the_data():
    plain = variant("plain", [10, 11, 12])
    assert "new is better than plain: +10.00" in verdict(plain, variant("new", [20, 21, 22]))
    assert "new is worse than plain: -9.00" in verdict(plain, variant("new", [1, 2, 3]))
    assert "no clear difference" in verdict(plain, variant("new", [9, 12, 15]))
    assert "no clear difference" in verdict(variant("a", [6, 6, 6]), variant("b", [6, 6, 6]))
    assert "no verdict" in verdict(plain, variant("new", [50, 51]))
    assert "no verdict" in verdict(VariantResults("failed"), plain)


def test_fewer_moves_and_a_smaller_error_are_better():
    def judged(baseline, other):
        found = summary.findings([variant("a", baseline, wins=5), variant("b", other, wins=5)])
        return {finding.measure.key: finding.judge(finding.rows[1]) for finding in found}

    # Moves are 100 x score, and overestimation is score / 10 - 1.
    assert judged([30, 31, 32], [20, 21, 22]) == {
        "mean_score": "worse",
        "win_rate": "no clear difference",
        "mean_moves_to_win": "better",
        "food_overestimation": "better",
    }
    assert judged([7, 8, 9], [1, 2, 3])["food_overestimation"] == "worse"
    assert judged([1, 2, 3], [20, 21, 22])["food_overestimation"] == "errs the other way"


def test_a_notebook_gets_the_verdict_as_text_and_no_styles_of_ours():
    shown = study_of(variant("plain", [10, 11, 12]), variant(HOSTILE, [20, 21, 22]))._repr_html_()
    assert "is better than" in shown
    assert "&lt;script&gt;" in shown
    assert not re.search("<script|<style|color:", shown)


def test_wins_are_reported_only_where_there_are_some(files):
    assert b"Moves to win" in files["report.html"]
    assert summary.measures_of_play([variant("plain", [1])]) == [summary.FOOD]


def test_the_page_stands_alone_and_keeps_text_as_text(files):
    page = files["report.html"].decode()
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) == 2 * 10  # light and dark
    assert all(source.startswith("data:image/svg+xml") for source in sources)
    assert "<script" not in page
    assert "broken, seed 0: it &lt;b&gt;fell" in page


def test_each_figure_is_also_a_png_and_an_svg(files):
    for name in ("curves", "final", "endings", "overestimation"):
        assert Image.open(io.BytesIO(files[f"figures/{name}.png"])).width > 600
        assert b"<svg" in files[f"figures/{name}.svg"]
        assert b"<script" not in files[f"figures/{name}.svg"]


def test_the_tables_hold_the_numbers_and_no_formula(files):
    found = {(row["measure"], row["variant"]): row for row in rows(files["summary.csv"])}
    assert float(found["mean_score", f"'{HOSTILE}"]["difference"]) == 10
    assert float(found["risk_overestimation", f"'{HOSTILE}"]["mean"]) == pytest.approx(1.1)
    assert ("risk_overestimation", "plain") not in found
    assert [float(row["mean_score"]) for row in rows(files["runs.csv"])] == [10, 11, 12, 20, 21, 22]
    assert len(rows(files["curves.csv"])) == 12


def test_a_study_in_which_every_run_failed_still_has_a_page():
    page = report_files(study_of(VariantResults("only", failures={0: "why"})))["report.html"]
    assert b"only, seed 0: why" in page
