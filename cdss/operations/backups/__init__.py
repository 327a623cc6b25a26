"""A site as a stream of parts, which serves a backup, a restore and a move between databases alike."""
