"""A sum tree, to draw replayed moves in proportion to their priorities.

Node 1 is the root, node i has children 2i and 2i + 1, and the leaves are the array's second half.
"""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game.compiled import kernel


def new_tree(items: int) -> NDArray[np.float64]:
    return np.zeros(2 << (items - 1).bit_length())


def priorities_of(tree: NDArray[np.float64], items: NDArray[np.int64]) -> NDArray[np.float64]:
    return tree[len(tree) // 2 + items]


@kernel
def set_priorities(
    tree: NDArray[np.float64], items: NDArray[np.int64], priorities: NDArray[np.float64]
) -> None:
    for i in range(len(items)):
        node = len(tree) // 2 + items[i]
        tree[node] = priorities[i]
        while node > 1:
            node //= 2
            # Summed afresh, since adding differences would let rounding build up.
            tree[node] = tree[2 * node] + tree[2 * node + 1]


@kernel
def draw(tree: NDArray[np.float64], shares: NDArray[np.float64], items: NDArray[np.int64]) -> None:
    """Find the item at each share, from 0 to 1, of the running total."""
    for i in range(len(items)):
        node, rest = 1, shares[i] * tree[1]
        while node < len(tree) // 2:
            node *= 2
            if rest >= tree[node] and tree[node + 1] > 0:
                rest -= tree[node]
                node += 1
        items[i] = node - len(tree) // 2
