import pytest

from memcore.recall.text import dates, terms


@pytest.mark.parametrize(
    ("clause", "date"),
    [
        ("in 2023 on March 20", (2023, 3, 20)),
        ("2023年3月20日", (2023, 3, 20)),
        ("since 2023-03-20", (2023, 3, 20)),
        ("it answers 200", (0, 0, 0)),
        ("port 20230", (0, 0, 0)),
    ],
)
def test_only_four_digits_make_a_year(clause, date):
    assert dates.find(terms.chunks(clause)) == date
