from django.contrib.auth.models import User
from django.db.models import QuerySet


def people() -> QuerySet[User]:
    return User.objects.filter(person__isnull=False, is_active=True).order_by("first_name")
