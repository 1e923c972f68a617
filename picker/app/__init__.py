"""The player's day, and one function for each thing he can do. Each returns data, never text."""
