"""The hooks of .pre-commit-hooks.yaml."""

import shutil
from typing import Any

import yaml

from project import BROKEN, FORMATTED, REPOSITORY, UNFORMATTED, ProjectTest, documented_yaml


class Hooks(ProjectTest):
    """Real pre-commit clones a repository that holds our manifest, and `git commit` runs it."""

    def setUp(self) -> None:
        super().setUp()
        self.hooks = self.scratch / "hooks"
        self.hooks.mkdir()
        shutil.copy(REPOSITORY / ".pre-commit-hooks.yaml", self.hooks)

        self.expect(self.execute("git", "init"), 0)
        self.expect(self.commit(self.hooks), 0)
        self.expect(self.execute("git", "tag", "v0.1.0", folder=self.hooks), 0)
        self.expect(self.execute("pre-commit", "install"), 0)

    def use(self, *hooks: dict[str, Any]) -> None:
        """Configures the project to run these hooks."""
        config = {"repos": [{"repo": str(self.hooks), "rev": "v0.1.0", "hooks": list(hooks)}]}
        self.write(".pre-commit-config.yaml", yaml.safe_dump(config))

    def test_check_stops_an_error_and_lets_a_warning_through(self) -> None:
        self.use({"id": "iac-ls-check"})
        self.expect(self.commit(), 0, "Passed")

        self.write("infra/new file.tofu", BROKEN)
        self.expect(self.commit(), 1, "infra/new file.tofu", "missing")

    def test_check_takes_arguments(self) -> None:
        self.use({"id": "iac-ls-check", "args": ["--fail-on", "warning"]})
        self.expect(self.commit(), 1, "LastScanned")

    def test_a_changed_file_is_checked_within_its_module(self) -> None:
        self.use({"id": "iac-ls-check"})
        self.expect(self.commit(), 0)

        self.write("infra/outputs.tf", 'output "pools" {\n  value = local.pools\n}\n')
        self.expect(self.commit(), 0, "Passed")

    def test_without_file_names_check_sees_what_a_change_breaks_elsewhere(self) -> None:
        self.use({"id": "iac-ls-check", "pass_filenames": False})
        self.expect(self.commit(), 0)

        self.write("infra/pools.tf", self.read("infra/pools.tf").replace("pools = [", "groups = ["))
        self.expect(self.commit(), 1, "infra/main.tf")

    def test_check_new_lets_old_errors_through(self) -> None:
        self.use()
        self.write("old/main.tf", BROKEN)
        self.expect(self.commit(), 0)

        self.use({"id": "iac-ls-check-new"})
        self.write("old/main.tf", "\n" + BROKEN)
        self.expect(self.commit(), 0, "Passed")

        self.write("infra/pools.tf", self.read("infra/pools.tf").replace("pools = [", "groups = ["))
        self.expect(self.commit(), 1, "infra/main.tf")

    def test_fetch_opens_remote_modules_to_the_check_after_it(self) -> None:
        self.call_remote_module()
        self.use({"id": "iac-ls-fetch"}, {"id": "iac-ls-check"})
        self.expect(self.commit(), 1, "missing-module-input")

    def test_fix_rewrites_and_then_passes(self) -> None:
        expected = self.read("infra/main.tf").replace("tags.LastScanned", 'tags["LastScanned"]')
        self.use({"id": "iac-ls-fix"})

        self.expect(self.commit(), 1, "files were modified")
        self.assertEqual(self.read("infra/main.tf"), expected)
        self.expect(self.commit(), 0, "Passed")

    def test_fmt_rewrites_each_kind_of_file_and_then_passes(self) -> None:
        self.use({"id": "iac-ls-fmt"})
        cases = {
            "a.tf": (UNFORMATTED, FORMATTED),
            "b.tofu": (UNFORMATTED, FORMATTED),
            "c.tfvars": ("a=1\n", "a = 1\n"),
            "terragrunt.hcl": ("inputs={}\n", "inputs = {}\n"),
            "e.tfdeploy.hcl": (UNFORMATTED, FORMATTED),
            "d.tftest.hcl": ('run "a" {\ncommand=plan\n}\n', 'run "a" {\n  command = plan\n}\n'),
        }
        for name, (before, _) in cases.items():
            self.write(name, before)

        self.expect(self.commit(), 1, "files were modified")
        for name, (_, after) in cases.items():
            self.assertEqual(self.read(name), after)
        self.expect(self.commit(), 0, "Passed")

    def test_the_documented_hooks_settle_and_skip_other_files(self) -> None:
        self.use(*documented_yaml("pre-commit")["repos"][0]["hooks"])
        self.write("infra/extra.tf.json", '{"output": {"a": {"value": 1}}}\n')
        self.expect(self.commit(), 1, "files were modified")
        self.expect(self.commit(), 0, "Passed")

        for name in ["infra/.terraform.lock.hcl", "infra/.hidden.tf", "package.json", "vault.hcl"]:
            self.write(name, "{")
        outcome = self.commit()
        self.expect(outcome, 0, "Skipped")
        self.assertNotIn("Passed", outcome.stdout)
