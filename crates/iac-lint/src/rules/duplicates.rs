use crate::{Context, Rule};
use iac_graph::Target;
use iac_model::Location;
use rustc_hash::FxHashMap;

pub(super) const DUPLICATE_DECLARATION: Rule = Rule {
    code: "duplicate-declaration",
    summary: "A module declares the same thing twice",
    explanation: "\
All the files of a folder are one module, so a name must be unique across them. Only a block in `override.tf` or
`*_override.tf` may repeat one. A module also has at most one `required_providers` block and one backend, and at most
one `import` for each address.",
};

pub(super) const OVERRIDE_WITHOUT_BASE: Rule = Rule {
    code: "override-without-base",
    summary: "An override file changes a block that no other file declares",
    explanation: "Every block in `override.tf` or `*_override.tf` is merged into one of the same name. A new block needs another file.",
};

pub(super) fn check(cx: &mut Context) {
    let module = cx.module;
    for rejected in module.rejected() {
        let (address, location) = (
            &rejected.node.address,
            rejected.file.at(rejected.node.name_span),
        );
        // An unclosed `locals` can take in the arguments of what follows it.
        let is_doubtful = rejected.node.local().is_some() && !rejected.file.tree.gaps.is_empty();
        match module.get(address) {
            Some(first)
                if is_doubtful
                    || (first.is_damaged() && address.kind == iac_model::Kind::Provider) => {}
            Some(first) => {
                let message = format!(
                    "The {} `{address}` is already declared in {}",
                    address.kind.noun(),
                    first.location().describe()
                );
                cx.error(&DUPLICATE_DECLARATION, location, message)
                    .see(first.location(), "first declared here");
            }
            None if module.may_hide(&address.name) => {}
            None => {
                _ = cx.error(
                    &OVERRIDE_WITHOUT_BASE,
                    location,
                    format!("There is no `{address}` for this override file to change"),
                )
            }
        }
    }
    let mut seen: FxHashMap<String, Location> = FxHashMap::default();
    let settings = module
        .unnamed("terraform")
        .filter(|block| !block.base().file.is_override)
        .flat_map(|block| block.items());
    let singles = settings.filter_map(|item| match item.node.as_block()?.kind.text.as_str() {
        "backend" | "cloud" => Some(("a backend".to_owned(), item.file.at(item.node.name().span))),
        "required_providers" => Some((
            "`required_providers`".to_owned(),
            item.file.at(item.node.name().span),
        )),
        _ => None,
    });
    let imports = module
        .unnamed("import")
        .filter(|block| !block.is_repeated() && !block.is_damaged())
        .filter_map(|block| {
            let to = block.attribute("to")?.value();
            let is_static = to
                .node
                .as_path()?
                .1
                .iter()
                .all(|step| step.name().is_some() || step.is_literal_index());
            Some((
                format!(
                    "an import into `{}`",
                    Target::from_expression(to.node).filter(|_| is_static)?
                ),
                to.file.at(to.node.span),
            ))
        });
    for (what, location) in singles.chain(imports) {
        match seen.get(&what) {
            Some(first) => {
                _ = cx
                    .error(
                        &DUPLICATE_DECLARATION,
                        location,
                        format!("The module already has {what}, in {}", first.describe()),
                    )
                    .see(first.clone(), "the first")
            }
            None => _ = seen.insert(what, location),
        }
    }
}
