"""Hospital systems: identity, FHIR, webhooks and monitors."""
