# The paper's mixture on sentence embeddings in place of words.
name: embedding MoE
scorer: embedding
encoder: sentence-transformers/all-MiniLM-L6-v2
optimizer: lbfgs
l2: 1.0e-3
patience: 2
