"""Flood-fill facts about the board one move later: the `regions` observation has three sets."""

from typing import Any, NamedTuple

import numpy as np

from dqn_snake.game import rules
from dqn_snake.game.bitboard import (
    Cells,
    count,
    east,
    first_cell,
    flood,
    neighbours,
    north,
    only,
    perimeter,
    south,
    west,
    with_cell,
)
from dqn_snake.game.compiled import inline
from dqn_snake.game.rules import Game
from dqn_snake.observations.scales import log_scale, signed_log_scale, soft

# A fatal move has all of them 0. A region is a connected group of free cells.
FACTS = (
    "survives",
    "eats",
    # Regions
    "reachable_share",  # of the free cells, in regions beside the head
    "unreachable",  # the other free cells
    "largest_share",  # of the free cells, in the largest region beside the head
    "largest_imbalance",  # its cells of the other checkerboard colour, less those of the head's
    "tail_reachable",
    "food_reachable",
    "opens_in",  # moves until the body leaves a cell beside the head or its regions
    "room_to_wait",  # the largest region's cells, less that wait
    "regions",
    "sealed_regions",  # those that do not touch the tail
    "sealed_cells",
    "sealed_imbalance",  # their checkerboard imbalances, summed without sign
    "holes",  # regions of one cell
    # A region with a surplus of one colour cannot be filled until it joins one of the other.
    "nearest_pair",  # the least Manhattan distance between two such opposite regions
    "farthest_pair",  # the most that any cell of them is from the opposite kind
    "food_region",  # its cells
    "food_region_touches_tail",
    # The shape of the free space
    "exits",  # free cells beside the head
    "dead_ends",  # free cells with at most one neighbour that is free, the head or the tail
    "narrow_cells",  # free cells in no free 2x2 square
    "reachable_dead_ends",  # these two again, in the regions beside the head
    "reachable_narrow_cells",
    "perimeter",
    # A wave that spreads from the head, one cell a move, while the tail retreats
    "trapped",  # it runs out of room before it meets a cell that the body has left
    "slack",  # when it has to wait: the least of its cells less its moves
    "escape_distance",  # moves until it meets a cell that the body has left
    "tail_distance",  # moves until it meets the tail's present cell
    "food_distance",
    "food_distance_linear",
    "mean_distance",  # to the free cells, where the next food will fall
    "beyond_food",  # cells connected to the food that the wave has not met when it gets there
    "tail_beyond_food",  # whether those touch the tail at that time
    # Against the best of the three moves
    "extra_food_distance",
    "extra_mean_distance",
    "extra_perimeter",
    "extra_pair_distance",  # nearest plus farthest
)
MOVE = np.dtype([(name, np.float32) for name in FACTS])
# The wave stops here, which bounds its cost on big boards. What it has not met counts as this far.
HORIZON = 256


class After(NamedTuple):
    """The board after a move that the snake survives."""

    free: Cells
    head: Cells
    tail: Cells
    food: Cells  # empty if the move ate it
    head_colour: Cells  # the cells of the head's checkerboard colour
    tail_index: int  # of the new tail, in the body before the move


@inline
def board_after(game: Game, free: Cells, even: Cells, x: int, y: int) -> After:
    # A lone head is described as if it grew, since every fact below counts on a neck.
    grows = ((x == game.food_x) & (y == game.food_y)) | (game.length == 1)
    if not grows:
        free = with_cell(free, *rules.segment(game, game.length - 1))
    head = only(free, x, y)
    tail_index = game.length - (1 if grows else 2)
    tail = only(free, *rules.segment(game, tail_index))
    food = only(free, game.food_x, game.food_y) & ~head
    return After(free & ~head, head, tail, food, ~even if (x + y) & 1 else even, tail_index)


@inline
def describe_regions(game: Game, after: After, facts: Any) -> tuple[Cells, int]:
    """Returns the cells that the head can reach, and the nearest plus the farthest pair."""
    beside_head, beside_tail = neighbours(after.head), neighbours(after.tail)
    reachable = after.head
    regions = holes = largest = largest_imbalance = sealed = sealed_cells = sealed_imbalance = 0
    left = after.free
    surplus = shortfall = left & ~left
    while left:
        region = flood(first_cell(left), left)
        left &= ~region
        cells = count(region)
        imbalance = cells - 2 * count(region & after.head_colour)
        regions += 1
        holes += cells == 1
        if imbalance > 0:
            surplus |= region
        elif imbalance < 0:
            shortfall |= region
        if region & beside_head:
            reachable |= region
            if cells > largest:
                largest, largest_imbalance = cells, imbalance
        if not region & beside_tail:
            sealed += 1
            sealed_cells += cells
            sealed_imbalance += abs(imbalance)
        if region & after.food:
            facts.food_region = log_scale(cells)
            facts.food_region_touches_tail = bool(region & beside_tail)

    border = neighbours(reachable)
    index = after.tail_index
    while not border & only(border, *rules.segment(game, index)):
        index -= 1  # ends at the neck, if not before
    opens_in = after.tail_index - index + 1

    free_cells, reachable_cells = count(after.free), count(reachable) - 1
    facts.reachable_share = reachable_cells / max(free_cells, 1)
    facts.unreachable = log_scale(free_cells - reachable_cells)
    facts.largest_share = largest / max(free_cells, 1)
    facts.largest_imbalance = soft(largest_imbalance, 2)
    facts.tail_reachable = opens_in == 1
    facts.food_reachable = not after.food & ~reachable
    facts.opens_in = log_scale(opens_in - 1)
    facts.room_to_wait = signed_log_scale(largest - (opens_in - 1))
    facts.regions = soft(regions, 3)
    facts.sealed_regions = soft(sealed, 2)
    facts.sealed_cells = log_scale(sealed_cells)
    facts.sealed_imbalance = soft(sealed_imbalance, 2)
    facts.holes = soft(holes, 2)
    nearest, farthest = _distances_between(surplus, shortfall)
    facts.nearest_pair, facts.farthest_pair = soft(nearest, 8), soft(farthest, 8)
    return reachable, nearest + farthest


@inline
def _distances_between(these: Cells, those: Cells) -> tuple[int, int]:
    """The least and the most Manhattan distance from a cell of one set to the other set."""
    if not these or not those:
        return 0, 0
    near_these, near_those = these, those
    nearest = farthest = 0
    while (those & ~near_these) | (these & ~near_those):
        nearest += not near_these & those
        farthest += 1
        near_these |= neighbours(near_these)
        near_those |= neighbours(near_those)
    return nearest, farthest


@inline
def describe_shape(after: After, reachable: Cells, facts: Any) -> int:
    """Returns the perimeter."""
    free = after.free
    passable = free | after.head | after.tail
    w, e, n, s = west(passable), east(passable), north(passable), south(passable)
    two_ways = (w & e) | (n & s) | ((w | e) & (n | s))
    pairs = free & west(free)
    corners = pairs & north(pairs)
    tops = corners | east(corners)
    outline = perimeter(free)
    facts.exits = count(neighbours(after.head) & free) / 3
    dead_ends, narrow = free & ~two_ways, free & ~(tops | south(tops))
    facts.dead_ends, facts.narrow_cells = soft(count(dead_ends), 3), soft(count(narrow), 10)
    facts.reachable_dead_ends = soft(count(dead_ends & reachable), 3)
    facts.reachable_narrow_cells = soft(count(narrow & reachable), 10)
    facts.perimeter = soft(outline, 4 * np.sqrt(count(free)) + 4) * 4 - 2
    return outline


@inline
def describe_wave(game: Game, after: After, facts: Any) -> tuple[int, float]:
    """Returns the distance to the food, and the mean distance to the free cells."""
    passable, met = after.free, after.head
    # The front, split by the way that it is heading, since a snake cannot turn back. The head
    # stands in for all four; the neck is in the way of turning back.
    to_west = to_east = to_north = to_south = after.head
    food_distance = HORIZON if after.food else 0
    escape_distance = tail_distance = slack = HORIZON
    free_cells = unmet = count(after.free)
    total_distance = 0
    moves = 0
    while moves < HORIZON and (unmet > 0 or tail_distance == HORIZON):
        leaving = after.tail_index - moves
        if leaving >= 0:
            passable = with_cell(passable, *rules.segment(game, leaving))
        moves += 1
        total_distance += unmet
        across, along = to_west | to_east, to_north | to_south
        to_west, to_east = west(to_west | along) & passable, east(to_east | along) & passable
        to_north, to_south = (
            north(to_north | across) & passable,
            south(to_south | across) & passable,
        )
        front = to_west | to_east | to_north | to_south
        fresh = front & ~met
        if not fresh:
            slack = min(slack, count(met) - 1 - moves)
            if slack < 0 or not front:
                facts.trapped = escape_distance == HORIZON
                break
            continue
        met |= fresh
        unmet = count(after.free & ~met)
        if fresh & ~after.free:
            escape_distance = min(escape_distance, moves)
            if fresh & after.tail:
                tail_distance = moves
        if fresh & after.food:
            food_distance = moves
            beyond = flood(after.food, passable & ~met)
            tail = only(beyond, *rules.segment(game, max(leaving - 1, 0)))
            facts.beyond_food = log_scale(count(beyond))
            facts.tail_beyond_food = bool(neighbours(beyond) & tail)

    mean_distance = (total_distance + unmet * (HORIZON - moves)) / max(free_cells, 1)
    facts.slack = signed_log_scale(slack)
    facts.escape_distance = log_scale(escape_distance)
    facts.tail_distance = log_scale(tail_distance)
    facts.food_distance = log_scale(food_distance)
    facts.food_distance_linear = min(food_distance, 128) / 64
    facts.mean_distance = soft(mean_distance, 16) * 2 - 1
    return food_distance, mean_distance
