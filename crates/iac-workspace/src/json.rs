//! Reading the JSON that a user saved from `terraform ... -json > file`.

use crate::source::read_within;
use iac_schema::Schemas;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_JSON_SIZE: u64 = 256 << 20;

/// Why a file of JSON is of no use.
#[derive(Debug, thiserror::Error)]
pub enum JsonFileError {
    #[error("cannot read {}: {reason}", path.display())]
    Unreadable { path: PathBuf, reason: io::Error },
    #[error("{} is empty; the command that wrote it may have failed", path.display())]
    Empty { path: PathBuf },
    #[error("{} is not text in UTF-8, or in UTF-16 with a byte order mark", path.display())]
    NotText { path: PathBuf },
    #[error("{} is not the output of `{command}`: {reason}", path.display())]
    OtherContent {
        path: PathBuf,
        command: &'static str,
        reason: String,
    },
}

/// Why a file of schemas is of no use.
#[derive(Debug, thiserror::Error)]
pub enum SchemaError {
    #[error(transparent)]
    File(#[from] JsonFileError),
    #[error(
        "{} holds no provider's schema; run `providers schema -json` in an initialised root",
        path.display()
    )]
    NoProviders { path: PathBuf },
}

/// Reads a file or a pipe that holds the output of `command`, such as `show -json`.
///
/// What `parse` says of wrong content is shown to the user, so it should not quote values.
pub fn read_json<T, E: Into<Box<dyn std::error::Error>>>(
    path: &Path,
    command: &'static str,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T, JsonFileError> {
    let path = path.to_owned();
    let bytes = match std::fs::File::open(&path).and_then(|file| read_within(file, MAX_JSON_SIZE)) {
        Ok(bytes) => bytes,
        Err(reason) => return Err(JsonFileError::Unreadable { path, reason }),
    };

    // A byte order mark decides the encoding. Windows PowerShell redirects into UTF-16.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(JsonFileError::NotText { path });
    }
    if text.trim().is_empty() {
        return Err(JsonFileError::Empty { path });
    }

    let failure = match parse(&text) {
        Ok(parsed) => return Ok(parsed),
        Err(failure) => failure.into(),
    };

    let reason = failure.to_string();
    if failure
        .source()
        .is_some_and(|cause| cause.is::<iac_graph::TooLarge>())
    {
        return Err(JsonFileError::Unreadable {
            path,
            reason: io::Error::other(reason),
        });
    }
    Err(JsonFileError::OtherContent {
        path,
        command,
        reason,
    })
}

/// Reads a file that holds the output of `providers schema -json`, for at least one provider.
pub fn read_schemas(path: &Path) -> Result<Arc<Schemas>, SchemaError> {
    let schemas = read_any_schemas(path)?;
    if schemas.providers().next().is_none() {
        let path = path.to_owned();
        return Err(SchemaError::NoProviders { path });
    }

    Ok(Arc::new(schemas))
}

pub(crate) fn read_any_schemas(path: &Path) -> Result<Schemas, JsonFileError> {
    // Serde's own message quotes what it found, and the wrong file may be a state.
    read_json(path, "providers schema -json", |json| {
        Schemas::from_json(json).map_err(|error| {
            let problem = if error.is_data() {
                "it holds something else"
            } else {
                "it is not valid JSON"
            };
            format!(
                "{problem}, at line {}, column {}",
                error.line(),
                error.column()
            )
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    fn read(bytes: &[u8]) -> Result<String, JsonFileError> {
        let project = Project::with(&[]);
        let path = project.path("plan.json");
        std::fs::write(&path, bytes).unwrap();

        read_json(&path, "show -json", |text| serde_json::from_str(text))
    }

    #[test]
    fn every_encoding_that_a_shell_writes_is_read() {
        let marked = "\u{feff}\"é\"\r\n";
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();

        for bytes in ["\"é\"\n".as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(read(bytes).unwrap(), "é");
        }
    }

    #[test]
    fn a_useless_file_is_named_with_the_reason() {
        let cases: [(&[u8], &str); 4] = [
            (b"", "plan.json is empty"),
            (b"\xff\xfe\r\0\n\0", "plan.json is empty"),
            (b"PK\x03\x04\0\xff", "plan.json is not text"),
            (b"Error: x", "plan.json is not the output of `show -json`"),
        ];

        for (bytes, expected) in cases {
            let message = read(bytes).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn schemas_of_no_provider_are_refused() {
        let project = Project::with(&[
            ("none.json", r#"{"format_version":"1.0"}"#),
            (
                "empty.json",
                r#"{"format_version":"1.0","provider_schemas":{}}"#,
            ),
        ]);

        for name in ["none.json", "empty.json"] {
            let message = read_schemas(&project.path(name)).err().unwrap().to_string();
            assert!(message.contains(name), "{message}");
        }
    }
}
