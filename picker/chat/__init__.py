"""Carries messages to the player and his replies back. It decides nothing."""
