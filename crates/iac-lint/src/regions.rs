//! A set of stretches of files.

use iac_model::{Location, Source};
use iac_syntax::Span;
use std::ffi::OsStr;
use std::sync::Arc;

/// Stretches of files, which may overlap.
pub(crate) struct Regions {
    /// In order. Each end is the furthest of any stretch up to there in its file.
    sorted: Vec<Location>,
}

impl Regions {
    /// Whether the location starts within one of the stretches.
    pub(crate) fn hold(&self, location: &Location) -> bool {
        let (file, start) = (path_of(&location.source), location.span.start);
        let starts_by_then =
            |region: &Location| (path_of(&region.source), region.span.start) <= (file, start);

        let earlier = &self.sorted[..self.sorted.partition_point(starts_by_then)];
        earlier
            .last()
            .is_some_and(|region| path_of(&region.source) == file && start < region.span.end)
    }
}

impl FromIterator<Location> for Regions {
    fn from_iter<I: IntoIterator<Item = Location>>(locations: I) -> Self {
        let mut sorted: Vec<Location> = locations.into_iter().collect();
        sorted.sort_by(|left, right| order(left).cmp(&order(right)));

        for index in 1..sorted.len() {
            let previous = &sorted[index - 1];
            if path_of(&previous.source) == path_of(&sorted[index].source) {
                sorted[index].span.end = sorted[index].span.end.max(previous.span.end);
            }
        }
        Self { sorted }
    }
}

fn order(location: &Location) -> (&OsStr, Span) {
    (path_of(&location.source), location.span)
}

fn path_of(source: &Arc<Source>) -> &OsStr {
    source.path.as_os_str()
}
