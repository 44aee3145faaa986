//! The `source` of a module call, and whether it is the one that `init` recorded.
//!
//! `init` writes a source into `modules.json` in a normal form that differs a little between
//! engines and releases. So both spellings are parsed, and what they mean is compared.

mod registry;
mod shorthands;
mod subfolder;

pub use registry::{RegistryAddress, registry_host};

use crate::package::Package;
use percent_encoding::percent_decode_str;
use subfolder::clean_path;
use url::form_urlencoded;

/// Where a module call gets its module from.
#[derive(Clone, Debug)]
pub struct ModuleSource(Origin);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Origin {
    /// A cleaned path, relative to the calling module.
    Local(String),
    Registry(RegistryAddress),
    Remote(RemoteAddress),
    /// Text that no engine accepts.
    Malformed(String),
}

/// A module in a package that is fetched from a URL, with the URL's escapes decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
struct RemoteAddress {
    /// How the package is fetched, as in `git::`.
    getter: Option<String>,
    /// The URL up to its query, split at each slash: an escaped slash is not a separator.
    location: Vec<Vec<u8>>,
    /// Sorted by name. Values of one name keep their order, since the first one counts.
    query: Vec<(String, String)>,
    subfolder: String,
}

impl ModuleSource {
    /// Whether `iac-ls fetch` knows how to get a module from such a source.
    pub fn can_be_fetched(text: &str) -> bool {
        let has_transport =
            || Package::parse(text).is_some_and(|package| package.transport().is_some());
        Self::parse(text).registry().is_some() || has_transport()
    }

    /// Whether it is a relative path without the `./` that makes it one, as in `modules/network`.
    pub fn is_bare_path(&self) -> bool {
        let is_of_path = |character: char| character.is_alphanumeric() || "_-/".contains(character);

        match &self.0 {
            Origin::Malformed(text) => {
                text.starts_with(char::is_alphanumeric) && text.chars().all(is_of_path)
            }
            _ => false,
        }
    }

    /// Reads any text. A malformed source is neither local nor in a registry.
    pub fn parse(text: &str) -> Self {
        if is_local_path(text) {
            return Self(Origin::Local(clean_path(&text.replace('\\', "/"))));
        }

        if let Some(address) = RegistryAddress::parse(text) {
            return Self(Origin::Registry(address));
        }

        match RemoteAddress::parse(text) {
            Some(address) => Self(Origin::Remote(address)),
            None => Self(Origin::Malformed(text.to_owned())),
        }
    }

    /// Whether the module is read in place, from a path relative to its caller.
    ///
    /// An absolute path is not local: `init` installs it like any other package.
    pub fn is_local(&self) -> bool {
        matches!(self.0, Origin::Local(_))
    }

    /// Whether `recorded`, a `Source` in `modules.json`, is this source.
    pub fn is_installed_as(&self, recorded: &str) -> bool {
        match (&self.0, &Self::parse(recorded).0) {
            (Origin::Registry(written), Origin::Registry(recorded)) => written.is_same(recorded),
            (written, recorded) => written == recorded,
        }
    }

    /// The address, if the module comes from a registry.
    pub fn registry(&self) -> Option<&RegistryAddress> {
        match &self.0 {
            Origin::Registry(address) => Some(address),
            _ => None,
        }
    }
}

/// The engines refuse a bare `.` or `..`, but the folder that it means is plain.
fn is_local_path(text: &str) -> bool {
    let first_segment = text.split(['/', '\\']).next();
    matches!(first_segment, Some("." | ".."))
}

impl RemoteAddress {
    fn parse(text: &str) -> Option<Self> {
        let Package {
            getter,
            url: location,
            query,
            subfolder,
        } = Package::parse(text)?;
        let mut query: Vec<(String, String)> = form_urlencoded::parse(query.as_bytes())
            .into_owned()
            .collect();
        query.sort_by(|(name, _), (other_name, _)| name.cmp(other_name));

        Some(Self {
            getter,
            location: location
                .split('/')
                .map(|segment| percent_decode_str(segment).collect())
                .collect(),
            query,
            subfolder,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rows of `written => recorded` that `terraform validate` accepts.
    const SAME: &str = "
        acme/net/aws => registry.terraform.io/acme/net/aws
        acme/net/aws => acme/net/aws
        registry.terraform.io/acme/net/aws => acme/net/aws
        Registry.Example:443/acme/net/aws => registry.example/acme/net/aws
        registry.example:08443/acme/net/aws => registry.example:8443/acme/net/aws
        BÜCHER.example/acme/net/aws => bücher.example/acme/net/aws
        acme/net/aws//./modules/x/../y/ => registry.terraform.io/acme/net/aws//modules/y
        acme/net/aws// => registry.terraform.io/acme/net/aws
        github.com/acme/net => git::https://github.com/acme/net.git
        github.com/acme/net => github.com/acme/net
        github.com/acme/net.git/ => git::https://github.com/acme/net.git
        github.com/acme/net/aws => git::https://github.com/acme/net.git//aws
        github.com/acme/net/a//b?ref=v1 => git::https://github.com/acme/net.git//a/b?ref=v1
        github.com/acme/net/a//.. => git::https://github.com/acme/net.git//.
        github.com/acme/net?ref=fix/a => git::https://github.com/acme/net.git?ref=fix/a
        github.com/acme/net//a b => git::https://github.com/acme/net.git//a b
        git::github.com/acme/net => git::https://github.com/acme/net.git
        hg::github.com/acme/net => hg::https://github.com/acme/net.git
        bitbucket.org/acme/net//a?ref=v1 => git::https://bitbucket.org/acme/net.git//a?ref=v1
        git@git.example:acme/net => git::ssh://git@git.example/acme/net
        git::git@git.example:/acme/net.git//a => git::ssh://git@git.example/acme/net.git//a
        git@git.example:net?ref=a/b&depth=1 => git::ssh://git@git.example/net?depth=1&ref=a%2Fb
        git@git.example:a b/c%20d => git::ssh://git@git.example/a%20b/c%2520d
        git::ssh://git@git.example:22/net//a/ => git::ssh://git@git.example:22/net//a
        git::https://git.example/net//a?ref=b//c => git::https://git.example/net//a?ref=b//c
        https://files.example/net.zip//./a => https://files.example/net.zip//a
        www.googleapis.com/storage/v1/b/o.zip => gcs::https://www.googleapis.com/storage/v1/b/o.zip
        www.googleapis.com/storage/v1/b/o//a => gcs::https://www.googleapis.com/storage/v1/b/o//a
        s3.amazonaws.com/b/o.zip => s3::https://s3.amazonaws.com/b/o.zip
        s3-eu-west-1.amazonaws.com/b/o.zip => s3::https://s3-eu-west-1.amazonaws.com/b/o.zip
        b.s3.amazonaws.com/o.zip//a?version=1 => s3::https://s3.amazonaws.com/b/o.zip//a?version=1
        b.s3-eu-west-1.amazonaws.com/o.zip => s3::https://s3-eu-west-1.amazonaws.com/b/o.zip
        b.s3.eu-west-1.amazonaws.com/o.zip => s3::https://s3.eu-west-1.amazonaws.com/b/o.zip
        s3::b.s3.amazonaws.com/o.zip => s3::https://s3.amazonaws.com/b/o.zip
        /srv/my modules//net => file:///srv/my modules//net
        git::/srv/net?ref=v1 => git::file:///srv/net?ref=v1
        ./a/../b/ => ./b
        ../ => ./..
    ";

    /// Rows that only OpenTofu accepts.
    const SAME_FOR_TOFU: &str = "
        acme/net/aws => registry.opentofu.org/acme/net/aws
        registry.opentofu.org/acme/net/aws => acme/net/aws
    ";

    /// Rows that `terraform validate` refuses.
    const DIFFERENT: &str = "
        acme/net/aws => registry.example/acme/net/aws
        registry.example/acme/net/aws => acme/net/aws
        registry.terraform.io/acme/net/aws => registry.opentofu.org/acme/net/aws
        registry.example:8443/acme/net/aws => registry.example/acme/net/aws
        acme/net/aws => big-acme/net/aws
        acme/net/aws => Acme/net/aws
        acme/net/aws => acme/dns/aws
        acme/net/aws => acme/net/google
        acme/net/aws => acme/net/aws//modules/x
        github.com/acme/net?ref=v1 => git::https://github.com/acme/net.git?ref=v2
        github.com/acme/net?ref=v1.2 => git::https://github.com/acme/net.git?ref=v1-2
        github.com/acme/net?ref=Main => git::https://github.com/acme/net.git?ref=main
        github.com/acme/net?ref=a/b => git::https://github.com/acme/net.git//b?ref=a
        github.com/acme/net => git::https://github.com/acme/net.git?ref=v1
        github.com/acme/net => git::ssh://git@github.com/acme/net.git
        git@git.example:net => git::ssh://git@git.example/net.git
        git@git.example:net => git::ssh://git@other.git.example/net
        git@git.example:net?ref=a+b => git::ssh://git@git.example/net?ref=a%2Bb
        git@git.example:net?ref=a&ref=b => git::ssh://git@git.example/net?ref=b&ref=a
        https://files.example/net => git::https://files.example/net
        https://files.example/a%2Fb => https://files.example/a/b
        https://files.example/a//b => https://files.example/a/b
        https://files.example/a//b c => https://files.example/a//b%20c
        b.s3.amazonaws.com/o.zip => s3::https://s3.amazonaws.com/c/o.zip
        b.s3.eu-west-1.amazonaws.com/o.zip => s3::https://s3.eu-west-2.amazonaws.com/b/o.zip
        /net => file:///srv/net
        ./net => ../net
    ";

    fn check(table: &str, is_same: bool) {
        for row in table.trim().lines() {
            let (written, recorded) = row.trim().split_once(" => ").unwrap();
            let source = ModuleSource::parse(written);

            assert!(!matches!(source.0, Origin::Malformed(_)), "{row}");
            assert_eq!(source.is_installed_as(recorded), is_same, "{row}");
        }
    }

    #[test]
    fn every_spelling_matches_what_init_records() {
        check(SAME, true);
        check(SAME_FOR_TOFU, true);
    }

    #[test]
    fn a_source_that_only_looks_alike_does_not_match() {
        check(DIFFERENT, false);
    }

    #[test]
    fn only_relative_paths_are_local() {
        for text in ["./a", "../a", r".\a", r"..\a", ".", ".."] {
            assert!(ModuleSource::parse(text).is_local(), "{text}");
        }
        for text in ["a", "a/b", ".a/b", "/a", r"C:\a", "git::./a", ""] {
            assert!(!ModuleSource::parse(text).is_local(), "{text}");
        }
    }

    #[test]
    fn a_registry_address_has_its_parts() {
        let source = ModuleSource::parse("Registry.Example:8443/acme/net/aws//modules/./x/");
        let expected = RegistryAddress {
            host: Some("registry.example:8443".into()),
            namespace: "acme".into(),
            name: "net".into(),
            system: "aws".into(),
            subfolder: Some("modules/x".into()),
        };
        assert_eq!(source.registry(), Some(&expected));

        let source = ModuleSource::parse("acme/net/aws");
        let address = source.registry().unwrap();
        assert_eq!((&address.host, &address.subfolder), (&None, &None));
    }

    #[test]
    fn other_sources_of_that_shape_are_in_no_registry() {
        for text in [
            "./net/aws",
            "github.com/acme/net/aws",
            "bitbucket.org/acme/net/aws",
            "localhost/acme/net/aws",
            "registry.example/net/aws",
            "acme/net/AWS",
            "acme/net-/aws",
            "acme/net/aws?ref=v1",
            "acme/net/aws//a?ref=v1",
            "acme/net/aws//../a",
        ] {
            assert_eq!(ModuleSource::parse(text).registry(), None, "{text}");
        }
    }

    #[test]
    fn a_malformed_source_matches_only_itself() {
        for text in [
            "",
            "?",
            "::",
            "git::",
            "://",
            "é//é?é",
            "github.com/a",
            "git@",
            "%",
            "googleapis.com/",
            "a.b.c.d.amazonaws.com/e",
        ] {
            let source = ModuleSource::parse(text);

            assert!(source.is_installed_as(text), "{text}");
            assert!(!source.is_installed_as("net"), "{text}");
        }
    }
}
