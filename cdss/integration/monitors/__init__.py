"""Readings from bedside monitors, as HL7 v2 over MLLP."""
