"""From the sources to the store: schedule, rosters, results and forecasts."""
