FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
ARG EXTRAS
RUN --mount=type=cache,target=/root/.cache/uv \
    UV_PROJECT_ENVIRONMENT=/opt/cdss uv sync --no-dev --no-editable --compile-bytecode --link-mode copy $EXTRAS


FROM debian:bookworm-slim AS proxy
RUN apt-get update && apt-get install -y --no-install-recommends caddy curl && rm -rf /var/lib/apt/lists/*
COPY --chown=10001:10001 deploy/Caddyfile /deploy/Caddyfile
USER 10001:10001
CMD ["caddy", "run", "--config", "deploy/Caddyfile"]


FROM python:3.11-slim-bookworm AS app
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/*
# A new volume takes the owner and mode of the folder that it covers.
RUN useradd --uid 10001 --user-group --home-dir /tmp cdss && install -d -o cdss -g cdss -m 700 /data /keys /models /backups
COPY --from=build /opt/cdss /opt/cdss
ENV PATH=/opt/cdss/bin:$PATH CDSS_DATA=/data CDSS_KEYS=/keys CDSS_MODELS=/models
USER 10001:10001
CMD ["cdss", "--help"]
