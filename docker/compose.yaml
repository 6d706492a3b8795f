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

volumes:
  reports:
