"""Puts a site's model in use, once it has loaded here."""

import logging

from cdss.cases.models import Job
from cdss.teaching.actions import put_in_use
from cdss.teaching.models import Activation, SiteModel
from recognition.errors import ModelUnavailableError
from recognition.recogniser import Recogniser

logger = logging.getLogger(__name__)


def activate(job: Job, recogniser: Recogniser) -> None:
    """Loading it now also spares the first case the wait."""
    waiting = Activation.objects.filter(state=Activation.State.WAITING)
    if (activation := waiting.first()) and activation.model:
        if problem := _problem_loading(activation.model, recogniser):
            waiting.filter(pk=activation.pk).update(state=Activation.State.FAILED, error=problem)
        else:
            put_in_use(activation)


def _problem_loading(model: SiteModel, recogniser: Recogniser) -> str:
    try:
        if model.digest_of_files() != model.digest:
            return "its files are missing, or are not those that were compared"
        recogniser.interpreter_in(model.folder)
    except ModelUnavailableError as error:
        return str(error)
    except Exception as error:
        logger.exception("%s cannot be loaded", model)
        return f"it cannot be loaded ({type(error).__name__}); the server's log says where"
    return ""
