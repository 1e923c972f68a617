"""Retrosheet's event files, read into picker's tables."""

lazy from picker.sources.retrosheet.files import Map, read_paths, read_zip, without_repeats

__all__ = ["Map", "read_paths", "read_zip", "without_repeats"]
