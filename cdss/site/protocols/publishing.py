"""What a valid draft would change, and its publication."""

from dataclasses import dataclass

from cdss.cases.actions import protocols
from cdss.cases.errors import ConflictError, RefusedError
from cdss.cases.models import ProtocolVersion
from cdss.protocol.definition import Protocol, Protocols
from cdss.protocol.view import DosingView
from cdss.site.protocols.changes import Change, changes
from cdss.site.protocols.drafts import Draft, dosing_examples
from cdss.site.protocols.preview import Preview, preview


@dataclass(frozen=True)
class DraftReview:
    changes: list[Change]
    cases: Preview
    was_approved: bool
    stays_approved: bool
    examples: list[DosingView]


def review(kind: str, draft: Draft) -> DraftReview:
    base = _base(kind, draft)
    drafted = draft.protocol(base)
    current = {each: protocols.current_version(each).protocol for each in ProtocolVersion.Kind.values}
    cases = preview(Protocols(**current), Protocols(**current | {kind: drafted}), for_children=kind == "paediatric")
    approvals = base.tables_approved, drafted.tables_approved
    return DraftReview(changes(base, drafted), cases, *approvals, dosing_examples(drafted))


def publish(kind: str, draft: Draft, author: str) -> ProtocolVersion:
    base = _base(kind, draft)
    drafted = draft.protocol(base)
    if drafted.model_dump() == base.model_dump():
        raise RefusedError("The draft is the same as the current version, so there is nothing to publish.")
    return protocols.publish(kind, drafted, draft.based_on, author)


def _base(kind: str, draft: Draft) -> Protocol:
    current = protocols.current_version(kind)
    if current.number != draft.based_on:
        raise ConflictError(f"The draft is based on version {draft.based_on}, but the current one is {current.number}.")
    return current.protocol
