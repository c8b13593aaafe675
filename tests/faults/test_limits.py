"""Past a limit the refusal names it, in a process capped at 1 GB and 30 s of CPU."""

import gzip
import io
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

MIB = 2**20
CAPPED = (
    "import resource, runpy; resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9));"
    "resource.setrlimit(resource.RLIMIT_CPU, (30, 30)); runpy.run_module('moeqa', run_name='__main__')"
)


def stray_cell():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(content)
    return content.getvalue()


def swollen_workbook():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "x")
        archive.infolist()[0].file_size = 2**31 - 1
    return content.getvalue()


def swollen_parquet():
    content = io.BytesIO()
    pq.write_table(pa.table({"sku": ["A"], "text": ["x" * 70 * MIB]}), content, compression="zstd")
    return content.getvalue()


FILES = {
    "line.csv": (lambda: b"x" * 70 * MIB, "67,108,864"),
    "blank.csv.gz": (lambda: gzip.compress(b"\n" * 16 * MIB) * 500, "limit of 500"),
    "document.json.gz": (
        lambda: gzip.compress(b"[\n") + gzip.compress((b"1," * 500 + b"\n") * 8000, 1) * 40,
        "268,435,456",
    ),
    "nested.json": (lambda: b"[" * MIB, "1,000 levels"),
    "nested.xml": (lambda: b"<a>" * MIB, "limit of 100"),
    "wide.xml": (lambda: b"<review>" + b"<a/>" * 2 * MIB, "1,000,000"),
    "review.csv": (lambda: b"sku,text\nA," + b"word " * 25_000, "100,000"),
    "quotes.csv": (lambda: b"sku,text\n" + b'a","b\n' * 200_000, "do not balance"),
    "stray.xlsx": (stray_cell, "100000000"),
    "swollen.xlsx": (swollen_workbook, "1,073,741,824"),
    "swollen.parquet": (swollen_parquet, "67,108,864"),
}


def refusal(*arguments):
    run = subprocess.run([sys.executable, "-c", CAPPED, *map(str, arguments)], capture_output=True, text=True)
    assert (run.returncode, "Traceback" in run.stderr) == (1, False), run.stderr
    return run.stderr.splitlines()[-1]


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit(write, tmp_path, name):
    content, limit = FILES[name]
    assert limit in refusal("index", write(name, content()), "--store", tmp_path / "shop.db")


def test_a_question_past_the_limit(shop_store):
    assert "5,000" in refusal("ask", "Is it red? " * 10_000, "--store", shop_store, "--product=1001")


def test_a_config_that_expands_without_end(write, tmp_path):
    levels = "".join(f"&a{n + 1} [{f'*a{n}, ' * 9}], " for n in range(30))
    config = write("laughs.yaml", f"checks: [&a0 [x], {levels}]")
    assert "plain list" in refusal("train", "--config", config, "--data", tmp_path, "--out", tmp_path / "model")
