"""A model variant. Each field is a YAML key and a flag of `moeqa train`."""

import re
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any

from moeqa import limits
from moeqa.disk import bundled
from moeqa.errors import InputError

FOLDS = 5
SHIPPED = "shipped"
_FLAG_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _setting(default: Any, about: str, choices: tuple[Any, ...] = (), least: float = 0) -> Any:
    return field(default=default, metadata={"help": about, "choices": choices, "least": least})


@dataclass(frozen=True)
class Config:
    name: str = _setting("moeqa", "the variant's name in reports")
    task: str = _setting("both", "the questions to train on", ("yes_no", "open_ended", "both"))
    scorer: str = _setting("bag_of_words", "what scores a sentence", ("bag_of_words", "embedding", "reader"))
    labels: str = _setting("em", "how yes/no answers become a label", ("top", "soft", "em"))
    answers: str = _setting("all", "the open-ended answers to train on", ("top", "all"))
    subjective: bool = _setting(False, "use ratings, helpfulness and reviewers")
    null_expert: bool = _setting(False, "let the question-only prior take the weight when nothing is relevant")
    direct_answers: bool = _setting(False, "also score open-ended answers directly against the question")
    earlier_answers: bool = _setting(False, "use a product's earlier answered questions as experts")
    checks: str = _setting("", "evidence checks that feed relevance, separated by commas")
    shortlist: int = _setting(48, "sentences a question", least=1)
    shortlist_floor: float = _setting(0.0, "past the best six, drop sentences whose cosine + 0.3 BM25 is below this")
    encoder: str = _setting(SHIPPED, "`shipped`, a model folder, or a sentence-transformers model")
    reader: str = _setting(SHIPPED, "`shipped` or a model folder")
    judged: str = _setting("", "a file of judged sentences to train and calibrate relevance on")
    verdicts: str = _setting("", "a file of verdicts to fit the verdict rule on; without one, the reader's own stays")
    cutoff_precision: float = _setting(0.0, "fit the relevance cut-off for this precision; 0 fits it for c@1")

    pretrain: str = _setting("", "a folder with reader.jsonl or encoder.jsonl, on which to train that network first")
    reader_base: str = _setting(
        "cross-encoder/nli-deberta-v3-xsmall", "a Hugging Face encoder, a model folder or `shipped`, to start from"
    )
    reader_learning_rate: float = _setting(1e-4, "the reader's largest step size", least=1e-9)
    encoder_teacher: str = _setting("sentence-transformers/all-MiniLM-L6-v2", "the model that the encoder imitates")
    pretrain_passes: int = _setting(1, "passes over the pairs", least=1)

    test_fold: int = _setting(0, "the fold kept for evaluation; -1 keeps none", tuple(range(-1, FOLDS)), least=-1)
    min_reviews: int = _setting(5, "products with fewer reviews train only the question-only prior", least=1)
    exclude: str = _setting("", "a file of product ids, one a line, that nothing may train on")
    seed: int = _setting(0, "seed of every random choice")
    max_epochs: int = _setting(30, "most passes over the questions", least=1)
    patience: int = _setting(3, "stop after this many epochs without a better validation loss", least=1)
    batch_size: int = _setting(64, "questions a step", least=1)
    learning_rate: float = _setting(0.02, "Adam's step size", least=1e-9)
    l2: float = _setting(1e-3, "penalty on the weights of words, dimensions and people")
    logger: str = _setting("csv", "where training curves go", ("csv", "wandb"))

    @property
    def validation_fold(self) -> int:
        return (self.test_fold + 1) % FOLDS

    @property
    def check_names(self) -> list[str]:
        return re.findall(r"[^,\s]+", self.checks)

    def __post_init__(self) -> None:
        from moeqa.analyse.checks import CHECKS

        if unknown := set(self.check_names) - CHECKS.keys():
            raise InputError(f"there is no check {min(unknown)!r}; the checks are {', '.join(CHECKS)}")

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> "Config":
        known = {setting.name: setting for setting in fields(cls)}
        named = {str(key).strip().lower().replace("-", "_"): value for key, value in values.items()}
        if unknown := named.keys() - known.keys():
            raise InputError(f"there is no setting {min(unknown)!r}; `moeqa train --help` lists them")
        return cls(**{name: _parse(known[name], value) for name, value in named.items()})

    @classmethod
    def load(cls, variant: str | Path, **overrides: Any) -> "Config":
        """A YAML file, or the name of a packaged one."""
        import yaml

        from moeqa.ingest.streams import read_lines

        path = Path(variant)
        if not path.is_file() and path.parent.name in ("", "configs"):
            path = bundled("configs") / f"{path.stem}.yaml"
        if not path.is_file():
            packaged = ", ".join(sorted(file.stem for file in bundled("configs").glob("*.yaml")))
            raise InputError(f"there is no config {variant}; give a YAML file or one of {packaged}")
        limits.require_within(path.stat().st_size, limits.CONFIG_BYTES, f"the size of {path} in bytes")
        try:
            # Every value stays text until its setting parses it, so that `name: no` is a name.
            values = yaml.load("".join(read_lines(path)), yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
        if not isinstance(values, dict):
            raise InputError(f"{path} must hold `setting: value` lines")
        return cls.from_values({"name": path.stem, **values, **overrides})


def _parse(setting: Field[Any], value: Any) -> Any:
    kind: Any = type(setting.default)
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, list | dict) for part in parts):
        raise InputError(f"{setting.name} must be one value or a plain list")
    text = ",".join("" if part in (None, "null", "~") else str(part) for part in parts).strip()
    choices, least = setting.metadata["choices"], setting.metadata["least"]
    try:
        parsed = _FLAG_WORDS[text.lower()] if kind is bool else kind(text.lower() if choices else text)
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise InputError(f"{setting.name} must be {wanted}, not {text!r}") from None
    if choices and parsed not in choices:
        raise InputError(f"{setting.name} must be one of {', '.join(map(str, choices))}, not {text!r}")
    if kind in (int, float) and not least <= parsed < 2**32:
        raise InputError(f"{setting.name} must be at least {least}, not {text}")
    return parsed
