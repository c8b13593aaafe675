"""Cleaning, the same for training and for answering."""

import html
import re
import unicodedata

_ATTRIBUTES = r"(?:\s+[\w-]+\s*=[^<>]{0,2000})?\s*/?"
_BLOCK_TAG = re.compile(rf"</?(?:br|p|div|li|ul|ol|h[1-6]|tr|table|blockquote|hr){_ATTRIBUTES}>", re.I)
_INLINE_TAG = re.compile(
    rf"</?(?:a|b|i|u|em|strong|span|font|img|input|td|th|tbody|sup|sub){_ATTRIBUTES}>|\[\[VIDEOID:\w+\]\]", re.I
)
# Only terminated entities: "R&D" and "cut&copy" are text.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]\w{1,30});", re.I)
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def clean(text: str) -> str:
    """Plain text: no formatting tags, entities or control characters, and single spaces and line breaks."""
    text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text))
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def clean_line(text: str) -> str:
    return clean(text).replace("\n", " ")
