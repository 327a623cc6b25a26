"""The routes behind the review page."""
