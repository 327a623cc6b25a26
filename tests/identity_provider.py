"""An OpenID Connect provider on loopback."""

import warnings
from contextlib import contextmanager
from operator import attrgetter

import pytest
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request


@contextmanager
def running():
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        from oidc_provider_mock import run_server_in_thread

        # Its last release for Python 3.11 reads these where Authlib's server side no longer keeps them.
        for name in ("redirect_uri", "scope", "data"):
            patch.setattr(FlaskOAuth2Request, name, property(attrgetter(f"payload.{name}")), raising=False)
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        with run_server_in_thread(require_nonce=True) as server:
            yield f"http://localhost:{server.server_port}"
