//! The embedded releases that stand for the versions which a provider may have.

use super::limits::Limit;
use iac_model::{Constraint, Version};
use iac_schema::{Provider, Schemas};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// How far a schema can be trusted to describe the release that `init` would install.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Trust {
    /// Embedded, and of a major version that is not the one in use.
    OtherVersion,
    /// Embedded, and allowed, but the release in use may be newer than any that we know.
    Admitted,
    /// Embedded, and of that release or a close later one, but not sure to be exact.
    Close,
    /// Embedded, and exact for that release.
    Settled,
    /// From the user's own providers.
    Exact,
}

/// An embedded release.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub version: Version,
    pub provider: Provider<'static>,
}

/// Which of the releases that stand for a provider is asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Witness {
    /// The one nearest to what `init` would install.
    Primary,
    Oldest,
    Newest,
}

/// The embedded releases that stand for one provider of a unit.
pub struct Releases {
    pub limit: Limit,
    pub trust: Trust,
    /// The one nearest to what `init` would install.
    pub primary: Candidate,
    /// Those that are allowed, and the neighbours of an allowed one that we lack. Oldest first.
    /// A mistake is certain only if it is one in all of them.
    pub witnesses: Vec<Candidate>,
    /// Allowed or not, oldest first.
    pub all: Vec<Candidate>,
}

/// Every embedded release of a provider, oldest first.
pub fn known_releases(source: &str) -> Vec<Candidate> {
    static READ: LazyLock<Mutex<FxHashMap<String, Vec<Candidate>>>> = LazyLock::new(Mutex::default);

    let mut read = READ.lock();
    read.entry(source.to_owned())
        .or_insert_with(|| read_releases(source))
        .clone()
}

fn read_releases(source: &str) -> Vec<Candidate> {
    let releases = Schemas::embedded()
        .provider(source)
        .into_iter()
        .flat_map(Provider::releases);
    let candidate = |provider: Provider<'static>| {
        let version = Version::parse(provider.release().version)?;
        Some(Candidate { version, provider })
    };
    releases.filter_map(candidate).collect()
}

impl Candidate {
    /// The first version that it does not describe.
    fn end(self) -> Version {
        if self.provider.release().ends_major {
            self.version.next_major()
        } else {
            self.version.next_patch()
        }
    }

    /// It is the last patch that we have of its minor version, and stands for the earlier ones.
    fn is_allowed_by(self, constraint: &Constraint) -> bool {
        let [major, minor, _] = self.version.0;
        constraint.lowest() < self.version.next_minor()
            && !constraint.is_below(Version([major, minor, 0]))
    }

    /// Whether the newest version that a constraint allows has its major version.
    fn has_major_of(self, constraint: &Constraint) -> bool {
        let major = self.version.major();
        !constraint.is_below(Version([major, 0, 0]))
            && constraint.is_below(self.version.next_major())
    }
}

impl Releases {
    /// `None` for a provider that is not embedded.
    pub(super) fn choose(source: &str, limit: Limit) -> Option<Self> {
        let all = known_releases(source);
        let constraint = &limit.constraint;
        let mut witnesses: Vec<Candidate> = all
            .iter()
            .copied()
            .filter(|known| known.is_allowed_by(constraint))
            .collect();

        // The releases on either side of the newest allowed version.
        let top = witnesses.last().copied();
        let is_after = |known: &&Candidate| {
            !known.is_allowed_by(constraint) && constraint.is_below(known.version)
        };
        let after = all.iter().find(is_after).copied();
        let before = all.iter().rfind(|known| !is_after(known)).copied();
        let in_major =
            |known: Option<Candidate>| known.filter(|known| known.has_major_of(constraint));

        let (primary, mut trust) = match (top, in_major(before), in_major(after)) {
            _ if constraint.is_empty() => (*all.last()?, Trust::OtherVersion),
            (Some(top), ..) if constraint.is_below(top.end()) => (top, Trust::Settled),
            (_, Some(before), Some(after)) => {
                if top.is_none() {
                    witnesses.push(before);
                }
                witnesses.push(after);
                let is_later_patch = constraint.is_below(before.version.next_minor());
                (if is_later_patch { before } else { after }, Trust::Settled)
            }
            (_, None, Some(after)) => (after, Trust::Close),
            (_, Some(before), None) => (before, Trust::Admitted),
            (Some(top), ..) if after.is_none() && !top.provider.release().is_superseded => {
                (top, Trust::Admitted)
            }
            _ => (before.or(after)?, Trust::OtherVersion),
        };

        if witnesses
            .iter()
            .all(|witness| witness.version != primary.version)
        {
            witnesses.push(primary);
        }
        if trust == Trust::Settled && !primary.provider.release().is_exact {
            trust = Trust::Close;
        }

        Some(Self {
            limit,
            trust,
            primary,
            witnesses,
            all,
        })
    }

    /// Whether the primary release is later than any that is allowed.
    pub fn is_ahead(&self) -> bool {
        !self.primary.is_allowed_by(&self.limit.constraint)
            && self.limit.constraint.is_below(self.primary.version)
    }

    /// The release to ask about a type: the oldest or newest witness that has it.
    pub fn witness(&self, witness: Witness, keyword: &str, ty: &str) -> Candidate {
        let mut with_type = self
            .witnesses
            .iter()
            .filter(|known| known.provider.block(keyword, ty).is_some());
        let found = match witness {
            Witness::Primary => None,
            Witness::Oldest => with_type.next(),
            Witness::Newest => with_type.next_back(),
        };
        found.copied().unwrap_or(self.primary)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choice(source: &str, constraint: &str) -> (String, Trust) {
        let limit = Limit {
            constraint: Constraint::parse(constraint).unwrap(),
            ..Limit::default()
        };
        let releases = Releases::choose(source, limit).unwrap();
        (releases.primary.version.to_string(), releases.trust)
    }

    #[test]
    fn the_release_that_init_would_install_is_chosen() {
        for (constraint, version, trust) in [
            ("~> 5.0", "5.100.0", Trust::Settled),
            (">= 3.0, < 5", "4.67.0", Trust::Settled),
            ("5.31.0", "5.31.0", Trust::Settled),
            ("5.32.0", "5.32.1", Trust::Settled),
            ("~> 5.31.0", "5.31.0", Trust::Settled),
            ("5.40.0", "5.43.0", Trust::Settled),
            ("5.3.0", "5.16.0", Trust::Close),
            ("~> 3.0", "3.74.1", Trust::Admitted),
            ("3.76.1", "3.74.1", Trust::Admitted),
            ("~> 2.0", "3.0.0", Trust::OtherVersion),
        ] {
            assert_eq!(
                choice("hashicorp/aws", constraint),
                (version.into(), trust),
                "{constraint}"
            );
        }
    }

    #[test]
    fn a_release_newer_than_ours_is_never_settled() {
        for (constraint, trust) in [
            (">= 4.0", Trust::Admitted),
            ("~> 6.0", Trust::Admitted),
            ("6.999.0", Trust::Admitted),
            ("~> 99.0", Trust::OtherVersion),
            ("> 6.0, < 5.0", Trust::OtherVersion),
        ] {
            assert_eq!(choice("hashicorp/aws", constraint).1, trust, "{constraint}");
        }
    }

    #[test]
    fn a_release_that_was_read_from_its_source_is_not_settled() {
        assert_eq!(
            choice("hashicorp/azurerm", "3.100.0"),
            ("3.100.0".into(), Trust::Close)
        );
    }

    #[test]
    fn an_old_major_version_does_not_stand_for_the_current_one() {
        assert_eq!(
            choice("cloudflare/cloudflare", ">= 2.0").1,
            Trust::OtherVersion
        );
        assert_eq!(choice("cloudflare/cloudflare", "~> 2.0").1, Trust::Admitted);
    }
}
