//! The kinds of body, and which slots and bodies each holds.

use crate::kind::Kind;
use crate::slot::Slot;

/// The kind of a file's or a block's body. A name means something only in its own section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    // Files.
    File,
    TestFile,
    VariableFile,
    QueryFile,
    ComponentFile,
    DeploymentFile,

    // Top-level blocks.
    Resource,
    Data,
    Ephemeral,
    Action,
    ModuleCall,
    Variable,
    Output,
    Locals,
    Provider,
    Check,
    Import,
    Moved,
    Removed,
    Terraform,
    Language,

    // Nested blocks of the language.
    Lifecycle,
    Validation,
    Precondition,
    Postcondition,
    Assert,
    ActionTrigger,
    Provisioner,
    Connection,
    Dynamic,
    RequiredProviders,
    Backend,
    Cloud,
    Encryption,
    /// Any other block under `terraform` or `language`, or a test's `test` block.
    Settings,

    // Blocks that hold a provider's arguments.
    /// A nested block that a provider defines.
    ProviderBlock,
    /// The `content` of a `dynamic` block.
    Content,
    /// The `config` of an action.
    ActionConfig,
    /// `_`, in which no name is a meta-argument.
    ProviderEscape,
    /// `_` in a module call.
    InputEscape,
    /// `dynamic "lifecycle"` and all within it, which Terraform refuses.
    GeneratedLifecycle,

    // Blocks of tests.
    Run,
    TestVariables,
    TestModule,
    PlanOptions,
    MockProvider,
    /// `mock_resource` or `mock_data`.
    Mock,
    /// `override_resource`, `override_data` or `override_module`.
    Override,

    // Blocks of Stacks and queries.
    /// `component`, `stack` or `deployment`.
    Component,
    /// The `provider` of a Stack, whose arguments stand in a `config` block.
    StackProvider,
    List,
    /// Any other, and all within it.
    Auxiliary,

    /// A block that the language does not have here, or another tool's HCL.
    Unknown,
}

impl Section {
    /// The slot of an argument with this name.
    pub fn slot(self, name: &str) -> Slot {
        for &slot in self.named_slots() {
            if slot.keyword() == name {
                return slot;
            }
        }
        self.open_slot()
    }

    /// The slots that the language names here.
    #[inline]
    pub fn named_slots(self) -> &'static [Slot] {
        use Slot::*;

        match self {
            Self::Resource | Self::Data | Self::Ephemeral => &[
                Count,
                ForEach,
                Provider,
                DependsOn,
                MisplacedIgnoreChanges,
                MisplacedLifecycle,
            ],
            Self::Action => &[Count, ForEach, Provider],
            Self::Component => &[Source, Version, ForEach, DependsOn, Inputs],
            Self::StackProvider => &[ForEach],
            Self::List => &[Count, ForEach, Provider, DependsOn],
            Self::ModuleCall => &[
                Source,
                Version,
                Count,
                ForEach,
                Providers,
                DependsOn,
                IgnoreNestedDeprecations,
            ],
            Self::Variable => &[
                Type,
                Default,
                Description,
                Sensitive,
                Nullable,
                Ephemeral,
                Deprecated,
                Const,
            ],
            Self::Output => &[
                Value,
                Description,
                Sensitive,
                Type,
                Ephemeral,
                Deprecated,
                DependsOn,
            ],
            Self::Provider => &[Alias, Version, ForEach],
            Self::Import => &[To, Id, Identity, ForEach, Provider],
            Self::Moved => &[From, To],
            Self::Removed => &[From],
            Self::Terraform => &[RequiredVersion],
            Self::Lifecycle => &[
                IgnoreChanges,
                CreateBeforeDestroy,
                PreventDestroy,
                ReplaceTriggeredBy,
                Enabled,
                Destroy,
            ],
            Self::Validation | Self::Precondition | Self::Postcondition | Self::Assert => {
                &[Condition, ErrorMessage]
            }
            Self::ActionTrigger => &[Events, Actions, Condition, OnFailure],
            Self::Provisioner => &[When, OnFailure],
            Self::Dynamic => &[DynamicForEach, Iterator, Labels],
            Self::ProviderBlock | Self::Content => &[MisplacedIgnoreChanges],
            Self::Run => &[Command, RunProviders, ExpectFailures],
            Self::TestModule => &[Source, Version],
            Self::PlanOptions => &[Mode, Target, Replace],
            Self::MockProvider => &[Alias, ForEach, Source, OverrideDuring],
            Self::Mock => &[OverrideDuring],
            Self::Override => &[Target, OverrideDuring],
            _ => &[],
        }
    }

    /// The slot of every name that the language does not claim.
    fn open_slot(self) -> Slot {
        match self {
            _ if self.holds_provider_arguments() => Slot::ProviderArgument,
            Self::Locals => Slot::Local,
            Self::ModuleCall | Self::InputEscape => Slot::ModuleInput,
            Self::VariableFile | Self::TestVariables => Slot::Assignment,
            Self::Provisioner | Self::Connection => Slot::ProvisionerArgument,
            Self::RequiredProviders => Slot::RequiredProvider,
            Self::Lifecycle | Self::GeneratedLifecycle => Slot::UnexpectedInLifecycle,
            _ if self.holds_settings() => Slot::Setting,
            Self::Run | Self::PlanOptions | Self::Mock | Self::Override => Slot::Setting,
            Self::Component | Self::List | Self::Auxiliary => Slot::Setting,
            _ => Slot::Unexpected,
        }
    }

    /// The section of a block that is written in this one.
    pub fn of_block(self, block: &iac_syntax::Block) -> Self {
        match self.nested(&block.kind.text) {
            Self::Dynamic
                if block.label(0) == Some(Self::Lifecycle.keyword()) && self.is_resource() =>
            {
                Self::GeneratedLifecycle
            }
            section => section,
        }
    }

    /// The section that a block with this keyword would have in this one.
    pub fn nested(self, keyword: &str) -> Self {
        for &section in self.named_sections() {
            if section.keyword() == keyword {
                return section;
            }
        }

        match (self, keyword) {
            (Self::TestFile, "test") => Self::Settings,
            (Self::ComponentFile, "stack") | (Self::DeploymentFile, "deployment") => {
                Self::Component
            }
            (Self::ComponentFile | Self::DeploymentFile | Self::List | Self::Auxiliary, _) => {
                Self::Auxiliary
            }
            (Self::MockProvider, "mock_resource" | "mock_data") => Self::Mock,
            (
                Self::TestFile | Self::Run | Self::MockProvider,
                "override_resource" | "override_data" | "override_module",
            ) => Self::Override,
            (Self::Provisioner, "_") => Self::Connection,
            (Self::GeneratedLifecycle, _) => Self::GeneratedLifecycle,
            _ if self.holds_provider_arguments() => Self::ProviderBlock,
            _ if self.holds_settings() => Self::Settings,
            _ => Self::Unknown,
        }
    }

    /// The blocks that the language names here.
    pub fn named_sections(self) -> &'static [Self] {
        use Section::*;

        match self {
            File => &[
                Resource, Data, Variable, Output, Locals, ModuleCall, Provider, Terraform, Moved,
                Import, Removed, Check, Ephemeral, Action, Language,
            ],
            TestFile => &[Run, TestVariables, Variable, Provider, MockProvider],
            QueryFile => &[List, Variable, Locals, Provider],
            ComponentFile => &[
                Component,
                Variable,
                Output,
                Locals,
                StackProvider,
                RequiredProviders,
            ],
            DeploymentFile => &[Locals],
            Component => &[InputEscape],
            StackProvider => &[ActionConfig],
            Resource => &[Dynamic, Lifecycle, Provisioner, Connection, ProviderEscape],
            Data | Ephemeral => &[Dynamic, Lifecycle, ProviderEscape],
            Provider => &[Dynamic, ProviderEscape],
            Action => &[ActionConfig],
            ModuleCall => &[Lifecycle, InputEscape],
            Variable => &[Validation],
            Output => &[Precondition],
            Check => &[Data, Assert],
            Removed => &[Lifecycle, Provisioner, Connection],
            Terraform => &[RequiredProviders, Backend, Cloud, Encryption],
            Lifecycle => &[Precondition, Postcondition, ActionTrigger],
            Provisioner => &[Connection, Dynamic],
            Dynamic => &[Content],
            ProviderBlock | Content | ActionConfig | ProviderEscape => &[Dynamic],
            Run => &[TestVariables, TestModule, PlanOptions, Assert],
            _ => &[],
        }
    }

    /// The word that opens such a block. It is empty where there is no single one.
    #[inline]
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
            Self::Action => "action",
            Self::ModuleCall | Self::TestModule => "module",
            Self::Variable => "variable",
            Self::Output => "output",
            Self::Locals => "locals",
            Self::Provider | Self::StackProvider => "provider",
            Self::Component => "component",
            Self::List => "list",
            Self::Check => "check",
            Self::Import => "import",
            Self::Moved => "moved",
            Self::Removed => "removed",
            Self::Terraform => "terraform",
            Self::Language => "language",
            Self::Lifecycle => "lifecycle",
            Self::Validation => "validation",
            Self::Precondition => "precondition",
            Self::Postcondition => "postcondition",
            Self::Assert => "assert",
            Self::ActionTrigger => "action_trigger",
            Self::Provisioner => "provisioner",
            Self::Connection => "connection",
            Self::Dynamic => "dynamic",
            Self::RequiredProviders => "required_providers",
            Self::Backend => "backend",
            Self::Cloud => "cloud",
            Self::Encryption => "encryption",
            Self::Content => "content",
            Self::ActionConfig => "config",
            Self::ProviderEscape | Self::InputEscape => "_",
            Self::Run => "run",
            Self::TestVariables => "variables",
            Self::PlanOptions => "plan_options",
            Self::MockProvider => "mock_provider",
            Self::File
            | Self::TestFile
            | Self::VariableFile
            | Self::QueryFile
            | Self::ComponentFile
            | Self::DeploymentFile
            | Self::Auxiliary
            | Self::Settings
            | Self::ProviderBlock
            | Self::GeneratedLifecycle
            | Self::Mock
            | Self::Override
            | Self::Unknown => "",
        }
    }

    /// The kind of thing that such a block declares, if it has a name.
    pub fn declares(self) -> Option<Kind> {
        match self {
            Self::Resource => Some(Kind::Resource),
            Self::Data => Some(Kind::Data),
            Self::Ephemeral => Some(Kind::Ephemeral),
            Self::Action => Some(Kind::Action),
            Self::ModuleCall | Self::Component => Some(Kind::Module),
            Self::List => Some(Kind::Auxiliary),
            Self::Variable => Some(Kind::Variable),
            Self::Output => Some(Kind::Output),
            Self::Provider | Self::StackProvider => Some(Kind::Provider),
            Self::Check => Some(Kind::Check),
            Self::Run => Some(Kind::Run),
            _ => None,
        }
    }

    /// Whether a provider's schema describes the names here that the language does not claim.
    pub fn holds_provider_arguments(self) -> bool {
        self.is_resource()
            || matches!(
                self,
                Self::Provider
                    | Self::ProviderBlock
                    | Self::Content
                    | Self::ActionConfig
                    | Self::ProviderEscape
            )
    }

    /// Whether it is read before anything is evaluated.
    pub fn holds_settings(self) -> bool {
        matches!(
            self,
            Self::Terraform
                | Self::Language
                | Self::RequiredProviders
                | Self::Backend
                | Self::Cloud
                | Self::Encryption
                | Self::Settings
        )
    }

    /// Whether it checks a condition, and so gives its block no value.
    pub fn is_condition(self) -> bool {
        matches!(
            self,
            Self::Validation | Self::Precondition | Self::Postcondition | Self::Assert
        )
    }

    /// Whether its items count as those of the block around it.
    pub fn is_escape(self) -> bool {
        matches!(self, Self::ProviderEscape | Self::InputEscape)
    }

    fn is_resource(self) -> bool {
        matches!(self, Self::Resource | Self::Data | Self::Ephemeral)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_something_only_in_its_own_section() {
        assert_eq!(Section::Resource.slot("count"), Slot::Count);
        assert_eq!(Section::Locals.slot("count"), Slot::Local);
        assert_eq!(Section::ProviderBlock.slot("count"), Slot::ProviderArgument);
        assert_eq!(Section::InputEscape.slot("count"), Slot::ModuleInput);
        assert_eq!(Section::ModuleCall.slot("enabled"), Slot::ModuleInput);
        assert_eq!(Section::Data.nested("provisioner"), Section::ProviderBlock);
        assert_eq!(
            Section::ProviderBlock.nested("lifecycle"),
            Section::ProviderBlock
        );
    }

    #[test]
    fn every_word_that_the_language_schema_lists_has_a_meaning() {
        let mut pending = vec![
            (Section::File, iac_schema::configuration_file()),
            (Section::TestFile, iac_schema::test_file()),
        ];

        while let Some((section, shape)) = pending.pop() {
            for field in shape.fields() {
                let name = field.name();
                match field.block() {
                    Some(inner) if field.is_block() => {
                        assert_ne!(section.nested(name), Section::Unknown, "{section:?} {name}");
                        pending.push((section.nested(name), inner));
                    }
                    _ => assert_ne!(section.slot(name), Slot::Unexpected, "{section:?} {name}"),
                }
            }
        }
    }
}
