"""The daily step, when to run it next, service files and alarms."""
