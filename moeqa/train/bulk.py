"""The featurizer for many questions at once."""

from dataclasses import replace
from pathlib import Path

from moeqa.analyse.checks import CHECKS
from moeqa.networks.runtime import Network, OnnxNetwork
from moeqa.predict.features import Featurizer
from moeqa.train.networks.cached import CachedNetwork
from moeqa.train.networks.device import on_gpu


def for_research(featurize: Featurizer, cache: Path) -> Featurizer:
    """Caches the networks' outputs, and computes every check, so that variants can share features."""

    def cached(network: Network) -> Network:
        return CachedNetwork(on_gpu(network) if isinstance(network, OnnxNetwork) else network, cache)

    reader = featurize.reader and cached(featurize.reader)
    return replace(featurize, encoder=cached(featurize.encoder), reader=reader, checks=tuple(CHECKS))
