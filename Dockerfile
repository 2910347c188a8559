# The full image has the Perl and make that `postgres-tls` needs.
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p contract-broker --features contract-broker/postgres-tls \
    && cargo build --release --locked -p contract-cli

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --create-home --skel /dev/null broker
COPY --from=build /source/target/release/contract-broker /source/target/release/contract-cli /usr/local/bin/
COPY LICENSE-APACHE LICENSE-MIT /usr/share/doc/contract-broker/
USER 10001
# Without CONTRACT_BROKER_DATABASE, the SQLite file and its key are kept here.
WORKDIR /data
VOLUME /data
ENV CONTRACT_BROKER_HOST=0.0.0.0 CONTRACT_BROKER_PORT=9292
EXPOSE 9292
HEALTHCHECK --interval=10s CMD curl --fail --silent "http://127.0.0.1:$CONTRACT_BROKER_PORT/diagnostic/status/heartbeat" || exit 1
ENTRYPOINT ["contract-broker"]
