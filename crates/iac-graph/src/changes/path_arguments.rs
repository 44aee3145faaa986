//! Which of a provider's arguments name files. Schemas do not say.

use iac_model::{Address, Argument, Declaration, Dialect, Kind, Namespace};

/// Longer text is no path.
const MAX_PATH_LENGTH: usize = 4096;

/// A type, and its argument that names a file or folder which the provider reads.
const READ: [(&str, &str); 15] = [
    ("archive_file", "source_dir"),
    ("archive_file", "source_file"),
    ("aws_lambda_function", "filename"),
    ("aws_lambda_layer_version", "filename"),
    ("aws_s3_bucket_object", "source"),
    ("aws_s3_object", "source"),
    ("aws_synthetics_canary", "zip_file"),
    ("azurerm_storage_blob", "source"),
    ("azurerm_storage_share_file", "source"),
    ("google_storage_bucket_object", "source"),
    ("local_file", "filename"),
    ("local_file", "source"),
    ("local_sensitive_file", "filename"),
    ("local_sensitive_file", "source"),
    ("template_dir", "source_dir"),
];

/// The types that are known to read no file, whatever they are given.
const ONLY_KEEP_VALUES: [&str; 2] = ["null_resource", "terraform_data"];

/// The last words of names that usually hold a path.
const PATH_WORDS: [&str; 14] = [
    "chart",
    "context",
    "dir",
    "directory",
    "dockerfile",
    "file",
    "filename",
    "files",
    "folder",
    "path",
    "paths",
    "program",
    "script",
    "source",
];

/// What a provider does with the text of an argument.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathUse {
    /// It reads the file or folder.
    Read,
    /// It writes there, or only keeps the text.
    NotRead,
    /// The argument's name suggests a path.
    Likely,
    Unlikely,
}

impl PathUse {
    pub(super) fn of(block: Declaration, argument: &Argument) -> Self {
        let ty = block.address().ty.as_str();
        let name = argument.attribute.name.text.as_str();
        let is_direct = argument.path.is_empty();

        let is_output = match name {
            "output_path" => true,
            "filename" => block.kind() == Kind::Resource && ty.starts_with("local_"),
            _ => false,
        };
        if (is_output && makes_a_file(block)) || ONLY_KEEP_VALUES.contains(&ty) {
            Self::NotRead
        } else if is_direct && READ.contains(&(ty, name)) {
            Self::Read
        } else if name
            .rsplit('_')
            .next()
            .is_some_and(|word| PATH_WORDS.contains(&word))
        {
            Self::Likely
        } else {
            Self::Unlikely
        }
    }

    /// Whether the argument is a path even if its value is unknown: the provider is known to read
    /// it, or it is built on `path.module` or the like.
    pub(super) fn is_known_to_be_a_path(self, argument: &Argument) -> bool {
        let mut uses_path = false;
        argument.walk_values(&mut |expr, _, _| {
            if let Some((root, steps)) = expr.as_path() {
                let start = Address::of_path(&root.text, steps, Dialect::Configuration);
                uses_path |= start.address.namespace() == Some(Namespace::Path);
            }
        });

        self == Self::Read || (self == Self::Likely && uses_path)
    }
}

/// Whether a block writes a file from its own arguments.
pub(super) fn makes_a_file(block: Declaration) -> bool {
    match block.address().ty.as_str() {
        "archive_file" => true,
        "local_file" | "local_sensitive_file" => block.kind() == Kind::Resource,
        _ => false,
    }
}

/// Whether every plan runs a program for a block, which may read any file.
pub(super) fn runs_a_program(block: Declaration) -> bool {
    block.kind() == Kind::Data && matches!(block.address().ty.as_str(), "external" | "shell_script")
}

/// The parts of a text that could be paths: the whole of it, or a word of a command line.
pub(super) fn possible_paths(text: &str, path_use: PathUse) -> impl Iterator<Item = &str> {
    let text = if text.len() > MAX_PATH_LENGTH {
        ""
    } else {
        text
    };
    let words =
        text.split(|character: char| character.is_whitespace() || "\"'=".contains(character));

    std::iter::once(text).chain(words).filter(move |word| {
        let looks_like_one = path_use == PathUse::Likely || word.contains(['/', '.']);
        !word.is_empty() && looks_like_one && !word.contains("://") && !word.contains(['\n', '\0'])
    })
}
