from project import UNFORMATTED, Outcome, ProjectTest, documented_yaml


class GitLabExample(ProjectTest):
    """Runs the job's `script`; its `before_script` only installs."""

    def run_job(self) -> Outcome:
        return self.execute("bash", "-ec", "\n".join(documented_yaml("GitLab")["iac-ls"]["script"]))

    def test_fails_until_the_files_are_fixed_and_formatted(self) -> None:
        self.expect(self.run_job(), 1, "LastScanned")
        self.expect(self.execute("iac-ls", "--check", "--fix"), 0)
        self.expect(self.run_job(), 0)
        self.write("other/main.tf", UNFORMATTED)
        self.expect(self.run_job(), 1, "other/main.tf")
