#!/usr/bin/env bash
# Runs every check that was asked for, and exits with the worst status.
set -euo pipefail

if [ "$CHECK_FORMAT" != true ] && [ "$CHECK_FORMAT" != false ]; then
  echo "iac-ls: 'check-format' must be true or false" >&2
  exit 2
fi

paths=()
while IFS= read -r path; do
  path=${path%$'\r'}
  [ -z "$path" ] || paths+=("$path")
done <<<"$PATH_LINES"
[ "${#paths[@]}" -gt 0 ] || paths=(.)

check=(--check "--fail-on=$FAIL_ON")
[ -z "$ENGINE" ] || check+=("--engine=$ENGINE")

worst=0
run() {
  local status=0
  "$BINARY" "$@" -- "${paths[@]}" || status=$?
  [ "$status" -le "$worst" ] || worst=$status
}

run "${check[@]}" --format=github
# It could not do the job, and has said why.
[ "$worst" -le 1 ] || exit "$worst"

if [ -n "$SARIF_FILE" ]; then
  mkdir -p -- "$(dirname -- "$SARIF_FILE")"
  run "${check[@]}" --format=sarif >"$SARIF_FILE"
fi
[ "$CHECK_FORMAT" = false ] || run fmt --check
exit "$worst"
