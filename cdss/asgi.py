import os

import django
from channels.routing import ProtocolTypeRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cdss.settings")
django.setup(set_prefix=False)

from cdss.api.limits import limit_bodies  # noqa: E402  (models can be imported only once Django is set up)
from cdss.cases.spooling import EncryptedBodies  # noqa: E402
from cdss.routing import sockets  # noqa: E402

application = ProtocolTypeRouter({"http": limit_bodies(EncryptedBodies()), "websocket": sockets})
