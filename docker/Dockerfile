# Build from the repository root: docker build -f docker/Dockerfile -t agui-fixture .
# For `check` and `explore`, add: --target browser
FROM python:3.11-slim AS package

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

WORKDIR /src
COPY . .
RUN pip install -c constraints.txt .

# A named volume takes its owner from the directory that it is first mounted on.
RUN useradd --uid 10001 --no-create-home fixture && install -d -o fixture /reports
WORKDIR /reports
ENTRYPOINT ["agui-fixture"]


FROM package AS browser

# Playwright's own Node needs libatomic1.
RUN apt-get update \
  && apt-get install -y --no-install-recommends chromium fonts-liberation libatomic1 \
  && rm -rf /var/lib/apt/lists/*
RUN cd /src && pip install -c constraints.txt '.[browser]'

# Chromium does not start without a home that it can write to.
ENV HOME=/tmp
USER 10001
CMD ["--help"]


# The last stage is the one that is built by default.
FROM package AS server

USER 10001
EXPOSE 8420
# http.client, unlike urllib, ignores the proxy variables that Docker may pass in.
HEALTHCHECK --interval=2s --timeout=3s --start-period=10s --retries=5 \
  CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8420); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]

CMD ["serve", "--host", "0.0.0.0"]
