"""A site measures its model on its own cases, and teaches it."""
