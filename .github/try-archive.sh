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

# These are where the platforms differ most: git, and paths between folders.
cp -R "$(dirname "$0")/../fixtures/terragrunt" "$scratch/units"
cd "$scratch"
git init --quiet
git add demo units
git -c user.name=test -c user.email=test@example.invalid commit --quiet --no-gpg-sign --message applied

sed -i.old 's|10.0.0.0/16|10.1.0.0/16|' demo/network/main.tf
answer=$("$binary" preview -C demo)
[[ "$answer" == *"aws_vpc.main will be replaced"* ]] || fail "preview did not replace the demo's VPC"
answer=$("$binary" roots --changed-since HEAD)
[[ "$answer" == demo* && "$answer" != *units/* ]] || fail "roots did not name the demo alone"
"$binary" --check units
