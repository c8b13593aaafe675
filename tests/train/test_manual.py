import shlex

from benchmarks.processes import server
from moeqa.predict.folder import Model
from tests.test_project import blocks


def test_the_manual_leads_from_labelled_pairs_to_a_served_reader(cli, qa, training_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MOEQA_CACHE", str(tmp_path / "cache"))
    shop = tmp_path / "runs" / "shop"
    (shop / "pairs").mkdir(parents=True)
    (shop / "pairs" / "reader.jsonl").write_text(*blocks("docs/training.md", "json"))
    for name in ("data", "reviews.csv"):
        (shop / name).symlink_to(training_data.parent / name)
    (commands,) = (block for block in blocks("docs/training.md", "sh") if "--pretrain" in block)
    train, index, serve = map(shlex.split, commands.splitlines())
    assert cli(*train[1:], "--task=yes_no", "--max-epochs=1")[0] == 0
    assert cli(*index[1:])[0] == 0
    own = Model(shop / "own")
    assert own.reader.fingerprint != qa.model.reader.fingerprint
    assert own.was_trained_on("A1")
    with server(*serve, "--port=0") as (client, _):
        question = {"question": "Is it waterproof?", "product_id": "P000"}
        assert "waterproof" in client.post("/predictions/moeqa", json=question).json()["evidence"][0]["text"]
