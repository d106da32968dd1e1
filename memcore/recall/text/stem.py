"""English stems, after Porter, "An algorithm for suffix stripping" (1980), with a few more endings."""

from __future__ import annotations

_DERIVED = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize", "bli": "ble", "alli": "al",
    "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize", "isation": "ize", "ation": "ate", "ator": "ate",
    "alism": "al", "iveness": "ive", "fulness": "ful", "ousness": "ous", "aliti": "al", "iviti": "ive",
    "biliti": "ble", "logi": "log", "fulli": "ful", "lessli": "less",
}  # fmt: skip
_QUALITIES = {
    "icate": "ic",
    "ative": "",
    "alize": "al",
    "iciti": "ic",
    "ical": "ic",
    "ful": "",
    "ness": "",
}
_RESIDUES = dict.fromkeys(
    ("al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ment", "ent", "ism", "ate", "iti", "ous",
     "ive", "ize", "ise"), ""
) | {"sion": "s", "tion": "t"}  # fmt: skip


def _shape(word: str) -> str:
    """The word as consonants and vowels: `cvccv` for `happy`."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape[-1:] == "c") else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    shape = _shape(word)
    return shape.count("vc") == 1 and (
        shape == "vc" or (shape.endswith("cvc") and word[-1] not in "wxy")
    )


def _without_inflection(word: str) -> str:
    if word.endswith(("sses", "ies")) and len(word) > 4:
        word = word[:-2]
    elif word.endswith("s") and not word.endswith(("ss", "us")) and "v" in _shape(word[:-2]):
        word = word[:-1]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    base = word[:-2] if word.endswith("ed") else word[:-3] if word.endswith("ing") else ""
    if "v" not in _shape(base):
        return word
    if base.endswith(("at", "bl", "iz", "is")) or _is_short(base):
        return base + "e"
    return (
        base[:-1] if len(base) > 3 and base[-1] == base[-2] and base[-1] not in "aeioulsz" else base
    )


def _swap_ending(word: str, endings: dict[str, str], least_measure: int) -> str:
    for cut in range(max(1, len(word) - 7), len(word) - 1):
        if word[cut:] in endings:
            base = word[:cut] + endings[word[cut:]]
            return (
                base
                if _measure(base if endings is _RESIDUES else word[:cut]) >= least_measure
                else word
            )
    return word


def stem(word: str) -> str:
    if len(word) < 3:
        return word
    word = _without_inflection(word)
    if word.endswith("y") and len(word) > 2 and word[-2] not in "aeiou":
        word = word[:-1] + "i"
    word = _swap_ending(_swap_ending(_swap_ending(word, _DERIVED, 1), _QUALITIES, 1), _RESIDUES, 2)
    if word.endswith("e") and _measure(word[:-1]) and not _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
