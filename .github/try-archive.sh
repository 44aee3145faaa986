#!/usr/bin/env bash
# Unpacks a release archive outside the checkout, and checks that its binary is fit to publish.
# Usage: bash .github/try-archive.sh ARCHIVE
set -euo pipefail

fail() {
  echo "$1" >&2
  exit 1
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -xzf "$1" -C "$scratch"
cp -R "$(dirname "$0")/../fixtures/demo" "$scratch/demo"
binary="$scratch/$(basename "$1" .tar.gz)/iac-ls"

version=$("$binary" --version)
# The action works out an archive's name from the tag.
if [ "${GITHUB_REF_TYPE-}" = tag ] && [ "v${version#iac-ls }" != "$GITHUB_REF_NAME" ]; then
  fail "The tag is $GITHUB_REF_NAME, but the binary is $version"
fi

"$binary" --check --fix --fail-on warning "$scratch/demo"
grep -qF 'tags["LastScanned"]' "$scratch/demo/main.tf" || fail "--fix did not fix the demo"
answer=$("$binary" target -C "$scratch/demo" aws_autoscaling_group.web)
[[ "$answer" == *module.network.aws_vpc.main* ]] || fail "target did not reach the demo's VPC"
