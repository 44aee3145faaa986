"""The script that tries a release archive before it is published."""

from project import REPOSITORY, Outcome, ProjectTest


class TryingAnArchive(ProjectTest):
    """The archive holds the binary under test."""

    def try_archive(self, tag: str) -> Outcome:
        """Runs the script as the release workflow does for `tag`."""
        script = REPOSITORY / ".github/try-archive.sh"
        return self.execute("bash", script, self.release_archive(), GITHUB_REF_TYPE="tag", GITHUB_REF_NAME=tag)

    def test_a_working_binary_passes(self) -> None:
        self.expect(self.try_archive(f"v{self.version()}"), 0)

    def test_a_tag_of_another_version_fails(self) -> None:
        self.expect(self.try_archive("v999.0.0"), 1, "The tag is v999.0.0")
