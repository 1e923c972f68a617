"""The contest's published rules: its clock, grading and the streak."""
