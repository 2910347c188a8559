#!/usr/bin/env bash
# The main job, end to end: publish, verify, can-i-deploy. It leaves the broker running.
#   PORT      the broker's port (9292; 0 picks a free one)
#   BIN_DIR   programs that are built already
set -euo pipefail
cd "$(dirname "$0")/.."

if [ -z "${BIN_DIR:-}" ]; then
  cargo build --locked
  BIN_DIR=${CARGO_TARGET_DIR:-target}/debug
fi
PATH=$(cd "$BIN_DIR" && pwd):$PATH
work=$(mktemp -d)
unset PACT_BROKER_TOKEN PACT_BROKER_USERNAME PACT_BROKER_PASSWORD

running=()
trap 'kill "${running[@]}" 2>/dev/null || true' EXIT

# Starts a server, and sets `url` to where it says that it listens.
start() {
  local log=$work/${#running[@]}.log
  touch "$log"
  "$@" >"$log" 2>&1 &
  running+=("$!")
  until url=$(grep -m1 'is listening on' "$log" | grep -o 'http://.*'); do
    kill -0 "$!" 2>/dev/null || { cat "$log" >&2; exit 1; }
    sleep 0.05
  done
}

step() { printf '\n== %s\n' "$*"; }
run() { printf '\n$ %s\n' "$*"; "$@"; }
refused() {
  local code=0
  run "$@" || code=$?
  [ "$code" = 1 ] || { echo "that should have exited with 1, not $code" >&2; exit 1; }
}

start contract-broker --port "${PORT:-9292}" --database "$work/demo.db"
export PACT_BROKER_BASE_URL=$url
start example-provider --port 0
good=$url
start example-provider --port 0 --breaking
breaking=$url

verify() {
  "$1" contract-cli verify --provider smart-cart-agent --provider-url "$2" \
    --state-change-url "$2/provider-states" --publish --provider-version "$3" --provider-branch main
}

step "A consumer publishes what it expects, along with the sample schemas"
run contract-cli publish schemas examples/fixtures --consumer-app-version 1.0.0 --branch main

step "Version 1.0.0 of the provider verifies it, and both go to production"
verify run "$good" 1.0.0
for application in smart-cart-agent smart-cart-web; do
  run contract-cli record-deployment --pacticipant $application --version 1.0.0 \
    --environment production --if-deployable
done

step "Version 1.1.0 breaks a consumer, so the gate refuses it"
verify refused "$breaking" 1.1.0
refused contract-cli can-i-deploy --pacticipant smart-cart-agent --version 1.1.0 --to-environment production

step "Version 1.1.1 mends that, and can go"
verify run "$good" 1.1.1
run contract-cli can-i-deploy --pacticipant smart-cart-agent --version 1.1.1 --to-environment production

step "The broker is still up at $PACT_BROKER_BASE_URL. Stop it with: kill ${running[0]}"
running=("${running[@]:1}")
