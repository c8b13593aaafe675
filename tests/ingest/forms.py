"""One table, as people, Windows and spreadsheets save it."""

import csv
import gzip
import io
import json
from xml.sax.saxutils import escape

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq


def table(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def parquet(records, change=lambda column: column):
    content, plain = io.BytesIO(), pa.Table.from_pylist(records)
    pq.write_table(pa.table(list(map(change, plain.columns)), plain.column_names), content)
    return content.getvalue()


def feed(records, tag):
    bodies = ("".join(f"<{name}>{escape(cell)}</{name}>" for name, cell in record.items()) for record in records)
    return "<feed>\n" + "".join(f"<{tag}>{body}</{tag}>\n" for body in bodies) + "</feed>"


def forms_of(header, rows):
    records, text = [dict(zip(header, row, strict=True)) for row in rows], table([header, *rows])
    shouted = [f" {name.upper().replace('_', ' ')} " for name in header]
    return {
        "plain.csv": text,
        "quoted.csv": table([header, *rows], quoting=csv.QUOTE_ALL),
        "semicolons.csv": "sep=;\n" + table([header, *rows], ";"),
        "bars.csv": table([header, *rows], "|"),
        "tabs.tsv": table([header, *rows], "\t"),
        "titled.csv": table([["Our export"], [], shouted, rows[0], [""] * len(header), *rows[1:]]),
        "spare-columns.csv": table([["", *row, "", ""] for row in (header, *rows)]),
        "joined.csv": table([header, rows[0], header, *rows[1:]]),
        "carriage-returns.csv": text.replace("\r\n", "\r"),
        "no-last-line-end.CSV": text.rstrip(),
        "bom.csv": text.encode("utf-8-sig"),
        "windows.csv": text.encode("cp1252"),
        "unicode.txt": table([header, *rows], "\t").encode("utf-16"),
        "big-endian.csv": f"\ufeff{text}".encode("utf-16-be"),
        "packed.csv.gz": gzip.compress(text.encode()),
        "misnamed.xls": text,
        "lines.jsonl": "\n\n".join(map(json.dumps, records)),
        "powershell.jsonl": "\r\n".join(json.dumps(record, ensure_ascii=False) for record in records).encode("utf-16"),
        "literals.json": "\n".join(map(repr, records)),
        "array.json": json.dumps(records, indent=2),
        "wrapped.json": json.dumps({"page": 1, "data": records}),
        "wrapped-pretty.json": json.dumps({"response": {"items": records}}, indent=1),
        "feed.xml": feed(records, "review").encode(),
        "other-tags.xml": feed(records, "opinion").encode("utf-16"),
        "book.xlsx": workbook([["My shop"], [], header, *rows]),
        "indented.xlsx": workbook([[], [], *([None, None, *row] for row in (shouted, *rows))]),
        "sheets.xlsx": workbook([header, rows[0]], [], [header, *rows[1:]]),
        "columns.parquet": parquet(records),
        "categories.parquet": parquet(records, lambda column: column.dictionary_encode()),
        "binary.parquet": parquet(records, lambda column: column.cast(pa.binary())),
        "columns.parquet.gz": gzip.compress(parquet(records)),
    }
