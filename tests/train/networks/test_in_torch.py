"""The GPU's code path, run on the CPU."""

import numpy as np
import pytest

from moeqa.train.networks import device
from moeqa.train.networks.export import sentence_transformer
from moeqa.train.networks.in_torch import TorchNetwork

TEXTS = ["The strap broke.", "It holds two litres of water and keeps them cold all day long.", "No.", "[SEP] 🙂"]


@pytest.mark.parametrize("bf16", [False, True])
def test_stored_networks_agree_with_their_graphs(qa, bf16):
    encoder, reader = (TorchNetwork(n, "cpu", bf16) for n in (qa.model.encoder, qa.model.reader))
    pairs = [("Is the strap strong?", text) for text in TEXTS]
    assert (encoder(TEXTS) * qa.model.encoder(TEXTS)).sum(1).min() > 0.99
    np.testing.assert_allclose(reader(pairs), qa.model.reader(pairs), atol=0.4)
    assert encoder([]).shape == qa.model.encoder([]).shape


def test_other_encoders_stay_on_the_cpu(monkeypatch):
    monkeypatch.setattr(device, "has_bf16_gpu", lambda: True)
    encoder = sentence_transformer("sentence-transformers/all-MiniLM-L6-v2")
    assert device.on_gpu(encoder) is encoder
