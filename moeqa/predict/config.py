"""A model variant. Each field is a YAML key and a flag of `moeqa train`."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from moeqa import limits
from moeqa.disk import bundled
from moeqa.errors import InputError

FOLDS = 5
SHIPPED = "shipped"


class _Need(NamedTuple):
    """What a setting must have to take effect."""

    words: str
    is_met: Callable[["Config"], bool]


_READER = _Need("--scorer reader", lambda c: c.scorer == "reader")
_VOTES = _Need("yes/no questions to train on (--task)", lambda c: c.task != "open_ended" or c.scorer == "reader")
_OPEN_ENDED = _Need("open-ended questions to train on (--task)", lambda c: c.task != "yes_no")
_LONG_SHORTLIST = _Need("a --shortlist of more than six", lambda c: c.shortlist > 6)
_ADAM = _Need("--optimizer adam", lambda c: c.optimizer == "adam")
_PRETRAINING = _Need("--pretrain", lambda c: bool(c.pretrain))
_NEW_READER = _Need("--pretrain with a reader.jsonl", lambda c: c.pretrains("reader"))
_STUDENT = _Need("--student-layers", lambda c: c.student_layers > 0)
_NEW_ENCODER = _Need("--pretrain with an encoder.jsonl", lambda c: c.pretrains("encoder"))
_OLD_ENCODER = _Need("a run that pre-trains no encoder", lambda c: not c.pretrains("encoder"))
_OLD_READER = _Need(
    "--scorer reader, in a run that pre-trains no reader (which starts from --reader-base)",
    lambda c: c.scorer == "reader" and not c.pretrains("reader"),
)
_USES_ITS_NETWORKS = _Need(
    "--scorer reader, to use its reader.jsonl", lambda c: c.scorer == "reader" or not c.pretrains("reader")
)


def _setting(default: Any, about: str, needs: _Need | None = None, **bounds: float) -> Any:
    """`bounds` are pydantic's: ge, gt, le and lt. A number is otherwise from 0 to 2**32."""
    usual = {"ge": 0, "lt": 2**32} if type(default) in (int, float) else {}
    return field(default=default, metadata={"description": about, "needs": needs, **usual, **bounds})


@dataclass(frozen=True)
class Config:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    name: str = _setting("moeqa", "the variant's name in reports")
    task: Literal["yes_no", "open_ended", "both"] = _setting("both", "the questions to train on")
    scorer: Literal["bag_of_words", "embedding", "reader"] = _setting("bag_of_words", "what scores a sentence")
    labels: Literal["top", "soft", "em"] = _setting("em", "how yes/no answers become a label", _VOTES)
    answers: Literal["top", "all"] = _setting("all", "the open-ended answers to train on", _OPEN_ENDED)
    subjective: bool = _setting(False, "use ratings, helpfulness and reviewers")
    null_expert: bool = _setting(False, "let the question-only prior take the weight when nothing is relevant")
    direct_answers: bool = _setting(False, "also score open-ended answers directly against the question")
    earlier_answers: bool = _setting(False, "use a product's earlier answered questions as experts")
    checks: str = _setting("", "evidence checks that feed relevance, separated by commas")
    shortlist: int = _setting(48, "sentences a question", ge=1)
    shortlist_floor: float = _setting(
        0.0, "past the best six, drop sentences whose cosine + 0.3 BM25 is below this", _LONG_SHORTLIST
    )
    encoder: str = _setting(SHIPPED, "`shipped`, a model folder, or a sentence-transformers model", _OLD_ENCODER)
    reader: str = _setting(SHIPPED, "`shipped` or a model folder", _OLD_READER)
    judged: str = _setting("", "a file of judged sentences to train and calibrate relevance on")
    verdicts: str = _setting("", "a file of verdicts to fit the verdict rule on, in place of the reader's own", _READER)
    cutoff_precision: float = _setting(0.0, "fit the relevance cut-off for this precision; 0 fits it for c@1")

    pretrain: str = _setting(
        "", "a folder with reader.jsonl or encoder.jsonl, on which to train that network first", _USES_ITS_NETWORKS
    )
    reader_base: str = _setting(
        "cross-encoder/nli-deberta-v3-xsmall",
        "a Hugging Face encoder, a model folder or `shipped`, to start from",
        _NEW_READER,
    )
    reader_learning_rate: float = _setting(1e-4, "the reader's largest step size", _NEW_READER, gt=0)
    encoder_teacher: str = _setting(
        "sentence-transformers/all-MiniLM-L6-v2", "the model that the encoder imitates", _NEW_ENCODER
    )
    student_layers: int = _setting(0, "prune the trained reader to this many layers; 0 keeps it whole", _NEW_READER)
    student_units: int = _setting(768, "feed-forward units in a layer of the pruned reader", _STUDENT, ge=1)
    pretrain_batch: int = _setting(110, "pairs in a step", _PRETRAINING, ge=1)
    pretrain_passes: int = _setting(1, "passes over the pairs", _PRETRAINING, ge=1)

    test_fold: int = _setting(0, "the fold kept for evaluation, 0 to 4; -1 keeps none", ge=-1, lt=FOLDS)
    min_reviews: int = _setting(5, "products with fewer reviews train only the question-only prior", ge=1)
    exclude: str = _setting("", "a file of product ids, one a line, that nothing may train on")
    optimizer: Literal["adam", "lbfgs"] = _setting("adam", "minibatches from disk, or all the questions in memory")
    seed: int = _setting(0, "seed of every random choice")
    max_epochs: int = _setting(30, "most passes over the questions, or rounds of L-BFGS", ge=1)
    patience: int = _setting(3, "stop after this many epochs without a better validation loss", ge=1)
    batch_size: int = _setting(64, "questions a step; as a flag, it selects Adam", _ADAM, ge=1)
    learning_rate: float = _setting(0.02, "Adam's step size; as a flag, it selects Adam", _ADAM, gt=0)
    l2: float = _setting(1e-3, "penalty on the weights of words, dimensions, signals and people")
    logger: Literal["csv", "wandb"] = _setting("csv", "where training curves go")

    @property
    def validation_fold(self) -> int:
        return (self.test_fold + 1) % FOLDS

    @property
    def check_names(self) -> list[str]:
        return re.findall(r"[^,\s]+", self.checks)

    def pretrains(self, network: str) -> bool:
        return bool(self.pretrain) and Path(self.pretrain, f"{network}.jsonl").is_file()

    def __post_init__(self) -> None:
        from moeqa.analyse.checks import CHECKS

        if unknown := set(self.check_names) - CHECKS.keys():
            raise InputError(f"there is no check {min(unknown)!r}; the checks are {', '.join(CHECKS)}")

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> "Config":
        """A model folder's, which was checked when it was trained and may name settings that have since gone."""
        kinds: dict[str, Any] = {setting.name: type(setting.default) for setting in fields(cls)}
        return cls(**{name: kinds[name](value) for name, value in values.items() if name in kinds})

    @classmethod
    def load(cls, variant: str | Path, **overrides: Any) -> "Config":
        """A YAML file, or the name of a packaged one."""
        return cls.load_all([variant], **overrides)[0]

    @classmethod
    def load_all(cls, variants: Iterable[str | Path], **overrides: Any) -> list["Config"]:
        """An override must have an effect on some variant. It may take the effect from a file's own setting."""
        asks_for_adam = {"optimizer": "adam"} if overrides.keys() & {"batch_size", "learning_rate"} else {}
        configs = []
        for variant in variants:
            values = _read(variant)
            alone = _parsed(values)
            configs.append(_parsed(values | asks_for_adam | overrides))
            changed = [s.name for s in fields(cls) if getattr(alone, s.name) != s.default and s.name not in overrides]
            _require_effect(changed, [alone, configs[-1]])
        _require_effect(list(overrides), configs)
        return configs


def _require_effect(names: list[str], configs: list[Config]) -> None:
    for setting in fields(Config):
        need = setting.metadata["needs"]
        if setting.name in names and need and not any(map(need.is_met, configs)):
            raise InputError(f"--{setting.name.replace('_', '-')} would have no effect: it needs {need.words}")


def _read(variant: str | Path) -> dict[str, Any]:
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
    return {"name": path.stem} | {key.strip().lower().replace("-", "_"): value for key, value in values.items()}


def _text(name: str, value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, list | dict) for part in parts):
        raise InputError(f"{name} must be one value or a plain list")
    text = ",".join("" if part in (None, "null", "~") else str(part) for part in parts).strip()
    return text.lower() if get_args(Config.__annotations__.get(name)) else text


def _parsed(values: Mapping[str, Any]) -> Config:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Config).validate_python({name: _text(name, value) for name, value in values.items()})
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"]:
            raise first["ctx"]["error"] from None
        if first["type"] == "unexpected_keyword_argument":
            raise InputError(f"there is no setting {first['loc'][0]!r}; `moeqa train --help` lists them") from None
        raise InputError(f"{first['loc'][0]} is {first['input']!r}. {first['msg']}") from None
