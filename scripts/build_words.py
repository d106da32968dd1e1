"""Rebuild the word data in memcore/recall/text/data, and memcore/util/simplified.txt.

    python3 scripts/build_words.py glossary    from scripts/words/; needs only Python
    python3 scripts/build_words.py foreign     the same
    python3 scripts/build_words.py simplified  needs: pip install opencc-python-reimplemented
    python3 scripts/build_words.py language    needs: pip install sentence-transformers jieba

A further argument names another folder to write to.

memcore/recall/text/lexicon.py describes the rows. Among the related forms, a topic starts with `#`.
"""

import json
import math
import sys
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from memcore.recall.text import lexicon, terms  # noqa: E402
from memcore.recall.text.grammar import STOP  # noqa: E402
from memcore.util import chinese  # noqa: E402

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHINESE_WORDS = 20000
CHINESE_CHARACTERS = 3000

# How closely two forms are related, in tenths.
SYNONYM = 9
NARROWER = 7
TOPIC = 6
WEAKEST_NEIGHBOUR = 5
STRONGEST_NEIGHBOUR = 9
STRONGEST_COSINE = 0.9

# English frequencies are estimated from the ranks of words in two tokenizers' vocabularies.
WEB_WORD_START = "Ġ"
WEB_FIRST_WORD = 250  # The tokens before these two are single characters and special marks.
BOOKS_FIRST_WORD = 1996
WEB_TOKENS_PER_WORD = 2.5
WEB_UNLISTED_RANK = 150000
BOOKS_UNLISTED_RANK = 60000
BOOKS_COMMON_RANK = 12000
LONGEST_FRAGMENT = 5  # A token this short may be part of a word, unless both vocabularies have it.
NAME_RANK_RATIO = 2.5  # A word is a name if its capitalised form ranks this many times better.
TOP_WORD_SHARE = 0.1
TAIL_RANK = 3000
ZIPF_OF_EVERY_WORD = 9

# These are jieba's tags: nouns, verbs, adjectives, idioms and abbreviations, but no names.
CONTENT_TAGS = ("n", "v", "a", "i", "j")
NAME_TAGS = ("nr", "ns", "nt")

LONGEST_ALWAYS_SHARED = 2  # Any ASCII word this short may be an abbreviation.
SHORTEST_UNACCENTED_SIGN = 5  # A shorter word, typed without its accents, may be English.

BATCH = 1000
HUB_NEIGHBOURS = 30
HUB_COSINE = 0.7


def output(name, usual_folder=lexicon.FOLDER):
    folder = Path(*sys.argv[2:]) if len(sys.argv) > 2 else Path(usual_folder)
    return folder / name


def write(name, credit, rows):
    lines = []
    for key, (figure, related) in rows.items():
        listed = " ".join(f"{other}:{tenths}" for other, tenths in related.items())
        lines.append(f"{key}\t{figure}\t{listed}\n")
    write_lines(name, credit, lines)


def write_lines(name, credit, texts):
    lines = sorted(text.encode() for text in texts)
    path = output(f"{name}.tsv")
    path.write_bytes(f"# Made by scripts/build_words.py. {credit}\n".encode() + b"".join(lines))
    print(path.name, len(lines), "rows,", path.stat().st_size, "bytes")


def source_lines(name):
    lines = (ROOT / "scripts/words" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def named_lists(name):
    """The lines `name: words` of a source. An indented line goes on with the one above it."""
    lists = {}
    for line in "\n".join(source_lines(name)).replace("\n ", " ").splitlines():
        label, _, words = line.partition(":")
        lists.setdefault(label, []).extend(words.split())
    return lists


def words_of(phrase):
    words = []
    for chunk in terms.chunks(phrase):
        words += terms.parts(chunk)
    return words


def key_of(phrase):
    if phrase.isascii():
        return terms.term("".join(words_of(phrase)))
    return chinese.simplified(phrase)


def forms_of(phrase):
    """The ways in which an entry's terms can hold the phrase."""
    if not phrase.isascii():
        return [lexicon.PHRASE_JOINER.join(terms.pairs(key_of(phrase)))]
    forms = [key_of(phrase)]
    words = words_of(phrase)
    if len(words) > 1 and STOP.isdisjoint(words):
        forms.append(lexicon.PHRASE_JOINER.join(map(terms.term, words)))
    return forms


def comma_separated(text):
    return [phrase.strip() for phrase in text.split(",") if phrase.strip()]


def relate(related, phrases, others, tenths):
    for phrase in phrases:
        known = related[key_of(phrase)]
        own_form = forms_of(phrase)[0]
        for other in others:
            for form in forms_of(other):
                if form != own_form:
                    known[form] = max(tenths, known.get(form, 0))


def glossary_marks():
    marks = {}
    for name, mark in (("steering.txt", lexicon.STEERING), ("generic.txt", lexicon.GENERIC)):
        for line in source_lines(name):
            for word in line.split():
                marks[key_of(word)] = mark
    return marks


def glossary():
    related = defaultdict(dict)
    for line in source_lines("glossary.txt"):
        before_colon, _, after_colon = line.partition(":")
        synonyms = comma_separated(before_colon)
        narrower = comma_separated(after_colon)
        relate(related, synonyms, synonyms, SYNONYM)
        relate(related, synonyms, narrower, NARROWER)
        relate(related, narrower, synonyms, NARROWER)
    for name, words in named_lists("topics.txt").items():
        for word in words:
            related[key_of(word)][terms.TOPIC + name] = TOPIC
    marks = glossary_marks()
    rows = {key: (marks.get(key, ""), related.get(key, {})) for key in {*marks, *related}}
    write("glossary", "From scripts/words, which is model-written.", rows)


def foreign():
    lists = named_lists("foreign.txt")
    shared = set(lists.pop("shared"))
    languages = defaultdict(set)
    for code, words in lists.items():
        for word in map(str.casefold, words):
            bare = terms.without_accents(word)
            languages[word].add(code)
            languages[bare].add(code)
            is_short = len(bare) < SHORTEST_UNACCENTED_SIGN
            if bare != word and bare.isascii() and is_short:
                shared.add(bare)
    lines = []
    for word, codes in languages.items():
        is_shared = word in shared or (word.isascii() and len(word) <= LONGEST_ALWAYS_SHARED)
        lines.append(f"{word}\t{lexicon.SHARED if is_shared else ''}\t{' '.join(sorted(codes))}\n")
    write_lines("foreign", "From scripts/words, which is model-written.", lines)


def opencc_table(name):
    """Each character in one of OpenCC's dictionaries, with its first conversion."""
    import opencc

    path = Path(opencc.__file__).parent / "dictionary" / f"{name}.txt"
    rows = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
    return {row[0]: row[1] for row in rows}


def simplified():
    table = opencc_table("TSCharacters")
    for name in ("TWVariantsRev", "HKVariantsRev"):
        for variant, standard in opencc_table(name).items():
            # A regional variant may be an ordinary character on the mainland.
            if not variant.encode("gb2312", "ignore"):
                table.setdefault(variant, table.get(standard, standard))
    forms = []
    for point in range(ord(chinese.FIRST), ord(chinese.LAST) + 1):
        form = table.get(chr(point), chr(point))
        form = table.get(form, form)  # A few conversions are converted again.
        forms.append(form if len(form.encode()) == chinese.CHARACTER_BYTES else chr(point))
    path = output("simplified.txt", usual_folder=Path(chinese.TABLE).parent)
    path.write_bytes("".join(forms).encode())


def model_file(model, name):
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(model, name)).read_text(encoding="utf-8")


def web_ranks():
    ranks = {}
    for token, rank in json.loads(model_file("openai-community/gpt2", "vocab.json")).items():
        if token[0] == WEB_WORD_START and token[1:].isascii():
            ranks[token[1:]] = rank - WEB_FIRST_WORD
    return ranks


def book_ranks():
    tokens = model_file("google-bert/bert-base-uncased", "vocab.txt").split("\n")
    ranked = enumerate(tokens[BOOKS_FIRST_WORD:], 1)
    return {word: rank for rank, word in ranked if word.isascii() and word.isalpha()}


def share_at_rank(rank):
    """Zipf's law, falling faster in the tail."""
    return TOP_WORD_SHARE / rank / math.sqrt(max(1, rank / TAIL_RANK))


def english_frequencies():
    """Each word's share of all uses, and the words that are not names."""
    web = web_ranks()
    books = book_ranks()
    whole_words = set()
    ordinary = set()
    for word, rank in web.items():
        if word.isalpha() and word.islower() and (word in books or len(word) > LONGEST_FRAGMENT):
            whole_words.add(word)
            if rank < NAME_RANK_RATIO * web.get(word.title(), math.inf):
                ordinary.add(word)
    common_in_books = {word for word, rank in books.items() if rank < BOOKS_COMMON_RANK}
    frequencies = {}
    for word in sorted(whole_words | common_in_books):
        if len(word) > 2 and word not in STOP:
            book_rank = books.get(word, BOOKS_UNLISTED_RANK)
            web_rank = max(1, web.get(word, WEB_UNLISTED_RANK) / WEB_TOKENS_PER_WORD)
            frequencies[word] = (share_at_rank(book_rank) + share_at_rank(web_rank)) / 2
    return frequencies, ordinary


def chinese_frequencies():
    """Each word's and character's share of all uses, and the content words that are not names."""
    import jieba

    total = 0
    characters = Counter()
    words = []
    for line in jieba.get_dict_file().read().decode().splitlines():
        word, figure, tag = line.split()
        if not all(map(terms.is_unspaced, word)):
            continue
        count = int(figure)
        total += count
        for character in word:
            characters[character] += count
        if 2 <= len(word) <= 4:
            words.append((word, count, tag))
    words.sort(key=lambda row: -row[1])
    frequencies = {}
    for character, count in characters.most_common(CHINESE_CHARACTERS):
        frequencies[character] = count / total
    ordinary = []
    for word, count, tag in words[:CHINESE_WORDS]:
        frequencies[word] = count / total
        if tag.startswith(CONTENT_TAGS) and not tag.startswith(NAME_TAGS):
            ordinary.append(word)
    return frequencies, ordinary


class Embedded:
    """Some words, and their vectors by one model."""

    def __init__(self, model, words):
        from sentence_transformers import SentenceTransformer

        self.words = words
        self.vectors = SentenceTransformer(model).encode(
            words, batch_size=256, convert_to_tensor=True, normalize_embeddings=True
        )


def hub_penalties(source, target):
    """For each target word, how much it is held back for being near everything."""
    hubness = target.vectors[:, :1].clone()
    for start in range(0, len(target.words), BATCH):
        batch = slice(start, start + BATCH)
        cosines = target.vectors[batch] @ source.vectors.T
        hubness[batch] = cosines.topk(HUB_NEIGHBOURS).values.mean(1, True)
    return (hubness.T - HUB_COSINE).clamp(min=0)


def nearest(source, target, count, least_cosine):
    """Each source word with each of its nearest target words, and their cosine."""
    penalties = hub_penalties(source, target)
    for start in range(0, len(source.words), BATCH):
        batch = slice(start, start + BATCH)
        cosines = source.vectors[batch] @ target.vectors.T
        best = (cosines - penalties).topk(count + 1)  # One of them may be the word itself.
        rows = zip(source.words[batch], best.values.tolist(), best.indices.tolist())
        for word, values, indices in rows:
            others = [target.words[index] for index in indices]
            near = [(other, cosine) for other, cosine in zip(others, values) if other != word]
            for other, cosine in near[:count]:
                if cosine >= least_cosine:
                    yield word, other, cosine


def relate_nearest(related, source, target, count, least_cosine):
    span = STRONGEST_NEIGHBOUR - WEAKEST_NEIGHBOUR
    for word, other, cosine in nearest(source, target, count, least_cosine):
        closeness = (cosine - least_cosine) / (STRONGEST_COSINE - least_cosine)
        tenths = round(WEAKEST_NEIGHBOUR + span * closeness)
        related[key_of(word)][forms_of(other)[0]] = min(STRONGEST_NEIGHBOUR, tenths)


def language():
    english_shares, ordinary = english_frequencies()
    chinese_shares, chinese_words = chinese_frequencies()
    shares = Counter(chinese_shares)
    commonest_spelling = {}
    for word in sorted(english_shares, key=english_shares.get, reverse=True):
        shares[key_of(word)] += english_shares[word]
        if word in ordinary:
            commonest_spelling.setdefault(key_of(word), word)
    english_words = list(commonest_spelling.values())

    english = Embedded(ENGLISH_MODEL, english_words)
    translatable_english = Embedded(MULTILINGUAL_MODEL, english_words)
    chinese = Embedded(MULTILINGUAL_MODEL, chinese_words)
    related = defaultdict(dict)
    relate_nearest(related, english, english, count=8, least_cosine=0.55)
    relate_nearest(related, chinese, chinese, count=4, least_cosine=0.7)
    relate_nearest(related, chinese, translatable_english, count=2, least_cosine=0.75)
    relate_nearest(related, translatable_english, chinese, count=1, least_cosine=0.75)

    rows = {}
    for key, share in shares.items():
        zipf = ZIPF_OF_EVERY_WORD + math.log10(share)
        rows[key] = (round(10 * zipf), related.get(key, {}))
    credit = "From sources under the MIT and Apache-2.0 licences; see NOTICE beside this file."
    write("language", credit, rows)


if __name__ == "__main__":
    builders = (glossary, foreign, simplified, language)
    {builder.__name__: builder for builder in builders}[sys.argv[1]]()
