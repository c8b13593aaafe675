import pytest

from moeqa.errors import InputError
from moeqa.ingest.values import parse_count, parse_id, parse_rating, parse_time


@pytest.mark.parametrize(
    ("cell", "stars"),
    [
        ("4,5", 4.5),
        ("5 stars", 5),
        ("4.0 out of 5 stars", 4),
        ("8/10", 4),
        ("★★★☆☆", 3),
        (2, 2),
        ("0", None),
        ("80%", 4),
        ("FOUR", 4),
    ],
)
def test_ratings(cell, stars):
    assert parse_rating(cell) == stars


@pytest.mark.parametrize(
    "cell", ["2024-01-31", "Jan 31, 2024", "31/01/2024", "1/31/2024", 1706659200, "1706659200000", "45322"]
)
def test_dates(cell):
    assert parse_time(cell) == 1706659200


def test_counts_and_ids():
    assert [parse_count(cell) for cell in ("1,234", "７", 3.0, "1.2E+03")] == [1234, 7, 3, 1200]
    assert [parse_id(cell) for cell in ("007", 12.0, "12.0", " B0 ")] == ["007", "12", "12", "B0"]


@pytest.mark.parametrize(
    ("parse", "cell", "cause"),
    [(parse_time, "01/02/2024", "day first"), (parse_id, "7.12E+12", "rounded"), (parse_rating, "20", "1 to 5")],
)
def test_ambiguous_cells_name_their_cause(parse, cell, cause):
    with pytest.raises(InputError, match=cause):
        parse(cell)
