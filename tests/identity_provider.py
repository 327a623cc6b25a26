"""An OpenID Connect provider on loopback, which can be made to misbehave. It checks the secret and PKCE."""

import hashlib
import json
import secrets
import time
from base64 import b64encode, urlsafe_b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID, SECRET = "checklist", "the-secret"
FORM = '<!doctype html><title>Provider</title><form method="post"><button>Continue</button></form>'


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Requests)
        # Another site than 127.0.0.1, as far as cookies go.
        self.issuer = f"http://localhost:{self.server_port}"
        self.key = self.signing_key = RSAKey.generate_key(2048, {"kid": "1"})
        # What it says of whoever signs in next, in the ID token and at the UserInfo endpoint.
        self.claims, self.user_info, self.codes = {}, {}, {}


class Requests(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, path = self.server, urlsplit(self.path).path
        names = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
        discovery = {"issuer": provider.issuer} | {name: f"{provider.issuer}/{name}" for name in names}
        answers = {
            "/.well-known/openid-configuration": discovery,
            "/authorization_endpoint": FORM,
            "/jwks_uri": {"keys": [provider.key.as_dict(private=False)]},
            "/userinfo_endpoint": {"sub": provider.claims.get("sub")} | provider.user_info,
        }
        self.answer(200 if path in answers else 404, answers.get(path, {}))

    def do_POST(self):
        posted = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token_endpoint":
            return self.redeem(posted)
        code, asked = secrets.token_hex(), dict(parse_qsl(urlsplit(self.path).query))
        self.server.codes[code] = asked
        way_back = f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
        return self.answer(302, "", Location=way_back)

    def redeem(self, posted):
        provider, asked, now = self.server, self.server.codes.pop(posted["code"]), int(time.time())
        challenge = urlsafe_b64encode(hashlib.sha256(posted["code_verifier"].encode()).digest()).rstrip(b"=").decode()
        credentials = f"Basic {b64encode(f'{CLIENT_ID}:{SECRET}'.encode()).decode()}"
        given = self.headers["Authorization"], challenge, posted["redirect_uri"]
        if given != (credentials, asked["code_challenge"], asked["redirect_uri"]):
            return self.answer(401, {"error": "invalid_client"})
        claims = {"iss": provider.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        id_token = jwt.encode({"alg": "RS256", "kid": "1"}, claims | provider.claims, provider.signing_key)
        return self.answer(200, {"token_type": "Bearer", "access_token": secrets.token_hex(), "id_token": id_token})

    def answer(self, status, body, **headers):
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def running():
    with Provider() as provider:
        Thread(target=provider.serve_forever, args=[0.05]).start()
        try:
            yield provider
        finally:
            provider.shutdown()
