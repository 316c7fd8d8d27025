import threading
import time

import pytest

from dqn_snake.crew import Crew


def working(threads):
    crew = Crew()
    return crew, crew.working(threads, lambda: None)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_nested_maps_on_both_sides_keep_their_order(threads):
    crew, at_work = working(threads)

    def side(base):
        return crew.map(lambda i: crew.map(pow, [(base, i), (i, 2)]), range(6))

    before = threading.active_count()
    with at_work:
        for _ in range(100):
            found = crew.side_by_side(lambda: side(2), lambda: side(3))
            assert found == [[[base**i, i * i] for i in range(6)] for base in (2, 3)]
    assert threading.active_count() == before


def test_every_thread_takes_a_job():
    crew, at_work = working(4)
    together = threading.Barrier(4, timeout=20)
    with at_work:
        places, _ = crew.side_by_side(lambda: crew.map(lambda _: together.wait(), range(4)), list)
    assert sorted(places) == [0, 1, 2, 3]


def test_an_error_is_raised_only_once_the_other_side_is_done():
    crew, at_work = working(2)
    done = []

    def slow():
        time.sleep(0.05)
        done.append(True)

    with at_work:
        with pytest.raises(ZeroDivisionError):
            crew.side_by_side(lambda: crew.map(lambda i: 1 / i, [1, 0]), slow)
        assert done


@pytest.mark.parametrize(
    ("count", "most", "parts"), [(10, 9, 3), (10, 2, 2), (2, 9, 2), (10, 0, 1)]
)
def test_shares_cover_the_range_once(count, most, parts):
    crew, at_work = working(3)
    with at_work:
        while not crew._idle:
            time.sleep(0.001)
        shares = crew.shares(count, most)
    assert len(shares) == parts
    assert [i for share in shares for i in range(count)[share]] == list(range(count))
