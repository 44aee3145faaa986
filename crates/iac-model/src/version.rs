//! Terraform's version constraints, whose `~>` and bare versions are not Cargo's.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub [u32; 3]);

/// The versions from `lowest` up to but not including `beyond`, less some.
#[derive(Clone, Debug)]
pub struct Constraint {
    lowest: Version,
    beyond: Version,
    excluded: Vec<Version>,
}

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        Self::with_precision(text).map(|(version, _)| version)
    }

    fn with_precision(text: &str) -> Option<(Self, usize)> {
        let release = text
            .trim()
            .trim_start_matches('v')
            .split(['-', '+'])
            .next()?;
        let parts: Vec<u32> = release
            .split('.')
            .map(|part| part.parse().ok())
            .collect::<Option<_>>()?;
        Some((
            Self(std::array::from_fn(|index| {
                parts.get(index).copied().unwrap_or(0)
            })),
            parts.len().min(3),
        ))
    }

    fn bumped(self, part: usize) -> Self {
        let mut parts = self.0;
        parts[part] = parts[part].saturating_add(1);
        parts[part + 1..].fill(0);
        Self(parts)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}.{}", self.0[0], self.0[1], self.0[2])
    }
}

impl Constraint {
    pub fn parse(text: &str) -> Option<Self> {
        let (zero, endless) = (Version([0; 3]), Version([u32::MAX; 3]));
        let mut all = Self {
            lowest: zero,
            beyond: endless,
            excluded: Vec::new(),
        };
        for clause in text.split(',').map(str::trim) {
            let number = clause.trim_start_matches(['<', '>', '=', '!', '~']);
            let (version, precision) = Version::with_precision(number)?;
            let (lowest, beyond) = match &clause[..clause.len() - number.len()] {
                "" | "=" => (version, version.bumped(2)),
                ">=" => (version, endless),
                ">" => (version.bumped(2), endless),
                "<=" => (zero, version.bumped(2)),
                "<" => (zero, version),
                "~>" => (version, version.bumped(precision.saturating_sub(2))),
                "!=" => {
                    all.excluded.push(version);
                    continue;
                }
                _ => return None,
            };
            (all.lowest, all.beyond) = (all.lowest.max(lowest), all.beyond.min(beyond));
        }
        Some(all)
    }

    pub fn admits(&self, version: Version) -> bool {
        self.lowest <= version && version < self.beyond && !self.excluded.contains(&version)
    }

    /// Whether every version that it admits is older than `version`.
    pub fn is_below(&self, version: Version) -> bool {
        self.beyond <= version
    }

    pub fn lowest(&self) -> Version {
        self.lowest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_admit_what_terraform_does() {
        for (constraint, inside, outside) in [
            ("~> 4.67", "4.99.0", "5.0.0"),
            ("~> 4.67.1", "4.67.9", "4.68.0"),
            ("~>4", "4.2.0", "5.0.0"),
            ("1.42", "1.42.0", "1.42.1"),
            (">= 3, < 6, != 5.1.0", "5.1.1", "5.1.0"),
            ("> 1.2.3", "1.2.4", "1.2.3"),
        ] {
            let admits = |version| {
                Constraint::parse(constraint)
                    .unwrap()
                    .admits(Version::parse(version).unwrap())
            };
            assert!(admits(inside) && !admits(outside), "{constraint}");
        }
    }
}
