from datetime import datetime
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api.shapes import gives, parsed, takes
from cdss.cases.access import case_or_404
from cdss.cases.errors import RefusedError
from cdss.cases.models import Case
from cdss.privacy.retention import refuse_if_held
from cdss.protocol.facts import Frozen
from cdss.review.api.requests import Text, Time, author_of
from cdss.review.models import Comment
from cdss.review.standing import length_of
from cdss.review.state import working_on

MOST_COMMENTS = 1000


class NewComment(Frozen):
    time: Time
    text: Text


class CommentView(TypedDict):
    id: UUID
    time: float
    text: str
    author: str
    created_at: datetime
    mine: bool


class Comments(APIView):
    @needs(Ability.READ_CASES, what="Read the timeline")
    @extend_schema(responses=gives(list[CommentView]), operation_id="cases_comments_list")
    def get(self, request: Request, case_id: UUID) -> Response:
        """The comments, in the order of the case."""
        return Response([_view(comment, request) for comment in case_or_404(request.user, case_id).comments.all()])

    @needs(Ability.REVIEW, what="Commented")
    @extend_schema(request=takes(NewComment), responses={201: gives(CommentView)})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Comments on a moment of the case."""
        new = _within(case_or_404(request.user, case_id), request)
        with working_on(case_id) as case:
            if case.comments.count() >= MOST_COMMENTS:
                raise RefusedError(f"a case holds at most {MOST_COMMENTS:,} comments")
            comment = case.comments.create(**new.model_dump(), author=author_of(request), user_id=request.user.pk)
        return Response(_view(comment, request), 201)


class OneComment(APIView):
    @needs(Ability.REVIEW, what="Changed a comment")
    @extend_schema(request=takes(NewComment), responses=gives(CommentView))
    def put(self, request: Request, case_id: UUID, comment_id: UUID) -> Response:
        """Changes a comment of one's own."""
        new = _within(case_or_404(request.user, case_id), request)
        with working_on(case_id) as case:
            comment = _own(case, comment_id, request)
            comment.time, comment.text = new.time, new.text
            comment.save()
        return Response(_view(comment, request))

    @needs(Ability.REVIEW, what="Deleted a comment")
    @extend_schema(responses={204: None})
    def delete(self, request: Request, case_id: UUID, comment_id: UUID) -> Response:
        """Deletes a comment of one's own."""
        with working_on(case_or_404(request.user, case_id).pk) as case:
            _own(case, comment_id, request).delete()
        return Response(status=204)


def _within(case: Case, request: Request) -> NewComment:
    new, length = parsed(request, NewComment), length_of(case)
    if new.time > length:
        raise RefusedError(f"the time must lie in the case, from 0 to {length:g} s")
    return new


def _own(case: Case, comment_id: UUID, request: Request) -> Comment:
    refuse_if_held(case)
    comment = case.comments.get(pk=comment_id)
    if comment.user_id != request.user.pk:
        raise PermissionDenied("Only who wrote a comment may change it.")
    return comment


def _view(comment: Comment, request: Request) -> CommentView:
    return {
        "id": comment.pk,
        "time": comment.time,
        "text": comment.text,
        "author": comment.author,
        "created_at": comment.created_at,
        "mine": comment.user_id == request.user.pk,
    }
