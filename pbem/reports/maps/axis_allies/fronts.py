"""A power's fronts are where its land and units are near the enemy's. A close-up shows the busiest."""

from collections.abc import Collection, Iterator, Mapping
from math import sqrt

import numpy as np

from pbem.reports.maps.axis_allies import views
from pbem.reports.maps.axis_allies.board import MapBoard, Pair, Scene
from pbem.reports.maps.axis_allies.drawing import Box, Drawing

_WIDTH, _HEIGHT = 720, 630  # of the board; any more could not be read on a phone
_MARGIN = 55  # between the middle of a space and the edge, to leave room for its label
_SECOND_SHARE = 0.4  # of the first front's weight, for another to be worth a picture
_STEP = 25
_FRAME_STEP = 40


def views_of(
    power: str, enemies: Collection[str], board: MapBoard, scene: Scene, drawing: Drawing
) -> Iterator[views.View]:
    """Yields views of the power's fronts, the busiest first, for as long as they are worth a picture."""
    ahead = [space for space, result in scene.battles if result == "pending"]
    weights = {(space, space): 1.0 for space in ahead if power in scene.units.get(space, {})}
    weights = weights or _contacts(power, enemies, board, scene)
    weights = weights or {(space, space): size for space, size in _strengths([power], scene).items()}
    least = 0.0
    while weights:
        pairs = _best_window(weights, drawing)
        weight = sum(weights[pair] for pair in pairs)
        if weight <= least:
            return
        spaces = frozenset(space for pair in pairs for space in pair)
        yield views.front(_box_around(spaces, drawing), drawing, spaces)
        weights = {pair: each for pair, each in weights.items() if pair[0] not in spaces}
        least = weight * _SECOND_SHARE


def _contacts(power: str, enemies: Collection[str], board: MapBoard, scene: Scene) -> dict[Pair, float]:
    """Weighs each pair of the power's space and an enemy's within two moves, by what stands there."""
    ours, theirs = _strengths([power], scene), _strengths(enemies, scene)
    weights = {}
    for space, strength in ours.items():
        near = board.neighbours[space]
        moves = {far: 2 for each in near for far in board.neighbours[each]} | dict.fromkeys(near, 1)
        facing = {other: theirs[other] / moves[other] ** 2 for other in moves if other in theirs}
        for other, weight in facing.items():
            weights[space, other] = strength * weight / sqrt(len(facing))
    return weights


def _strengths(powers: Collection[str], scene: Scene) -> dict[str, float]:
    counts = {space: 1 for space, owner in scene.owners.items() if owner in powers}
    for space, stacks in scene.units.items():
        if units := sum(sum(stacks.get(power, {}).values()) for power in powers):
            counts[space] = 1 + units
    return {space: sqrt(count) for space, count in counts.items()}


def _best_window(weights: Mapping[Pair, float], drawing: Drawing) -> list[Pair]:
    """Returns the pairs that lie whole in the best window."""
    ends = np.array([[drawing.centres[space] for space in pair] for pair in weights])
    lefts, tops = np.arange(0, drawing.width, _STEP), np.arange(0, drawing.height, _STEP)
    across = ((ends[..., 0] - lefts[:, None, None]) % drawing.width <= _WIDTH - 2 * _MARGIN).all(axis=2)
    below = ends[..., 1] - tops[:, None, None]
    down = ((below >= 0) & (below <= _HEIGHT - 2 * _MARGIN)).all(axis=2)
    totals = np.einsum("xp,yp,p->xy", across, down, list(weights.values()))
    x, y = np.unravel_index(totals.argmax(), totals.shape)
    return [pair for pair, inside in zip(weights, across[x] & down[y], strict=True) if inside]


def _box_around(spaces: Collection[str], drawing: Drawing) -> Box:
    first = drawing.centres[min(spaces)][0]
    xs = [drawing.wrapped(drawing.centres[space][0], first) for space in spaces]
    ys = [drawing.centres[space][1] for space in spaces]
    x, y = _rounded((min(xs) + max(xs)) / 2), _rounded((min(ys) + max(ys)) / 2)
    needed = max(max(xs) - min(xs), (max(ys) - min(ys)) * _WIDTH / _HEIGHT) + 4 * _MARGIN
    width = min(max(_rounded(needed), views.NARROWEST), _WIDTH)
    height = width * _HEIGHT / _WIDTH
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def _rounded(length: float) -> int:
    """Rounds coarsely, so that a front is framed alike from one turn to the next."""
    return round(length / _FRAME_STEP) * _FRAME_STEP
