//! The path of a module within its package.

/// Splits `package//subfolder`, which has no query. The slashes after a scheme do not count.
pub(super) fn split_subfolder(address: &str) -> (&str, &str) {
    let after_scheme = address.find("://").map_or(0, |index| index + "://".len());
    let Some(distance) = address[after_scheme..].find("//") else {
        return (address, "");
    };

    let separator = after_scheme + distance;
    (&address[..separator], &address[separator + "//".len()..])
}

/// Resolves `.` and `..` and drops spare slashes. The starting folder itself is empty.
pub(super) fn clean_path(path: &str) -> String {
    let mut segments: Vec<&str> = Vec::new();

    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => {
                segments.pop();
            }
            _ => segments.push(segment),
        }
    }

    segments.join("/")
}

pub(super) fn leaves_package(subfolder: &str) -> bool {
    subfolder.starts_with("../")
}
