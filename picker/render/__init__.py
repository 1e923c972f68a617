"""Every word and picture: the terminal, messages, the page and JSON."""
