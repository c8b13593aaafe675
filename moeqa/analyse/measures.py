"""Values as customers write them ("about 4-5 hrs", "an hour and a half", "9 x 11"), and where in the text they are.

`mentions` finds only a figure with its unit, which is enough to tell two sizes apart. A quotation needs all of it.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from moeqa.analyse.mentions import UNITS

COUNT = "count"  # the dimension of a number without a unit
_SIZES = UNITS | {
    name: (dimension, size)
    for names, dimension, size in [
        ("in '' ”", "length", 2.54), ("' ’", "length", 30.48), ("yard yards yds", "length", 91.44),
        ("centimeter centimetres", "length", 1), ("millimeter millimeters", "length", 0.1), ("metre", "length", 100),
        ("mile miles", "length", 160934), ("km", "length", 1e5), ("g", "weight", 1), ("kilo kgs", "weight", 1000),
        ("milligrams", "weight", 0.001), ("pint pints", "volume", 473),
        ("tsp teaspoon teaspoons", "volume", 4.93), ("tbsp tablespoon tablespoons", "volume", 14.79),
        ("gigabytes gbs", "storage", 1), ("terabyte", "storage", 1000), ("ma", "current", 0.001),
        ("h", "time", 60), ("wks", "time", 10080), ("mos", "time", 43800), ("dollar", "money", 1),
        ("cents", "money", 0.01), ("degree °", "temperature", 1), ("mph", "speed", 1), ("mbps", "data rate", 1),
        ("rpm", "turning", 1), ("fps", "frame rate", 1), ("mp megapixel megapixels", "pixels", 1),
        ("lumen lumens", "light", 1), ("psi", "pressure", 1), ("db decibels", "loudness", 1),
    ]
    for name in names.split()
} | {"frames per second": ("frame rate", 1)}  # fmt: skip
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen".split()
_SMALL += "seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SPELLED = dict(zip(_SMALL, range(1, 20), strict=True)) | dict(zip(_TENS, range(20, 100, 10), strict=True))
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000}

_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[:9])}))?|{'|'.join(_SMALL)})\b"
_IN_WORDS = (
    rf"(?:(?:{_BELOW_100}|a|a couple(?: of)?|half an?) (?:{'|'.join(_MULTIPLES)})\b(?: (?:and )?{_BELOW_100})?"
    rf"|{_BELOW_100}|a couple(?: of)?\b)"
)
_FRACTION = r"(?:\d{1,2}/(?:2|3|4|8|16|32)(?!\d)|[¼½¾])"
_FIGURE = r"(?:\d{1,3}(?:,\d{3})+|\d{1,7})(?:\.\d{1,3})?(?!\d)|\.\d{1,3}(?!\d)"
_HALF = r"(?: (?:and|&) (?:a )?(?:half|1/2))"
_NUMBER = rf"(?:{_FRACTION}|(?:{_FIGURE}|{_IN_WORDS})(?:{_HALF}|(?: and |[ -])?{_FRACTION})?)"
_PLAIN_UNITS = [name for name in _SIZES if name[0].isalpha() and name not in ("in", "in.", "g", "h")]
_UNIT = (
    # "in" is a unit in "6in" and "6 in long", and an apostrophe in "6'" but not in "the 90's".
    rf"(?:(?<=\d)in\b|in\b(?=\.? ?[x,)]|\.? (?:long|wide|tall|high|deep)|$)|(?<=\d)[gh]\b|(?:''|[\"”'’%°])(?![a-wyz])"
    rf"|(?:{'|'.join(_PLAIN_UNITS)})(?![a-wyz]))"
)
_AMOUNT = re.compile(
    rf"(?<![\w/$])(?<![\d ]\.)(?<!\d[,:])(?:(?P<dollar>\$ ?)?(?P<number>{_NUMBER})(?:\+|-?ish| plus)?"
    rf"(?:(?: (?:full|whole|solid|straight|good|fl\.?|fluid))?[ -]?(?P<unit>{_UNIT})|(?![a-wyz\d/:]|\.\d))"
    rf"|(?P<article>half an?|an? half|half|an?)(?: full| whole)?[ -](?=[a-z]{{3}})(?!second)(?P<lone_unit>{_UNIT}))"
    rf"(?P<half>{_HALF})?",
    re.I,
)
_RANGE_GAP = re.compile(r" ?[-–~] ?|,? (?:to|or) |-to-", re.I)
_SIDES_GAP = re.compile(r"\.? ?(?:[lwhd] ?|(?:long|wide|high|tall|deep) )?(?:[x×]|by) ?", re.I)
_PARTS_GAP = re.compile(r",? ?(?:and )?", re.I)
_AT_MOST = r"less th[ae]n|(?:no|not) (?:\w+ ){0,2}more than|under|up ?to|within|barely|not even|almost|nearly"
_AT_LEAST = r"more th[ae]n|over|at ?least|upwards of"
_HEDGE = re.compile(
    rf"(?:\b(?:(?:just|a (?:little|bit)(?: bit)?|slightly|well) )?(?:(?P<most>{_AT_MOST})|(?P<least>{_AT_LEAST}))"
    r" (?:about |an? )?|\b(?:about|around|approx\w*\.?|roughly|close to|maybe|between) |~ ?)$",
    re.I,
)
_OPEN_END = 1.25  # "over 4 hours" is taken for 4 to 5
_ESTIMATED, _ROUNDED = 0.2, 0.06  # the share by which two reports of one value may differ
_COUNTED_UP_TO = 100

Range = tuple[float, float]


@dataclass(frozen=True)
class Measure:
    dimension: str
    sides: tuple[Range, ...]  # in the dimension's base unit; "9 x 11 inches" has two
    start: int
    end: int
    unit: float = 1

    def agrees_with(self, other: "Measure") -> bool:
        slack = 1 - (_ESTIMATED if self.dimension in ("time", COUNT) else _ROUNDED)
        if self.dimension == COUNT and min(self.sides + other.sides)[0] <= _COUNTED_UP_TO:
            slack = 1
        return (self.dimension, len(self.sides)) == (other.dimension, len(other.sides)) and all(
            slack * max(own[0], others[0]) <= min(own[1], others[1])
            for own, others in zip(sorted(self.sides), sorted(other.sides), strict=True)
        )


def dimension_of(phrase: str) -> str | None:
    """Of the unit that opens the phrase."""
    opening = (own for unit, (own, _) in _SIZES.items() if f"{phrase} ".startswith(f"{unit} ") and unit != "in")
    return next(opening, None)


def measures(text: str) -> list[Measure]:
    found: list[Measure] = []
    for measure in _amounts(text):
        joined = _joined(found[-1], measure, text) if found else None
        found[len(found) - bool(joined) :] = [joined or measure]
    return [_hedged(measure, text) for measure in found]


def _amounts(text: str) -> Iterator[Measure]:
    # "9x11" has no word boundary before its second side.
    for match in _AMOUNT.finditer(re.sub(r"(?<=[\d\"”' ])[xX](?=\d)", " ", text)):
        unit = "dollars" if match["dollar"] else (match["unit"] or match["lone_unit"] or "").casefold()
        dimension, size = _SIZES.get(unit, (COUNT, 1))
        amount = (_number((match["number"] or match["article"]).casefold()) + 0.5 * bool(match["half"])) * size
        yield Measure(dimension, ((amount, amount),), match.start(), match.end(), size)


def _number(written: str) -> float:
    total = 0.0
    for part in re.findall(rf"{_FRACTION}|{_FIGURE}|[a-z]+", written):
        if part in _MULTIPLES:
            total = (total or 1) * _MULTIPLES[part]
        elif part.isalpha():
            total += (_SPELLED | {"half": 0.5, "couple": 2}).get(part, 0)
        elif part in "¼½¾":
            total += unicodedata.numeric(part)
        else:
            above, _, below = part.replace(",", "").partition("/")
            total += float(above) / float(below or 1)
    return 1.0 if written in ("a", "an") else total


def _joined(first: Measure, second: Measure, text: str) -> Measure | None:
    """One value, where the two are a range, the sides of a box, or hours and minutes."""
    gap, before = text[first.end : second.start], text[max(first.start - 8, 0) : first.start]
    is_range = _RANGE_GAP.fullmatch(gap) or (gap == " and " and before.lower() == "between ")
    is_box = _SIDES_GAP.fullmatch(gap)
    if first.dimension == COUNT and (is_range or is_box):
        first = _in_unit(first, second.dimension, second.unit)
    elif second.dimension == COUNT and (is_box or (is_range and first.dimension == "money")):
        second = _in_unit(second, first.dimension, first.unit)
    elif second.dimension == COUNT and not gap and text[first.end - 1] in "'’":  # 5'4
        second = _in_unit(second, *_SIZES["inch"])
    if first.dimension != second.dimension:
        return None
    (low, high), (added, _) = first.sides[-1], second.sides[0]
    if is_box:
        return replace(first, sides=first.sides + second.sides, end=second.end)
    if is_range and added > high:
        return replace(second, sides=(*first.sides[:-1], (low, added)), start=first.start)
    if _PARTS_GAP.fullmatch(gap) and first.dimension != COUNT and second.unit < first.unit > added:
        return replace(first, sides=(*first.sides[:-1], (low + added * (low == high), high + added)), end=second.end)
    return None


def _in_unit(measure: Measure, dimension: str, unit: float) -> Measure:
    sides = tuple((low * unit, high * unit) for low, high in measure.sides)
    return replace(measure, dimension=dimension, sides=sides, unit=unit)


def _hedged(measure: Measure, text: str) -> Measure:
    """With the "about" or "less than" before it, without which a quotation would say something else."""
    if not (hedge := _HEDGE.search(text, max(measure.start - 40, 0), measure.start)):
        return measure
    down, up = (_OPEN_END if hedge[end] and measure.dimension == "time" else 1 for end in ("most", "least"))
    return replace(measure, sides=tuple((low / down, high * up) for low, high in measure.sides), start=hedge.start())
