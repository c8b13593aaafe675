import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.torchserve import torchserve
from moeqa import MoEQA


def follow_the_manual(root, work):
    """Asks, renews the key and asks again."""
    blocks = re.findall(r"```sh\n(.*?)```", (root / "docs" / "serving.md").read_text(), re.S)
    ask, renew = (block for block in blocks if "$(key " in block)
    addresses = dict(re.findall(r"(Inference|Management) address: (\S+)", (work / "torchserve.log").read_text()))
    script = ask.replace("http://127.0.0.1:8080", addresses["Inference"])
    script += renew.replace("http://127.0.0.1:8081", addresses["Management"]) + script
    return subprocess.run(["bash", "-ec", script], cwd=work, capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(not shutil.which("java"), reason="TorchServe needs Java")
def test_real_torchserve_gives_pythons_answers_and_fails_requests_alone(shop_store, tmp_path, root):
    good = [
        {"question": "Is it loud?", "product_id": "1003"},
        {"question": "How big?", "reviews": ["Six feet — café size."]},
    ]
    bad = [{"question": "Is it loud?", "product_id": "nothing"}, {"reviews": []}]
    with torchserve(shop_store, tmp_path) as (client, _), ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda request: client.post("/predictions/moeqa", json=request), good + bad))
        printed = follow_the_manual(root, tmp_path)
        old_key = client.post("/predictions/moeqa", json=good[0])
    assert (printed.count('"verdict"'), old_key.is_client_error) == (2, True), printed
    qa = MoEQA.load(store=shop_store)
    assert [reply.status_code for reply in replies] == [200, 200, 404, 400]
    assert [reply.json() for reply in replies[:2]] == [qa.ask(**request).to_dict() for request in good]
    assert "no reviews of product" in replies[2].json()["message"]
    assert "Is it loud" not in (tmp_path / "torchserve.log").read_text()
