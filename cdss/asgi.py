import os
from importlib import import_module
from typing import Any

import django
from channels.routing import ProtocolTypeRouter
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cdss.settings")
django.setup(set_prefix=False)

from cdss.api.limits import limit_bodies  # noqa: E402  (models can be imported only once Django is set up)
from cdss.handler import OneThread  # noqa: E402
from cdss.logs import with_request_context  # noqa: E402
from cdss.process import settle  # noqa: E402
from cdss.routing import sockets  # noqa: E402

application = with_request_context(ProtocolTypeRouter({"http": limit_bodies(OneThread()), "websocket": sockets}))


def started() -> Any:
    """The application, with nothing left for the first request to load."""
    import_module(settings.ROOT_URLCONF)
    settle()
    return application
