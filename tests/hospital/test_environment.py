import pytest
from django.core.exceptions import ImproperlyConfigured

from cdss import environment

READERS = {
    "CDSS_DATABASE_URL": environment.database_url,
    "CDSS_REDIS_URL": environment.redis_url,
    "CDSS_ADDRESS": environment.address,
    "TZ": environment.time_zone,
}


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("CDSS_DATABASE_URL", "sqlite:///secret.db"),
        ("CDSS_DATABASE_URL", "postgresql://cdss:secret@host"),
        ("CDSS_DATABASE_URL", "postgresql://cdss:secret/word@host/cdss"),
        ("CDSS_DATABASE_URL", "postgresql://cdss:12/secret@host/cdss"),
        ("CDSS_DATABASE_URL", "host=db password=secret"),
        ("CDSS_REDIS_URL", "localhost:6379"),
        ("CDSS_REDIS_URL", "redis://:secret#word@host:6379/0"),
        ("CDSS_REDIS_URL", "redis://:secret@host:6379/cdss"),
        ("CDSS_ADDRESS", "trauma.example"),
        ("CDSS_ADDRESS", "https://https://trauma.example:443"),
        ("CDSS_ADDRESS", "https://trauma.example:8443:443"),
        ("CDSS_ADDRESS", "https://hospital.example/trauma"),
        ("TZ", "Europe/Londn"),
        ("TZ", "Europe"),
    ],
)
def test_a_wrong_value_is_named_and_no_password_is_quoted(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ImproperlyConfigured, match=variable) as refusal:
        READERS[variable]()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("CDSS_DATABASE_URL", "postgres://cdss:a%2Fb@[::1]:5433/cdss?sslmode=verify-full"),
        ("CDSS_DATABASE_URL", "postgresql:///cdss?host=/run/postgresql"),
        ("CDSS_REDIS_URL", "rediss://:word@host"),
        ("CDSS_REDIS_URL", "unix:///run/redis.sock"),
        ("CDSS_ADDRESS", "https://trauma.example:443"),
        ("CDSS_ADDRESS", ""),
    ],
)
def test_a_right_value_is_taken(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    assert READERS[variable]() == value
