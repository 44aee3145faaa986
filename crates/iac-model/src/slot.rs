//! What an argument is, given the body that it stands in.

/// Where an expression stands. [`crate::Section::slot`] gives the slot of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    // The user or a provider chooses the names of these.
    Local,
    /// An argument that a provider defines, at any depth.
    ProviderArgument,
    ModuleInput,
    /// A variable's value, in a variable file or a test.
    Assignment,
    /// An argument of a provisioner or a connection.
    ProvisionerArgument,
    /// An entry of `required_providers`.
    RequiredProvider,
    /// Any other argument under `terraform` or `language`, or of a test's own blocks.
    Setting,
    /// An argument that the language does not have here.
    Unexpected,
    /// The same in `lifecycle`, where it is most likely a list of attribute names.
    UnexpectedInLifecycle,

    // Meta-arguments.
    Count,
    ForEach,
    Enabled,
    DependsOn,
    Provider,
    Providers,
    Source,
    Version,
    Alias,
    IgnoreNestedDeprecations,
    /// `ignore_changes` outside `lifecycle`, unless the provider has such an argument.
    MisplacedIgnoreChanges,
    /// `lifecycle = ...`
    MisplacedLifecycle,

    // Of variables and outputs.
    Type,
    Default,
    Value,
    Description,
    Sensitive,
    Ephemeral,
    Nullable,
    Deprecated,
    Const,

    // Of `lifecycle`, conditions, provisioners and triggers.
    IgnoreChanges,
    ReplaceTriggeredBy,
    CreateBeforeDestroy,
    PreventDestroy,
    Destroy,
    Condition,
    ErrorMessage,
    When,
    OnFailure,
    Events,
    Actions,

    // Of `dynamic`.
    DynamicForEach,
    Iterator,
    Labels,

    // Of `moved`, `removed`, `import` and `terraform`.
    From,
    To,
    Id,
    Identity,
    RequiredVersion,

    /// Of a component or a deployment.
    Inputs,

    // Of tests.
    Command,
    Mode,
    OverrideDuring,
    RunProviders,
    ExpectFailures,
    Target,
    Replace,
}

/// How Terraform reads the expression in a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// It is evaluated.
    Value,
    /// A list of references that are dependencies, each perhaps in quotes.
    Dependencies,
    /// An address or a list of them, which name blocks without depending on them.
    Addresses,
    /// A provider configuration.
    Provider,
    /// A map of provider configurations.
    ProviderMap,
    /// A type constraint.
    Type,
    /// Bare words: keywords, an iterator's name, or paths into the resource's own attributes.
    Words,
}

impl Slot {
    /// The name that such an argument has. It is empty where the user or a provider chooses it.
    #[inline]
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Local
            | Self::ProviderArgument
            | Self::ModuleInput
            | Self::Assignment
            | Self::ProvisionerArgument
            | Self::RequiredProvider
            | Self::Setting
            | Self::Unexpected
            | Self::UnexpectedInLifecycle => "",
            Self::Count => "count",
            Self::ForEach | Self::DynamicForEach => "for_each",
            Self::Enabled => "enabled",
            Self::DependsOn => "depends_on",
            Self::Provider => "provider",
            Self::Providers | Self::RunProviders => "providers",
            Self::Source => "source",
            Self::Version => "version",
            Self::Alias => "alias",
            Self::IgnoreNestedDeprecations => "ignore_nested_deprecations",
            Self::IgnoreChanges | Self::MisplacedIgnoreChanges => "ignore_changes",
            Self::MisplacedLifecycle => "lifecycle",
            Self::Type => "type",
            Self::Default => "default",
            Self::Value => "value",
            Self::Description => "description",
            Self::Sensitive => "sensitive",
            Self::Ephemeral => "ephemeral",
            Self::Nullable => "nullable",
            Self::Deprecated => "deprecated",
            Self::Const => "const",
            Self::ReplaceTriggeredBy => "replace_triggered_by",
            Self::CreateBeforeDestroy => "create_before_destroy",
            Self::PreventDestroy => "prevent_destroy",
            Self::Destroy => "destroy",
            Self::Condition => "condition",
            Self::ErrorMessage => "error_message",
            Self::When => "when",
            Self::OnFailure => "on_failure",
            Self::Events => "events",
            Self::Actions => "actions",
            Self::Iterator => "iterator",
            Self::Labels => "labels",
            Self::From => "from",
            Self::To => "to",
            Self::Id => "id",
            Self::Identity => "identity",
            Self::RequiredVersion => "required_version",
            Self::Inputs => "inputs",
            Self::Command => "command",
            Self::Mode => "mode",
            Self::OverrideDuring => "override_during",
            Self::ExpectFailures => "expect_failures",
            Self::Target => "target",
            Self::Replace => "replace",
        }
    }

    /// How its expression is read.
    pub fn reading(self) -> Reading {
        match self {
            Self::DependsOn | Self::ReplaceTriggeredBy => Reading::Dependencies,
            Self::From | Self::To | Self::ExpectFailures | Self::Target | Self::Replace => {
                Reading::Addresses
            }
            Self::Provider => Reading::Provider,
            Self::Providers => Reading::ProviderMap,
            Self::Type => Reading::Type,
            Self::IgnoreChanges
            | Self::UnexpectedInLifecycle
            | Self::MisplacedLifecycle
            | Self::CreateBeforeDestroy
            | Self::When
            | Self::OnFailure
            | Self::Events
            | Self::Iterator
            | Self::Command
            | Self::Mode
            | Self::OverrideDuring
            | Self::RunProviders => Reading::Words,
            _ => Reading::Value,
        }
    }

    /// The words to choose from, where it takes one of a few.
    pub fn choices(self) -> &'static [&'static str] {
        match self {
            Self::Type => &[
                "string", "number", "bool", "any", "list", "map", "set", "object", "tuple",
                "optional",
            ],
            Self::Default => &["true", "false", "null"],
            Self::CreateBeforeDestroy
            | Self::Sensitive
            | Self::Nullable
            | Self::Ephemeral
            | Self::Const => &["true", "false"],
            Self::When => &["create", "destroy"],
            Self::OnFailure => &["continue", "fail"],
            Self::Command | Self::OverrideDuring => &["plan", "apply"],
            Self::Mode => &["normal", "refresh-only"],
            _ => &[],
        }
    }

    /// Whether it decides which instances a block has.
    pub fn is_repetition(self) -> bool {
        matches!(self, Self::Count | Self::ForEach | Self::Enabled)
    }

    /// Whether Terraform evaluates it late enough for it to read local values.
    pub fn can_read_locals(self) -> bool {
        self.is_repetition()
            || matches!(
                self,
                Self::Local
                    | Self::ProviderArgument
                    | Self::ModuleInput
                    | Self::Value
                    | Self::DynamicForEach
                    | Self::Labels
            )
    }
}
