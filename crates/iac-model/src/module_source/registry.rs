//! The address of a module in a registry.

use super::subfolder::{clean_path, leaves_package, split_subfolder};
use url::Host;

/// Where Terraform and OpenTofu look for a registry address that names no host.
const DEFAULT_REGISTRIES: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

/// Hosts whose addresses are Git repositories, even those shaped like a registry address.
const GIT_HOSTS: [&str; 2] = ["github.com", "bitbucket.org"];

/// The longest namespace, name or system in a registry address.
const MAX_NAME_LENGTH: usize = 64;

/// A module in a registry: `[host/]namespace/name/system[//subfolder]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegistryAddress {
    /// The host, if one is written: in lower-case ASCII, with its port unless that is 443.
    pub host: Option<String>,
    pub namespace: String,
    pub name: String,
    /// What the module is written for, such as `aws`.
    pub system: String,
    /// The cleaned path within the package, unless the module is at its top.
    pub subfolder: Option<String>,
}

impl RegistryAddress {
    /// The host that is written, or else the engine's own registry.
    pub fn host_for(&self, engine: crate::Engine) -> &str {
        let [terraform, tofu] = DEFAULT_REGISTRIES;
        self.host
            .as_deref()
            .unwrap_or(if engine == crate::Engine::Tofu {
                tofu
            } else {
                terraform
            })
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        if text.contains('?') {
            return None;
        }

        let (package, subfolder) = split_subfolder(text);
        let segments: Vec<&str> = package.split('/').collect();
        let (host, namespace, name, system) = match segments[..] {
            [namespace, name, system] => (None, namespace, name, system),
            [host, namespace, name, system] => {
                (Some(registry_host(host)?), namespace, name, system)
            }
            _ => return None,
        };
        if !is_registry_name(namespace) || !is_registry_name(name) || !is_system_name(system) {
            return None;
        }

        let subfolder = clean_path(subfolder);
        if leaves_package(&subfolder) {
            return None;
        }

        Some(Self {
            host,
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            system: system.to_owned(),
            subfolder: if subfolder.is_empty() {
                None
            } else {
                Some(subfolder)
            },
        })
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        let is_same_host = match (self.host.as_deref(), other.host.as_deref()) {
            (Some(host), None) | (None, Some(host)) => DEFAULT_REGISTRIES.contains(&host),
            (host, other_host) => host == other_host,
        };

        is_same_host
            && self.namespace == other.namespace
            && self.name == other.name
            && self.system == other.system
            && self.subfolder == other.subfolder
    }
}

/// The normal form of `host[:port]`, if a registry can be there.
pub fn registry_host(text: &str) -> Option<String> {
    let (name, port) = text.split_once(':').unwrap_or((text, "443"));
    let name = Host::parse(name).ok()?.to_string();
    let host = match port.parse::<u16>().ok()? {
        443 => name,
        port => format!("{name}:{port}"),
    };

    if !host.contains('.') || GIT_HOSTS.contains(&host.as_str()) {
        return None;
    }
    Some(host)
}

fn is_registry_name(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');

    (1..=MAX_NAME_LENGTH).contains(&text.len())
        && text.bytes().all(is_allowed)
        && !text.starts_with(['-', '_'])
        && !text.ends_with(['-', '_'])
}

fn is_system_name(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();

    (1..=MAX_NAME_LENGTH).contains(&text.len()) && text.bytes().all(is_allowed)
}
