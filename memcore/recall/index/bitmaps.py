"""Sets of entries as big integers, one bit for each position in the store.

Python runs `&`, `|` and `^` over a whole integer in C, so every entry is scored at once.
"""

from __future__ import annotations

import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

LONGEST_LIST = 200  # A larger set is stored as a compressed bitmap, a smaller one as its members.
_LARGEST_COMPRESSED = 4 * LONGEST_LIST
_TALLY_DIGITS = 20
_NONZERO_TO_ONE = b"\0" + b"\1" * 255  # a table for `bytes.translate`
DAMAGE = (zlib.error, TypeError, UnicodeDecodeError)  # what reading a garbled row can raise


def of(positions: Collection[int]) -> int:
    return int.from_bytes(_positions_as_bytes(positions), "little")


def _positions_as_bytes(positions: Collection[int]) -> bytearray:
    bits = bytearray(max(positions, default=0) // 8 + 1)
    for position in positions:
        # This loop is hot, so it shifts and masks to divide by 8.
        bits[position >> 3] |= 1 << (position & 7)
    return bits


def _bitmap_as_bytes(bitmap: int) -> bytes:
    return bitmap.to_bytes((bitmap.bit_length() + 7) // 8, "little")


def members(bitmap: int) -> Iterator[int]:
    """The positions in a set, newest first."""
    bits = _bitmap_as_bytes(bitmap)
    # With every occupied byte made 1, `rfind` skips the empty ones in C.
    occupied = bits.translate(_NONZERO_TO_ONE)
    index = len(bits)
    while (index := occupied.rfind(1, 0, index)) >= 0:
        byte = bits[index]
        while byte:
            top = byte.bit_length() - 1
            byte ^= 1 << top
            yield index * 8 + top


def _deflated(bits: bytes | bytearray, count: int) -> bytes:
    # The commonest terms are few, are in most prompts, and are the slowest to inflate, so they are
    # only wrapped.
    if count > _LARGEST_COMPRESSED:
        return zlib.compress(bits, zlib.Z_NO_COMPRESSION)
    return zlib.compress(bits, zlib.Z_BEST_SPEED)


def pack(positions: Collection[int]) -> bytes:
    if len(positions) > LONGEST_LIST:
        return _deflated(_positions_as_bytes(positions), len(positions))
    from array import array

    return array("I", positions).tobytes()


def unpack(count: int, blob: bytes) -> int:
    if count > LONGEST_LIST:
        return int.from_bytes(zlib.decompress(blob), "little")
    return of(memoryview(blob).cast("I"))


def amend(count: int, blob: bytes, added: list[int], removed: list[int]) -> tuple[int, bytes]:
    """A packed set after some members have left and others have joined."""
    if count <= LONGEST_LIST:
        positions = sorted(set(memoryview(blob).cast("I")).difference(removed).union(added))
        return len(positions), pack(positions)
    bitmap = (unpack(count, blob) & ~of(removed)) | of(added)
    count += len(added) - len(removed)
    if count <= LONGEST_LIST:
        positions = list(members(bitmap))
        return len(positions), pack(positions)
    return count, _deflated(_bitmap_as_bytes(bitmap), count)


class Tally:
    """A whole number for each entry, held as binary digits.

    `digits[k]` is the set of the entries whose number has bit k set.
    """

    def __init__(self) -> None:
        self.digits = [0] * _TALLY_DIGITS

    def add(self, awards: list[tuple[int, int]]) -> None:
        """Add points to sets that do not overlap."""
        # This is long addition in base 2, for all entries at once. It is the hottest loop of
        # recall, and each operation copies a bitmap, so those on an empty one are skipped.
        if not awards:
            return
        most_points, _ = max(awards)
        carry = 0
        for place, digit in enumerate(self.digits):
            if not (carry or most_points >> place):
                break
            addend = 0
            for points, bitmap in awards:
                if (points >> place) & 1:
                    addend = (addend | bitmap) if addend else bitmap
            if addend and carry:
                either = addend ^ carry
                self.digits[place] = digit ^ either
                carry = (addend & carry) | (digit & either)
            elif either := addend or carry:
                self.digits[place] = digit ^ either
                carry = digit & either

    def best_first(self, among: int) -> Iterator[tuple[int, int]]:
        """Position and points, from the most points down."""
        top = max((place for place, digit in enumerate(self.digits) if digit), default=-1)
        # Each digit, from the highest down, splits a set in two. The half that has the digit is
        # followed at once, and the other half waits here with the points that it has so far.
        branches = [(top, 0, among)]
        while branches:
            place, points, bitmap = branches.pop()
            if not bitmap:
                continue
            while place >= 0:
                higher = bitmap & self.digits[place]
                if higher:
                    branches.append((place - 1, points, bitmap ^ higher))
                    bitmap = higher
                    points |= 1 << place
                place -= 1
            while bitmap:
                position = bitmap.bit_length() - 1
                bitmap ^= 1 << position
                yield position, points
