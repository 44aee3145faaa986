//! The `source` and `version` of a module call, which `init` reads.

use super::RULE;
use crate::context::Context;
use crate::diagnostic::Fix;
use crate::rule::Severity;
use iac_edit::Change;
use iac_model::{Declaration, Engine, Kind, ModuleSource, Resolved, Slot};
use iac_syntax::quote;

pub(super) fn check(cx: &mut Context) {
    let module = cx.module;

    for call in module
        .of_kind(Kind::Module)
        .filter(|call| !call.is_damaged())
    {
        check_written(cx, call);

        for reference in call.references() {
            if matches!(reference.node.place.slot, Slot::Source | Slot::Version) {
                check_read(cx, reference);
            }
        }
    }
}

fn check_written(cx: &mut Context, call: Declaration) {
    let (Some(written), Some(text)) = (call.get(Slot::Source), call.text(Slot::Source)) else {
        return;
    };
    let source = ModuleSource::parse(text);

    if source.is_bare_path() {
        let message = "A local source starts with `./` or `../`";
        let local = format!("./{text}");
        let change =
            Change::replace_expression(written.file, written.node.value.span, &quote(&local));

        cx.error(&RULE, written.value().location(), message)
            .fix(change.map(|change| Fix::choice(format!("Change to `{local}`"), change)));
    } else if source.is_local()
        && let Some(version) = call.get(Slot::Version)
        && version
            .node
            .value
            .as_str()
            .is_some_and(|version| !version.is_empty())
    {
        let change = Change::remove_item(version.file, version.node.span());

        cx.error(
            &RULE,
            version.name_location(),
            "Only a module from a registry has versions",
        )
        .fix(change.map(|change| Fix::choice("Remove `version`", change)));
    }
}

fn check_read(cx: &mut Context, reference: Resolved) {
    let Some(read) = reference.declaration().filter(|read| !read.is_damaged()) else {
        return;
    };
    let address = read.address();

    if read.kind().is_targetable() {
        let message = format!("`init` needs this before `{address}` has a value");
        cx.error(&RULE, reference.location(), message);
    } else if read.kind() == Kind::Variable
        && read.get(Slot::Const).is_none()
        && cx.module.engine == Engine::Terraform
    {
        let message = format!("For Terraform to read it here, `{address}` needs `const = true`");
        let severity = Severity::error_if(cx.is_engine_known());
        cx.report(&RULE, severity, reference.location(), message);
    }
}
