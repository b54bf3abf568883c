"""The loop that fits the models, and what it must know of them."""
