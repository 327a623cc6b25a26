from uuid import UUID

from django.conf import settings
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from cdss.accounts import audit
from cdss.accounts.access import Access, needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.cases.access import case_or_404
from cdss.cases.errors import ConflictError
from cdss.cases.files import keys as key_files
from cdss.cases.models import Case
from cdss.privacy import erasure, keyring, retention, trail
from cdss.privacy.forms import AuditForm, BackupForm, ErasureForm, HoldForm, RetentionForm
from cdss.privacy.models import Hold, Retention
from cdss.privacy.tasks import apply_retention
from cdss.site.forms import refusals_on, sent

ENTRIES_A_PAGE = 100


@needs(Ability.MANAGE_PRIVACY)
def periods(request: HttpRequest, setting_up: bool = False) -> HttpResponse:
    policy = Retention.objects.first()
    if setting_up and policy:
        return redirect("home")
    form = RetentionForm(sent(request), initial=model_to_dict(policy) if policy else {"recordings_days": 30})
    if form.is_valid():
        with refusals_on(form):
            chosen = retention.choose(**form.cleaned_data, author=Access.of(request.user).name)
            audit.describe(request, f"Chose to keep {chosen}")
            apply_retention.request()
            return redirect("home" if setting_up else "retention")
    if not form.has_error("confirm"):
        del form.fields["confirm"]
    context = {"form": form, "policy": policy, "setting_up": setting_up, "holds": Hold.objects.select_related("case")}
    template = "privacy/set_up.html" if setting_up else "privacy/retention.html"
    return render(request, template, context, status=400 if form.errors else 200)


@needs(Ability.READ_CASES, post=Ability.HOLD, what="Placed a legal hold")
def of_case(request: HttpRequest, case_id: UUID) -> HttpResponse:
    case, form = case_or_404(request.user, case_id), HoldForm(sent(request))
    if request.method != "POST":
        audit.describe(request, "Looked at the dates of deletion")
    if not form.is_valid():
        return _case_page(request, case, hold_form=form, status=400 if form.errors else 200)
    retention.place_hold(case_id, form.cleaned_data["reason"], Access.of(request.user).name)
    return redirect("case-privacy", case_id)


@needs(Ability.HOLD, what="Lifted the legal hold")
@require_POST
def lift_hold(request: HttpRequest, case_id: UUID) -> HttpResponse:
    retention.lift_hold(case_or_404(request.user, case_id).pk)
    return redirect("case-privacy", case_id)


@needs(Ability.ERASE, what="Erased the case")
@require_POST
def erase(request: HttpRequest, case_id: UUID) -> HttpResponse:
    case, form = case_or_404(request.user, case_id), ErasureForm(request.POST)
    if form.is_valid():
        try:
            erasure.erase(case_id)
            return render(request, "privacy/erased.html", {"case_id": case_id})
        except ConflictError as error:
            form.add_error(None, str(error))
    return _case_page(request, case, erasure_form=form, status=400)


@needs(Ability.MANAGE_PRIVACY)
def keys(request: HttpRequest) -> HttpResponse:
    return _keys_page(request, BackupForm())


@needs(Ability.MANAGE_PRIVACY, audit=Action.EXPORT, what="Downloaded a backup of the keys")
@require_POST
def back_up_keys(request: HttpRequest) -> HttpResponse:
    form = BackupForm(request.POST)
    return backup_download(form.cleaned_data["passphrase"]) if form.is_valid() else _keys_page(request, form)


@needs(Ability.MANAGE_PRIVACY, what="Rotated the key of the recordings")
@require_POST
def rotate_key(request: HttpRequest) -> HttpResponse:
    keyring.rotate()
    return redirect("keys")


@needs(Ability.READ_AUDIT, audit=Action.VIEW, what="Searched the audit trail")
def audit_trail(request: HttpRequest) -> HttpResponse:
    form = AuditForm(request.GET)
    entries = trail.search(**form.cleaned_data) if form.is_valid() else trail.search().none()
    context = {"form": form, "page": Paginator(entries, ENTRIES_A_PAGE).get_page(request.GET.get("page"))}
    return render(request, "privacy/audit.html", context, status=400 if form.errors else 200)


def backup_download(passphrase: str) -> HttpResponse:
    content = keyring.backup(passphrase)
    keyring.note_backup()
    name = f"cdss-keys-{timezone.localdate()}-{key_files.current_id()}.backup"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(content, "application/octet-stream", headers=headers)


def _case_page(request: HttpRequest, case: Case, status: int, **forms: HoldForm | ErasureForm) -> HttpResponse:
    context = {
        "case": case,
        "schedule": retention.schedule_of(case),
        "hold": Hold.objects.filter(case=case).first(),
        "hold_form": HoldForm(),
        "erasure_form": ErasureForm(),
    }
    return render(request, "privacy/case.html", context | forms, status=status)


def _keys_page(request: HttpRequest, form: BackupForm) -> HttpResponse:
    context = {"form": form, "status": keyring.status(), "folder": settings.KEYS}
    return render(request, "privacy/keys.html", context, status=400 if form.errors else 200)
