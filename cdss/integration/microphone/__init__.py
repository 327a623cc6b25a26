"""The client behind `cdss stream`. It needs no Django."""
