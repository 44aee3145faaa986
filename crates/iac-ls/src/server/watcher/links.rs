//! The symbolic links on the way to a path, and the paths that a change behind one affects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// How a path is resolved. No path in it has a link among its folders.
#[derive(Default)]
pub(super) struct Route {
    pub(super) links: Vec<PathBuf>,
    /// Where it leads, whether or not anything is there.
    pub(super) end: PathBuf,
}

/// For each link and each place behind one, the paths that were seen to pass or end there.
#[derive(Default)]
pub(super) struct Aliases(BTreeMap<PathBuf, BTreeSet<PathBuf>>);

impl Route {
    pub(super) fn to(path: &Path) -> Self {
        let mut route = Self::default();
        route.follow(path);

        // Windows gives the target of a junction in a spelling of its own.
        for place in route.links.iter_mut().chain([&mut route.end]) {
            *place = iac_sema::normalize_path(place);
        }
        route
    }

    fn follow(&mut self, path: &Path) {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => {
                    self.end.pop();
                }
                _ => self.end.push(component),
            }

            if self.links.len() < MAX_LINKS
                && let Ok(target) = self.end.read_link()
            {
                self.links.push(self.end.clone());
                self.end.pop();
                self.follow(&target);
            }
        }
    }
}

impl Aliases {
    /// Says whether any of this is new.
    pub(super) fn add(&mut self, spelt: &Path, route: &Route) -> bool {
        let mut is_new = false;
        for place in route.links.iter().chain([&route.end]) {
            if place != spelt {
                let paths = self.0.entry(place.clone()).or_default();
                is_new |= paths.insert(spelt.to_owned());
            }
        }
        is_new
    }

    /// Every path at which something may be different after a change at the real path `changed`.
    pub(super) fn spellings(&self, changed: PathBuf) -> BTreeSet<PathBuf> {
        let mut spellings = BTreeSet::new();

        if let (Some(folder), Some(name)) = (changed.parent(), changed.file_name()) {
            for alias in self.0.get(folder).into_iter().flatten() {
                spellings.insert(alias.join(name));
            }
        }

        let from_here = self.0.range(changed.clone()..);
        for (_, paths) in from_here.take_while(|(place, _)| place.starts_with(&changed)) {
            spellings.extend(paths.iter().cloned());
        }

        spellings.insert(changed);
        spellings
    }
}
