"""The job matrix of docs/ci.md."""

import json
import shutil

import yaml

from project import REPOSITORY, Outcome, ProjectTest, documented_yaml

HEADING = "Planning only what a change affects"


class MatrixExample(ProjectTest):
    """Runs the step that lists the roots, on a change to the Terragrunt fixture."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(REPOSITORY / "fixtures/terragrunt", self.project, dirs_exist_ok=True)
        self.expect(self.commit(), 0)

    def list_roots(self) -> Outcome:
        """Commits the change, and runs the step."""
        self.expect(self.commit(), 0)
        step = documented_yaml(HEADING)["jobs"]["affected"]["steps"][-1]
        return self.execute("bash", "-ec", step["run"], IAC_LS="iac-ls", GITHUB_OUTPUT=str(self.scratch / "output"))

    def test_the_output_is_a_list_of_the_affected_roots(self) -> None:
        self.write("modules/app/more.tf", 'output "a" { value = 1 }\n')
        self.expect(self.list_roots(), 0)

        roots = json.loads((self.scratch / "output").read_text().removeprefix("roots="))
        app = {"path": "live/app", "kind": "terragrunt", "stack": None}
        mail = {"path": "live/workers/.terragrunt-stack/mail", "kind": "terragrunt", "stack": "live/workers"}
        self.assertEqual(roots, [app, mail])

    def test_a_removed_root_fails_the_step(self) -> None:
        shutil.rmtree(self.project / "live/app")
        self.expect(self.list_roots(), 1)

    def test_the_workflow_passes_actionlint(self) -> None:
        workflow = documented_yaml(HEADING)

        # YAML 1.1 reads the key `on` as a bool.
        workflow["on"] = workflow.pop(True)
        self.write("workflow.yml", yaml.safe_dump(workflow))
        self.expect(self.execute("actionlint", "workflow.yml"), 0)
