"""Models of the chance of a hit, and their calibration."""
