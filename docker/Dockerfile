# Build from the repository root: docker build -f docker/Dockerfile -t agui-fixture .
FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

WORKDIR /src
COPY . .
RUN pip install -c constraints.txt .

# A named volume takes its owner from the directory that it is first mounted on.
RUN useradd --uid 10001 --no-create-home fixture && install -d -o fixture /reports
USER 10001
WORKDIR /reports

EXPOSE 8420
# http.client, unlike urllib, ignores the proxy variables that Docker may pass in.
HEALTHCHECK --interval=2s --timeout=3s --start-period=10s --retries=5 \
  CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8420); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]

ENTRYPOINT ["agui-fixture"]
CMD ["serve", "--host", "0.0.0.0"]
