import subprocess
import sys

import pytest

from moeqa.errors import InputError
from moeqa.predict.config import Config


def test_overrides_and_loose_spelling(write):
    path = write("mine.yaml", "\ufeffTask: Yes_No\r\nlearning-rate: 1e-3\r\nchecks: [model_met, untested]\r\n")
    config = Config.load(path, subjective="true", seed="3")
    assert (config.name, config.task, config.learning_rate) == ("mine", "yes_no", 0.001)
    assert (config.subjective, config.seed, config.check_names) == (True, 3, ["model_met", "untested"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("epochs: 3", "no setting 'epochs'"),
        ("labels: hard", "'top', 'soft' or 'em'"),
        ("batch_size: 0", "greater than or equal to 1"),
        ("l2: lots", "valid number"),
        ("l2: nan", "l2 is 'nan'"),
        ("test_fold: 5", "less than 5"),
        ("reader_base: shipped", "--reader-base would have no effect: it needs --pretrain"),
        ("checks: spelling", "no check"),
        ("", "setting: value"),
        ("- a", "setting: value"),
        ("l2: !!python/object/apply:os.getcwd []", "valid number"),
        ("name: [[a]]", "plain list"),
        ("name: [a", "not valid YAML"),
    ],
)
def test_bad_settings_are_named(write, text, cause):
    with pytest.raises(InputError, match=cause):
        Config.load(write("bad.yaml", text))


@pytest.mark.parametrize(
    ("flags", "need"),
    [
        ("train --reader-base shipped", "--pretrain with a reader.jsonl"),
        ("train --pretrain_passes 2", "--pretrain"),
        ("train --pretrain . --encoder-teacher other", "an encoder.jsonl"),
        ("train --pretrain . --reader other", "pre-trains no reader"),
        ("train --config moe --pretrain .", "--scorer reader"),
        ("train --config moe --verdicts v.jsonl", "--scorer reader"),
        ("train --config moe --answers top", "open-ended questions"),
        ("train --optimizer lbfgs --learning-rate 0.1", "--optimizer adam"),
        ("crossval --configs s_moe m_moe --labels top", "yes/no questions"),
        ("crossval --configs moe --test-fold 2", "every fold"),
    ],
)
def test_a_flag_without_effect_is_refused(cli, write, monkeypatch, flags, need):
    monkeypatch.chdir(write("reader.jsonl", "").parent)
    code, _, err = cli(*flags.split(), "--data=absent", "--out=model")
    assert code == 1
    assert "would have no effect" in err
    assert need in err


def test_a_flag_may_idle_a_files_setting_or_serve_one_variant_of_several():
    assert Config.load("s_moe", task="yes_no").answers == "top"
    assert [config.labels for config in Config.load_all(["moe", "s_moe"], labels="soft")] == ["soft", "soft"]


def test_adams_flags_select_it():
    assert [Config.load("moe", **flag).optimizer for flag in ({}, {"batch_size": 8})] == ["lbfgs", "adam"]


def test_a_stored_config_may_name_anything():
    stored = Config.stored({"reader_base": "base", "shortlist": 12, "retired": 1})
    assert stored == Config(reader_base="base", shortlist=12)


def test_reading_a_model_imports_no_parser():
    script = "import sys; from moeqa.predict.folder import Model; Model(); print({'pydantic', 'yaml'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
