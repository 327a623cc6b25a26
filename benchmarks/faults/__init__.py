"""Runs live cases while the site's services are killed and its disk is filled. See docs/faults.md."""
