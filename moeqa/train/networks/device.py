"""Chooses where bulk encoding runs."""

import shutil

from moeqa.networks.runtime import Network, OnnxNetwork


def has_bf16_gpu() -> bool:
    if not shutil.which("nvidia-smi"):  # spares other machines the import of torch
        return False
    import torch

    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)


def on_gpu(network: OnnxNetwork) -> Network:
    """The same weights on the GPU, where there is one and torch can load them. Otherwise `network` itself."""
    if network.architecture is None or not has_bf16_gpu():
        return network
    from moeqa.train.networks.in_torch import TorchNetwork

    return TorchNetwork(network, "cuda", bf16=True)
