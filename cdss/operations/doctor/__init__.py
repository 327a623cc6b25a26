"""What `cdss doctor` looks at beyond readiness. Nothing here changes the site."""

from cdss.operations import readiness
from cdss.operations.checks import Check
from cdss.operations.doctor import data, machine, models

CHECKS = (
    Check("Folders", machine.folders, "Run this as the user who runs the server, and check the volumes."),
    *readiness.CHECKS,
    Check("Migrations", data.migrations, "Check the database."),
    Check("Integrity", data.integrity, "Check the database's disk."),
    Check("Recordings", data.recordings, "Check that CDSS_DATA is mounted, and that this user may read it."),
    Check("Jobs", data.jobs, "Check the database."),
    Check("Backups", data.backups, "Check that CDSS_DATA is mounted."),
    Check("Models", models.fetched, "Check CDSS_MODELS, CDSS_WHISPER and CDSS_UNDERSTANDING."),
    Check("Site's model", models.taught, "Check that CDSS_DATA is mounted, and that this user may read it."),
    Check("GPU", models.gpu, "Check the NVIDIA driver with `nvidia-smi`."),
    Check("Clock", machine.clock, "Check the database."),
    Check("Certificate", machine.certificate, "Check the server's certificate, and CDSS_ADDRESS."),
)
