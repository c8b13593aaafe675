"""The encoder and the reader in torch: their training, their export and their GPU path."""
