# PostgreSQL and two replicas, on ports 9292 and 9293. Keep both secrets: they are needed at each start.
#
#   export POSTGRES_PASSWORD=$(openssl rand -hex 16) CONTRACT_BROKER_SECRET_KEY=$(openssl rand -hex 32)
#   docker compose up --build --wait
#   docker compose logs | grep 'admin token'

x-broker: &broker
  build: .
  restart: unless-stopped
  read_only: true
  environment:
    CONTRACT_BROKER_DATABASE: postgres://broker:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/broker
    # Each replica must be able to read the secrets that the other has stored.
    CONTRACT_BROKER_SECRET_KEY: ${CONTRACT_BROKER_SECRET_KEY:?set it to 32 characters or more}
  depends_on:
    postgres:
      condition: service_healthy

services:
  first:
    <<: *broker
    ports: ["127.0.0.1:9292:9292"]
  second:
    <<: *broker
    ports: ["127.0.0.1:9293:9292"]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: broker
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes: ["data:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that first sets the database up listens only on a socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=broker"]
      interval: 2s
      retries: 30

volumes:
  data:
