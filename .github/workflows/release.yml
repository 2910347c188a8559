# A tag such as v1.2.3 makes a draft release with both programs for each platform, and an image.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  programs:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, platform: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, platform: linux-aarch64 }
          - { runner: macos-latest, platform: macos-aarch64 }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: contract-broker-${{ github.ref_name }}-${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --path broker --features postgres-tls --root "$NAME" --no-track
      - run: cargo install --locked --path cli --root "$NAME" --no-track
      - name: Check that the tag is the version
        run: test "$("$NAME/bin/contract-cli" --version)" = "contract-cli ${GITHUB_REF_NAME#v}"
      - name: Add completions and licences
        run: |
          mkdir "$NAME/completions"
          for program in contract-broker contract-cli; do
            for shell in bash zsh fish; do
              "$NAME/bin/$program" completions "$shell" >"$NAME/completions/$program.$shell"
            done
          done
          cp LICENSE-* "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: "*.tar.gz"

  release:
    needs: [checks, programs]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - name: Publish the image
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}
          docker build --tag "$image" .
          docker run --rm "$image" --version
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker push "$image"
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - name: Draft the release
        working-directory: archives
        run: |
          sha256sum -- *.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
