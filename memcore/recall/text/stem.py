"""English stems, after Porter, "An algorithm for suffix stripping" (1980), with more endings."""

from __future__ import annotations

# These are the endings of Porter's steps 2, 3 and 4, each with what replaces it.
_DERIVED = {
    "ational": "ate",
    "tional": "tion",
    "enci": "ence",
    "anci": "ance",
    "izer": "ize",
    "bli": "ble",
    "alli": "al",
    "entli": "ent",
    "eli": "e",
    "ousli": "ous",
    "ization": "ize",
    "isation": "ize",
    "ation": "ate",
    "ator": "ate",
    "alism": "al",
    "iveness": "ive",
    "fulness": "ful",
    "ousness": "ous",
    "aliti": "al",
    "iviti": "ive",
    "biliti": "ble",
    "logi": "log",
    "fulli": "ful",
    "lessli": "less",
}
_QUALITIES = {
    "icate": "ic",
    "ative": "",
    "alize": "al",
    "iciti": "ic",
    "ical": "ic",
    "ful": "",
    "ness": "",
}
_RESIDUES = {
    "al": "",
    "ance": "",
    "ence": "",
    "er": "",
    "ic": "",
    "able": "",
    "ible": "",
    "ant": "",
    "ement": "",
    "ment": "",
    "ent": "",
    "ism": "",
    "ate": "",
    "iti": "",
    "ous": "",
    "ive": "",
    "ize": "",
    "ise": "",
    "sion": "s",
    "tion": "t",
}
_LONGEST_ENDING = 7


def _shape(word: str) -> str:
    """The word as consonants and vowels: `cvccv` for `happy`."""
    shape = ""
    for letter in word:
        if letter in "aeiou" or (letter == "y" and shape[-1:] == "c"):
            shape += "v"
        else:
            shape += "c"
    return shape


def _measure(word: str) -> int:
    """Porter's measure, which is roughly the number of syllables."""
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    shape = _shape(word)
    if shape.count("vc") != 1:
        return False
    return shape == "vc" or (shape.endswith("cvc") and word[-1] not in "wxy")


def _without_plural(word: str) -> str:
    if word.endswith(("sses", "ies")) and len(word) > 4:
        return word.removesuffix("es")
    if word.endswith("s") and not word.endswith(("ss", "us")) and "v" in _shape(word[:-2]):
        return word.removesuffix("s")
    return word


def _without_tense(word: str) -> str:
    if word.endswith("eed") and _measure(word.removesuffix("eed")):
        return word.removesuffix("d")
    if word.endswith("ed") and not word.endswith("eed"):
        base = word.removesuffix("ed")
    elif word.endswith("ing"):
        base = word.removesuffix("ing")
    else:
        return word
    if "v" not in _shape(base):
        return word
    if base.endswith(("at", "bl", "iz", "is")) or _is_short(base):
        return base + "e"  # "Hoping" gives "hope".
    if len(base) > 3 and base[-1] == base[-2] and base[-1] not in "aeioulsz":
        return base[:-1]  # "Hopping" gives "hop".
    return base


def _swap_ending(word: str, endings: dict[str, str], least_measure: int) -> str:
    """Replace the longest of the endings that the word has, if enough of the word is left."""
    for cut in range(max(1, len(word) - _LONGEST_ENDING), len(word) - 1):
        if word[cut:] in endings:
            base = word[:cut]
            swapped = base + endings[word[cut:]]
            if endings is _RESIDUES:
                base = swapped  # The "s" of "sion" and the "t" of "tion" belong to the base.
            return swapped if _measure(base) >= least_measure else word
    return word


def stem(word: str) -> str:
    if len(word) < 3:
        return word
    word = _without_tense(_without_plural(word))
    if word.endswith("y") and len(word) > 2 and word[-2] not in "aeiou":
        word = word[:-1] + "i"
    word = _swap_ending(word, _DERIVED, least_measure=1)
    word = _swap_ending(word, _QUALITIES, least_measure=1)
    word = _swap_ending(word, _RESIDUES, least_measure=2)
    if word.endswith("e") and _measure(word[:-1]) and not _is_short(word[:-1]):
        word = word[:-1]
    if word.endswith("ll") and _measure(word) > 1:
        word = word[:-1]
    return word
