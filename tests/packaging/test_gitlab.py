"""The GitLab job of docs/ci.md."""

from project import UNFORMATTED, Outcome, ProjectTest, documented_yaml


class GitLabExample(ProjectTest):
    """Runs the job's `script`; its `before_script` only installs."""

    def run_job(self) -> Outcome:
        """Runs the job's lines in one shell, up to the first that fails."""
        lines = documented_yaml("GitLab")["iac-ls"]["script"]
        return self.execute("bash", "-ec", "\n".join(lines))

    def test_fails_until_the_files_are_fixed_and_formatted(self) -> None:
        self.expect(self.run_job(), 1, "LastScanned")

        self.expect(self.execute("iac-ls", "--check", "--fix"), 0)
        self.expect(self.run_job(), 0)

        self.write("other/main.tf", UNFORMATTED)
        self.expect(self.run_job(), 1, "other/main.tf")
