# These run the iac-ls on PATH. `language: rust` would install from the repository's root, which is not a package.
# One process is enough: iac-ls is parallel itself, and files of one module are read once.

- id: iac-ls-check
  name: iac-ls check
  description: Report problems in Terraform, OpenTofu and Terragrunt files.
  entry: iac-ls --check
  language: system
  files: &checked '(^|/)([^./][^/]*\.((tf|tofu)(\.json)?|(tofutest|tf(test|mock|query|component|stack|deploy))\.hcl)|[^/]*\.tfvars(\.json)?|(root|terragrunt(\.stack)?)\.hcl)$'
  require_serial: true

- id: iac-ls-check-new
  name: iac-ls check, new findings
  description: Report the problems that the last commit did not have, in any file.
  entry: iac-ls --check --new-since HEAD
  language: system
  files: *checked
  pass_filenames: false

- id: iac-ls-fetch
  name: iac-ls fetch
  description: Download the remote modules that are not in the cache yet. This uses the network.
  entry: iac-ls fetch
  language: system
  files: *checked
  pass_filenames: false

- id: iac-ls-fix
  name: iac-ls fix
  description: Apply the safe fixes, and report the problems that are left.
  entry: iac-ls --check --fix
  language: system
  files: *checked
  require_serial: true

- id: iac-ls-fmt
  name: iac-ls fmt
  description: Format Terraform, OpenTofu and Terragrunt files.
  entry: iac-ls fmt
  language: system
  files: '(^|/)([^./][^/]*\.(tf|tofu|(tofutest|tf(test|mock|query|component|stack|deploy))\.hcl)|[^/]*\.tfvars|(root|terragrunt(\.stack)?)\.hcl)$'
  require_serial: true
