import json

import pytest

from moeqa.prepare.tables import Prepared
from moeqa.store.database import Store

pytestmark = pytest.mark.usefixtures("quick_encoder")


def counts(store, query=""):
    return {product["product_id"]: product["reviews"] for product in Store(store, None).find_products(query)[0]}


def test_a_later_file_joins_the_names_of_a_product(index, store, stored):
    index("handle,text\nmug,Red\n")
    index("sku,text\nM-1,Big\nM-2,Hot\n")
    index("product_id,text\n1001,Old\n")
    index("Handle,Body (HTML),Variant SKU\nmug,Tin,M-1\nmug,,M-2\n")
    assert "1 unchanged" in index("product_id,handle,text\n1001,mug,Red\n")
    assert counts(store) == counts(store, "m-2") == {"1001": 4}
    assert stored("1001") == stored("mug") == stored("M-2")
    assert sorted(stored("M-1").values()) == ["Big", "Hot", "Old", "Red", "Tin"]


@pytest.mark.parametrize(
    "export",
    [
        "product_id,sku,text\n1,X,Red\n2,X,Big\n",
        "product_id,sku,text\n1,2,Red\n2,3,Big\n",
        "product_id,sku,text\n2,,Big\n1,2,Red\n",
        "product_id,handle,text\n1,mug,Red\n2,mug,Big\n",
        "handle,sku,text\n1,N/A,Red\n2,N/A,Big\n",
        "product_id,product_title,text\n1,Mug,Red\n2,Mug,Big\n",
    ],
)
def test_two_products_are_never_pooled_by_a_shared_name(index, stored, export):
    for _ in range(2):
        index(export)
        assert (stored("1"), stored("2")) == ({"0": "Red"}, {"0": "Big"})


def test_variants_share_their_parents_reviews(index, store, stored):
    index("asin,text\nC1,Old\n")
    index("asin,parent_asin,text\nC1,P,Red\nC2,P,Big\n")
    assert (counts(store), len(stored("C2"))) == ({"P": 3}, 3)


@pytest.mark.parametrize("parent", ["M", "id:7"])
def test_woocommerces_variations_share_their_parents_reviews(index, stored, parent):
    index("product_id,text\n7,Old\n")
    index(f"ID,SKU,Short description,Description,Parent\n7,M,,Tin,\n8,M-1,,,{parent}\n")
    index("sku,text\nM-1,Red\n")
    assert sorted(stored("7").values()) == sorted(stored("8").values()) == ["Old", "Red", "Tin"]


@pytest.mark.parametrize("ids", [("7", "gid://shopify/Product/7"), ("shopify-7", "7")])
def test_shopifys_id_in_any_spelling(index, stored, ids):
    for name, text in zip(ids, ("Red", "Big"), strict=True):
        index(f"product_id,text\n{name},{text}\n")
    assert [sorted(stored(name).values()) for name in ids] == [["Big", "Red"]] * 2


def test_a_table_of_variants(index, cli, write, store, stored):
    index("product_id,text\n1,Red\n2,Big\n3,Hot\n")
    assert cli("index", "--variants", write("v.csv", "Parent;Variant\n1;2\n1;4\n"), "--store", store)[0] == 0
    index("product_id,text\n4,Old\n2,Big\n")
    assert (counts(store), stored("4")) == ({"1": 3, "3": 1}, {"0": "Red", "1": "Big", "2": "Old"})


def test_the_search_knows_every_alphabet_and_counts_only_customers(index, store):
    index("sku,product_title,text,source\nA,CRÈME Straße,Red,\nA,,Tin,description\nB,Чайник,Big,answer\n")
    assert (counts(store, "crème STRASSE"), counts(store, "ЧАЙ")) == ({"A": 1}, {"B": 0})


def test_files_are_asked_and_prepared_by_any_name(cli, write, tmp_path):
    reviews = write("r.csv", "product_id,handle,text\n1001,mug,Nice.\n,mug,The lid leaks badly.\n1002,cup,Red.\n")
    for name in ("1001", "mug"):
        answer = json.loads(cli("ask", "Does the lid leak?", "--reviews", reviews, "--product", name, "--json")[1])
        assert answer["evidence"][0]["text"] == "The lid leaks badly."
    questions = write("q.csv", "handle,question,answer\nmug,Does it leak?,Yes\n")
    cli("prepare", "--questions", questions, "--reviews", reviews, "--out", tmp_path / "data")
    assert [(p.id, p.review_count) for p in Prepared(tmp_path / "data").products()] == [("1001", 2)]
