//! Reading the source of a package, and the URL that each shorthand stands for.

use super::subfolder::{clean_path, leaves_package, split_subfolder};
use crate::package::Package;

/// The URL that a shorthand stands for, and the getter that it implies.
struct Expansion {
    getter: Option<&'static str>,
    url: String,
}

impl Package {
    /// Reads a source that is neither local nor in a registry.
    pub fn parse(text: &str) -> Option<Self> {
        let (forced_getter, address) = split_getter(text);
        let (address, query) = address.split_once('?').unwrap_or((address, ""));
        let (package, written_subfolder) = split_subfolder(address);

        // A shorthand may imply a subfolder, which the written one is then inside of.
        let expansion = expand(package)?;
        let (location, implied_subfolder) = split_subfolder(&expansion.url);
        let subfolder = clean_path(&format!("{implied_subfolder}/{written_subfolder}"));
        if leaves_package(&subfolder) {
            return None;
        }

        Some(Self {
            getter: forced_getter.or(expansion.getter).map(str::to_owned),
            url: location.to_owned(),
            query: query.to_owned(),
            subfolder,
        })
    }
}

/// Splits `git::address` into the getter and the address.
fn split_getter(text: &str) -> (Option<&str>, &str) {
    if let Some((getter, address)) = text.split_once("::")
        && !getter.is_empty()
        && getter.bytes().all(|byte| byte.is_ascii_alphanumeric())
    {
        return (Some(getter), address);
    }

    (None, text)
}

/// The URL of a package whose address has no query. The order of the shorthands is the engines'.
fn expand(package: &str) -> Option<Expansion> {
    let (getter, url) = if has_scheme(package) {
        (None, package.to_owned())
    } else if let Some(path) = package.strip_prefix("github.com/") {
        (Some("git"), github_url(path)?)
    } else if let Some(url) = ssh_url(package) {
        (Some("git"), url)
    } else if package.starts_with("bitbucket.org/") {
        (
            Some("git"),
            format!("https://{}.git", without_git_suffix(package)),
        )
    } else if package.contains("googleapis.com/") {
        (Some("gcs"), gcs_url(package)?)
    } else if package.contains(".amazonaws.com/") {
        (Some("s3"), s3_url(package)?)
    } else if package.starts_with('/') {
        (None, format!("file://{package}"))
    } else if package.starts_with(r"\\") {
        (None, format!("file://{}", package.replace('\\', "/")))
    } else {
        return None;
    };

    Some(Expansion { getter, url })
}

/// A Windows drive letter counts as a scheme, as it does for the engines.
fn has_scheme(text: &str) -> bool {
    let Some((scheme, _)) = text.split_once(':') else {
        return false;
    };
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');

    scheme.starts_with(|first: char| first.is_ascii_alphabetic()) && scheme.bytes().all(is_allowed)
}

/// From `owner/repository[/subfolder]`.
fn github_url(path: &str) -> Option<String> {
    let (owner, rest) = path.split_once('/')?;
    let (repository, subfolder) = rest.split_once('/').unwrap_or((rest, ""));
    let repository = without_git_suffix(repository);

    Some(format!(
        "https://github.com/{owner}/{repository}.git//{subfolder}"
    ))
}

fn without_git_suffix(repository: &str) -> &str {
    repository.strip_suffix(".git").unwrap_or(repository)
}

/// From `git@host:path`. No other user name has this shorthand.
fn ssh_url(package: &str) -> Option<String> {
    let (host, path) = package.strip_prefix("git@")?.split_once(':')?;

    // This path is not part of a URL yet, so a percent sign in it stands for itself.
    let path = path.strip_prefix('/').unwrap_or(path).replace('%', "%25");

    Some(format!("ssh://git@{host}/{path}"))
}

/// From `host/storage/version/bucket/object`, whose first two segments make no difference.
fn gcs_url(package: &str) -> Option<String> {
    let segments: Vec<&str> = package.splitn(5, '/').collect();
    let [_, _, version, bucket, object] = segments[..] else {
        return None;
    };

    Some(format!(
        "https://www.googleapis.com/storage/{version}/{bucket}/{object}"
    ))
}

/// From `host/path`. A bucket that is named in the host moves to the path.
fn s3_url(package: &str) -> Option<String> {
    let (host, path) = package.split_once('/')?;
    let labels: Vec<&str> = host.split('.').collect();

    let url = match labels[..] {
        [endpoint, _, _] => format!("https://{endpoint}.amazonaws.com/{path}"),
        [bucket, endpoint, _, _] => format!("https://{endpoint}.amazonaws.com/{bucket}/{path}"),
        [bucket, "s3", region, _, _] => {
            format!("https://s3.{region}.amazonaws.com/{bucket}/{path}")
        }
        _ => return None,
    };
    Some(url)
}
