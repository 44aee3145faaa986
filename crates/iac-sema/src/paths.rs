//! Paths, by their names alone.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// Resolves `.` and `..` without looking for links, and gives a drive or a share its one spelling.
pub fn normalize_path(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());

    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() || normal.has_root() => {
                normal.pop();
            }
            Component::Prefix(prefix) if let Some(text) = prefix.as_os_str().to_str() => {
                normal.push(plain_prefix(text))
            }
            _ => normal.push(component),
        }
    }

    normal
}

/// Editors, git and Windows itself each spell the start of a path in their own way, and caches
/// compare paths as text.
fn plain_prefix(prefix: &str) -> String {
    let prefix = prefix.replace('/', r"\");

    let drive = prefix.strip_prefix(r"\\?\").unwrap_or(&prefix);
    if let [_, b':'] = drive.as_bytes() {
        return drive.to_ascii_uppercase();
    }

    let share = prefix
        .strip_prefix(r"\\?\UNC\")
        .or(prefix.strip_prefix(r"\\"));
    match share.and_then(|share| share.split_once('\\')) {
        // A URI has the name of the server in lower case.
        Some((server, share)) => format!(r"\\{}\{share}", server.to_ascii_lowercase()),
        None => prefix,
    }
}

/// A path as Terraform and Terragrunt write it on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The way from the folder `from` to `to`, with forward slashes as Terraform writes it.
pub fn relative_path(from: &Path, to: &Path) -> String {
    let Some(relative) = pathdiff::diff_paths(to, from) else {
        return to.display().to_string();
    };

    let text = with_slashes(&relative);
    if text.is_empty() {
        ".".to_owned()
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_or_a_share_has_one_spelling() {
        for (written, plain) in [
            ("c:", "C:"),
            (r"\\?\c:", "C:"),
            (r"\\?\UNC\WSL.localhost\Debian", r"\\wsl.localhost\Debian"),
            ("//Server/share", r"\\server\share"),
            (r"\\?\Volume{A}", r"\\?\Volume{A}"),
        ] {
            assert_eq!(plain_prefix(written), plain);
        }
    }

    #[cfg(windows)]
    #[test]
    fn a_whole_path_of_windows_is_normalised() {
        assert_eq!(
            normalize_path("c:/a/./b/../d".as_ref()).as_os_str(),
            r"C:\a\d"
        );
        assert_eq!(
            normalize_path(r"\\?\UNC\Host\s\a".as_ref()).as_os_str(),
            r"\\host\s\a"
        );
        assert_eq!(
            relative_path(r"C:\a".as_ref(), r"c:\b\d".as_ref()),
            "../b/d"
        );
        assert_eq!(relative_path(r"C:\a".as_ref(), r"D:\b".as_ref()), "D:/b");
    }
}
