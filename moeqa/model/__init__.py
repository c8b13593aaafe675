"""The paper's model in torch: the mixture of experts, its scorers and EM."""
