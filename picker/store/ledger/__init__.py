"""`picks.db`: whatever decides a pick, a lock or a message. It cannot be replaced."""
