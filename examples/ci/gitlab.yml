# A pipeline for an application `web` that is both a consumer and a provider. Its image needs
# contract-cli. Set PACT_BROKER_BASE_URL and PACT_BROKER_TOKEN as CI/CD variables.
#
# Let the broker start the `verify` job, with a pipeline trigger token:
#
#   printenv TRIGGER_TOKEN | contract-cli set-secret --name web-trigger --host gitlab.com
#   contract-cli create-webhook https://gitlab.com/api/v4/projects/PROJECT_ID/trigger/pipeline \
#     --provider web --contract-requiring-verification-published \
#     --data 'token=${secret.web-trigger}&ref=main&variables[VERSION]=${pactbroker.providerCommit}&variables[BRANCH]=${pactbroker.providerVersionBranch}&variables[PACT_URL]=${pactbroker.pactUrl}'

workflow:
  rules:
    # A merged results pipeline runs on a temporary commit; the status belongs on the branch's own.
    - if: $CI_MERGE_REQUEST_SOURCE_BRANCH_SHA
      variables:
        VERSION: $CI_MERGE_REQUEST_SOURCE_BRANCH_SHA
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

variables:
  VERSION: $CI_COMMIT_SHA
  BRANCH: $CI_COMMIT_REF_NAME

publish:
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE != "trigger"
  script:
    - make test
    - contract-cli publish --consumer-app-version "$VERSION" --commit "$VERSION" --branch "$BRANCH"

verify:
  stage: test
  script:
    - git fetch origin "$VERSION" && git checkout --detach "$VERSION"
    - make start
    - >-
      contract-cli verify --provider web --provider-url http://localhost:8080
      --publish --provider-version "$VERSION" --provider-branch "${BRANCH:-$CI_DEFAULT_BRANCH}"
      ${PACT_URL:+--pact-url "$PACT_URL"}

deploy:
  stage: deploy
  resource_group: production
  rules:
    - if: $CI_PIPELINE_SOURCE == "push"
  script:
    - contract-cli can-i-deploy --pacticipant web --version "$VERSION" --to-environment production
    - make deploy
    - contract-cli record-deployment --pacticipant web --version "$VERSION" --environment production
