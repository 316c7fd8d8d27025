"""The observations written with sets and loops, as {input name: value}."""

import math

from tests.game.slow_snake import STEPS, beside, cells_of, on_board, shortest

HORIZON = 256


def sign(value):
    return (value > 0) - (value < 0)


def log(count):
    return sign(count) * math.log(1 + min(abs(count), 4096)) / math.log(257)


def soft(value, half):
    return value / (abs(value) + half)


def classic(p):
    (x, y), free = p.body[0], cells_of(p) - set(p.body)
    near = [(i, j) for j in range(-3, 4) for i in range(-3, 4) if 0 < abs(i) + abs(j) <= 3]
    dx, dy = shortest(p, p.food[0] - x, p.width), shortest(p, p.food[1] - y, p.height)
    return {f"blocked[{i},{j}]": on_board(p, x + i, y + j) not in free for i, j in near} | {
        "food_x": p.food[0] / p.width,
        "food_y": p.food[1] / p.height,
        "food_dx": dx / p.width,
        "food_dy": dy / p.height,
        "food_dx_sign": sign(dx),
        "food_dy_sign": sign(dy),
        "food_distance": (abs(dx) + abs(dy)) / (p.width + p.height),
        "hunger": p.hunger / p.hunger_limit,
        "length": len(p.body) / len(cells_of(p)),
    }


def grid(p):
    """The four planes, as [plane][y][x]."""
    body = {cell: 1 - index / len(p.body) for index, cell in enumerate(p.body)}
    planes = body | dict.fromkeys(p.walls, -1), {p.body[0]: 1}, {p.food: 1}, {}
    return [
        [[plane.get((x, y), rest) for x in range(p.width)] for y in range(p.height)]
        for plane, rest in zip(planes, (0, 0, 0, p.hunger / p.hunger_limit), strict=True)
    ]


def manhattan(p, cell, other):
    dx, dy = cell[0] - other[0], cell[1] - other[1]
    return abs(shortest(p, dx, p.width)) + abs(shortest(p, dy, p.height))


def around(p, cells):
    return {other for cell in cells for other in beside(p, cell)}


def connected(p, seed, through):
    found, todo = {seed}, [seed]
    while todo:
        fresh = (set(beside(p, todo.pop())) & through) - found
        found |= fresh
        todo += fresh
    return found


def perimeter(p, cells):
    return sum(other not in cells for cell in cells for other in beside(p, cell))


def region_facts(p, body, free, food):
    head, tail = body[0], body[-1]
    regions = []
    for cell in sorted(free, key=lambda cell: cell[::-1]):
        if not any(cell in region for region in regions):
            regions.append(connected(p, cell, free))

    def imbalance(region):
        return sum(1 if (sum(cell) - sum(head)) % 2 else -1 for cell in region)

    near = [region for region in regions if region & around(p, [head])]
    sealed = [region for region in regions if not region & around(p, [tail])]
    reachable, largest = set().union(*near), max(near, key=len, default=set())
    border = around(p, reachable | {head})
    wait = next(moves for moves, cell in enumerate(reversed(body)) if cell in border)
    home = next((region for region in regions if food in region), set())
    surplus, shortfall = (
        [c for r in regions if sign(imbalance(r)) == s for c in r] for s in (1, -1)
    )
    gaps = [
        min((manhattan(p, cell, other) for other in others), default=0)
        for cells, others in ((surplus, shortfall), (shortfall, surplus))
        for cell in cells
    ] or [0]
    facts = {
        "nearest_pair": soft(min(gaps), 8),
        "farthest_pair": soft(max(gaps), 8),
        "reachable_share": len(reachable) / max(len(free), 1),
        "unreachable": log(len(free - reachable)),
        "largest_share": len(largest) / max(len(free), 1),
        "largest_imbalance": soft(imbalance(largest), 2),
        "tail_reachable": tail in border,
        "food_reachable": food == head or food in reachable,
        "opens_in": log(wait),
        "room_to_wait": log(len(largest) - wait),
        "regions": soft(len(regions), 3),
        "sealed_regions": soft(len(sealed), 2),
        "sealed_cells": log(sum(map(len, sealed))),
        "sealed_imbalance": soft(sum(abs(imbalance(region)) for region in sealed), 2),
        "holes": soft(sum(len(region) == 1 for region in regions), 2),
        "food_region": log(len(home)),
        "food_region_touches_tail": bool(home & around(p, [tail])),
    }
    return facts | shape_facts(p, body, free, reachable), min(gaps) + max(gaps)


def shape_facts(p, body, free, reachable):
    passable = free | {body[0], body[-1]}
    squares = [{on_board(p, x + i, y + j) for i in (0, 1) for j in (0, 1)} for x, y in free]
    wide = set().union(*(square for square in squares if square <= free))
    return {
        "exits": len(around(p, body[:1]) & free) / 3,
        "dead_ends": soft(sum(len(around(p, [cell]) & passable) < 2 for cell in free), 3),
        "reachable_dead_ends": soft(sum(len(around(p, [c]) & passable) < 2 for c in reachable), 3),
        "reachable_narrow_cells": soft(len(reachable - wide), 10),
        "narrow_cells": soft(len(free - wide), 10),
        "perimeter": soft(perimeter(p, free), 4 * math.sqrt(len(free)) + 4) * 4 - 2,
    }


def wave_facts(p, body, free, food):
    """The facts, the distance to the food and the mean distance. A walker is (cell, came from)."""
    head, tail = body[0], body[-1]
    walkers, passable, distance = {(head, None)}, set(free), {head: 0}
    facts, slack = {"trapped": 0, "beyond_food": 0, "tail_beyond_food": 0}, HORIZON
    for moves in range(1, HORIZON + 1):
        if free <= distance.keys() and tail in distance:
            break
        passable |= set(body[1:][-moves:])
        walkers = {
            (step, cell)
            for cell, last in walkers
            for step in beside(p, cell)
            if step in passable and step != last
        }
        fresh = {cell for cell, _ in walkers} - distance.keys()
        distance |= dict.fromkeys(fresh, moves)
        if not fresh:
            slack = min(slack, len(distance) - 1 - moves)
            if slack < 0 or not walkers:
                facts["trapped"] = not distance.keys() & set(body[1:])
                break
        if food in fresh:
            beyond = connected(p, food, passable - distance.keys())
            facts["beyond_food"] = log(len(beyond))
            facts["tail_beyond_food"] = body[max(len(body) - 1 - moves, 1)] in around(p, beyond)
    to_food = distance.get(food, HORIZON)
    mean = sum(distance.get(cell, HORIZON) for cell in free) / max(len(free), 1)
    facts |= {
        "slack": log(slack),
        "escape_distance": log(min(distance.get(cell, HORIZON) for cell in body[1:])),
        "tail_distance": log(distance.get(tail, HORIZON)),
        "food_distance": log(to_food),
        "food_distance_linear": min(to_food, 128) / 64,
        "mean_distance": soft(mean, 16) * 2 - 1,
    }
    return facts, to_food, mean


def regions(p):
    """Inputs that are left out are 0."""
    board, head, length = cells_of(p), p.body[0], len(p.body)
    ax, ay = STEPS[beside(p, p.body[1]).index(head) if length > 1 else p.heading]
    sides = (p.width, p.height) if ay else (p.height, p.width)
    waits = {cell: length - index for index, cell in enumerate(p.body)}

    def at(centre, right, ahead):
        return on_board(p, centre[0] + ahead * ax - right * ay, centre[1] + ahead * ay + right * ax)

    def turned(start, cell):
        dx, dy = cell[0] - start[0], cell[1] - start[1]
        return {(0, -1): (dx, -dy), (1, 0): (dy, dx), (0, 1): (-dx, dy), (-1, 0): (-dy, -dx)}[
            ax, ay
        ]

    def offset(start, cell):
        return [shortest(p, *each) for each in zip(turned(start, cell), sides, strict=True)]

    inputs, raw = {}, {}
    for turn, step in {"left": (-1, 0), "straight": (0, 1), "right": (1, 0)}.items():
        cell = at(head, *step)
        if cell in board and cell not in p.body[:-1]:
            body = [cell, *(p.body if cell == p.food or length == 1 else p.body[:-1])]
            free = board - set(body)
            facts, to_food, mean = wave_facts(p, body, free, p.food)
            more, pairs = region_facts(p, body, free, p.food)
            facts |= more | {"survives": 1, "eats": cell == p.food}
            inputs |= {f"{turn}.{name}": value for name, value in facts.items()}
            raw[turn] = to_food, mean, perimeter(p, free), pairs
    best = [min((values[i] for values in raw.values()), default=HORIZON) for i in range(4)]
    for turn, (to_food, mean, outline, pairs) in raw.items():
        inputs[f"{turn}.extra_pair_distance"] = soft(pairs - best[3], 4)
        inputs[f"{turn}.extra_food_distance"] = soft(to_food - best[0], 2)
        inputs[f"{turn}.extra_mean_distance"] = soft(mean - best[1], 2)
        inputs[f"{turn}.extra_perimeter"] = (outline - best[2]) / 4

    for prefix, centre, radius, delay in (("", head, 3, 0), ("food_", p.food, 2, best[0] + 1)):
        span = range(-radius, radius + 1)
        for right, ahead in ((r, a) for r in span for a in span if r or a):
            cell, place = at(centre, right, ahead), f"[{right},{ahead}]"
            wait = waits.get(cell, 0)
            late = cell not in board or wait > delay + abs(right) + abs(ahead)
            inputs[f"{prefix}blocked{place}"] = 1 if late else 0.3 if wait else 0
            inputs[f"{prefix}wait{place}"] = wait / length if cell in board else 1
            if centre == head and wait and max(abs(right), abs(ahead)) <= 2:
                flow = offset(cell, p.body[p.body.index(cell) - 1])
                inputs[f"flow_right{place}"], inputs[f"flow_ahead{place}"] = flow

    free = union = board - set(p.body)
    for part in range(8):
        cells = set(p.body[::-1][part * length // 8 : (part + 1) * length // 8])
        union = union | cells
        inputs[f"part_perimeter[{part}]"] = perimeter(p, cells) / (len(cells) + 1) - 1.5
        inputs[f"part_exposure[{part}]"] = len(around(p, free) & cells) / (len(cells) + 1)
        if part < 7:
            inputs[f"part_union[{part}]"] = perimeter(p, union) / (2 * (p.width + p.height)) - 1

    for i, axis in enumerate(("right", "ahead")):
        for name, cell in (("food", p.food), ("tail", p.body[-1])):
            inputs[f"{name}_{axis}"] = offset(head, cell)[i] / max(p.width, p.height)
            inputs[f"{name}_{axis}_sign"] = sign(offset(head, cell)[i])
        inputs[f"food_{axis}_near"] = soft(offset(head, p.food)[i], 2)
        inputs[f"food_{axis}_parity"] = offset(head, p.food)[i] % 2
        corners = [turned(head, corner)[i] for corner in ((0, 0), (p.width - 1, p.height - 1))]
        before, after = -min(corners), max(corners)
        inputs[f"head_{axis}"] = 0 if p.wrap else (before - after) / (before + after)
        inputs[f"head_{axis}_parity"] = before % 2
    return inputs | {
        "size": log(len(board)),
        "fill": length / len(board),
        "free_cells": log(len(free)),
        "free_parity": len(free) % 2,
        "hunger_moves": log(p.hunger),
        "length": log(length),
        "hunger": p.hunger / p.hunger_limit,
    }
