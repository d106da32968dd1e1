import subprocess
import sys

import pytest
from support import ROOT, texts

from memcore.recall import query
from memcore.recall.text import terms, topics, typos

NOTES = [
    "C++ code is formatted with clang-format",
    "C# code is formatted with CSharpier",
    "Python 3.12.4 breaks the PDF renderer",
    "数据库迁移必须先备份",
    "發票編號按租戶分開",
    "Заказчик просил светлую тему в кабинете",
    "يتم النسخ الاحتياطي لقاعدة البيانات كل ليلة",
    "Đơn hàng được lưu trong ba năm",
    "Die Datenbankmigration läuft nur am Wochenende",
    "本番へのデプロイは金曜日に行わないでください",
    "請求書の番号はテナントごとに採番しています",
    "회의록은 위키에 저장합니다",
    "결제 모듈 수정에는 리뷰가 필요합니다",
    "Por favor, usa centavos para los precios",
]


@pytest.fixture
def notes(memory):
    memory.capture_many(
        {"text": text, "created_at": f"2026-03-{day:02}"} for day, text in enumerate(NOTES, 1)
    )
    return memory


def telling(prompt):
    return [word.text for word in query.parse(prompt) if not word.generic]


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("C++", 0),
        ("C#", 1),
        ("format my C# code", 1),
        ("can we move to 3.12?", 2),
        ("數據庫遷移要注意什麼？", 3),
        ("发票编号怎么产生？", 4),
        ("светлая тема", 5),
        ("نسخ احتياطي", 6),
        ("don hang", 7),
        ("Migration starten", 8),
        ("デプロイはいつですか", 9),
        ("회의록은 어디에 있나요", 11),
    ],
)
def test_search_puts_the_entry_first(notes, prompt, wanted):
    assert texts(notes.search(prompt))[:1] == [NOTES[wanted]]


@pytest.mark.parametrize("prompt", ["ありがとうございます", "감사합니다", "sigue, por favor"])
def test_small_talk_recalls_nothing(notes, prompt):
    assert not notes.replay(prompt).recalled


@pytest.mark.parametrize(
    ("written", "term"),
    [
        ("F#", "fsharp"),
        ("用C#写", "csharp"),
        ("C/C++", "cpp"),
        ("C++17", "cpp"),
        (".NET 8", "dotnet"),
        ("ASP.NET", "dotnet"),
        ("Node.js", terms.term("nodejs")),
        ("Node.js", "node"),
        ("count++", "count"),
        ("v3.12.4", "3.12"),
        ("python3.12", "3.12"),
        ("python3.12", "python"),
        ("node18", "18"),
        ("v18", "18"),
    ],
)
def test_a_text_is_filed_under(written, term):
    assert term in terms.index_terms(written)[0]


@pytest.mark.parametrize(
    ("written", "term"),
    [("C#", "c"), ("example.net", "dotnet"), ("3.12.4", "3.1"), ("10.0.0.1", "10.0")],
)
def test_a_text_is_not_filed_under(written, term):
    assert term not in terms.index_terms(written)[0]


def test_a_full_version_finds_its_series(memory):
    memory.capture("Stay on 3.12 until spring")
    assert texts(memory.search("3.12.4")) == ["Stay on 3.12 until spring"]


def test_traditional_text_has_the_topics_of_simplified_text():
    held = terms.text_terms("数据库")
    assert topics.of("數據庫", held) == topics.of("数据库", held)


@pytest.mark.parametrize(
    "prompt",
    [
        "hola, muchas gracias",
        "merci beaucoup, c'est parfait",
        "Vielen Dank, das ist gut",
        "muito obrigado",
        "grazie mille",
        "спасибо большое",
        "děkuji, pokračuj",
        "dziekuje bardzo",
        "teşekkür ederim",
        "よろしくお願いします",
        "네 계속 진행해 주세요",
        "謝謝",
    ],
)
def test_greetings_are_generic(prompt):
    assert telling(prompt) == []


@pytest.mark.parametrize(
    "word", ["die", "os", "ci", "todo", "jest", "comment", "bin", "sin", "mit"]
)
def test_a_shared_spelling_is_telling_in_english(word):
    assert word in telling(f"what about the {word} in there")


def test_a_slip_may_be_followed_by_an_ending():
    assert typos.is_slip("migartions", "migrat")


def test_a_slip_may_not_be_followed_by_other_letters():
    assert not typos.is_slip("instagram", "instal")


def test_the_foreign_words_are_built_from_their_source(world):
    command = [sys.executable, ROOT / "scripts/build_words.py", "foreign", world.app]
    subprocess.run(command, check=True, capture_output=True)
    shipped = ROOT / "memcore/recall/text/data/foreign.tsv"
    assert (world.app / "foreign.tsv").read_bytes() == shipped.read_bytes()
