import numpy as np
import pytest
import torch

from moeqa.ingest.reviews import Review
from moeqa.model.mixture import Mixture, Outputs
from moeqa.networks.runtime import open_session
from moeqa.predict.config import Config
from moeqa.predict.features import Featurizer, collate
from moeqa.retrieve.experts import ProductExperts, encode_reviews
from moeqa.train.mixture_export import export_mixture
from moeqa.train.module import to_tensors


@pytest.mark.parametrize("name", ["default", "em_moe_s"])
def test_the_graph_computes_what_the_module_does_at_any_size(name, qa, tmp_path):
    config, encoder = Config.load(name), qa.model.encoder
    featurize = Featurizer.of(config, encoder, None)

    def features(sentences, answers):
        reviews = [Review(f"It holds {n} cups. It is red, {n} times over.") for n in range(sentences)]
        experts = ProductExperts(encode_reviews(reviews, encoder))
        own = featurize("Is it red?", experts, ["It is red", "Two cups", "No"][:answers], at_least=60).features
        return own | {"ngram_prior": np.array(0.3)}

    for seed in range(2):  # the second shares the first's graph
        torch.manual_seed(seed)
        mixture = Mixture(config).requires_grad_(False)
        for weight in mixture.state_dict().values():
            weight.normal_(0, 0.5)
        export_mixture(mixture, features(3, 0) | {"labels": np.ones(1)}, tmp_path / "mixture.onnx")
        session = open_session(tmp_path / "mixture.onnx")
        for own in (features(0, 0), features(1, 1), features(4, 3), features(40, 2)):
            outputs = session.run(Outputs._fields, collate([{i.name: own[i.name] for i in session.get_inputs()}]))
            for given, wanted in zip(outputs, mixture(to_tensors([own])), strict=True):
                np.testing.assert_allclose(given, wanted, rtol=1e-4, atol=2e-3)
    assert b"moeqa/" not in (tmp_path / "mixture.onnx").read_bytes()
