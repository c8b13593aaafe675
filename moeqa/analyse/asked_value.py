"""Which value a question asks for, and which of a sentence's values that is."""

import re
from dataclasses import dataclass, replace

from moeqa.analyse.answer_type import DIMENSIONS
from moeqa.analyse.measures import COUNT, Measure, dimension_of, measures
from moeqa.analyse.question import FACTOID, Analysis
from moeqa.retrieve.terms import FUNCTION_WORDS, stem, words


def _patterns(table: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {name: re.compile(rf"\b(?:{pattern})\b", re.I) for name, pattern in table.items()}


# Wording that says more than the answer type does. The first that matches gives the dimensions.
_NAMED_DIMENSIONS = _patterns({
    "power": "wattage", "voltage": "voltage", "current": "amperage", "pixels": "resolution", "light": "how bright",
    "storage": "(?:how much|size|capacity).* (?:storage|memory|ram|drive|ssd)|(?:storage|memory|ram) (?:size|capacity)",
    "time": r"(?:battery|run|charg\w+|play|cook\w*|talk|standby) ?(?:life|time)|how much time|how (?:soon|quickly)"
    r"|how fast (?:do|does|did|will)(?!.* (?:go|run|spin|shoot)\b)",
    "charge": "batter.* capacity|capacity.* batter\\w+",
    "length volume weight": "(?:size|how big|how large) (?:is|are|of) .*(?:bag|bottle|can|jar|container|package|cup)s?",
    "length time": "how long (?:is|are)", "length": "(?<!age )(?<!price )(?<!weight )range|circumference|thickness",
})  # fmt: skip
_BY_TYPE = DIMENSIONS | {
    "NUM:volsize": {"length", "volume", "storage"},
    "NUM:speed": {"speed", "data rate", "turning", "frame rate"},
    "NUM:count": {"volume", "weight", "storage"},  # "how much"
}
_NO_VALUE = re.compile(r"\b(?:why|should i (?:get|order|buy|size)|size (?:up|down)|difference|compared?|age|old)\b")
# One dimension measures several things: each is known by the words beside the value, and in the question.
_ASPECTS = {
    "length": _patterns({
        "length": "long|length", "width": "wide|width|across|diameter", "height": "tall|high|height",
        "depth": "deep|depth", "thickness": "thick|thickness|thin",
    }),
    "weight": _patterns({
        "shipping": "shipping|shipped",
        "load": r"holds?|holding|supports?|limit|capacity|max\w*|rated|handles?|take",
        "own": "weigh(?:s|ed|ing)?|heavy",
    }),
    "storage": _patterns({"memory": "ram|memory", "drive": "drives?|ssd|hdd|storage"}),
    "time": _patterns({
        "warranty": r"warrant\w+|guarantee\w*",
        "wait": r"t(?:ake|akes|aking|ook)|(?:to|for a) (?:full |fully )?(?:re)?charge|(?:re)?charg(?:ing|e time)"
        r"|(?:re)?charge[sd]? (?:up )?(?:with)?in|until|before it",
        "endurance": r"last(?:s|ed|ing)?|life|run ?time|stay(?:s|ed)?|holds? (?:a|the|its) charge"
        r"|die[sd]|dead|broke|failed|stopped|quit",
    }),
}  # fmt: skip
_SHOWN_BY_NAME = frozenset(
    {"width", "thickness", "shipping", "load", "warranty"}
)  # a bare value is seldom one of these
_CLAUSE_BREAK = re.compile(r"[,;!?()]|\.(?: |\.)| -+ |\b(?:and|but|while|whereas|although|though|so|which)\b", re.I)
# Before a value, anywhere in its clause, and just after it: signs that it is not what the writer found.
_NOT_FOUND = re.compile(
    r"\b(?:wish\w*|hop(?:e|ed|ing)|expect(?:ed|ing)|want(?:ed)?|suppose(?:d|dly)|should (?:be|have)|would (?:be|have)"
    r"|advertis\w+|claim\w*|promis\w+|thought|(?:old|older|previous|other|another) (?!than))\b"
    r"|(?:\b(?:not|never|no ?where near|instead of|than|unlike|vs\.?|versus|every|past|first|the last)"
    r"|n['’]t(?: \w+){0,2})(?: (?:the|an?|even))? $"
    r"|\b(?:i['’]?m|i am|i weigh|s?he['’]s|s?he is|my|our)(?: (?:only|just))? $",
    re.I,
)
_IS_A_DATE = re.compile(r"\b(?:after|(?:had|owned|using|used)(?: \w+){0,3} for) (?:only |just )?$", re.I)
_SUBJECT = re.compile(r"\b(the|my|our) ((?:\w+ ){1,2})(?:is|are|was|measures?|weighs?) (?:only |just )?$", re.I)
_ARTICLE = re.compile(r"\b(?:an?|the|its) $", re.I)
_NOT_FOUND_AFTER = re.compile(
    r"\.?[ -]*(?:olds?|ago|later|off|of age|(?:as )?(?:advertised|claimed|promised)|more|less|extra|too"
    r"|(?:long|short|bigg|small|larg|wid|tall|thick|thinn|heavi|light|cheap|fast|slow)er)\b",
    re.I,
)
_COMPLETION = re.compile(
    r"(?: (?:per|an?|each) |/)(?:second|minute|hour|day|night|week|mo|month|year|charge)\b"
    r"| (?:long|wide|tall|high|deep|across|each)\b(?!-)",
    re.I,
)
_HOW_MANY = re.compile(r"\bhow many ((?:[a-z0-9-]+ ?){1,4})|\bnumber of ((?:[a-z0-9-]+ ?){1,3})")
_ENDS_A_NOUN = FUNCTION_WORDS - {"people"} | set("per come comes fit fits included each needed get".split())
_IN_A_PACK = re.compile(r"\b(?:pack|package|box|set|bag|bottle|case)s? of $", re.I)
_PACK = frozenset(map(stem, ("pack", "count", "ct", "piece", "pcs")))
_SYNONYMS = {
    stem(word): stem(group.split()[0])
    for group in (
        "people players persons", "pictures photos shots pics images", "cord cable wire", "screen display",
        "pills capsules tablets caplets", "pieces pcs", "ports slots",
    )
    for word in group.split()
}  # fmt: skip
_THING = re.compile(
    r"\b(?:(?:is|are|of|does|do) (?:the|each)|per) ((?:[a-z]+ ?){1,3})|^([a-z]+) (?=length|size|width|weight)"
)
_IDLE_WORDS = frozenset(
    "whole actual exact exactly overall total approximate approximately maximum max different individual".split()
)
_NOT_A_THING = _ENDS_A_NOUN | frozenset(
    "item product unit thing length width height depth size dimensions measurements weight "
    "weigh diameter thickness capacity hold cost last take measure".split()
)


def _terms(text: str) -> list[str]:
    return [_SYNONYMS.get(term, term) for term in map(stem, words(text))]


def _noun(phrase: str, enders: frozenset[str]) -> list[str]:
    """The terms that open the phrase, up to the first word that cannot be of a noun."""
    own = [word for word in words(phrase) if word not in _IDLE_WORDS]
    return _terms(" ".join(own[: next((place for place, word in enumerate(own) if word in enders), len(own))]))


@dataclass(frozen=True)
class AskedValue:
    dimensions: frozenset[str]
    question: str
    thing: list[str]  # terms for what is measured or counted; none for the product itself

    @classmethod
    def of(cls, analysis: Analysis) -> "AskedValue | None":
        question = analysis.text.lower().replace("’", "'")
        if analysis.is_yes_no or analysis.kind != FACTOID or _NO_VALUE.search(question):
            return None
        named = _THING.search(question)
        thing = _noun(named[1] or named[2], _NOT_A_THING) if named else []
        if counting := _HOW_MANY.search(question):
            phrase = counting[1] or counting[2]
            if dimension := dimension_of(phrase):
                return cls(frozenset({dimension}), question, thing)
            counted = _noun(phrase, _ENDS_A_NOUN) or _terms("people" if "play" in phrase else "")
            return cls(frozenset({COUNT}), question, counted)
        by_wording = (names.split() for names, pattern in _NAMED_DIMENSIONS.items() if pattern.search(question))
        dimensions = next(by_wording, _BY_TYPE.get(analysis.answer_type or "", ()))
        return cls(frozenset(dimensions), question, thing) if dimensions else None

    def is_named_in(self, text: str) -> bool:
        return not self.thing or not set(self.thing).isdisjoint(_terms(text))

    def could_be_incidental(self, measure: Measure, sentence: str) -> bool:
        """Reviews are full of durations, so one counts for little unless its own clause says what it is of."""
        return measure.dimension == "time" and not self._fit(measure, *_clause_around(measure, sentence))

    def found_in(self, sentence: str) -> list[Measure]:
        """Those of its values that are likeliest to be the one."""
        ranked = []
        for measure in (own for own in measures(sentence) if own.dimension in self.dimensions):
            before, after = _clause_around(measure, sentence)
            if _NOT_FOUND.search(before) or _NOT_FOUND_AFTER.match(after):
                continue
            if (fit := self._fit(measure, before, after)) is not None:
                ranked.append((fit, self._in_full(measure, sentence)))
        return [measure for fit, measure in ranked if fit == max(fit for fit, _ in ranked)]

    def _fit(self, measure: Measure, before: str, after: str) -> int | None:
        """How many signs there are that it is the value asked for. None if it is of something else."""
        if measure.dimension == COUNT:
            is_whole = len(measure.sides) == 1 and measure.sides[0][0].is_integer()
            is_named = set(self.thing) <= set(_terms(f"{before} {after}"))
            is_counted = is_whole and is_named and self._counted_noun_end(after) is not None
            return 1 if is_counted else 0 if not self.thing and _IN_A_PACK.search(before) else None
        aspects = _ASPECTS.get(measure.dimension, {})
        asked = next((name for name, pattern in aspects.items() if pattern.search(self.question)), None)
        said = _nearest(aspects, before, after)
        if asked and said != asked and (said or asked in _SHOWN_BY_NAME or len(measure.sides) > 1):
            return None
        if measure.dimension == "time" and _IS_A_DATE.search(before) and not aspects["endurance"].search(before):
            return None
        if measure.dimension != "time" and self._is_of_another_thing(before, after):
            return None
        if measure.dimension == "length" and "dimensions" in self.question and len(measure.sides) == 1:
            return None
        return (said is not None and said == asked) + self.is_named_in(f"{before} {after}")

    def _is_of_another_thing(self, before: str, after: str) -> bool:
        """As "the hose is 6 feet", "a 6 foot hose" and "my room is 12 feet" are, under a question about the cord."""
        subject = _SUBJECT.search(before)
        if not self.thing:
            return bool(subject and subject[1].lower() != "the")
        owner = subject[2] if subject else after if _ARTICLE.search(before) else ""
        return bool(_noun(owner, _NOT_A_THING)) and not self.is_named_in(f"{before} {after}")

    def _counted_noun_end(self, after: str) -> int | None:
        """Where the counted noun ends in what follows a number: "25 large pieces", but not "25 of the pieces"."""
        nouns = set(self.thing[-1:]) or _PACK
        for word in list(re.finditer(r"\w[\w.]*\w|\w", after))[:4]:
            if not nouns.isdisjoint(_terms(word[0])):
                # "45 train pieces" counts pieces.
                head = None if word[0].endswith("s") else re.match(r" [a-z]{3,}[^s]s\b", after[word.end() :])
                return word.end() + (head.end() if head else 0)
            if word[0].lower() in _ENDS_A_NOUN:
                break
        return None

    def _in_full(self, measure: Measure, sentence: str) -> Measure:
        """With what it counts, and its "a month" or "wide"."""
        end = measure.end
        if measure.dimension == COUNT:
            end += self._counted_noun_end(_CLAUSE_BREAK.split(sentence[end:])[0]) or 0
        completion = _COMPLETION.match(sentence, end)
        return replace(measure, end=completion.end() if completion else end)


def _clause_around(measure: Measure, sentence: str) -> tuple[str, str]:
    """The comma of "1,200" and the "and" of "one and a half" end no clause."""
    every = measures(sentence)
    breaks = [
        found
        for found in _CLAUSE_BREAK.finditer(sentence)
        if not any(other.start <= found.start() < other.end for other in every)
    ]
    start = max((found.end() for found in breaks if found.end() <= measure.start), default=0)
    end = min((found.start() for found in breaks if found.start() >= measure.end), default=len(sentence))
    return sentence[start : measure.start], sentence[measure.end : end]


def _nearest(aspects: dict[str, re.Pattern[str]], before: str, after: str) -> str | None:
    distances = [
        *((len(before) - cue.end(), name) for name, cues in aspects.items() for cue in cues.finditer(before)),
        *((cue.start(), name) for name, cues in aspects.items() for cue in cues.finditer(after)),
    ]
    return min(distances)[1] if distances else None
