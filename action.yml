name: Contract Broker
description: Publish or verify contracts, and ask Contract Broker whether a version can be merged or deployed
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: publish, verify, can-i-merge, can-i-deploy, record-deployment or record-release
    required: true
  broker-url:
    description: Where the broker is
    required: true
  broker-token:
    description: A token for the broker
    default: ""
  application:
    description: The application. Every command but publish needs it
    default: ""
  environment:
    description: The environment to ask about, or to record in
    default: ""
  version:
    description: The application's version. The default is the commit, or the head of a pull request
    default: ${{ github.event.pull_request.head.sha || github.sha }}
  commit:
    description: The commit that gets the status. The default is the SHA in the version, or else the commit being built
    default: ""
  branch:
    description: The version's branch
    default: ${{ github.head_ref || github.ref_name }}
  arguments:
    description: More arguments for the command, separated by white space
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* cli crates -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/contract-cli
        key: contract-cli-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - shell: bash
      run: |
        root="$RUNNER_TEMP/contract-cli"
        if [ ! -d "$root/bin" ]; then cargo install --locked --path "$GITHUB_ACTION_PATH/cli" --root "$root"; fi
        echo "$root/bin" >> "$GITHUB_PATH"
    # Inputs go in as variables, so that a branch's name is never read as shell code.
    - shell: bash
      env:
        PACT_BROKER_BASE_URL: ${{ inputs.broker-url }}
        PACT_BROKER_TOKEN: ${{ inputs.broker-token }}
        COMMAND: ${{ inputs.command }}
        APPLICATION: ${{ inputs.application }}
        ENVIRONMENT: ${{ inputs.environment }}
        VERSION: ${{ inputs.version }}
        COMMIT: ${{ inputs.commit }}
        HEAD: ${{ github.event.pull_request.head.sha || github.sha }}
        BRANCH: ${{ inputs.branch }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        if [[ "$VERSION" =~ [0-9a-f]{64}|[0-9a-f]{40} ]]; then HEAD=${BASH_REMATCH[0]}; fi
        commit="--commit=${COMMIT:-$HEAD}"
        version=("--pacticipant=$APPLICATION" "--version=$VERSION")
        case "$COMMAND" in
          publish) flags=("--consumer-app-version=$VERSION" "--branch=$BRANCH" "$commit") ;;
          verify) flags=("--provider=$APPLICATION" --publish "--provider-version=$VERSION" "--provider-branch=$BRANCH") ;;
          can-i-merge) flags=("${version[@]}") ;;
          can-i-deploy) flags=("${version[@]}" "--to-environment=$ENVIRONMENT") ;;
          record-deployment | record-release) flags=("${version[@]}" "--environment=$ENVIRONMENT") ;;
          *) echo "::error::The command is not one that this action knows"; exit 2 ;;
        esac
        set -o noglob
        for argument in $ARGUMENTS; do flags+=("$argument"); done
        status=0
        contract-cli "$COMMAND" "${flags[@]}" || status=$?
        if [ "$COMMAND" = verify ] && [ "$status" -le 1 ]; then contract-cli set-commit "${version[@]}" "$commit"; fi
        exit "$status"
