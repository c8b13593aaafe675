"""After `kill -9` or a full disk, what was there opens whole, and the same command finishes the job."""

import shutil
import tarfile

import pytest

from moeqa import MoEQA, MoEQAError
from moeqa.predict.folder import MODEL_FOLDER, Model
from moeqa.prepare.tables import Prepared
from moeqa.store.database import Store


def assert_met(fault, code, err):
    if "most_file_bytes" in fault:
        assert (code, "Traceback" in err, "free some space" in err.splitlines()[-1]) == (1, False, True), err
    else:
        assert code == -9, err


def texts(store, product):
    return sorted(encoded.review.text for encoded in Store(store, None).reviews(product))


@pytest.mark.parametrize(
    "fault",
    [{"killed_at_review": 1}, {"killed_at_review": 450}, {"most_file_bytes": 2000}, {"most_file_bytes": 400_000}],
    ids=str,
)
def test_index(victim, cli, write, shop_store, tmp_path, fault):
    store, added = shutil.copy(shop_store, tmp_path), sorted(f"Review {number}" for number in range(900))
    command = ("index", write("more.csv", "sku,text\n" + "".join(f"A,{text}\n" for text in added)), "--store", store)
    assert_met(fault, *victim(*command, **fault))
    assert texts(store, "1001") == texts(shop_store, "1001")
    assert cli(*command)[0] == 0
    assert texts(store, "A") == added


@pytest.mark.parametrize("fault", [{"killed_at_review": 9}, {"most_file_bytes": 10_000}], ids=str)
def test_reencode(victim, shop_store, tmp_path, fault):
    store = shutil.copy(shop_store, tmp_path)
    assert_met(fault, *victim("index", "--reencode", "--store", store, **fault))
    before, after = (MoEQA.load(store=path).ask("Is it loud?", product_id="1003") for path in (shop_store, store))
    assert before == after


def test_a_first_index(victim, cli, write, tmp_path):
    command = ("index", write("export.csv", "sku,text\nA,Red\n"), "--store", tmp_path / "shop.db")
    assert victim(*command, killed_at_sql="INSERT OR IGNORE INTO origins")[0] == -9
    assert (cli(*command)[0], texts(tmp_path / "shop.db", "A")) == (0, ["Red"])


@pytest.mark.parametrize("statement", ["INSERT INTO products", "DROP TABLE old_products"])
def test_migration(victim, cli, root, tmp_path, statement):
    with tarfile.open(root / "tests" / "formats" / "format-1.tar.gz") as archive:
        archive.extract("./shop.db", tmp_path)
    store = tmp_path / "shop.db"
    before, held = store.read_bytes(), texts(store, "1001")
    command = ("index", root / "examples" / "reviews.csv", "--store", store)
    assert victim(*command, killed_at_sql=statement)[0] == -9
    assert store.read_bytes() != before
    assert (texts(store, "1001"), len(store.read_bytes())) == (held, len(before))
    assert " 0 added" in cli(*command)[1]
    assert texts(store, "pebble-speaker") == held


def test_a_reader_leaves_a_swap_in_progress_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("moeqa.disk._SWAP_SECONDS", 0.1)
    with MODEL_FOLDER.claimed(tmp_path / "model", overwrite=False):
        (previous := tmp_path / ".model.old").mkdir()
        MODEL_FOLDER.write(previous, {"name": "previous"})
        with pytest.raises(MoEQAError, match="another command is writing"):
            MODEL_FOLDER.read(tmp_path / "model")
        assert not (tmp_path / "model").exists()
    assert MODEL_FOLDER.read(tmp_path / "model")["name"] == "previous"


def swaps(name):
    return [{"killed_at": ("os.rename", f"/{name}")}, {"killed_at": ("os.rename", f".{name}.new")}]


@pytest.mark.parametrize(
    "fault",
    [
        {"killed_at": ("os.remove", "scratch.db")},
        {"killed_at": ("open", ".data.new/manifest.json")},
        *swaps("data"),
        {"most_file_bytes": 3000},
    ],
    ids=str,
)
def test_prepare(victim, cli, write, training_data, tmp_path, fault):
    out = shutil.copytree(training_data, tmp_path / "data", ignore=shutil.ignore_patterns("cache"))
    questions = write("q.csv", "sku,question,answer\nP001,Is it red?,Yes\n")
    command = ("prepare", "--questions", questions, "--reviews", training_data.parent / "reviews.csv", "--out", out)
    assert_met(fault, *victim(*command, "--overwrite", **fault))
    assert list(Prepared(out).products()) == list(Prepared(training_data).products())
    assert cli(*command, "--overwrite")[0] == 0
    assert len(Prepared(out).questions) == 1
    assert {path.name for path in tmp_path.iterdir()} == {"data", "q.csv"}


@pytest.mark.parametrize(
    "fault",
    [
        {"killed_at": ("os.rename", ".arrow")},
        {"killed_at": ("os.rename", "latest.ckpt")},
        {"killed_at": ("open", ".model.new/mixture.onnx")},
        *swaps("model")[1:],
        *({"most_file_bytes": size} for size in (20_000, 2_000_000, 6_000_000)),
    ],
    ids=str,
)
def test_train_and_export(victim, cli, trained_model, training_data, tmp_path, fault):
    out = shutil.copytree(trained_model, tmp_path / "model")
    data = shutil.copytree(training_data, tmp_path / "data", ignore=shutil.ignore_patterns("yes_no-*"))
    command = ("train", "--config=moe", "--max-epochs=1", "--data", data, "--out", out, "--overwrite")
    assert_met(fault, *victim(*command, **fault))
    assert Model(out).config == Model(trained_model).config
    assert cli(*command)[0] == 0
    assert Model(out).config.labels == "top"
    assert {path.name for path in tmp_path.iterdir()} == {"data", "model"}


def test_answers_to_a_file(victim, write, root, shop_store):
    out, fault = write("answers.csv", "earlier answers"), {"most_file_bytes": 300}
    command = ("ask", "--questions", root / "examples" / "questions.csv", "--store", shop_store, "--out", out)
    assert_met(fault, *victim(*command, "--overwrite", **fault))
    assert out.read_text() == "earlier answers"


def test_two_writers_of_one_folder_do_not_meet(cli, training_data, tmp_path):
    with MODEL_FOLDER.claimed(tmp_path / "model", overwrite=False):
        code, _, err = cli("train", "--data", training_data, "--out", tmp_path / "model")
    assert (code, "another command is writing" in err) == (1, True)
