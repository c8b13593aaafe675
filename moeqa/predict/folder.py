"""A trained model as it is stored and run: JSON, ONNX and safetensors, none of which can run code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from moeqa.disk import FolderFormat, bundled
from moeqa.errors import MoEQAError
from moeqa.networks.products import product_mark, read_product_marks
from moeqa.networks.runtime import ENCODER, READER, OnnxNetwork, open_session
from moeqa.predict.config import SHIPPED, Config
from moeqa.predict.features import SIGNALS, Features, Featurizer, collate
from moeqa.predict.prediction import Calibration, Prediction
from moeqa.predict.prior import QuestionPrior
from moeqa.predict.verdict import VerdictRule
from moeqa.retrieve.terms import words

MODEL_FOLDER = FolderFormat("a model folder", "model.json", 2, "moeqa train")
MIXTURE_FILE, PRIOR_FILE, PRODUCTS_FILE = "mixture.onnx", "prior.safetensors", "mixture.products"
RULE_PRODUCTS_FILE, LOG_FILE = "rule.products", "training_log.csv"
_NETWORKS = (ENCODER, READER)


def model_path(name: str | Path | None) -> Path:
    return bundled("checkpoints") / "default" if name in (None, SHIPPED) else Path(str(name)).expanduser()


@dataclass
class Predictor:
    """The exported mixture. `signals` is the order of the columns that it was exported with."""

    folder: Path
    config: Config
    calibration: Calibration
    signals: tuple[str, ...] = SIGNALS

    def __post_init__(self) -> None:
        self._prior = QuestionPrior.load(self.folder / PRIOR_FILE)
        self._session = open_session(self.folder / MIXTURE_FILE)
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._outputs = [entry.name for entry in self._session.get_outputs()]
        self._columns = [SIGNALS.index(name) for name in self.signals]

    def __call__(self, question: str, features: Features) -> Prediction:
        inputs = features | {"signals": features["signals"][:, self._columns]}
        if "ngram_prior" not in inputs:  # training brings its own, out of fold
            inputs["ngram_prior"] = self._prior.logit(words(question), features["question_vector"])
        results = self._session.run(None, collate([{name: inputs[name] for name in self._inputs}]))
        outputs = {name: result[0] for name, result in zip(self._outputs, results, strict=True)}
        return Prediction.from_outputs(outputs, features, self.config, self.calibration)


def _calibration(stored: dict[str, Any]) -> Calibration:
    """Format 1 has no rule, and two thresholds on p_yes in its place."""
    kept = {name: value for name, value in stored.items() if name not in ("rule", "yes_from", "no_up_to")}
    return Calibration(**kept, rule=VerdictRule(**stored.get("rule", {})))


def load_rule(folder: Path) -> VerdictRule:
    manifest = MODEL_FOLDER.read(folder)
    with _naming_damage(folder):
        return _calibration(manifest["calibration"]).rule


@contextmanager
def _naming_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except MoEQAError:
        raise
    except Exception as error:  # ONNX Runtime and tokenizers raise bare Exceptions
        raise MODEL_FOLDER.damaged(folder, error) from error


def load_encoder(name: str | Path | None) -> OnnxNetwork:
    """Indexing needs no more of a model."""
    MODEL_FOLDER.read(folder := model_path(name))
    with _naming_damage(folder):
        return OnnxNetwork(folder, ENCODER)


class Model:
    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = model_path(folder)
        manifest = MODEL_FOLDER.read(self.folder)
        with _naming_damage(self.folder):
            self.config = Config.stored(manifest["config"])
            self.calibration = _calibration(manifest["calibration"])
            self.predict = Predictor(self.folder, self.config, self.calibration, tuple(manifest["signals"]))
            self.encoder = OnnxNetwork(self.folder, ENCODER)
            self.reader = OnnxNetwork(self.folder, READER) if self.config.scorer == "reader" else None
            self.featurize = Featurizer.of(self.config, self.encoder, self.reader)

    @cached_property
    def _marks(self) -> dict[str, frozenset[str]]:
        return {part: read_product_marks(self.folder, f"{part}.products") for part in (*_NETWORKS, "mixture", "rule")}

    def was_trained_on(self, product_id: str) -> bool:
        """The verdict rule is left aside, since it never sees a shopper's answer."""
        return self._has_seen(product_id, (*_NETWORKS, "mixture"))

    def verdicts_rest_on(self, product_id: str) -> bool:
        """With a reader, the mixture has no say in a verdict, and so what only it has seen is still unseen."""
        return self._has_seen(product_id, (*_NETWORKS, "rule" if self.reader else "mixture"))

    def _has_seen(self, product_id: str, parts: tuple[str, ...]) -> bool:
        return any(product_mark(product_id) in self._marks[part] for part in parts)
