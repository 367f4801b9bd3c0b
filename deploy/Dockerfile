# From the repository's root:  docker build -f deploy/Dockerfile -t rifq .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/rifq && /opt/rifq/bin/pip install --no-cache-dir .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin rifq \
    && install -d -o rifq -g rifq -m 700 /data /keys /backups
COPY --from=build /opt/rifq /opt/rifq
ENV PATH=/opt/rifq/bin:$PATH \
    RIFQ_DATA_DIR=/data
USER 10001
# A config.toml that is mounted here is read.
WORKDIR /etc/rifq
# /keys is no VOLUME: a key moved to an unnamed one would be lost with the container.
# Mount one there and set RIFQ_KEY_DIR=/keys, as compose.yaml does.
VOLUME /data
ENTRYPOINT ["rifq"]
CMD ["run"]
