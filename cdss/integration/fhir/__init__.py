"""A case as FHIR R4, and its way to a chart."""
