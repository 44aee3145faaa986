//! `unsupported-feature`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::vocabulary::{REQUIREMENT_ALIASES, REQUIREMENT_SOURCE};
use iac_model::{
    Argument, BodyItem, Builtin, Definition, Engine, Exposure, Feature, FileKind, Kind, Pin,
    Reference, Role, Section, Since, Slot, SourceFile, Syntax, Version,
};
use iac_syntax::{Expr, ExprKind, Span, StepKind};
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "unsupported-feature",
    severity: Severity::Error,
    reach: Reach::File,
    summary: "The engine, or every release that `required_version` allows, lacks what is used",
    explanation: "\
This covers blocks, arguments, functions and forms of syntax. Until `--engine`, a setting or the
module's files choose an engine, what either accepts is accepted, though a computed backend or module
source draws a warning. It is a hint where `required_version` allows both releases that have the
feature and releases that lack it.",
    wrong: r#"
terraform {
  required_version = "~> 1.2.0"
}

variable "disk" {
  type = object({ size = optional(number) })
}
"#,
    right: r#"
terraform {
  required_version = ">= 1.3"
}

variable "disk" {
  type = object({ size = optional(number) })
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(
    RULE,
    Check::File(check_configuration),
    Check::AnyFile(check_test_file)
);

/// Something in a file that not every release has.
struct Use {
    span: Span,
    /// To start a message.
    what: String,
    since: Since,
    /// The gravest that its lack is.
    severity: Severity,
    /// Whether it is more often a mistake than a sign of OpenTofu.
    is_common_mistake: bool,
}

/// Why an engine cannot run a module that uses something.
enum Lack<'a> {
    NoRelease,
    /// The constraint allows nothing from this release on.
    TooOld(Version, &'a Pin),
}

fn check_configuration(cx: &mut Context, file: &Arc<SourceFile>) {
    check_file(cx, file, Feature::configuration());
}

fn check_test_file(cx: &mut Context, file: &Arc<SourceFile>) {
    if file.kind == FileKind::Test {
        check_file(cx, file, Feature::test());
    }
}

fn check_file(cx: &mut Context, file: &Arc<SourceFile>, features: &Feature) {
    if !file.tree.gaps.is_empty() {
        return;
    }

    let mut uses = Uses::default();
    for item in BodyItem::of_file(file) {
        uses.add_item(item, features);
    }
    for definition in &file.definitions {
        uses.add_definition(file, definition);
    }
    if uses.0.is_empty() {
        return;
    }

    let pins: Vec<Pin> = cx.module.engine_pins().collect();
    let mut hinted = Vec::new();
    for used in &uses.0 {
        if !report_lack(cx, file, used, &pins) && !hinted.contains(&&used.what) {
            hint_at_older_releases(cx, file, used, &pins);
            hinted.push(&used.what);
        }
    }
}

fn lack<'a>(used: &Use, engine: Engine, pins: &'a [Pin]) -> Option<Lack<'a>> {
    let Some(first) = used.since.first(engine) else {
        return Some(Lack::NoRelease);
    };

    let first = first.max(engine.oldest_release());
    let pin = pins.iter().find(|pin| pin.constraint.is_below(first))?;
    Some(Lack::TooOld(first, pin))
}

/// Tells whether the module's engine lacks it.
fn report_lack(cx: &mut Context, file: &SourceFile, used: &Use, pins: &[Pin]) -> bool {
    let engine = cx.module.engine;
    let Some(lacking) = lack(used, engine, pins) else {
        return false;
    };

    let may_be_tofu = !cx.is_engine_known() && lack(used, Engine::Tofu, pins).is_none();
    let (what, location) = (&used.what, file.at(used.span));
    match lacking {
        Lack::NoRelease if may_be_tofu && used.is_common_mistake => {
            let message =
                format!("{what} works only in OpenTofu; if that is what you use, set the engine");
            cx.warning(&RULE, location, message);
        }
        Lack::NoRelease if may_be_tofu => {}
        Lack::NoRelease => {
            let message = format!(
                "{what} works only in {}, not in {}",
                engine.other().name(),
                engine.name()
            );
            cx.report(&RULE, used.severity, location, message);
        }
        Lack::TooOld(first, pin) => {
            // Newer releases of OpenTofu leave the constraint in a `.tf` file to Terraform.
            let is_bound = engine == Engine::Terraform && !may_be_tofu;
            let message = format!(
                "{what} needs {} {first}, which `required_version` rules out",
                engine.name()
            );

            cx.report(
                &RULE,
                used.severity.min(Severity::error_if(is_bound)),
                location,
                message,
            )
            .see(pin.location.clone(), "The constraint");
        }
    }
    true
}

fn hint_at_older_releases(cx: &mut Context, file: &SourceFile, used: &Use, pins: &[Pin]) {
    let engine = cx.module.engine;
    let Some(pin) = pins.iter().max_by_key(|pin| pin.constraint.lowest()) else {
        return;
    };

    let lowest = pin.constraint.lowest().max(engine.oldest_release());
    if let Some(first) = used.since.first(engine).filter(|first| lowest < *first) {
        let message = format!(
            "{} needs {} {first}, but `required_version` allows older releases",
            used.what,
            engine.name()
        );
        cx.hint(&RULE, file.at(used.span), message)
            .see(pin.location.clone(), "The constraint");
    }
}

#[derive(Default)]
struct Uses(Vec<Use>);

impl Uses {
    fn add(&mut self, span: Span, what: impl Into<String>, since: Since) -> &mut Use {
        self.0.push_mut(Use {
            span,
            what: what.into(),
            since,
            severity: Severity::Error,
            is_common_mistake: false,
        })
    }

    fn add_item(&mut self, item: BodyItem, features: &Feature) {
        let name = item.node.name();
        let Some(feature) = features.get(&name.text) else {
            return;
        };

        if let Some(since) = feature.since {
            self.add(name.span, format!("`{}` here", name.text), since);
        }
        for inner in item.nested().into_iter().flat_map(|nested| nested.items()) {
            self.add_item(inner, feature);
        }
    }

    fn add_definition(&mut self, file: &SourceFile, definition: &Definition) {
        for reference in &definition.references {
            if !reference.is_doubtful() {
                self.add_reference(file, definition, reference);
            }
        }

        definition.walk_arguments(&mut |argument| {
            self.add_argument(file, definition, argument);
            self.add_functions(argument);
        });
    }

    fn add_reference(&mut self, file: &SourceFile, owner: &Definition, reference: &Reference) {
        let (span, target, place) = (reference.span, &reference.target, &reference.place);

        if reference.role == Role::ProviderFunction {
            self.add(
                span,
                "A provider's function",
                Syntax::ProviderFunction.since(),
            );
        } else if target.is_in_tofu_namespace() {
            self.add(
                span,
                format!("`{}`", &file.text()[span]),
                Syntax::TofuNamespace.since(),
            );
        } else if target.builtin() == Some(Builtin::Applying) {
            self.add(span, format!("`{target}`"), Syntax::Applying.since());
        } else if place.within == Section::Validation
            && owner.address.kind == Kind::Variable
            && *target != owner.address
            && !matches!(target.kind, Kind::Builtin | Kind::Malformed)
        {
            let what = "A validation that reads more than its variable";
            self.add(span, what, Syntax::ValidationOfOtherObjects.since());
        }
    }

    fn add_argument(&mut self, file: &SourceFile, owner: &Definition, argument: &Argument) {
        let value = &argument.attribute.value;
        let computed = || value.first_computed().map(|computed| computed.span);

        match (argument.place.slot, argument.place.within) {
            (Slot::Type, _) => value.walk(&mut |expr| {
                if let Some(call) = iac_value::Type::as_optional(expr) {
                    self.add(
                        call.name.span,
                        "`optional`",
                        Syntax::OptionalAttribute.since(),
                    );
                }
            }),
            (Slot::RequiredProvider, _) => self.add_requirement(value),
            (Slot::Source | Slot::Version, _) if owner.section == Section::ModuleCall => {
                if let Some(span) = computed() {
                    self.add(
                        span,
                        "A computed module source or version",
                        Syntax::ComputedModuleSource.since(),
                    );
                }
            }
            // JSON does not say whether text is a template.
            (Slot::Setting, Section::Backend | Section::Cloud) if !file.is_json => {
                if let Some(span) = computed() {
                    self.add(
                        span,
                        "A computed backend setting",
                        Syntax::ComputedBackend.since(),
                    )
                    .is_common_mistake = true;
                }
            }
            (Slot::PreventDestroy, _) => {
                if let Some(span) = computed() {
                    let since = Syntax::ComputedPreventDestroy.since();
                    self.add(span, "A computed `prevent_destroy`", since)
                        .is_common_mistake = true;
                }
            }
            (Slot::Id, _) => {
                if let Some(span) = computed() {
                    self.add(span, "A computed `id`", Syntax::ComputedImportId.since());
                }
            }
            (Slot::Provider, _) => self.add_provider(value),
            (Slot::Providers, _) => {
                for (_, passed) in value.as_object().unwrap_or_default() {
                    self.add_provider(passed);
                }
            }
            _ => {}
        }
    }

    fn add_requirement(&mut self, entry: &Expr) {
        for (name, syntax) in [
            (REQUIREMENT_SOURCE, Syntax::ProviderSource),
            (REQUIREMENT_ALIASES, Syntax::ConfigurationAliases),
        ] {
            if let Some(value) = entry.entry(name) {
                let used = self.add(value.span, format!("A provider's `{name}`"), syntax.since());

                // The last releases of 0.12 pass over it.
                used.severity = Severity::error_if(syntax != Syntax::ProviderSource);
            }
        }
    }

    fn add_provider(&mut self, configuration: &Expr) {
        if let Some((_, [_, key])) = configuration.as_path()
            && matches!(key.kind, StepKind::Index(_))
        {
            self.add(
                key.span,
                "An instance of a provider",
                Syntax::ProviderInstanceKey.since(),
            );
        }
    }

    fn add_functions(&mut self, argument: &Argument) {
        argument.walk_values(&mut |expr, guards, _| {
            if let ExprKind::Call(call) = &expr.kind
                && guards.exposure() != Exposure::Caught
                && let Some(since) =
                    iac_value::function(&call.name.text).and_then(Since::of_function)
            {
                let used = self.add(call.name.span, format!("`{}`", call.name.text), since);
                used.severity = Severity::error_if(guards.exposure() == Exposure::Certain);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::expect;

    const OF_TOFU: &str = r#"
variable "bucket" {}
terraform {
  backend "s3" { bucket = var.bucket }
}
output "a" { value = urldecode("a") }
"#;

    #[test]
    fn until_an_engine_is_chosen_only_a_common_mistake_is_mentioned() {
        check_only(
            "unsupported",
            OF_TOFU,
            expect![[r#"
            warning[unsupported-feature] main.tf:3:27 `var.bucket`
              A computed backend setting works only in OpenTofu; if that is what you use, set the engine
        "#]],
        );
    }

    #[test]
    fn a_chosen_engine_decides() {
        let with_engine = |engine| format!("{OF_TOFU}#- iac-ls.toml\nengine = \"{engine}\"\n");

        check_only("unsupported", &with_engine("tofu"), expect![""]);
        check_only(
            "unsupported",
            &with_engine("terraform"),
            expect![[r#"
            error[unsupported-feature] main.tf:3:27 `var.bucket`
              A computed backend setting works only in OpenTofu, not in Terraform
            error[unsupported-feature] main.tf:5:22 `urldecode`
              `urldecode` works only in OpenTofu, not in Terraform
        "#]],
        );
    }

    #[test]
    fn a_constraint_rules_out_newer_features_or_allows_older_releases() {
        check_only(
            "unsupported",
            r#"
terraform { required_version = ">= 1.0, < 1.5" }
output "a" { value = [startswith("a", "a"), startswith("b", "b"), strcontains("a", "a")] }
"#,
            expect![[r#"
                hint[unsupported-feature] main.tf:2:23 `startswith`
                  `startswith` needs Terraform 1.3.0, but `required_version` allows older releases
                  see main.tf:1:32 `">= 1.0, < 1.5"`: The constraint
                error[unsupported-feature] main.tf:2:67 `strcontains`
                  `strcontains` needs Terraform 1.5.0, which `required_version` rules out
                  see main.tf:1:32 `">= 1.0, < 1.5"`: The constraint
            "#]],
        );
    }
}
