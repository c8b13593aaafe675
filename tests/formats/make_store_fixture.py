"""Run once for each released store format: python tests/formats/make_store_fixture.py tests/formats/store-format-N"""

import shutil
import sys
import tempfile
from pathlib import Path

from moeqa.cli.main import main
from moeqa.store import saved_experts
from moeqa.store.database import Store
from moeqa.store.own_questions import OwnQuestion, OwnQuestions

EXPORT = """id,product_id,product_name,body
1,1001,Café mug,The lid leaks.
2,1001,Café mug,Rude words.
3,1001,Café mug,It keeps tea hot.
4,1002,Cup,Deleted words.
"""

if __name__ == "__main__":
    saved_experts.SAVED_FROM = 2
    with tempfile.TemporaryDirectory() as work:
        (export := Path(work, "export.csv")).write_text(EXPORT, "utf-8")
        main(["index", str(export), "--store", f"{work}/shop.db"])
        store = Store(f"{work}/shop.db", None)
        store.hidden.add("1001", "2")
        store.hidden.add("1002", "4")
        store.delete("1002")
        store.pins.add("1001", "Is it blue?", "Yes, navy.", "yes")
        OwnQuestions(store.file).replace([OwnQuestion("Does it stack?", "1001")])
        store.highlights.put("1001", store.revision("1001"), "key", "[]")
        store.log.rate(store.log.add("Is it tall?", "1001", "unknown"), False)
        shutil.make_archive(sys.argv[1], "gztar", work)
