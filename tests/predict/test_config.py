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
        ("labels: hard", "one of top, soft, em"),
        ("batch_size: 0", "at least 1"),
        ("l2: lots", "a number"),
        ("checks: spelling", "no check"),
        ("", "setting: value"),
        ("- a", "setting: value"),
        ("l2: !!python/object/apply:os.getcwd []", "a number"),
        ("name: [[a]]", "plain list"),
        ("name: [a", "not valid YAML"),
    ],
)
def test_bad_settings_are_named(write, text, cause):
    with pytest.raises(InputError, match=cause):
        Config.load(write("bad.yaml", text))
