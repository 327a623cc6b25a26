"""The activities that speech is labelled with, in the order of a resuscitation."""

NO_ACTIVITY = "NONE"
ACTIVITIES = {
    "PR": "Preparation",
    "AA": "Airway check",
    "AM": "Airway care",
    "CS": "Cervical spine",
    "BA": "Breathing check",
    "BC": "Breathing care",
    "CC": "Circulation",
    "IVPLAC": "IV or IO access",
    "BP": "Vital signs",
    "CPR": "CPR",
    "GCS": "GCS",
    "EC": "Exposure",
    "HEENT": "Head and face",
    "CP": "Chest",
    "A": "Abdomen",
    "PE": "Pelvis",
    "E": "Limbs",
    "LOG": "Log roll",
    "BK": "Back",
    "MEDS": "Drugs, fluids",
    "ADJ": "Tests, tubes",
    "SUM": "History, plan",
    NO_ACTIVITY: "No activity",
}
