//! Providers' source addresses.

const PUBLIC_REGISTRIES: [&str; 3] = [
    "registry.terraform.io",
    "registry.opentofu.org",
    "terraform.io",
];

/// A provider's source address in lower case, without a public registry's host: `hashicorp/aws`.
pub fn short_source(source: &str) -> String {
    let source = source.to_lowercase();
    let parts: Vec<&str> = source.split('/').collect();

    match parts[..] {
        [name] => format!("hashicorp/{name}"),
        [host, namespace, name] if PUBLIC_REGISTRIES.contains(&host) => {
            format!("{namespace}/{name}")
        }
        _ => source,
    }
}
