"""Game history and model checkpoints, which can be deleted at any moment."""
