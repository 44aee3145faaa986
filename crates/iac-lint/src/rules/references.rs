use super::expressions::{Exposure, exposure_at, is_evaluated};
use crate::{Context, Fix, Rule, Severity};
use iac_model::{Address, Declaration, Engine, Kind, Located, Module, Reference, Role};
use iac_syntax::{Edit, Expr, quote};

pub(super) const UNDECLARED_REFERENCE: Rule = Rule {
    code: "undeclared-reference",
    summary: "A reference names something that the module does not declare",
    explanation: "\
It is a warning where Terraform may never look: in the content of a `dynamic` block that may be empty, in a `provider`
block that no resource here uses, or for a provider alias that a caller might pass in.",
};

pub(super) const INVALID_REFERENCE: Rule = Rule {
    code: "invalid-reference",
    summary: "A reference is malformed, or has no meaning where it is",
    explanation: "\
A word on its own is not a value: text needs quotes, and a variable needs `var.`. `each` needs `for_each`, `count`
needs `count`, and `self` belongs in provisioners, connections and postconditions. A resource cannot read itself.",
};

pub(super) fn check(cx: &mut Context) {
    let module = cx.module;
    let scoped: Vec<(&Address, Declaration)> = (module.of_kind(Kind::Check))
        .flat_map(|check| {
            check
                .base()
                .file
                .definitions
                .iter()
                .filter(move |each| {
                    each.address.kind == Kind::Data && check.base().node.span().covers(each.span())
                })
                .map(move |data| (&data.address, check))
        })
        .collect();
    for owner in module.declarations() {
        for (id, reference) in owner.references() {
            let found = module.reference(id);
            match (reference.role, reference.target.kind) {
                (Role::Salvaged | Role::Mention, _) => {}
                (Role::ProviderFunction, _) => provider_function(cx, owner, found),
                (Role::Provider, _) => provider_alias(cx, found),
                _ if owner.kind() == Kind::Variable && reference.argument == "default" => {
                    cx.error(
                        &INVALID_REFERENCE,
                        found.file.at(reference.span),
                        "A default must be a literal value; compute one in a local value instead",
                    );
                }
                (_, Kind::Builtin | Kind::Malformed) if owner.is_damaged() => {}
                // In newer releases, this names the resource that triggered the action.
                _ if owner.kind() == Kind::Action && reference.target.ty == "caller" => {}
                (_, Kind::Builtin) => builtin(cx, owner, found),
                (_, Kind::Malformed) => malformed(cx, owner, found),
                _ => match module.get(&reference.target) {
                    None => undeclared(cx, module, found, severity(owner, reference)),
                    Some(target) if target.id == owner.id && owner.kind().is_resource() => {
                        own_name(cx, owner, found)
                    }
                    Some(_)
                        if scoped.iter().any(|(data, check)| {
                            **data == reference.target && check.id != owner.id
                        }) =>
                    {
                        cx.error(
                            &INVALID_REFERENCE,
                            found.file.at(reference.span),
                            format!(
                                "`{}` can only be read inside its `check` block",
                                reference.target
                            ),
                        );
                    }
                    Some(_) => {}
                },
            }
        }
    }
}

/// An error where Terraform is sure to evaluate the reference.
fn severity(owner: Declaration, reference: &Reference) -> Severity {
    let is_lazy = reference.argument == "replace_triggered_by"
        || (owner.kind() == Kind::Module && reference.target.kind == Kind::Builtin);
    Severity::error_if(
        reference.role == Role::Value && is_evaluated(owner) && !(is_lazy && owner.is_repeated()),
    )
}

pub(super) fn undeclared(
    cx: &mut Context,
    module: &Module,
    found: Located<Reference>,
    severity: Severity,
) {
    let target = &found.node.target;
    if target.name.is_empty() || module.may_hide(&target.name) {
        return;
    }
    let siblings = module
        .of_kind(target.kind)
        .filter(|each| each.address().ty == target.ty);
    let near = cx
        .closest(&target.name, siblings.map(Declaration::name))
        .map(|name| Address {
            name: name.into(),
            ..target.clone()
        });
    // The same name under another prefix or type: a forgotten `data.`, or `local.` for `var.`.
    let namesake = || {
        let kinds = [
            Kind::Resource,
            Kind::Data,
            Kind::Variable,
            Kind::Local,
            Kind::Module,
        ];
        let same = kinds.into_iter().find_map(|kind| {
            let is_prefix_slip = target.kind == Kind::Resource
                && iac_model::closest(&target.ty, [kind.prefix(), kind.keyword()]).is_some();
            module.get(&Address::new(
                kind,
                if is_prefix_slip { "" } else { &target.ty },
                target.name.clone(),
            ))
        });
        let types = module
            .of_kind(target.kind)
            .filter(|each| each.name() == target.name)
            .map(|each| each.address().ty.as_str());
        same.map(|each| each.address().clone()).or_else(|| {
            Some(Address {
                ty: cx.closest(&target.ty, types)?.into(),
                ..target.clone()
            })
        })
    };
    let near = near.or_else(namesake).map(|address| address.to_string());
    let message = format!(
        "The {} `{target}` is not declared in this module",
        target.kind.noun()
    );
    cx.report(
        &UNDECLARED_REFERENCE,
        severity,
        found.file.at(found.node.span),
        message,
    )
    .suggest(near.as_deref(), found.file.at(found.node.span));
}

fn provider_function(cx: &mut Context, owner: Declaration, found: Located<Reference>) {
    let provider = &found.node.target.ty;
    if cx.module.requirement(provider).is_some() || cx.module.may_hide(provider) {
        return;
    }
    let exposure = exposure_at(owner, found.node.span);
    if exposure != Exposure::Caught {
        let message = format!("To call its functions, list `{provider}` in `required_providers`");
        cx.report(
            &super::functions::INVALID_CALL,
            Severity::error_if(exposure == Exposure::Certain),
            found.file.at(found.node.span),
            message,
        );
    }
}

fn provider_alias(cx: &mut Context, found: Located<Reference>) {
    let (module, target) = (cx.module, &found.node.target);
    if target.name.is_empty() || module.get(target).is_some() || module.may_hide(&target.name) {
        return;
    }
    let entries = module
        .unnamed("terraform")
        .flat_map(|block| block.blocks("required_providers"))
        .filter_map(|block| block.node.body.value(&target.ty));
    let mut aliases = entries
        .filter_map(|entry| entry.entry("configuration_aliases")?.as_tuple())
        .flatten();
    let is_named = |alias: &Expr| {
        alias.or_unquoted().as_path().is_some_and(|(_, steps)| {
            steps.first().and_then(|step| step.name()) == Some(&target.name)
        })
    };
    // An alias may be computed, and another local name may stand for the same provider.
    let source = module.provider_source(&target.ty);
    let could_be = |provider: Declaration| {
        module.provider_source(&provider.address().ty) == source
            && (provider.name() == target.name
                || (provider.name().is_empty() && provider.has("alias")))
    };
    if aliases.any(is_named) || module.of_kind(Kind::Provider).any(could_be) {
        return;
    }
    let siblings = module
        .of_kind(Kind::Provider)
        .filter(|provider| provider.address().ty == target.ty);
    let is_root = siblings.clone().next().is_some()
        || module
            .unnamed("terraform")
            .any(|block| block.has("backend") || block.has("cloud"));
    let near = cx.closest(&target.name, siblings.map(Declaration::name));
    let message = format!(
        "No `provider \"{}\"` block has the alias `{}`, and `configuration_aliases` does not list it",
        target.ty, target.name
    );
    cx.report(
        &UNDECLARED_REFERENCE,
        Severity::error_if(is_root),
        found.file.at(found.node.span),
        message,
    )
    .suggest(near, found.file.at(found.node.name_span));
}

fn builtin(cx: &mut Context, owner: Declaration, found: Located<Reference>) {
    let Reference {
        target, argument, ..
    } = found.node;
    let is_removed = owner.address().ty == "removed";
    let is_repeated_by =
        |meta: &str| is_removed || (owner.attribute(meta).is_some() && argument != meta);
    let (names, fault): (&[&str], _) = match target.ty.as_str() {
        "each" => (
            &["key", "value"],
            (!is_repeated_by("for_each"))
                .then_some("`each` is only available in a block that has `for_each`"),
        ),
        "count" => (
            &["index"],
            (!is_repeated_by("count"))
                .then_some("`count.index` is only available in a block that has `count`"),
        ),
        "self" => {
            let has_self = owner.kind() == Kind::Action
                || (owner.kind() != Kind::Local
                    && matches!(
                        argument.as_str(),
                        "provisioner" | "connection" | "postcondition" | "action_trigger"
                    ));
            (
                &[""],
                (!has_self).then_some(
                    "`self` is only available in a provisioner, a connection or a postcondition",
                ),
            )
        }
        "path" => (&["module", "root", "cwd"], None),
        _ if cx.module.engine == Engine::Tofu => (&["workspace", "applying", "env"], None),
        _ => (&["workspace", "applying"], None),
    };
    let (severity, location) = (severity(owner, found.node), found.file.at(found.node.span));
    if let Some(fault) = fault {
        cx.report(&INVALID_REFERENCE, severity, location, fault);
    } else if !target.name.is_empty() && !names.contains(&target.name.as_str()) {
        let near = if target.name == "env" {
            Some("workspace")
        } else {
            iac_model::closest(&target.name, names.iter().copied())
        };
        let message = format!(
            "`{}` has no `{}`, only `{}`",
            target.ty,
            target.name,
            names.join("`, `")
        );
        cx.report(&INVALID_REFERENCE, severity, location, message)
            .suggest(near, found.file.at(found.node.name_span));
    }
}

fn malformed(cx: &mut Context, owner: Declaration, found: Located<Reference>) {
    let word = found.node.target.ty.as_str();
    let (severity, location) = (severity(owner, found.node), found.file.at(found.node.span));
    let form = match word {
        "var" | "local" | "module" | "each" | "count" | "path" | "terraform" => {
            format!("{word}.NAME")
        }
        "data" | "resource" | "ephemeral" | "action" => format!("{word}.TYPE.NAME"),
        _ => {
            // Terraform fails on a type only when it evaluates one, which `try` may catch.
            if matches!(word, "string" | "number" | "bool" | "any")
                && exposure_at(owner, found.node.span) == Exposure::Caught
            {
                return;
            }
            let meant = [Kind::Variable, Kind::Local]
                .into_iter()
                .find_map(|kind| cx.module.named(kind, word))
                .map(|each| each.address().to_string());
            let quoted = (!found.file.is_json).then(|| {
                Fix::choice(
                    "Put it in quotes",
                    found.file,
                    [Edit::replace(found.node.span, quote(word))],
                )
            });
            let message =
                format!("`{word}` on its own refers to nothing, and text needs double quotes");
            cx.report(&INVALID_REFERENCE, severity, location.clone(), message)
                .suggest(meant.as_deref(), location)
                .fix(quoted);
            return;
        }
    };
    cx.report(
        &INVALID_REFERENCE,
        severity,
        location,
        format!("`{word}` cannot be used on its own or with an index; write `{form}`"),
    );
}

fn own_name(cx: &mut Context, owner: Declaration, found: Located<Reference>) {
    let argument = found.node.argument.as_str();
    if !matches!(
        argument,
        "provisioner" | "connection" | "depends_on" | "action_trigger"
    ) && !owner.is_damaged()
    {
        // With no instance, nothing is evaluated.
        let is_certain = found.node.role == Role::Value
            && (!owner.is_repeated() || matches!(argument, "count" | "for_each"));
        let advice = if argument == "postcondition" {
            "; use `self`"
        } else {
            ""
        };
        cx.report(
            &INVALID_REFERENCE,
            Severity::error_if(is_certain),
            found.file.at(found.node.span),
            format!("`{}` cannot refer to itself{advice}", owner.address()),
        );
    }
}
