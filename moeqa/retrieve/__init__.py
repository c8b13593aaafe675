"""One product's sentences, and the search for a question."""
