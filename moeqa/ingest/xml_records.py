"""XML feeds, a review or a product at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from moeqa import limits
from moeqa.errors import InputError, LimitError
from moeqa.ingest.columns import Columns, normal
from moeqa.ingest.delimited import NumberedRecord
from moeqa.ingest.dialects import OWN_TEXT
from moeqa.ingest.nested import records_in
from moeqa.ingest.streams import open_bytes

_RECORD_TAGS = {"review", "fullreview", "product", "item", "entry", "record", "row"}


def xml_records(path: Path, columns: Columns) -> Iterator[NumberedRecord]:
    try:
        records = (record for element in _record_elements(path) for record in records_in(_value(element), columns, 1))
        yield from enumerate(records, 1)
    except DefusedXmlException as error:
        raise InputError(f"{path} declares entities, which could read other files; remove its DOCTYPE") from error
    except (LimitError, InputError):
        raise
    except (ParseError, ValueError, LookupError) as error:  # the last two: an encoding that expat lacks
        raise InputError(f"{path} is not valid XML: {error}") from error


def _record_elements(path: Path) -> Iterator[Element]:
    """The outermost elements with a record's tag, or where there are none, the root's children."""
    ancestors: list[Element] = []
    found, held, held_from = False, 0, 0
    with open_bytes(path) as file:
        for event, element in iterparse(file, ("start", "end")):
            if event == "start":
                ancestors.append(element)
                held += 1
                limits.require_within(len(ancestors), limits.XML_DEPTH, f"the nesting of {path}")
                limits.require_within(held, limits.XML_ELEMENTS, f"the number of elements in a record of {path}")
                limits.require_within(file.tell() - held_from, limits.DOCUMENT_BYTES, f"a record of {path} in bytes")
                continue
            ancestors.pop()
            if _is_record(element) and (len(element) or element.attrib) and not any(map(_is_record, ancestors)):
                yield element
                found, held, held_from = True, 0, file.tell()
                if ancestors:
                    ancestors[-1].remove(element)
            elif not ancestors and not found:
                yield from filter(len, element)


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _is_record(element: Element) -> bool:
    return normal(_name(element.tag)) in _RECORD_TAGS


def _value(element: Element) -> Any:
    """As JSON would have it: repeated children become a list."""
    attributes = {_name(key): cell for key, cell in element.attrib.items()}
    has_text = any(text and text.strip() for text in (element.text, *(child.tail for child in element)))
    if has_text or not (len(element) or _is_record(element)):
        text = " ".join(element.itertext())
        return attributes | {OWN_TEXT: text} if attributes else text
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(_name(child.tag), []).append(_value(child))
    return attributes | {name: cells[0] if len(cells) == 1 else cells for name, cells in children.items()}
