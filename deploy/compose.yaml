# A large host. Put POSTGRES_PASSWORD and the PBEM_ settings in deploy/.env, and an HTTPS proxy in front of port 8000.
x-pbem: &pbem
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  env_file: .env
  environment:
    PBEM_DATABASE_URL: postgresql://pbem@postgres/pbem
    # Outside the URL, where a password may hold / ? # or %.
    PGPASSWORD: "${POSTGRES_PASSWORD:?set it in deploy/.env}"
    PBEM_BROKER_URL: redis://redis/0
  volumes: ["home:/data"]

services:
  mail:
    <<: *pbem
    command: pbem serve --host 0.0.0.0
    ports: ["127.0.0.1:8025:8025"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
  web:
    <<: *pbem
    command: gunicorn pbem.wsgi --bind 0.0.0.0:8000 --workers 2
    ports: ["127.0.0.1:8000:8000"]
    depends_on: &migrated
      mail: { condition: service_healthy }
  worker:
    <<: *pbem
    command: pbem worker --concurrency 4 --beat
    depends_on: *migrated
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment: { POSTGRES_USER: pbem, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD}" }
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck: { test: [CMD, pg_isready, -U, pbem], interval: 5s }
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes: { home: {}, database: {} }
