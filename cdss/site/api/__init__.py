"""The administrator's routes of the REST API."""
