"""Models, versions and quantities that a text names, equal however they are spelled."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

# unit: (dimension, size in that dimension's base unit)
UNITS = {
    name: (dimension, size)
    for names, dimension, size in [
        ('inch inches in. "', "length", 2.54), ("cm centimeters", "length", 1), ("mm", "length", 0.1),
        ("ft foot feet", "length", 30.48), ("meter meters metres", "length", 100),
        ("lb lbs pound pounds", "weight", 453.6), ("oz ounce ounces", "weight", 28.35),
        ("kg kilos kilograms", "weight", 1000), ("gram grams", "weight", 1), ("mg", "weight", 0.001),
        ("ml", "volume", 1), ("liter liters litre litres", "volume", 1000), ("gal gallon gallons", "volume", 3785),
        ("qt quart quarts", "volume", 946), ("cup cups", "volume", 237),
        ("gb gig gigs", "storage", 1), ("tb", "storage", 1000), ("mb", "storage", 0.001),
        ("v volt volts", "voltage", 1), ("w watt watts", "power", 1), ("amp amps", "current", 1), ("mah", "charge", 1),
        ("hz", "frequency", 1), ("mhz", "frequency", 1e6), ("ghz", "frequency", 1e9), ("bit", "word size", 1),
        ("sec secs second seconds", "time", 1 / 60), ("min mins minute minutes", "time", 1),
        ("hr hrs hour hours", "time", 60), ("day days", "time", 1440), ("week weeks", "time", 10080),
        ("month months", "time", 43800), ("yr yrs year years", "time", 525600),
        ("dollars bucks usd", "money", 1), ("degrees", "temperature", 1), ("% percent", "share", 1),
    ]
    for name in names.split()
}  # fmt: skip
_QUANTITY = re.compile(
    rf"(?<![\w.])(\d{{1,6}}(?:\.\d{{1,3}})?)[ -]?({'|'.join(map(re.escape, sorted(UNITS, key=len, reverse=True)))})"
    r"(?![a-z0-9])|\$ ?(\d{1,6}(?:\.\d\d)?)"
)
# Families whose version may be a word, or absent ("a Wii" is not "a Wii U").
_FAMILIES = frozenset(
    "iphone ipad ipod xbox wii ps windows pixel kindle macbook android ios galaxy note nexus lumia xperia hero usb "
    "bluetooth surface echo tab".split()
)
_PLATFORMS = frozenset("xbox wii ps iphone ipad ipod mac macbook pc linux android kindle chromebook windows".split())
_EDITIONS = frozenset("plus pro max mini air xl ultra lite edge active u xp vista se xr xs touch nano vita".split())
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\bplay ?station", "ps"), (r"\bx[ -]box", "xbox"), (r"\bi[ -](phone|pad|pod)", r"i\1"),
        (r"\bwin(?:dow)?(?= ?(?:7|8|10|11|xp)\b)", "windows"), (r"\bxbox ?one\b|\bxb1\b", "xbox 1"),
        (r"\bwiiu\b", "wii u"), (r"\biphone x\b", "iphone 10"), (r"(?<=\d)\+", " plus"),
        (r"\b(s ?|note |ps |mark )iii\b", r"\g<1>3"), (r"\b(s ?|note |ps |mark )ii\b", r"\g<1>2"),
        (r"(?<=\d)\.0\b", ""), (r"(?<=[a-z0-9])-(?=\d)|(?<=\d)-(?=[a-z]{1,2}\b)", ""),
        (r"(?<=[a-z])'(?:s|m|d|t|ve|ll|re)\b", ""),
    ]
]  # fmt: skip
_TOKEN = re.compile(r"[a-z0-9]+(?:\.\d+)?|[,/&.;!?]")
_NOT_A_NAME = re.compile(r"\d+(?:st|nd|rd|th|x|pm|am|pk|pcs?|ct|ish|p|mp|fps)|\d+x\d+\w*|x\d|mp[34]|[23]d")
_VERSION = re.compile(r"\d{1,6}(?:\.\d+)?[a-z]{0,2}")
_FAMILY_AND_VERSION = re.compile(r"([a-z]*)(\d.*)")
_NUMBERED = frozenset("model size version series part number mark gen generation type".split())
_ARTICLES = frozenset("a an the my our".split())
_JOINERS = frozenset({",", "/", "&", "and", "or"})
_PLAIN_WORDS = _ARTICLES | _JOINERS | frozenset(
    "i it is are was of to for with in on at by about than only just all have has had get got buy bought these those "
    "this that need use fit fits hold holds take takes up over under first last other new old same you be do".split()
)  # fmt: skip


@dataclass(frozen=True, order=True)
class ModelNumber:
    family: str  # "iphone", the "d" of D3300, or "" for a bare number
    version: str  # "6 plus"; "" for a platform as a whole; "3*" for a series

    def __str__(self) -> str:
        return f"{self.family}{' ' * (len(self.family) > 3)}{self.version}".strip()

    def covers(self, asked: "ModelNumber") -> bool:
        """Whether evidence about this model is evidence about the one asked for."""
        if self.family != asked.family and self.family and asked.family:
            return False
        if self.version.endswith("*"):
            return asked.version.startswith(self.version[:-1])
        return self.version == asked.version or (not asked.version and self.family == asked.family)


@dataclass(frozen=True, order=True)
class Quantity:
    dimension: str
    amount: float
    written: str

    def equals(self, other: "Quantity") -> bool:
        return self.dimension == other.dimension and abs(self.amount - other.amount) <= 0.03 * self.amount


@dataclass(frozen=True)
class Mentions:
    models: tuple[ModelNumber, ...]
    quantities: tuple[Quantity, ...]


def covers_any(named: Iterable[ModelNumber], asked: Sequence[ModelNumber]) -> bool:
    return any(model.covers(wanted) for model in named for wanted in asked)


def respelled(texts: list[str], question: str) -> list[str]:
    """The texts with the question's spelling of its models: to the reader, "D 3300" and "D3300" are unlike."""
    for model in mentions(question).models:
        if model.family and model.version.isalnum():
            family = "(?:ps|play ?station)" if model.family == "ps" else model.family
            spellings = re.compile(rf"\b{family}[ -]?{model.version}\b", re.I)
            if asked := spellings.search(question):
                texts = [spellings.sub(asked[0], text) for text in texts]
    return texts


@lru_cache(maxsize=4096)
def mentions(text: str) -> Mentions:
    lowered = text.lower().replace("’", "'").replace("”", '"')
    quantities = []
    for match in _QUANTITY.finditer(lowered):
        dimension, size = UNITS[match[2] or "dollars"]
        quantities.append(Quantity(dimension, float(match[1] or match[3]) * size, match[0]))
    rest = _QUANTITY.sub(" ; ", lowered)
    for pattern, replacement in _SPELLINGS:
        rest = pattern.sub(replacement, rest)
    capitalised = {word.lower() for word in re.findall(r"(?<=[\w,] )[A-Z][A-Za-z]*(?= \d)", text)}
    return Mentions(tuple(dict.fromkeys(_models(_TOKEN.findall(rest), capitalised))), tuple(quantities))


def _models(tokens: list[str], capitalised: set[str]) -> list[ModelNumber]:
    found: list[ModelNumber] = []
    listed_family = None  # "iPhone 4, 4s and 5" names three iPhones
    for position, token in enumerate(tokens):
        before = tokens[position - 1] if position else ""
        after = tokens[position + 1 : position + 3]
        model = _model_at(token, before, after[0] if after else "", listed_family, capitalised)
        if model is None:
            listed_family = listed_family if token in _JOINERS | _EDITIONS else None
            continue
        editions = after[: next((i for i, word in enumerate(after) if word not in _EDITIONS), len(after))]
        generation = [word for word in after[len(editions) :] if editions and len(word) == 1 and word.isdigit()]
        version = " ".join([model.version, *editions, *generation]).strip()
        if after[:1] == ["series"] and version.endswith("00"):
            version = version.rstrip("0") + "*"
        found.append(ModelNumber(model.family, version))
        listed_family = model.family if version else None
    return found


def _model_at(
    token: str, before: str, after: str, listed_family: str | None, capitalised: set[str]
) -> ModelNumber | None:
    if token in _PLATFORMS or (token in _FAMILIES and after in _EDITIONS):
        return None if _VERSION.fullmatch(after) and token in _FAMILIES else ModelNumber(token, "")
    parts = _FAMILY_AND_VERSION.fullmatch(token)
    if not parts or _NOT_A_NAME.fullmatch(token):
        return None
    if parts[1]:
        return ModelNumber(parts[1], parts[2])
    is_name = before.isalpha() and before not in _PLAIN_WORDS and (before in capitalised or len(before) <= 2)
    if before in _FAMILIES or before in _NUMBERED or is_name:
        return ModelNumber("" if before in ("model", "part", "number") else before, token)
    if listed_family is not None and (before in _JOINERS or before[:1].isdigit()):
        return ModelNumber(listed_family, token)
    is_bare_name = len(token) >= 3 and (before in _ARTICLES or (before.isalpha() and before not in _PLAIN_WORDS))
    return ModelNumber("", token) if is_bare_name or len(token) >= 5 or re.search("[a-z]", token) else None
