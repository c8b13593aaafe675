"""Whether a text is English. Sentences are too short for statistical detection, so this counts common words."""

from collections.abc import Sequence

from moeqa.retrieve.terms import FUNCTION_WORDS

_FOREIGN = frozenset(
    "es que muy pero para por una este esta está bueno funciona sirve tiene puede viene cuánto cómo qué "  # Spanish
    "les très avec une ce elle je cette ça quel quelle combien peut fonctionne "  # French
    "der das ist und nicht sehr ich ein eine auf für kann wie sind gibt passt funktioniert "  # German
    "não muito é você è che molto questo funziona quanto può "  # Portuguese, Italian
    "het een niet deze zijn hoe werkt är inte och det denna ikke hur hvor "  # Dutch, Scandinavian
    "czy jest nie się jak bardzo velmi není acest foarte "  # Polish, Czech, Romanian
    "mı bir çok değil apakah ini tidak bisa yang onko không".split()  # Turkish, Indonesian, Finnish, Vietnamese
)
# These also turn up in English ("non GMO", "pro and con"), so one alone means nothing.
_PERHAPS_FOREIGN = frozenset(
    "el la los las con del le est et pas pour il mit com uma non de en un se den er bu mi mu".split()
)
_ENGLISH = FUNCTION_WORDS - frozenset("a i is in no me do to on so as s t d m".split())


def looks_foreign(words: Sequence[str]) -> bool:
    accented = [word for word in words if not word.isascii()]
    if accented and sum(letter > "\u024f" for letter in "".join(accented)) > sum(map(str.isalpha, "".join(words))) / 3:
        return True
    if not accented and _FOREIGN.isdisjoint(words) and _PERHAPS_FOREIGN.isdisjoint(words):
        return False
    hints = {*_PERHAPS_FOREIGN.intersection(words), *accented} - _FOREIGN
    foreign = sum(word in _FOREIGN for word in words) + len(hints) / 2
    return foreign > sum(word in _ENGLISH for word in words) and foreign >= max(1, len(words) / 8)
