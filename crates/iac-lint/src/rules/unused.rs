use crate::{Context, Fix, Rule, Severity};
use iac_model::Kind;
use iac_syntax::Edit;

pub(super) const UNUSED_DECLARATION: Rule = Rule {
    code: "unused-declaration",
    summary: "Nothing reads a variable, local value or data source",
    explanation: "\
It suggests a dependency that is not there. This is a hint: `--check` prints it only with `--hints`. Before you remove a
variable, remove it from the module's callers too.",
};

pub(super) fn check(cx: &mut Context) {
    let module = cx.module;
    if module.is_damaged() {
        return;
    }
    let mut is_used = vec![false; module.declarations().len()];
    for owner in module.declarations() {
        // Even a reference that an override replaces would break without its target.
        let references = owner
            .definitions()
            .flat_map(|definition| &definition.node.references);
        let candidates = references
            .filter(|each| matches!(each.target.kind, Kind::Variable | Kind::Local | Kind::Data));
        for target in candidates
            .filter_map(|each| module.get(&each.target))
            .filter(|target| target.id != owner.id)
        {
            is_used[target.id.0 as usize] = true;
        }
    }
    for unused in module.declarations().filter(|each| {
        matches!(each.kind(), Kind::Variable | Kind::Local | Kind::Data)
            && !is_used[each.id.0 as usize]
    }) {
        // Its conditions are a use in themselves.
        if unused.kind() == Kind::Data && unused.has("lifecycle") {
            continue;
        }
        let base = unused.base();
        let is_removable = !base.file.is_json && unused.definitions().count() == 1;
        let fix = is_removable.then(|| {
            Fix::choice(
                format!("Remove `{}`", unused.address()),
                base.file,
                [Edit::delete_lines(base.file.text(), base.node.span())],
            )
        });
        cx.report(
            &UNUSED_DECLARATION,
            Severity::Hint,
            unused.location(),
            format!(
                "The {} `{}` is never used",
                unused.kind().noun(),
                unused.address()
            ),
        )
        .fix(fix);
    }
}
