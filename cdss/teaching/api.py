from functools import partial
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts.access import Access, needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.api.paging import PAGING, page_of, paged
from cdss.api.shapes import gives, parsed, takes
from cdss.protocol.facts import Frozen
from cdss.teaching import actions, describing
from cdss.teaching.describing import AccuracyView, ActivationView, InUse, LessonView, ModelView, site_models

READERS = (Ability.DASHBOARD, Ability.MANAGE_MODELS)


class Choice(Frozen):
    """`model` is null for the standard model. One that has cautions is refused unless they are accepted."""

    model: UUID | None
    accept_cautions: bool = False


def _view(model_id: UUID) -> ModelView:
    return describing.model_view(site_models().get(pk=model_id), actions.in_use())


class Accuracies(APIView):
    @needs(*READERS)
    @extend_schema(responses=gives(list[AccuracyView]))
    def get(self, request: Request) -> Response:
        """Accuracy against signed-off cases, by item and with intervals, for each version of the text model."""
        return Response(describing.accuracies())


class Models(APIView):
    @needs(*READERS, audit=Action.NONE)
    @extend_schema(parameters=PAGING, responses=page_of(ModelView), operation_id="models_list")
    def get(self, request: Request) -> Response:
        """The models that the site has taught, the latest first."""
        return paged(request, site_models(), "-number", partial(describing.model_view, current=actions.in_use()))

    @needs(Ability.MANAGE_MODELS, what="Began teaching a model")
    @extend_schema(request=None, responses={202: gives(ModelView)})
    def post(self, request: Request) -> Response:
        """Teaches a candidate from the signed-off cases, and compares it with the model in use."""
        return Response(_view(actions.teach(Access.of(request.user).name).pk), 202)


class OneModel(APIView):
    @needs(*READERS, audit=Action.NONE)
    @extend_schema(responses=gives(ModelView))
    def get(self, request: Request, model_id: UUID) -> Response:
        """How far its teaching has come, and then how it compared."""
        return Response(_view(model_id))

    @needs(Ability.MANAGE_MODELS, what="Deleted a model")
    @extend_schema(responses={204: None})
    def delete(self, request: Request, model_id: UUID) -> Response:
        """Deletes its weights. The record of it stays."""
        actions.delete(site_models().get(pk=model_id))
        return Response(status=204)


class Lessons(APIView):
    @needs(*READERS)
    @extend_schema(responses=gives(list[LessonView]))
    def get(self, request: Request, model_id: UUID) -> Response:
        """The cases that it learnt from, and those that it was compared on."""
        return Response(describing.lessons_of(site_models().get(pk=model_id)))


class Cancel(APIView):
    @needs(Ability.MANAGE_MODELS, what="Cancelled teaching a model")
    @extend_schema(request=None, responses=gives(ModelView))
    def post(self, request: Request, model_id: UUID) -> Response:
        """Stops its teaching."""
        actions.cancel(site_models().get(pk=model_id))
        return Response(_view(model_id))


class ModelInUse(APIView):
    @needs(*READERS, audit=Action.NONE)
    @extend_schema(responses=gives(InUse))
    def get(self, request: Request) -> Response:
        """The model that new cases get, the state of the latest change, and how many cases there are to teach from."""
        return Response(describing.in_use())

    @needs(Ability.MANAGE_MODELS, what="Chose the model in use")
    @extend_schema(request=takes(Choice), responses={202: gives(ActivationView)})
    def put(self, request: Request) -> Response:
        """Gives new cases this model, once a worker has loaded it. GET tells whether it did."""
        choice = parsed(request, Choice)
        model = site_models().get(pk=choice.model) if choice.model else None
        activation = actions.activate(model, Access.of(request.user).name, choice.accept_cautions)
        return Response(describing.activation_view(activation), 202)


class GoBack(APIView):
    @needs(Ability.MANAGE_MODELS, what="Went back to the earlier model")
    @extend_schema(request=None, responses={202: gives(ActivationView)})
    def post(self, request: Request) -> Response:
        """Goes back to the model that the present one replaced."""
        return Response(describing.activation_view(actions.go_back(Access.of(request.user).name)), 202)
