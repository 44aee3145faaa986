//! `invalid-test`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{
    Address, BodyItem, Engine, FileKind, Kind, Location, NAME_RULE, Nested, Section, Slot,
    SourceFile, Target,
};
use iac_syntax::is_identifier;
use rustc_hash::FxHashMap;
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "invalid-test",
    severity: Severity::Error,
    reach: Reach::File,
    summary: "The blocks of a test file contradict each other",
    explanation: "\
A run, a provider, a mock or an override may appear once. An override needs a target of its own kind,
and a run can be given only the providers that the file has.",
    wrong: r#"
#- main.tf
resource "terraform_data" "node" {}
#- main.tftest.hcl
override_module {
  target = terraform_data.node
}
"#,
    right: r#"
#- main.tf
resource "terraform_data" "node" {}
#- main.tftest.hcl
override_resource {
  target = terraform_data.node
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE, Check::AnyFile(check));

fn check(cx: &mut Context, file: &Arc<SourceFile>) {
    if file.kind != FileKind::Test || !file.tree.errors.is_empty() {
        return;
    }

    let blocks: Vec<Nested> = BodyItem::of_file(file)
        .filter_map(BodyItem::nested)
        .collect();
    check_siblings(cx, &blocks);

    let providers: Vec<Address> = blocks
        .iter()
        .filter_map(|block| provider_of(*block))
        .collect();
    for &block in &blocks {
        let inner: Vec<Nested> = block.items().filter_map(BodyItem::nested).collect();

        match block.section {
            Section::Run => check_run(cx, block, &providers),
            Section::Provider if is_terraform(cx, file) => {
                if let Some(version) = block.get(Slot::Version) {
                    cx.error(
                        &RULE,
                        version.name_location(),
                        "A test cannot choose a provider's version",
                    );
                }
            }
            _ => {}
        }
        if matches!(block.section, Section::Run | Section::MockProvider) {
            check_siblings(cx, &inner);
        }
    }
}

/// OpenTofu is more lenient with tests.
fn is_terraform(cx: &Context, file: &SourceFile) -> bool {
    cx.module.engine == Engine::Terraform && !file.is_tofu()
}

/// A folder of tests has no configuration to tell its engine by.
fn report_for_terraform(cx: &mut Context, location: Location, message: impl AsRef<str>) {
    let severity = Severity::error_if(cx.is_engine_known());
    cx.report(&RULE, severity, location, message);
}

fn provider_of(block: Nested) -> Option<Address> {
    if !matches!(block.section, Section::Provider | Section::MockProvider) {
        return None;
    }

    let alias = block
        .get(Slot::Alias)
        .and_then(|alias| alias.node.value.as_str());
    Some(Address::new(
        Kind::Provider,
        block.block.label(0)?,
        alias.unwrap_or_default(),
    ))
}

fn check_siblings(cx: &mut Context, blocks: &[Nested]) {
    let mut seen: FxHashMap<String, Location> = FxHashMap::default();

    for &block in blocks {
        if block.section == Section::Override {
            check_override(cx, block);
        }

        let Some((identity, is_only_for_terraform)) = identity(block) else {
            continue;
        };
        let location = block.file.at(block.block.kind.span);
        let Some(first) = seen.insert(identity.clone(), location.clone()) else {
            continue;
        };

        let message = format!("There is already {identity}, in {}", first.describe());
        if !is_only_for_terraform {
            cx.error(&RULE, location, message);
        } else if is_terraform(cx, block.file) {
            report_for_terraform(cx, location, message);
        }
    }
}

/// What no sibling may be as well, and whether only Terraform minds.
fn identity(block: Nested) -> Option<(String, bool)> {
    let (keyword, label) = (&block.block.kind.text, block.block.label(0));

    match block.section {
        Section::Run => Some((format!("a run `{}`", label?), true)),
        Section::Provider | Section::MockProvider => {
            Some((format!("`{}`", provider_of(block)?), true))
        }
        Section::Mock => Some((format!("a `{keyword}` for `{}`", label?), false)),
        Section::Override => Some((format!("an override of `{}`", target_of(block)?), false)),
        Section::TestVariables | Section::Settings => Some((format!("a `{keyword}` block"), false)),
        _ => None,
    }
}

fn target_of(block: Nested) -> Option<Target> {
    Target::from_fixed_expression(&block.get(Slot::Target)?.node.value)
}

fn check_override(cx: &mut Context, block: Nested) {
    let (Some(target), Some(written), Some(wanted)) =
        (target_of(block), block.get(Slot::Target), block.overrides())
    else {
        return;
    };

    let found = target
        .resource
        .map_or(Kind::Module, |resource| resource.address.kind);
    if found == wanted {
        return;
    }

    let message = format!(
        "`{}` takes a {}, not a {}",
        block.block.kind.text,
        wanted.noun(),
        found.noun()
    );
    if found == Kind::Module || wanted == Kind::Module {
        cx.error(&RULE, written.value().location(), message);
    } else if is_terraform(cx, block.file) {
        report_for_terraform(cx, written.value().location(), message);
    }
}

fn check_run(cx: &mut Context, run: Nested, providers: &[Address]) {
    if let Some(name) = run
        .block
        .labels
        .first()
        .filter(|name| !is_identifier(&name.text))
    {
        cx.error(&RULE, run.file.at(name.span), NAME_RULE);
    }

    for options in run.sections(Section::PlanOptions) {
        if options.refreshes_only_and_never() {
            let message = "A run that only refreshes cannot have `refresh = false`";
            cx.error(&RULE, run.file.at(options.block.kind.span), message);
        }
    }

    if !is_terraform(cx, run.file) {
        return;
    }
    let Some(map) = run.get(Slot::RunProviders) else {
        return;
    };
    for (_, passed) in map.node.value.as_object().unwrap_or_default() {
        if Address::of_provider(passed).is_some_and(|provider| !providers.contains(&provider)) {
            report_for_terraform(
                cx,
                run.file.at(passed.span),
                "This file has no such provider",
            );
        }
    }
}
