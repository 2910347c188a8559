# A workflow for an application `web` that is both a consumer and a provider.
# Replace OWNER with the account that holds your copy of Contract Broker.
name: Contracts

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
  # Sent by the broker's webhook when a consumer's contract needs verifying.
  repository_dispatch:
    types: [verify-contract]

permissions:
  contents: read

env:
  SHA: ${{ github.event.client_payload.sha || github.event.pull_request.head.sha || github.sha }}
  BRANCH: ${{ github.event.client_payload.branch || github.head_ref || github.ref_name }}

jobs:
  contracts:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ env.SHA }}
      - name: Run the tests that write pacts/, and start the service
        run: make test start
      - if: github.event_name != 'repository_dispatch'
        uses: OWNER/contract-broker@main
        with:
          command: publish
          broker-url: ${{ vars.PACT_BROKER_BASE_URL }}
          broker-token: ${{ secrets.PACT_BROKER_TOKEN }}
      - uses: OWNER/contract-broker@main
        with:
          command: verify
          application: web
          version: ${{ env.SHA }}
          branch: ${{ env.BRANCH }}
          arguments: --provider-url http://localhost:8080 ${{ github.event.client_payload.pact && format('--pact-url {0}', github.event.client_payload.pact) }}
          broker-url: ${{ vars.PACT_BROKER_BASE_URL }}
          broker-token: ${{ secrets.PACT_BROKER_TOKEN }}

  deploy:
    if: github.event_name == 'push'
    needs: contracts
    runs-on: ubuntu-latest
    concurrency: production
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/contract-broker@main
        with:
          command: can-i-deploy
          application: web
          environment: production
          broker-url: ${{ vars.PACT_BROKER_BASE_URL }}
          broker-token: ${{ secrets.PACT_BROKER_TOKEN }}
      - run: make deploy
      - uses: OWNER/contract-broker@main
        with:
          command: record-deployment
          application: web
          environment: production
          broker-url: ${{ vars.PACT_BROKER_BASE_URL }}
          broker-token: ${{ secrets.PACT_BROKER_TOKEN }}
