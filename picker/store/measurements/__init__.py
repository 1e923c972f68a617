"""MLB's tracking measurements. They cannot be had again, so they live outside the cache."""
