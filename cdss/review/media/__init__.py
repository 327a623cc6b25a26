"""The sound and pictures of a case, as a browser plays them."""
