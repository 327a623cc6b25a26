"""Frames from a camera in the bay."""
