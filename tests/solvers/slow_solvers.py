"""The searching solvers written with dicts and recursion, to hold their kernels against."""

import math

from dqn_snake.board import Board
from dqn_snake.solvers.streets import BLOCK, CORNER, NOWHERE, streets_of
from tests.game.slow_snake import beside, cells_of


def spread(p, waits, path, tail_steps):
    """Breadth first from a path's end: each cell's path, and the tail's steps by its end."""
    board, met, queue = cells_of(p), {path[-1]}, [(path, tail_steps)]
    for path, tail_steps in queue:
        for cell in beside(p, path[-1]):
            steps = tail_steps + (cell != p.food)
            if cell in board - met and cell not in path[-2:] and waits.get(cell, 0) <= steps:
                met.add(cell)
                queue.append(([*path, cell], steps))
                yield queue[-1]


def way_out(p, waits, path, tail_steps):
    """The tail's steps until the head meets a cell that the body has left, or None."""
    ends = spread(p, waits, path, tail_steps)
    return next((steps for way, steps in ends if waits.get(way[-1], 0) > tail_steps), None)


def greedy(p):
    """The actions that it may take: one, except where it picks any safe one."""
    head, length = p.body[0], len(p.body)
    waits = {cell: length - index for index, cell in enumerate(p.body)}
    start = list(p.body[1::-1])
    for path, steps in spread(p, waits, start, 0):
        if path[-1] == p.food:
            walked = path[len(start) :]
            drawn = waits | {cell: length + 1 + i for i, cell in enumerate(walked)}
            if length + 1 == len(cells_of(p)) or way_out(p, drawn, path, steps) is not None:
                return {beside(p, head).index(walked[0])}
            break
    escapes, rooms = {}, {}
    for action, cell in enumerate(beside(p, head)):
        if cell in cells_of(p) and cell not in p.body[:-1] + p.body[:2]:
            moved = p, waits, [head, cell], int(cell != p.food)
            rooms[action] = len(list(spread(*moved)))
            if (steps := way_out(*moved)) is not None:
                escapes[action] = steps
    if escapes and p.hunger > length:
        return set(escapes)
    ratings = escapes or rooms or {p.heading: 0}
    return {max(ratings, key=ratings.get)}


def cell_tree(p):
    """For a body that lies along the streets. A trail is a list of cells, oldest first."""
    streets, cells = streets_of(Board(p.width, p.height)), p.width * p.height
    exits, groups, partner = (
        part.tolist() for part in (streets.exits, streets.groups, streets.partner)
    )
    body = [y * p.width + x for x, y in reversed(p.body)]
    food, patience = p.food[1] * p.width + p.food[0], int(cells / 8 + (cells - len(body)) / 4)

    def last(trail, test):
        return max((time for time, cell in enumerate(trail) if test(cell)), default=-math.inf)

    def is_free(trail, cell, time, length):
        return cell != NOWHERE and last(trail, cell.__eq__) + length <= time

    def keeps_tree(trail, here, kind, time, length):
        group = groups[exits[here][kind]][kind]
        there = last(trail, lambda cell: groups[cell][kind] == group)
        same_door = there == last(trail, partner[here].__eq__)
        return there + length <= time + patience or group == groups[here][kind] or same_door

    def nearer_first(here):
        kinds = [kind for kind in (BLOCK, CORNER) if exits[here][kind] != NOWHERE]
        return sorted(kinds, key=lambda kind: streets.distance[food, exits[here][kind]])

    def lawful(trail):
        here, now = trail[-1], (len(trail), len(body))
        free = [kind for kind in nearer_first(here) if is_free(trail, exits[here][kind], *now)]
        return [kind for kind in free if keeps_tree(trail, here, kind, *now)], free

    def search(trail, longest, tried):
        """The shortest trail to the food. A cell is tried once for each time of arrival."""
        if trail[-1] == food:
            return trail
        best = None
        for kind in lawful(trail)[0]:
            cell = exits[trail[-1]][kind]
            if len(trail) + 1 + streets.distance[food, cell] <= longest:
                if (cell, len(trail)) not in tried:
                    tried.add((cell, len(trail)))
                    best = search([*trail, cell], longest, tried) or best
                longest = len(best) - 1 if best else longest
        return best

    def mean_moves_to_next_food(trail):
        now, length = len(trail) - 1, len(body) + 1
        arrival, queue = {food: now}, [food]
        for here in queue:
            time = arrival[here] + 1
            for kind in (CORNER, BLOCK):
                cell = exits[here][kind]
                if cell in arrival or not is_free(trail, cell, time, length):
                    continue
                own_door = arrival.get(partner[here], math.inf) < time
                if own_door or keeps_tree(trail, here, kind, time, length):
                    arrival[cell] = time
                    queue.append(cell)
        free = set(range(cells)) - set(trail[-length:])
        return sum(min(arrival.get(cell, math.inf) - now, cells) for cell in free) / max(
            len(free), 1
        )

    kinds, free = lawful(body)
    costs, longest = {(kinds or free)[0]: math.inf}, len(body) + cells
    for kind in kinds if len(kinds) == 2 else ():
        if trail := search([*body, exits[body[-1]][kind]], longest, set()):
            longest = min(len(trail) + 8, longest)
            hurry = p.hunger + cells > p.hunger_limit // 2
            costs[kind] = (
                len(trail) - len(body) + (not hurry) * 1.5 * mean_moves_to_next_food(trail)
            )
    return streets.actions[body[-1], min(costs, key=costs.get)]
