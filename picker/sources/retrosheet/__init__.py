"""Retrosheet's event files, read into picker's tables."""

lazy from picker.sources.league import Map
lazy from picker.sources.retrosheet.files import read_paths, read_zip, without_repeats

__all__ = ["Map", "read_paths", "read_zip", "without_repeats"]
