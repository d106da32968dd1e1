"""Vectors as memcore keeps them: one signed byte for each dimension."""

from __future__ import annotations

from array import array
from math import dist, hypot, isfinite, sqrt

from memcore.errors import MemcoreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    Point = Sequence[float]

MOST_DIMENSIONS = 8192
_TYPICAL = 24  # the size of an average component. The rare one above 127 is clipped.
_NOISE = 0.2  # One model's answers differ a little with the hardware and the batch.


def checked(answer: Any, count: int) -> list[bytes]:
    """An embedder's answer, if it is `count` vectors of one length. Any iterables will do."""
    try:
        vectors = [array("d", iter(row)) for row in answer]
    except (TypeError, ValueError, OverflowError):
        raise MemcoreError("models.bad_vectors") from None
    if len(vectors) != count:
        raise MemcoreError("models.wrong_count", got=len(vectors), count=count)
    for vector in vectors:
        is_sound = 0 < len(vector) <= MOST_DIMENSIONS and isfinite(hypot(*vector))
        if not is_sound or len(vector) != len(vectors[0]):
            raise MemcoreError("models.bad_vectors")
    return list(map(_packed, vectors))


def _packed(vector: array[float]) -> bytes:
    length, scale = hypot(*vector) or 1, _TYPICAL * sqrt(len(vector))
    parts = (round(part / length * scale) for part in vector)
    return array("b", [max(-127, min(127, part)) for part in parts]).tobytes()


def components(vector: bytes) -> list[int]:
    return memoryview(vector).cast("b").tolist()


def mean(some: list[bytes]) -> Point:
    matrix, dimensions = memoryview(b"".join(some)).cast("b"), len(some[0])
    return tuple(sum(matrix[column::dimensions]) / len(some) for column in range(dimensions))


def cosines(point: Point, others: list[bytes], centre: Point) -> list[float]:
    """Of the angle at the centre between the point and each of the others."""
    side = dist(point, centre)
    found = []
    for other in map(tuple, map(components, others)):
        # By the law of cosines, since `math` has no dot product before Python 3.12.
        other_side = dist(other, centre)
        product = (side**2 + other_side**2 - dist(point, other) ** 2) / 2
        found.append(product / (side * other_side) if side and other_side else 0.0)
    return found


def are_of_one_model(probe: bytes, other: bytes) -> bool:
    if len(probe) != len(other):
        return False
    own = components(probe)
    return dist(own, components(other)) <= _NOISE * hypot(*own)
