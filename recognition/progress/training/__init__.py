"""Trains the speech tracker and a site's watcher. Nothing here is needed to follow a case."""
