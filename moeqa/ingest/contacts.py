"""Masks the e-mail addresses and phone numbers that customers type into their text."""

import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from phonenumbers import PhoneNumberMatch

_UNIT = r"(?:[kmg]?hz|fps|rpm|psi|dpi|m?ah|[km]?wh?|v|[mc]m|[kmgt]b|[kmg]bps|lbs?|kg|oz|ml)\b"
_MEASURED = re.compile(rf" ?{_UNIT}", re.I)
_EMAIL = re.compile(
    rf"(?:\b\w['’])?[\w.%+-]{{1,64}}(?:[@＠]| ?[\[(]at[\])] ?)(?![\d.]{{1,9}}{_UNIT})"  # but not "4K@60Hz.It works"
    r"(?:[\w-]{1,63}(?:\.| ?[\[(]dot[\])] ?)){1,8}[a-z]{2,24}\b",
    re.I,
)
_SEVEN_DIGITS = re.compile(r"\d(?:[ ()./‐-–-]{0,3}\d){6}")
_REGIONS = ("US", "GB", "IN", "AU")  # whose numbers are known without a country code
_INVITATION = re.compile(
    r"\b(?:call(?:ed|ing)?|ring|text|sms|dial|tel|(?:tele)?phone|mobile|cell|fax|whatsapp|contact|reach|"
    r"(?:my|their|our) (?:number|no))\b(?:\W{1,3}(?:me|us|them|support|service|back|number|no|is|at|on))*\W{0,4}$",
    re.I,
)
_LABEL = re.compile(
    r"\b(?:model|part|serial|item|order|sku|upc|ean|isbn|p/?n|s/?n|ref|code|version|firmware|replaces|sizes?)\b"
    r"(?:\W{1,3}(?:number|no|is|was))*\W{0,4}$",
    re.I,
)
# As North Americans, and as the British and Australians, group their digits.
_PHONE_GROUPS = re.compile(r"(?:1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[./‐-–-])\d{3}[ .‐-–-]\d{4}(?!\d)")
_SPACED_GROUPS = re.compile(r"(?:1 )?\d{3} \d{3}[ -]\d{4}|\(?0\d{1,4}\)?[ -]\d{3,6}(?:[ -]\d{3,4})?|07\d{9}")
_MEASURE_OR_DATE = re.compile(r".*\d ?[x×/] ?\d.*|(?:19|20)\d\d[ .–-]+(?:(?:19|20)\d\d|\d\d?[.-]\d\d?)", re.I)


def mask_contacts(text: str) -> str:
    if "@" in text or "＠" in text or "at]" in text.lower() or "at)" in text.lower():
        text = _EMAIL.sub("[email]", text)
    if not _SEVEN_DIGITS.search(text):
        return text
    from phonenumbers import Leniency, PhoneNumberMatcher

    for region in _REGIONS:
        pieces, end = [], 0
        for match in PhoneNumberMatcher(text, region, Leniency.POSSIBLE, sys.maxsize):
            if _is_a_phone(match, text):
                pieces += [text[end : match.start], "[phone]"]
                end = match.end
        text = "".join(pieces) + text[end:]
    return text


def _is_a_phone(match: "PhoneNumberMatch", text: str) -> bool:
    """Many part numbers could be dialled, so the digits must also be written or introduced as a phone number."""
    from phonenumbers import is_valid_number

    digits, before = match.raw_string, text[max(match.start - 60, 0) : match.start]
    digits = digits if ")" in digits else digits.lstrip("([")  # a bracket around the whole number
    if _LABEL.search(before) or re.search(r"[A-Z\d]-?$", before) or not _SEVEN_DIGITS.search(digits):
        return False
    if _PHONE_GROUPS.match(digits):
        return True
    if _MEASURED.match(text, match.end) and "+" not in digits:
        return False
    if _MEASURE_OR_DATE.fullmatch(digits) or text[match.end : match.end + 1].isalpha():
        return False
    is_spaced = _SPACED_GROUPS.fullmatch(digits) and is_valid_number(match.number)
    return bool(digits.lstrip("(").startswith("+") or _INVITATION.search(before) or is_spaced)
