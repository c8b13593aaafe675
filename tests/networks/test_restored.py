"""The GPU's code path, run on the CPU."""

import numpy as np
import pytest
import torch

from moeqa.networks.export import sentence_transformer
from moeqa.networks.restored import TorchNetwork, restore_tower
from moeqa.networks.towers import pack

TEXTS = ["The strap broke.", "It holds two litres of water and keeps them cold all day long.", "No.", "[SEP] 🙂"]


@pytest.mark.parametrize("bf16", [False, True])
def test_restored_networks_agree_with_their_graphs(qa, bf16):
    encoder, reader = (TorchNetwork(restore_tower(n), n, "cpu", bf16) for n in (qa.model.encoder, qa.model.reader))
    pairs = [("Is the strap strong?", text) for text in TEXTS]
    assert (encoder(TEXTS) * qa.model.encoder(TEXTS)).sum(1).min() > 0.99
    np.testing.assert_allclose(reader(pairs), qa.model.reader(pairs), atol=0.4)
    assert encoder([]).shape == qa.model.encoder([]).shape


def test_the_towers_keep_to_one_device(qa):
    for network in (qa.model.encoder, qa.model.reader):
        batch = {name: part.to("meta") for name, part in pack(network.tokenizer.encode_batch(TEXTS)).items()}
        assert restore_tower(network).to("meta")(batch).device == torch.device("meta")


def test_other_encoders_stay_on_the_cpu():
    assert restore_tower(sentence_transformer("sentence-transformers/all-MiniLM-L6-v2")) is None
