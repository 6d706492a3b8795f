# docker compose -f docker/compose.yaml up --build --wait
name: agui-fixture

services:
  fixture:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: ["serve", "--host", "0.0.0.0", "--report", "/reports"]
    ports:
      - "127.0.0.1:${AGUI_FIXTURE_PORT:-8420}:8420"
    volumes:
      - reports:/reports
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # This runs only when it is named. It needs your app as the service `frontend`: see docs/docker.md.
  check:
    profiles: [check]
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: browser
    command: ["check", "http://frontend:3000", "--report", "/reports"]
    init: true
    volumes:
      - reports:/reports
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  reports:
