from cdss.cases.models.case import Case, CaseAlias, Event, Utterance
from cdss.cases.models.job import Job
from cdss.cases.models.recording import Recording
from cdss.cases.models.site import ProtocolVersion, Site
from cdss.cases.models.worker import Worker

__all__ = ["Case", "CaseAlias", "Event", "Job", "ProtocolVersion", "Recording", "Site", "Utterance", "Worker"]
