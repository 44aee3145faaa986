//! Which releases of each engine have a block, an argument, a function or a piece of syntax.

use crate::engine::Engine;
use crate::version::Version;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The first release of each engine that has something. `None` if no release has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Since {
    terraform: Option<Version>,
    tofu: Option<Version>,
}

/// A block or an argument that not every release has, or that holds one.
#[derive(Default)]
pub struct Feature {
    pub since: Option<Since>,
    inner: FxHashMap<String, Feature>,
}

/// What is not told by the name of a block, an argument or a function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    OptionalAttribute,
    ProviderFunction,
    ConfigurationAliases,
    ProviderSource,
    Applying,
    TofuNamespace,
    ValidationOfOtherObjects,
    ComputedModuleSource,
    ComputedBackend,
    ComputedImportId,
    ComputedPreventDestroy,
    ProviderInstanceKey,
}

/// By the prefix of their keys: none for configuration files, `test` and `syntax`.
static FEATURES: LazyLock<Feature> = LazyLock::new(|| {
    let listed: BTreeMap<String, BTreeMap<String, Option<String>>> =
        serde_json::from_str(include_str!("../data/releases.json"))
            .expect("releases.json is checked by this crate's tests");

    let mut all = Feature::default();
    for (key, releases) in listed {
        let (group, path) = key.split_once(':').unwrap_or(("", &key));

        let mut feature = all.inner.entry(group.to_owned()).or_default();
        for name in path.split('.') {
            feature = feature.inner.entry(name.to_owned()).or_default();
        }
        feature.since = Some(Since::read(|engine| {
            releases.get(engine.program())?.as_deref()
        }));
    }
    all
});

impl Since {
    fn read<'a>(written: impl Fn(Engine) -> Option<&'a str>) -> Self {
        Self {
            terraform: written(Engine::Terraform).and_then(Version::parse),
            tofu: written(Engine::Tofu).and_then(Version::parse),
        }
    }

    /// `None` for a function that every release has.
    pub fn of_function(function: &iac_value::Function) -> Option<Self> {
        if function.engine.is_none() && function.since.is_empty() {
            return None;
        }

        Some(Self::read(|engine| {
            let program = engine.program();
            if function.engine.as_ref().is_some_and(|only| only != program) {
                return None;
            }
            Some(function.since.get(program).map_or("0.0.0", String::as_str))
        }))
    }

    /// The first release of one engine.
    pub fn first(self, engine: Engine) -> Option<Version> {
        match engine {
            Engine::Terraform => self.terraform,
            Engine::Tofu => self.tofu,
        }
    }
}

impl Feature {
    /// The top of a configuration file.
    pub fn configuration() -> &'static Self {
        &FEATURES.inner[""]
    }

    /// The top of a test file.
    pub fn test() -> &'static Self {
        &FEATURES.inner["test"]
    }

    /// The block or argument with this name in it.
    pub fn get(&self, name: &str) -> Option<&Self> {
        self.inner.get(name)
    }
}

impl Syntax {
    /// The releases that have it.
    pub fn since(self) -> Since {
        let mut feature = &FEATURES.inner["syntax"];
        for name in self.key().split('.') {
            feature = &feature.inner[name];
        }
        feature
            .since
            .expect("releases.json is checked by this crate's tests")
    }

    fn key(self) -> &'static str {
        match self {
            Self::OptionalAttribute => "optional",
            Self::ProviderFunction => "provider-function",
            Self::ConfigurationAliases => "configuration_aliases",
            Self::ProviderSource => "provider-source",
            Self::Applying => "terraform.applying",
            Self::TofuNamespace => "tofu-namespace",
            Self::ValidationOfOtherObjects => "validation-of-other-objects",
            Self::ComputedModuleSource => "module-source-variables",
            Self::ComputedBackend => "backend-variables",
            Self::ComputedImportId => "import-id-expression",
            Self::ComputedPreventDestroy => "prevent_destroy-expression",
            Self::ProviderInstanceKey => "provider-instance-key",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use iac_schema::Block;

    fn assert_listed(feature: &Feature, shape: Block, path: &str) {
        for (name, inner) in &feature.inner {
            let path = format!("{path}.{name}");
            let field = shape
                .field(name)
                .unwrap_or_else(|| panic!("the language has no {path}"));

            if let Some(since) = inner.since {
                assert!(since.terraform.is_some() || since.tofu.is_some(), "{path}");
            }
            if !inner.inner.is_empty() {
                assert_listed(inner, field.block().unwrap(), &path);
            }
        }
    }

    #[test]
    fn every_feature_is_in_the_language() {
        assert_listed(
            Feature::configuration(),
            iac_schema::configuration_file(),
            "",
        );
        assert_listed(Feature::test(), iac_schema::test_file(), "test");
    }

    #[test]
    fn every_piece_of_syntax_is_listed() {
        use Syntax::*;
        let all = [
            OptionalAttribute,
            ProviderFunction,
            ConfigurationAliases,
            ProviderSource,
            Applying,
            TofuNamespace,
            ValidationOfOtherObjects,
            ComputedModuleSource,
            ComputedBackend,
            ComputedImportId,
            ComputedPreventDestroy,
            ProviderInstanceKey,
        ];

        assert_eq!(all.len(), FEATURES.inner["syntax"].inner.len());
        for syntax in all {
            assert!(syntax.since().tofu.is_some(), "{syntax:?}");
        }
    }
}
