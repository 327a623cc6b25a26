"""Benchmarks of the progress models."""
