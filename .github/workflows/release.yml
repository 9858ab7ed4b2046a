name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+", "v[0-9]+.[0-9]+.[0-9]+-*"]

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  # This job runs the project's code and the tools that it installs, so it can neither sign nor publish.
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version: "1.26"
          check-latest: true
          # Nothing that another workflow has cached may reach a release.
          cache: false
      # scripts/real-tools installs with it.
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - run: make test vulncheck
      # An image's name must be in lower case.
      - name: Build the archives, the image and their SBOMs
        run: make release VERSION="$GITHUB_REF_NAME" IMAGE="ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: dist
          path: |
            dist/release
            dist/image
          if-no-files-found: error
          retention-days: 7

  # This job checks nothing out, and runs none of the project's code.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # It creates the release.
      packages: write # It pushes the image and its signatures.
      id-token: write # Sigstore certifies this workflow's identity, in place of a key.
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: dist
      - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
      # This comes first, so that nothing is pushed while Sigstore is down.
      - name: Sign the checksums
        run: cosign sign-blob --yes --bundle release/SHA256SUMS.sigstore.json release/SHA256SUMS
      # skopeo reads the login that cosign stores.
      - name: Push and sign the image
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          image=$(<release/image.txt)
          cosign login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          skopeo copy --all --preserve-digests oci:image "docker://${image%@*}"
          cosign sign --yes --recursive "$image"
      - name: Verify both as docs/reference/releases.md says
        run: |
          signer=(--certificate-identity "https://github.com/$GITHUB_REPOSITORY/.github/workflows/release.yml@refs/tags/$GITHUB_REF_NAME"
            --certificate-oidc-issuer https://token.actions.githubusercontent.com)
          cd release
          cosign verify-blob "${signer[@]}" --bundle SHA256SUMS.sigstore.json SHA256SUMS
          sha256sum --check --strict SHA256SUMS
          cosign verify "${signer[@]}" "$(<image.txt)"
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: |
          source=https://github.com/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME
          gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --verify-tag --prerelease="$PRERELEASE" \
            --notes "Read [the changelog]($source/CHANGELOG.md), and [verify what you download]($source/docs/reference/releases.md). The image is \`$(<release/image.txt)\`."
