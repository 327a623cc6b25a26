from typing import Any

from rest_framework.permissions import BasePermission

from cdss.accounts.access import Access, declaration_of


class Declared(BasePermission):
    """Holds an API view to what it declared with `needs`."""

    def has_permission(self, request: Any, view: Any) -> bool:
        match = request.resolver_match
        declaration = declaration_of(match.func if match else view, request.method)
        self.message = f"This needs the scope {' or '.join(declaration.abilities) or 'that nobody has'}."
        return declaration.admits(Access.of(request.user))
