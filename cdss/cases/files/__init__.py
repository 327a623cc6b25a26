"""A case's files on disk, all encrypted, and the keys to them."""
