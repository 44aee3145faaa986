use crate::{Context, Fix, Rule};
use iac_model::{Constraint, Declaration, Kind, Located, Module, Version};
use iac_syntax::{Attribute, Edit, quote};

pub(super) const LEGACY_PROVIDER_VERSION: Rule = Rule {
    code: "legacy-provider-version",
    summary: "A `provider` block has a `version`",
    explanation: "\
The constraint belongs in `required_providers`, and the fix moves it there. That is left to you when a constraint is
there already, or when it pins an AWS provider from before 2.7.0: that runs only under Terraform 0.11, which has no
`required_providers`.",
};

const FIRST_AWS_FOR_0_12: Version = Version([2, 7, 0]);

pub(super) fn check(cx: &mut Context) {
    let module = cx.module;
    for provider in module.of_kind(Kind::Provider) {
        if let Some(version) = provider.attribute("version") {
            let message =
                "A version constraint belongs in `required_providers`, not in the provider block";
            cx.warning(&LEGACY_PROVIDER_VERSION, version.name_location(), message)
                .fix(relocation(module, provider, version));
        }
    }
}

fn relocation(module: &Module, provider: Declaration, version: Located<Attribute>) -> Option<Fix> {
    let (name, text) = (provider.address().ty.as_str(), version.node.value.as_str()?);
    if module.is_damaged()
        || module
            .files
            .iter()
            .any(|file| file.is_json || file.is_override)
    {
        return None;
    }
    let (source, argument) = (
        module.provider_source(name),
        format!("version = {}", quote(text)),
    );
    let entry = format!(
        "{name} = {{\n  source  = {}\n  {argument}\n}}",
        quote(&source)
    );
    let nested =
        |keyword: &str, lines: &str| format!("{keyword} {{\n  {}\n}}", lines.replace('\n', "\n  "));
    let settings = module.unnamed("terraform").next().map(|block| block.base());
    let list = module
        .unnamed("terraform")
        .find_map(|block| block.blocks("required_providers").next());
    let mut is_safe =
        !(source == "hashicorp/aws" && Constraint::parse(text)?.is_below(FIRST_AWS_FOR_0_12));
    let (file, edit) = match (
        list.map(|list| (list, list.node.body.value(name))),
        settings,
    ) {
        (Some((list, Some(written))), _) => match written
            .entry("version")
            .or(written.as_str().map(|_| written))
        {
            Some(other) if other.as_str()? == text => (list.file, None),
            Some(other) => {
                is_safe = false;
                (
                    list.file,
                    Some(Edit::replace(
                        other.span,
                        quote(&format!("{}, {text}", other.as_str()?)),
                    )),
                )
            }
            None => match written.as_object()?.last() {
                Some((_, last)) if !list.file.text()[written.span].contains('\n') => (
                    list.file,
                    Some(Edit::insert(last.span.end, format!(", {argument}"))),
                ),
                _ => (
                    list.file,
                    Some(Edit::append_to_body(
                        list.file.text(),
                        written.span,
                        &argument,
                    )),
                ),
            },
        },
        (Some((list, None)), _) => (
            list.file,
            Some(Edit::append_to_body(
                list.file.text(),
                list.node.body.span,
                &entry,
            )),
        ),
        (None, Some(block)) => (
            block.file,
            Some(Edit::append_to_body(
                block.file.text(),
                block.node.block.body.span,
                &nested("required_providers", &entry),
            )),
        ),
        // Always at the end of the first provider's file, so that two such fixes meet and take turns.
        (None, None) => {
            let file = module.of_kind(Kind::Provider).next()?.base().file;
            (
                file,
                Some(Edit::insert_below(
                    file.text(),
                    file.text().len() as u32,
                    &nested("terraform", &nested("required_providers", &entry)),
                )),
            )
        }
    };
    let fix = Fix::choice(
        "Move it to `required_providers`",
        version.file,
        [Edit::delete_lines(version.file.text(), version.node.span())],
    );
    Some(fix.and(file, edit).safe_if(is_safe))
}
