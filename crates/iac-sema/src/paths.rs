//! Paths, by their names alone.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// Resolves `.` and `..` without looking for links.
pub fn normalize_path(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();

    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() || normal.has_root() => {
                normal.pop();
            }
            _ => normal.push(component),
        }
    }
    normal
}

/// The way from the folder `from` to `to`, with forward slashes as Terraform writes it.
pub fn relative_path(from: &Path, to: &Path) -> String {
    let Some(relative) = pathdiff::diff_paths(to, from) else {
        return to.display().to_string();
    };

    let text = relative.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    if text.is_empty() {
        ".".to_owned()
    } else {
        text
    }
}
