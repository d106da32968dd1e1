"""The value of a number that is written in digits, in English words or in Chinese numerals."""

from __future__ import annotations

import re

_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
WORDS = {word: value for value, word in enumerate(_WORDS.split())}
_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_PIECES = r"\d+(?:\.\d+)?|."


def value_of(numeral: str) -> float:
    if numeral in WORDS:
        return WORDS[numeral]
    total = digits = 0.0
    scale = 1  # the last one, of which a final digit counts tenths: 九万五 is 95,000
    for piece in re.findall(_PIECES, numeral.replace(",", "")):
        if piece not in _SCALES:
            digits = digits * 10 + (_DIGITS[piece] if piece in _DIGITS else float(piece))
            scale = 1 if piece == "零" else scale
            continue
        scale = _SCALES[piece]
        if scale < _SCALES["万"]:
            total += (digits or 1) * scale
        else:  # it multiplies what precedes it, back to a larger scale
            larger = total - total % (scale * 10**4)
            total = larger + (total - larger + digits) * scale
        digits = 0
    return total + digits * max(1, scale // 10)
