name: iac-ls check
description: Checks Terraform and OpenTofu files, and annotates the lines of what it finds.

inputs:
  paths:
    description: Files or folders to check, one a line, relative to the workspace.
    default: .
  fail-on:
    description: The least severity that fails the step, error or warning.
    default: error
  engine:
    description: terraform or tofu. By default each module's files tell.
    default: ""
  fetch:
    description: true to download the remote modules first, and keep them in the Actions cache.
    default: "false"
  fail-on-skipped:
    description: true to fail if a module or a provider could not be looked into.
    default: "false"
  new-since:
    description: Report only the findings that this commit, branch or tag did not have. It must be in the checkout.
    default: ""
  preview-since:
    description: Write what the change since this commit, branch or tag destroys to the job summary. It must be in the checkout.
    default: ""
  fail-on-destroy:
    description: true to fail if that preview may delete or replace anything.
    default: "false"
  provider-versions:
    description: Versions to assume, such as aws=6, one a line.
    default: ""
  check-format:
    description: true to fail on unformatted files too.
    default: "false"
  sarif-file:
    description: Also write the findings to this file, for code scanning.
    default: ""
  release:
    description: The tag of a release to download, instead of building this action's commit with cargo.
    default: ""
  binary:
    description: An iac-ls that is already on the runner, as a path or a name on PATH. Nothing is installed.
    default: ""
  token:
    description: The token that downloads the release.
    default: ${{ github.token }}

outputs:
  binary:
    description: The path of iac-ls, for later steps.
    value: ${{ steps.install.outputs.binary }}

# Inputs go through env: an expression inside `run` would become part of the script.
runs:
  using: composite
  steps:
    - id: install
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        RELEASE: ${{ inputs.release }}
        GH_REPO: ${{ github.action_repository || github.repository }}
        GH_TOKEN: ${{ inputs.release && inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    - if: ${{ inputs.fetch == 'true' }}
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/iac-ls-cache/modules
        key: iac-ls-modules-${{ runner.os }}-${{ hashFiles('**/*.tf', '**/*.tofu', '**/*.hcl') }}
        restore-keys: iac-ls-modules-${{ runner.os }}-
    - shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        PATH_LINES: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        ENGINE: ${{ inputs.engine }}
        FETCH: ${{ inputs.fetch }}
        FAIL_ON_SKIPPED: ${{ inputs.fail-on-skipped }}
        NEW_SINCE: ${{ inputs.new-since }}
        PREVIEW_SINCE: ${{ inputs.preview-since }}
        FAIL_ON_DESTROY: ${{ inputs.fail-on-destroy }}
        VERSION_LINES: ${{ inputs.provider-versions }}
        CHECK_FORMAT: ${{ inputs.check-format }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
