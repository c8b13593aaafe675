"""From a question and a product to probabilities and a verdict, by a stored model."""
