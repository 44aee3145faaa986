//! Reading a folder, reusing what an earlier reading found.

use super::{Folder, Link, LinkTarget, Unreadable, may_dangle};
use crate::buffers::Buffers;
use crate::epochs::Epochs;
use crate::source::{EntryKind, FileSource, check_size, folded, is_absence};
use iac_model::{AutomaticVariables, FileKind, Source, SourceFile};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) const LOCK_FILE: &str = ".terraform.lock.hcl";

/// Up to this many files are read sooner than other threads could help.
const MAX_FILES_FOR_ONE_THREAD: usize = 4;

/// All that goes into a folder.
pub(crate) struct Reading<'a> {
    pub(crate) path: &'a Path,
    pub(crate) source: &'a dyn FileSource,
    pub(crate) buffers: &'a Buffers,
    pub(crate) epochs: &'a Epochs,
    pub(crate) earlier: Option<&'a Folder>,
}

/// Where a file's text comes from.
enum Origin<'a> {
    Source,
    Buffer(&'a Arc<str>),
    Unchanged(&'a Arc<SourceFile>),
    StillUnreadable(&'a Unreadable),
}

/// By file name.
type Origins<'a> = BTreeMap<OsString, Origin<'a>>;

impl<'a> Reading<'a> {
    pub(crate) fn folder(&self) -> Folder {
        let own_buffers = self.buffers.in_folder(self.path);
        let mut folder = Folder {
            path: self.path.to_owned(),
            files: Vec::new(),
            unreadable: Vec::new(),
            exists: true,
            lock_file: None,
            links: Vec::new(),
            called: Default::default(),
            epoch: self.epochs.of(self.path),
            buffers: own_buffers.cloned(),
            detected_engine: OnceLock::new(),
            modules: Default::default(),
            side_modules: Default::default(),
        };

        let mut origins = match self.earlier {
            Some(earlier) if self.only_buffers_changed(earlier) => carry_over(earlier, &mut folder),
            _ => self.list(&mut folder),
        };
        for (name, text) in own_buffers.into_iter().flat_map(|buffers| buffers.iter()) {
            if kind_of(name).is_some() {
                self.remove_other_spelling(name, &mut origins);
                origins.insert(name.clone(), Origin::Buffer(text));
                folder.exists = true;
            }
        }

        for file in self.files(origins) {
            match file {
                Ok(file) if file.path().ends_with(LOCK_FILE) => folder.lock_file = Some(file),
                Ok(file) => folder.files.push(file),
                Err(unreadable) => folder.unreadable.push(unreadable),
            }
        }
        folder
    }

    /// Where case is ignored, a buffer for `Main.tf` is the file `main.tf`, and not a second one.
    fn remove_other_spelling(&self, name: &OsStr, origins: &mut Origins) {
        if origins.contains_key(name) {
            return;
        }

        let mut names = origins.keys();
        if let Some(listed) = names.find(|listed| folded(listed) == folded(name)).cloned()
            && self.source.resolve(&self.path.join(name)).is_ok()
        {
            origins.remove(&listed);
        }
    }

    /// While buffers are only opened and typed in, the source need not be touched.
    fn only_buffers_changed(&self, earlier: &Folder) -> bool {
        let own_buffers = self.buffers.in_folder(self.path);
        let is_open = |name| own_buffers.is_some_and(|open| open.contains_key(name));
        let mut were_open = earlier.buffers.iter().flat_map(|buffers| buffers.keys());

        earlier.is_source_unchanged(self.epochs, self.buffers)
            && earlier.unreadable.iter().all(|file| file.path != self.path)
            && were_open.all(is_open)
    }

    fn list(&self, folder: &mut Folder) -> Origins<'a> {
        let mut origins = Origins::new();
        let entries = match self.source.list(self.path) {
            Ok(entries) => entries,
            Err(error) if is_absence(&error) => {
                folder.exists = false;
                return origins;
            }
            Err(error) => {
                let unreadable = Unreadable::new(self.path.to_owned(), &error);
                folder.unreadable.push(unreadable);
                return origins;
            }
        };

        for entry in entries {
            let name = Path::new(&entry.name);
            if kind_of(&entry.name).is_none() {
                continue;
            }

            // Terraform passes over a folder named like configuration, but fails on one that is
            // named like the variables that it loads.
            if entry.kind == EntryKind::Folder && AutomaticVariables::of(name).is_none() {
                continue;
            }

            let origin = match entry.kind {
                EntryKind::Link => self.follow_link(name, folder),
                _ => Some(Origin::Source),
            };
            if let Some(origin) = origin {
                origins.insert(entry.name, origin);
            }
        }
        origins
    }

    /// Notes a link in `folder`. It has no origin if Terraform would pass over it.
    fn follow_link(&self, name: &Path, folder: &mut Folder) -> Option<Origin<'a>> {
        let path = self.path.join(name);
        let file = match self.source.resolve(&path) {
            Ok(target) => target.path,
            Err(error) => {
                folder.links.push(Link { path, target: None });
                if is_absence(&error) && may_dangle(name) {
                    return None;
                }
                // Reading it will give the reason.
                return Some(Origin::Source);
            }
        };

        let origin = self
            .buffers
            .get(&file)
            .map_or(Origin::Source, Origin::Buffer);
        let holder = file.parent().unwrap_or(&file).to_owned();
        let target = Some(LinkTarget {
            epoch: self.epochs.of(&holder),
            buffers: self.buffers.in_folder(&holder).cloned(),
            folder: holder,
            file,
        });
        folder.links.push(Link { path, target });
        Some(origin)
    }

    fn files(&self, origins: Origins) -> Vec<Result<Arc<SourceFile>, Unreadable>> {
        let to_read = origins
            .values()
            .filter(|origin| matches!(origin, Origin::Source))
            .count();
        let file = |(name, origin): (&OsString, &Origin)| self.file(name, origin);

        if to_read > MAX_FILES_FOR_ONE_THREAD {
            origins.par_iter().map(file).collect()
        } else {
            origins.iter().map(file).collect()
        }
    }

    fn file(&self, name: &OsStr, origin: &Origin) -> Result<Arc<SourceFile>, Unreadable> {
        let source = match *origin {
            Origin::Unchanged(file) => return Ok(file.clone()),
            Origin::StillUnreadable(file) => return Err(file.clone()),
            Origin::Source => self.source.read_source(&self.path.join(name)),
            Origin::Buffer(text) => check_size(text.len() as u64)
                .map(|()| Source::new(self.path.join(name), text.clone())),
        };
        let source = source.map_err(|error| Unreadable::new(self.path.join(name), &error))?;

        let earlier = self.earlier.and_then(|folder| {
            if name == LOCK_FILE {
                folder.lock_file.as_ref()
            } else {
                folder.file(name)
            }
        });
        if let Some(earlier) = earlier
            && earlier.source.text == source.text
            && earlier.source.is_lossy == source.is_lossy
        {
            return Ok(earlier.clone());
        }

        let kind = kind_of(name).unwrap_or(FileKind::Generic);
        let file = SourceFile::parse(source, kind, earlier.map(Arc::as_ref));
        Ok(Arc::new(file))
    }
}

/// Takes over all that `earlier` learnt from the source.
fn carry_over<'a>(earlier: &'a Folder, folder: &mut Folder) -> Origins<'a> {
    folder.exists = earlier.exists;
    folder.links.clone_from(&earlier.links);
    folder.called.get_mut().clone_from(&earlier.called.lock());

    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_owned();
    let mut origins = Origins::new();
    for file in earlier.files.iter().chain(&earlier.lock_file) {
        origins.insert(name_of(file.path()), Origin::Unchanged(file));
    }
    for file in &earlier.unreadable {
        origins.insert(name_of(&file.path), Origin::StillUnreadable(file));
    }
    origins
}

fn kind_of(name: &OsStr) -> Option<FileKind> {
    if name == LOCK_FILE {
        Some(FileKind::Generic)
    } else {
        FileKind::of(Path::new(name))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Project, workspace};
    use std::sync::Arc;

    fn unreadable_names(project: &Project) -> Vec<String> {
        let folder = workspace().folder(&project.path(""));
        let paths = folder.unreadable.iter().map(|file| &file.path);
        paths
            .map(|path| path.file_name().unwrap().to_string_lossy().into_owned())
            .collect()
    }

    #[cfg(unix)]
    #[test]
    fn only_the_default_variable_files_may_be_dangling_links() {
        let project = Project::with(&[]);
        for name in [
            "terraform.tfvars",
            "terraform.tfvars.json",
            "x.auto.tfvars",
            "x.tf",
        ] {
            project.link(name, "nowhere");
        }

        assert_eq!(unreadable_names(&project), ["x.auto.tfvars", "x.tf"]);
    }

    #[test]
    fn a_folder_is_an_error_only_under_the_name_of_variables_that_load() {
        let project = Project::with(&[
            ("terraform.tfvars/a", ""),
            ("x.auto.tfvars/a", ""),
            ("x.tf/a", ""),
            ("x.tfvars/a", ""),
        ]);

        assert_eq!(
            unreadable_names(&project),
            ["terraform.tfvars", "x.auto.tfvars"]
        );
    }

    #[test]
    fn typing_keeps_the_other_files_and_the_older_snapshot() {
        let project = Project::with(&[("a.tf", "# a"), ("b.tf", "# b")]);
        let (a, b) = (project.path("a.tf"), project.path("b.tf"));
        let before = workspace();
        let untouched = before.file(&b).unwrap();

        let mut after = before.clone();
        after.open(&a, "# typed".into());

        assert_eq!(after.file(&a).unwrap().text(), "# typed");
        assert!(Arc::ptr_eq(&after.file(&b).unwrap(), &untouched));
        assert_eq!(before.file(&a).unwrap().text(), "# a");
    }

    #[cfg(unix)]
    #[test]
    fn a_linked_file_is_read_again_when_its_target_is_invalidated() {
        let project = Project::with(&[("shared/a.tf", "# old")]);
        project.link("a.tf", "shared/a.tf");
        let workspace = workspace();
        let text = || workspace.file(&project.path("a.tf")).unwrap();

        assert_eq!(text().text(), "# old");
        project.write(&[("shared/a.tf", "# new")]);
        workspace.invalidate(&project.path("shared"));
        assert_eq!(text().text(), "# new");
    }
}
