//! Several files in one string, as the examples of rules and the tests of every layer write them.

const HEADER: &str = "#- ";

/// One file of such a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixtureFile<'a> {
    /// Relative, with `/` between its parts.
    pub path: &'a str,
    pub text: &'a str,
}

/// Splits a string in which a line `#- path` starts a file. What comes before the first such line
/// is `main.tf`. One line end at the very start is left out, so that a literal can open with one.
pub fn split_files(fixture: &str) -> Vec<FixtureFile<'_>> {
    let fixture = fixture.strip_prefix('\n').unwrap_or(fixture);
    let mut files = Vec::new();
    let (mut path, mut start, mut offset) = ("main.tf", 0, 0);

    for line in fixture.split_inclusive('\n') {
        if let Some(next_path) = line.strip_prefix(HEADER) {
            if offset > 0 {
                let text = &fixture[start..offset];
                files.push(FixtureFile { path, text });
            }
            path = next_path.trim();
            start = offset + line.len();
        }
        offset += line.len();
    }

    let text = &fixture[start..];
    files.push(FixtureFile { path, text });
    files
}
