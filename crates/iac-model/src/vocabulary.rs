//! Short lists of words that the engines have built in, and the forms of providers' names.

/// The backends that Terraform has.
pub const BACKENDS: [&str; 14] = [
    "azurerm",
    "cloud",
    "consul",
    "cos",
    "gcs",
    "http",
    "inmem",
    "kubernetes",
    "local",
    "oci",
    "oss",
    "pg",
    "remote",
    "s3",
];

/// The backends that only releases before 1.3 have.
pub const RETIRED_BACKENDS: [&str; 7] = [
    "artifactory",
    "atlas",
    "azure",
    "etcd",
    "etcdv3",
    "manta",
    "swift",
];

/// The provisioners that only releases before 0.15 have.
pub const RETIRED_PROVISIONERS: [&str; 4] = ["chef", "habitat", "puppet", "salt-masterless"];

/// For each provisioner, the arguments of which it needs exactly one.
pub const PROVISIONER_CHOICES: [(&str, &[&str]); 2] = [
    ("file", &["source", "content"]),
    ("remote-exec", &["inline", "script", "scripts"]),
];

/// What a connection cannot do without.
pub const CONNECTION_HOST: &str = "host";

/// Names that no provider may give to its own settings.
pub const RESERVED_IN_PROVIDER: [&str; 5] =
    ["count", "depends_on", "source", "lifecycle", "locals"];

/// The key of an entry of `required_providers` that says where the provider comes from.
pub const REQUIREMENT_SOURCE: &str = "source";
/// The key that says which versions will do.
pub const REQUIREMENT_VERSION: &str = "version";
/// The key that lists the configurations that a caller passes in.
pub const REQUIREMENT_ALIASES: &str = "configuration_aliases";

/// The events on which actions run.
pub const ACTION_EVENTS: [&str; 4] = [
    "before_create",
    "after_create",
    "before_update",
    "after_update",
];

/// The events that Terraform 1.16 adds.
pub const NEWER_ACTION_EVENTS: [&str; 2] = ["before_destroy", "after_destroy"];

/// Whether a text can be a provider's namespace or type: letters and digits, with single dashes
/// between them. Other scripts are left to the engine.
pub fn is_provider_name(text: &str) -> bool {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || !character.is_ascii();

    text.split('-')
        .all(|word| !word.is_empty() && word.chars().all(is_allowed))
}

/// Whether a text is `TYPE`, `NAMESPACE/TYPE` or `HOST/NAMESPACE/TYPE`.
pub fn is_provider_source(text: &str) -> bool {
    let parts: Vec<&str> = text.split('/').collect();
    let (namespace, ty) = match parts[..] {
        [ty] => ("-", ty),
        [namespace, ty] => (namespace, ty),
        [host, namespace, ty] if !host.is_empty() => (namespace, ty),
        _ => return false,
    };

    // A dash stands for the namespace of a provider from before there were any.
    (namespace == "-" || is_provider_name(namespace))
        && is_provider_name(ty)
        && !ty.starts_with("terraform-")
}
