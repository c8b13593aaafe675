import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from moeqa.answer.shelf import Shelf


class SlowStore:
    """A product's name is its size. The product "900000" does not load until it is released."""

    def __init__(self):
        self.loads, self.revisions = [], {}
        self.started, self.released = threading.Event(), threading.Event()

    def product(self, name):
        return name, self.revision(name)

    def revision(self, name):
        return self.revisions.get(name, 0)

    def experts(self, name):
        self.loads.append(name)
        if name == "900000":
            self.started.set()
            assert self.released.wait(60)
        return SimpleNamespace(size=int(name))


def test_one_caller_loads_a_product_and_other_products_do_not_wait():
    shelf, store = Shelf(None), SlowStore()
    with ThreadPoolExecutor(4) as callers:
        large = [callers.submit(shelf.stored, store, "900000") for _ in range(4)]
        store.started.wait(60)
        shelf.stored(store, "10")
        store.released.set()
    assert (store.loads, len({id(call.result()) for call in large})) == (["900000", "10"], 1)


def test_large_products_leave_small_ones_in_memory_and_the_latest_stays():
    shelf, store = Shelf(None), SlowStore()
    for name in ("10", "800000", "5000000", "5000000", "10", "800000"):
        shelf.stored(store, name)
    store.revisions["10"] = 1
    shelf.stored(store, "10")
    assert store.loads == ["10", "800000", "5000000", "800000", "10"]
