from typing import Annotated, Any

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from cdss.accounts.access import needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.api.paging import PAGING, page_of
from cdss.api.shapes import gives, parsed, takes, valid
from cdss.api.views import Cases
from cdss.programme.figures import Figures, figures_for
from cdss.programme.filters import CaseFilters
from cdss.programme.listing import CaseRow, case_page
from cdss.programme.names import Names
from cdss.programme.search import LONGEST_SEARCH, Search


class SearchWords(TypedDict):
    words: Annotated[str, Field(max_length=LONGEST_SEARCH)]


def filters_of(request: Request) -> dict[str, Any]:
    return valid(CaseFilters, {name: value for name, value in request.query_params.items() if value})


class CaseList(Cases):
    @needs(Ability.READ_CASES, what="Listed cases")
    @extend_schema(parameters=[*PAGING, CaseFilters], responses=page_of(CaseRow), operation_id="cases_list")
    def get(self, request: Request) -> Response:
        """Cases, newest first. Their findings follow a change within a few seconds."""
        return Response(case_page(request, filters_of(request)))


class CaseSearch(APIView):
    @needs(Ability.READ_CASES, audit=Action.VIEW, what="Searched transcripts")
    @extend_schema(parameters=[*PAGING, CaseFilters], request=takes(SearchWords), responses=page_of(CaseRow))
    def post(self, request: Request) -> Response:
        """Cases in which all the words were said, newest first. For more, post the same words to `next`."""
        return Response(case_page(request, filters_of(request), Search(parsed(request, SearchWords)["words"])))


class Dashboard(APIView):
    @needs(Ability.DASHBOARD, what="Opened the dashboard")
    @extend_schema(parameters=[CaseFilters], responses=gives(Figures))
    def get(self, request: Request) -> Response:
        """The programme's figures, over the recorded cases that pass the filters."""
        return Response(figures_for(request.user, filters_of(request), Names()))
