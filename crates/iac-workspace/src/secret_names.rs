//! The names that give a secret away, for where no schema or variable says what is sensitive.

const CREDENTIAL_ENDINGS: [&str; 8] = [
    "password",
    "passphrase",
    "secret",
    "token",
    "access_key",
    "api_key",
    "private_key",
    "secret_key",
];

/// Whether a name ends as those of credentials do.
pub fn is_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    CREDENTIAL_ENDINGS
        .iter()
        .any(|ending| name.ends_with(ending))
}
