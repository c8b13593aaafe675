import pytest

from moeqa import MoEQAError
from moeqa.store.database import Store

pytestmark = pytest.mark.usefixtures("quick_encoder")

WITH_IDS = "id,sku,text\n1,A,Fine\n2,A,Rude words\n3,A,Sturdy\n"
WITHOUT_IDS = "sku,text\nA,Fine\nA,Rude words\nA,Sturdy\n"
LONG = "This went straight back to the shop, and the person who sold it to me is a crook."


@pytest.fixture
def shop(store):
    return lambda: Store(store, None)


@pytest.fixture
def shown(stored):
    return lambda product="A": sorted(stored(product).values())


@pytest.fixture(params=[(WITH_IDS, "2"), (WITHOUT_IDS, "1")], ids=["ids", "no ids"])
def export(request, index, shop):
    content, label = request.param
    index(content)
    shop().hidden.add("A", label)
    return content


def test_hiding_is_listed_changes_counts_and_is_undone(index, shop, stored):
    index(WITH_IDS)
    before = shop().revision("A")
    entry = shop().hidden.add("A", "2")
    assert (entry.review_id, entry.text, shop().revision("A") != before) == ("2", "Rude words", True)
    assert (shop().hidden.add("A", "2"), shop().hidden.all(), shop().hidden.all("B")) == (entry, [entry], [])
    assert (list(stored()), shop().find_products()[0][0]["reviews"]) == (["1", "3"], 2)
    shop().hidden.remove("A", "2")
    assert (list(stored()), shop().find_products()[0][0]["reviews"], shop().hidden.all()) == (["1", "2", "3"], 3, [])
    for mistake in (lambda: shop().hidden.remove("A", "2"), lambda: shop().hidden.add("A", "9")):
        with pytest.raises(MoEQAError, match="has no"):
            mistake()


def test_it_stays_hidden_through_imports_and_replacement(export, index, shown):
    assert " 0 added" in index(export)
    index("".join(line for line in export.splitlines(True) if "Rude" not in line), "--replace")
    assert " 1 added" in index(export)
    assert shown() == ["Fine", "Sturdy"]


def test_it_stays_hidden_through_deletion_and_spares_the_next_in_its_place(export, index, shop, shown, store):
    shop().delete("A")
    assert (shop().hidden.all("A")[0].text, b"Rude" in store.read_bytes()) == (None, False)
    index("sku,text\nA,First\nA,Second\nA,Third\n")
    index(export)
    assert shown() == ["Fine", "First", "Second", "Sturdy", "Third"]
    shop().hidden.remove("A", shop().hidden.all("A")[0].review_id)
    assert "Rude words" in shown()


def test_each_wording_of_an_edited_review_stays_hidden(index, shop, shown):
    index(WITH_IDS)
    shop().hidden.add("A", "2")
    assert "1 updated" in index(WITH_IDS.replace("Rude", "Ruder"))
    assert shown() == ["Fine", "Sturdy"]
    for export in (WITH_IDS.replace("Rude", "Rudest"), WITHOUT_IDS, WITHOUT_IDS.replace("Rude", "Ruder")):
        shop().delete("A")
        index(export)
        assert shown() == ["Fine", "Sturdy"]


def test_it_follows_the_product_to_its_other_names(index, shop, shown):
    index("handle,text\nmug,Fine\nmug,Rude words\n")
    shop().hidden.add("mug", "1")
    index("product_id,handle,text\n7,mug,Sturdy\n")
    assert (shown("7"), [entry.product_id for entry in shop().hidden.all("mug")]) == (["Fine", "Sturdy"], ["7"])
    shop().delete("7")
    index("handle,text\nmug,Rude words\nmug,Fine\n")
    assert shown("mug") == ["Fine"]


def test_the_same_few_words_from_others_are_spared(index, shop, stored):
    export = "sku,author,text\nA,Al,Bad\nA,Bo,Bad\nB,Bo,Bad\n"
    index(export)
    shop().hidden.add("A", "1")
    shop().delete("A")
    index(export + "A,Cy,Bad\n")
    assert (list(stored()), list(stored("B"))) == (["0", "2"], ["0"])


def test_another_apps_review_with_its_number_is_spared(index, shop, shown):
    index(WITH_IDS)
    shop().hidden.add("A", "2")
    shop().delete("A")
    index("Review ID,Product ID,Review Content\n2,A,Lovely\n")
    assert shown() == ["Lovely"]


def test_copies_of_a_long_review_are_hidden_with_it(index, shop, shown):
    index(f'id,sku,text\n1,A,"{LONG}"\n2,A,"{LONG}"\n3,A,Fine\n')
    shop().hidden.add("A", "1")
    index(f'id,sku,text\n1,A,"{LONG}"\n2,A,"{LONG}"\n4,A,"{LONG}"\n')
    assert shown() == ["Fine"]


def test_a_replacement_that_renumbers_it_does_not_show_it(index, shop, shown):
    index("id,sku,author,text\n1,A,Al,Fine\n2,A,Bo,Rude words\n")
    shop().hidden.add("A", "2")
    index("id,sku,author,text\n11,A,Al,Fine\n12,A,Bo,Rude words\n", "--replace")
    assert shown() == ["Fine"]
