//! What each kind of JSON file holds: which properties are blocks, and how its strings are read.
//!
//! JSON does not mark blocks, so these tables list the language's own. A provider's blocks stay
//! objects, which hold the same references. A body is known by the type of its block, its `parent`.

/// The kind of file that a JSON text is read as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JsonDialect {
    /// `.tf.json`: properties may be blocks, and strings are templates.
    Configuration,
    /// `.tfvars.json`: only literal values.
    Values,
    /// `.tftest.json` and `.tofutest.json`: like a configuration, with the blocks of test files.
    Test,
    /// `terragrunt.hcl.json`.
    Terragrunt,
}

/// How the strings of an argument are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strings {
    Literal,
    Template,
    /// As bare code: a keyword, an address or a type.
    Expression,
}

/// The top level of a file that holds blocks.
const FILE: &str = "";
/// The top level of a file of values.
const VALUES: &str = "values";
/// Any body whose schema is a provider's.
pub(super) const CONTENT: &str = "content";

impl JsonDialect {
    /// The `parent` of a file's top-level properties.
    pub(super) fn top_level(self) -> &'static str {
        match self {
            Self::Configuration | Self::Test | Self::Terragrunt => FILE,
            Self::Values => VALUES,
        }
    }

    /// The number of labels, if `name` is a block inside a `parent` block.
    pub(super) fn block_labels(self, parent: &str, name: &str) -> Option<usize> {
        match self {
            Self::Configuration | Self::Values => configuration_labels(parent, name),
            Self::Test => test_labels(parent, name),
            Self::Terragrunt => terragrunt_labels(parent, name),
        }
    }

    /// Whether a `parent` block may hold blocks that only its provider knows.
    pub(super) fn has_provider_blocks(self, parent: &str) -> bool {
        self.block_labels(parent, "dynamic").is_some()
    }

    /// How to read the strings of the argument `name` of a `parent` block.
    pub(super) fn strings(self, parent: &str, name: &str) -> Strings {
        match self {
            Self::Configuration | Self::Values => configuration_strings(parent, name),
            Self::Test => test_strings(parent, name),
            Self::Terragrunt => Strings::Template,
        }
    }
}

fn configuration_labels(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        (FILE, "resource" | "data" | "ephemeral" | "action") | ("check", "data") => Some(2),
        (FILE, "variable" | "output" | "module" | "provider" | "check") => Some(1),
        (FILE, _) => Some(0),
        ("terraform", "backend" | "provider_meta")
        | ("resource" | "removed", "provisioner")
        | ("resource" | "data" | "ephemeral" | "provider", "dynamic")
        | ("provisioner" | "config" | CONTENT, "dynamic") => Some(1),
        ("terraform", "required_providers" | "cloud" | "encryption")
        | ("resource" | "data" | "ephemeral" | "module" | "removed", "lifecycle")
        | ("resource" | "data" | "ephemeral" | "module" | "provider", "_")
        | ("resource" | "provisioner" | "removed", "connection")
        | ("lifecycle", "precondition" | "postcondition" | "action_trigger")
        | ("output", "precondition")
        | ("variable", "validation")
        | ("check", "assert")
        | ("action", "config")
        | ("dynamic", CONTENT) => Some(0),
        _ => None,
    }
}

fn configuration_strings(parent: &str, name: &str) -> Strings {
    match (parent, name) {
        ("resource" | "data" | "ephemeral" | "module" | "output", "depends_on")
        | ("resource" | "data" | "ephemeral" | "action" | "import", "provider")
        | ("module", "providers")
        | ("variable" | "output", "type")
        | ("moved" | "removed" | "import", "from" | "to")
        | ("lifecycle", "replace_triggered_by")
        | ("action_trigger", "actions" | "events")
        | ("provisioner", "when" | "on_failure")
        | ("dynamic", "iterator") => Strings::Expression,
        (VALUES | "variable" | "terraform" | "backend" | "cloud", _)
        | ("required_providers" | "provider_meta", _)
        | ("output", "description")
        | ("lifecycle", "ignore_changes") => Strings::Literal,
        _ => Strings::Template,
    }
}

fn terragrunt_labels(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        (FILE, "dependency" | "generate" | "feature")
        | ("terraform", "extra_arguments" | "before_hook" | "after_hook" | "error_hook")
        | ("errors", "retry" | "ignore") => Some(1),
        // An include may lack its label. One that has it becomes an argument of that name.
        (FILE, "include" | "locals" | "terraform" | "remote_state" | "dependencies")
        | (FILE, "exclude" | "errors" | "engine" | "catalog") => Some(0),
        _ => None,
    }
}

fn test_labels(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        (FILE, "run" | "variable" | "provider" | "mock_provider")
        | ("run", "backend")
        | ("mock_provider", "mock_resource" | "mock_data") => Some(1),
        (FILE, _)
        | ("run", "plan_options" | "variables" | "module" | "assert" | "override_module")
        | ("run" | "mock_provider", "override_resource" | "override_data") => Some(0),
        _ if is_as_in_configuration(parent) => configuration_labels(parent, name),
        _ => None,
    }
}

fn test_strings(parent: &str, name: &str) -> Strings {
    match (parent, name) {
        ("run", "command" | "expect_failures" | "providers")
        | ("plan_options", "mode" | "replace" | "target")
        | ("mock_provider" | "mock_resource" | "mock_data", "override_during")
        | ("override_resource" | "override_data" | "override_module", "override_during")
        | ("override_resource" | "override_data" | "override_module", "target") => {
            Strings::Expression
        }
        _ if is_as_in_configuration(parent) => configuration_strings(parent, name),
        _ => Strings::Template,
    }
}

/// Whether a block of a test file holds just what it would in a configuration.
fn is_as_in_configuration(parent: &str) -> bool {
    matches!(parent, "variable" | "provider" | "dynamic" | CONTENT)
}
