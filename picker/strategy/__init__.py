"""The best way to play: the solver and the day's decision, as reason codes and figures."""
