//! Which tags a resource's `ignore_changes` covers, and the fix that makes it cover more.

use crate::diagnostic::Fix;
use iac_edit::Change;
use iac_model::{Declaration, Located, Location, Section, Slot};
use iac_syntax::{Expr, StepKind, quote};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// The working `ignore_changes` entries that bear on one argument of a resource, indexed by key.
#[derive(Default)]
pub struct IgnoredKeys<'a> {
    whole: Option<Located<'a, Expr>>,
    by_key: FxHashMap<SmolStr, Located<'a, Expr>>,
}

/// How much of an argument one entry covers.
enum Coverage {
    Whole,
    Key(SmolStr),
}

impl<'a> IgnoredKeys<'a> {
    /// `path` names the argument after any blocks around it, whose indexes are left aside.
    pub fn of(resource: Declaration<'a>, path: &[&str]) -> Self {
        let mut ignored = Self::default();
        let Some(argument) = resource.get(Slot::IgnoreChanges) else {
            return ignored;
        };

        let list = argument.value();
        if resource.ignores_all_changes() {
            ignored.whole = Some(list);
            return ignored;
        }

        for entry in list.node.as_tuple().unwrap_or_default() {
            match coverage(entry, path) {
                Some(Coverage::Whole) => {
                    ignored.whole = Some(list.with(entry));
                    break;
                }
                Some(Coverage::Key(key)) => {
                    ignored.by_key.entry(key).or_insert(list.with(entry));
                }
                None => {}
            }
        }
        ignored
    }

    /// The entry that covers the whole argument.
    pub fn whole(&self) -> Option<Location> {
        Some(self.whole?.location())
    }

    /// The first entry that covers a key.
    pub fn entry(&self, key: &str) -> Option<Location> {
        match self.by_key.get(key) {
            Some(entry) => Some(entry.location()),
            None => self.whole(),
        }
    }

    /// Whether any entry covers a key.
    pub fn covers(&self, key: &str) -> bool {
        self.whole.is_some() || self.by_key.contains_key(key)
    }
}

fn coverage(entry: &Expr, path: &[&str]) -> Option<Coverage> {
    let entry = entry.or_unquoted();
    let (root, steps) = entry.as_path()?;

    let mut rest = path.strip_prefix(&[root.text.as_str()])?;
    for name in steps.iter().filter_map(|step| step.name()) {
        rest = rest.strip_prefix(&[name.as_str()])?;
    }

    match steps.last().map(|step| &step.kind) {
        Some(StepKind::Index(index)) if rest.is_empty() => {
            Some(Coverage::Key(index.as_str()?.into()))
        }
        _ => Some(Coverage::Whole),
    }
}

/// The fix that adds to a resource's `ignore_changes`, making that and `lifecycle` if need be.
///
/// `entry` is in native syntax. Outside JSON it may be several entries with commas between them.
pub fn add_ignore_entry(title: &str, resource: Declaration, entry: &str) -> Option<Fix> {
    if resource.is_damaged() {
        return None;
    }

    let change = match resource.get(Slot::IgnoreChanges) {
        Some(list) if list.file.is_json => {
            Change::append_to_list(list.file, &list.node.value, &quote(entry)).ok()?
        }
        Some(list) => Change::append_to_list(list.file, &list.node.value, entry).ok()?,
        None => add_list(resource, entry)?,
    };
    Some(Fix::choice(title, change))
}

fn add_list(resource: Declaration, entry: &str) -> Option<Change> {
    let base = resource.base().nested();
    if base.file.is_json {
        return None;
    }

    let argument = format!("ignore_changes = [{entry}]");
    let change = match base.sections(Section::Lifecycle).next() {
        Some(lifecycle) => Change::add_items(base.file, &lifecycle.block.body, &argument),
        None => {
            let lifecycle = format!("\nlifecycle {{\n  {argument}\n}}");
            Change::add_items(base.file, &base.block.body, &lifecycle)
        }
    };
    change.ok()
}
