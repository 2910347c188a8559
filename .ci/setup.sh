# shellcheck shell=bash
# What .ci/run needs besides Rust and Node.js. It sets `tools`, the folder that they go in.

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

install_tools() {
  local packages=(postgresql python3-venv shellcheck)
  if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    as_root apt-get update --quiet=2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 "${packages[@]}"
  fi
  python3 -m venv "${tools:?}/python"
  PATH=$tools/python/bin:$PATH:$tools/conda/bin
  pip install --quiet --disable-pip-version-check --requirement .ci/requirements.txt \
    --requirement tests/faults/requirements.txt
  command -v actionlint >/dev/null ||
    micromamba create --yes --quiet --prefix "$tools/conda" --channel conda-forge actionlint
}

# PostgreSQL does not run as root.
as_owner() { if [ "$(id -u)" = 0 ]; then (cd / && runuser --user postgres -- "$@"); else "$@"; fi; }

# Starts a throwaway server, once, and sets `postgres_url`.
start_postgres() {
  [ -z "${postgres_url:-}" ] || return 0
  local port
  port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -n 1)
  postgres_data=$(as_owner mktemp --directory)
  trap 'as_owner "$postgres_bin/pg_ctl" stop -s -D "$postgres_data" -m immediate; rm -rf "$postgres_data"' EXIT
  as_owner "$postgres_bin/initdb" --auth trust --username postgres --encoding UTF8 "$postgres_data" >/dev/null
  as_owner "$postgres_bin/pg_ctl" start -s -D "$postgres_data" -l "$postgres_data/log" \
    -o "-p $port -k $postgres_data -c listen_addresses=127.0.0.1 -c max_connections=300"
  postgres_url=postgres://postgres@127.0.0.1:$port/postgres
}

new_database() {
  local name=ci_$RANDOM$RANDOM
  psql --quiet "$postgres_url" --command "CREATE DATABASE $name"
  echo "${postgres_url%/*}/$name"
}
