"""The programme's routes of the REST API."""
