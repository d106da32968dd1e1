"""Rebuild the word data in memcore/recall/text/data.

    python3 scripts/build_words.py glossary    from scripts/words/; needs only Python
    python3 scripts/build_words.py language    needs: pip install sentence-transformers jieba

A further argument names another folder to write to.

A row is a term, a figure, and its related terms as `term:tenths`. A related phrase joins its terms with `+`,
and a topic starts with `#`.
In the glossary the figure is `g` for a generic word and `s` for a steering one;
 in the language table it is the Zipf frequency in tenths.
"""

import json
import math
import sys
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from memcore.recall.text import terms  # noqa: E402
from memcore.recall.text.grammar import STOP  # noqa: E402

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHINESE_WORDS = 20000
SYNONYM, NARROWER, TOPIC = 9, 7, 6


def write(name, credit, rows):
    lines = sorted(
        f"{key}\t{figure}\t{' '.join(f'{other}:{tenths}' for other, tenths in related.items())}\n".encode()
        for key, (figure, related) in rows.items()
    )
    path = Path(*sys.argv[2:] or [ROOT, "memcore/recall/text/data"]) / f"{name}.tsv"
    path.write_bytes(f"# Made by scripts/build_words.py. {credit}\n".encode() + b"".join(lines))
    print(path.name, len(lines), "rows,", path.stat().st_size, "bytes")


def source_lines(name):
    lines = (ROOT / "scripts/words" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def words_of(phrase):
    return [part for chunk in terms.chunks(phrase) for part in terms.parts(chunk)]


def key_of(phrase):
    return terms.term("".join(words_of(phrase))) if phrase.isascii() else phrase


def forms_of(phrase):
    """The ways in which an entry's terms can hold the phrase."""
    if not phrase.isascii():
        return ["+".join(terms.pairs(phrase))]
    words = words_of(phrase)
    apart = len(words) > 1 and not STOP.intersection(words)
    return [key_of(phrase), *(["+".join(map(terms.term, words))] if apart else [])]


def glossary():
    related = defaultdict(dict)

    def relate(phrases, others, tenths):
        for phrase in phrases:
            known = related[key_of(phrase)]
            for form in (
                form for other in others for form in forms_of(other) if form != forms_of(phrase)[0]
            ):
                known[form] = max(tenths, known.get(form, 0))

    for line in source_lines("glossary.txt"):
        same, narrower = (
            [word.strip() for word in side.split(",") if word.strip()]
            for side in line.partition(":")[::2]
        )
        relate(same, same, SYNONYM)
        relate(same, narrower, NARROWER)
        relate(narrower, same, NARROWER)
    for topic in "\n".join(source_lines("topics.txt")).replace("\n ", " ").splitlines():
        name, _, words = topic.partition(":")
        for word in words.split():
            related[key_of(word)][terms.TOPIC + name] = TOPIC
    marks = {
        key_of(word): name[0]
        for name in ("steering", "generic")
        for line in source_lines(f"{name}.txt")
        for word in line.split()
    }
    rows = {key: (marks.get(key, ""), related.get(key, {})) for key in {*marks, *related}}
    write("glossary", "From scripts/words, which is model-written.", rows)


def english_frequencies():
    """Uses per word, and the words that are not names. Both vocabularies are in order of frequency."""
    from huggingface_hub import hf_hub_download

    web = json.loads(
        Path(hf_hub_download("openai-community/gpt2", "vocab.json")).read_text(encoding="utf-8")
    )
    web = {
        token[1:]: rank - 250
        for token, rank in web.items()
        if token[0] == "Ġ" and token[1:].isascii()
    }
    books = (
        Path(hf_hub_download("google-bert/bert-base-uncased", "vocab.txt"))
        .read_text(encoding="utf-8")
        .split("\n")
    )
    books = {
        word: rank for rank, word in enumerate(books[1996:], 1) if word.isascii() and word.isalpha()
    }

    def share(rank):  # Zipf's law, falling faster in the tail
        return 0.1 / rank / math.sqrt(max(1, rank / 3000))

    whole = {
        word
        for word in web
        if word.isalpha() and word.islower() and (word in books or len(word) > 5)
    }
    frequencies = {
        word: (share(books.get(word, 60000)) + share(max(1, web.get(word, 150000) / 2.5))) / 2
        for word in sorted(whole | {word for word, rank in books.items() if rank < 12000})
        if len(word) > 2 and word not in STOP
    }
    return frequencies, {
        word for word in whole if web[word] < 2.5 * web.get(word.title(), math.inf)
    }


def chinese_frequencies():
    import jieba

    listed = [line.split() for line in jieba.get_dict_file().read().decode().splitlines()]
    listed = [
        (word, int(count), tag) for word, count, tag in listed if all(map(terms.is_unspaced, word))
    ]
    total = sum(count for _, count, _ in listed)
    characters = Counter()
    for word, count, _ in listed:
        for character in word:
            characters[character] += count
    words = sorted((row for row in listed if 1 < len(row[0]) < 5), key=lambda row: -row[1])[
        :CHINESE_WORDS
    ]
    frequencies = {
        word: count / total
        for word, count in [*characters.most_common(3000), *(row[:2] for row in words)]
    }
    return frequencies, [
        word for word, _, tag in words if tag[0] in "nvaij" and tag[:2] not in ("nr", "ns", "nt")
    ]


def nearest(words, vectors, others, other_vectors, count, least):
    """For each word, its nearest others and their cosines, less the pull of those that are near everything."""
    hubness = other_vectors[:, :1].clone()
    for start in range(0, len(others), 1000):
        hubness[start : start + 1000] = (
            (other_vectors[start : start + 1000] @ vectors.T).topk(30).values.mean(1, True)
        )
    for start in range(0, len(words), 1000):
        cosines = vectors[start : start + 1000] @ other_vectors.T
        best = (cosines - (hubness.T - 0.7).clamp(min=0)).topk(count + 1)
        for word, values, indices in zip(
            words[start : start + 1000], best.values.tolist(), best.indices.tolist()
        ):
            near = [
                (others[index], value)
                for index, value in zip(indices, values)
                if others[index] != word
            ]
            yield from ((word, other, value) for other, value in near[:count] if value >= least)


def language():
    from sentence_transformers import SentenceTransformer

    english, ordinary = english_frequencies()
    chinese, chinese_words = chinese_frequencies()
    shares, spelling = Counter(chinese), {}
    for word in sorted(english, key=english.get, reverse=True):
        shares[key_of(word)] += english[word]
        if word in ordinary:
            spelling.setdefault(key_of(word), word)
    english_words = list(spelling.values())

    def embed(model, words):
        return SentenceTransformer(model).encode(
            words, batch_size=256, convert_to_tensor=True, normalize_embeddings=True
        )

    own = english_words, embed(ENGLISH_MODEL, english_words)
    shared = english_words, embed(MULTILINGUAL_MODEL, english_words)
    zh = chinese_words, embed(MULTILINGUAL_MODEL, chinese_words)
    related = defaultdict(dict)
    for source, target, count, least in (
        (own, own, 8, 0.55),
        (zh, zh, 4, 0.7),
        (zh, shared, 2, 0.75),
        (shared, zh, 1, 0.75),
    ):
        for word, other, cosine in nearest(*source, *target, count, least):
            related[key_of(word)][forms_of(other)[0]] = min(
                9, round(5 + 4 * (cosine - least) / (0.9 - least))
            )
    rows = {
        key: (round(10 * (9 + math.log10(share))), related.get(key, {}))
        for key, share in shares.items()
    }
    write(
        "language",
        "From sources under the MIT and Apache-2.0 licences; see NOTICE beside this file.",
        rows,
    )


if __name__ == "__main__":
    {"glossary": glossary, "language": language}[sys.argv[1]]()
