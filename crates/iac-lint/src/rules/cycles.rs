use crate::{Context, Rule};

pub(super) const DEPENDENCY_CYCLE: Rule = Rule {
    code: "dependency-cycle",
    summary: "Blocks depend on each other in a circle",
    explanation: "\
The message gives the shortest circle, and each reference on it is linked. Terraform takes dependencies from the text,
so a branch that never runs still counts. A module is followed output by output, but `module.m[*].x`,
`module.m[var.k].x` and `depends_on = [module.m]` depend on all of it.",
};

const MAX_SHOWN: usize = 20;

pub(super) fn check(cx: &mut Context) {
    for cycle in iac_graph::cycles(cx.tree) {
        let mut path: Vec<&str> = std::iter::once(&cycle.start)
            .chain(cycle.hops.iter().map(|hop| &hop.address))
            .map(String::as_str)
            .collect();
        let skipped = format!("({} more)", path.len().saturating_sub(MAX_SHOWN + 1));
        if path.len() > MAX_SHOWN + 2 {
            path.splice(MAX_SHOWN..path.len() - 1, [skipped.as_str()]);
        }
        let message = format!(
            "These depend on each other in a cycle: {}",
            path.join(" → ")
        );
        let diagnostic = cx.error(&DEPENDENCY_CYCLE, cycle.hops[0].location.clone(), message);
        for hop in cycle.hops.iter().skip(1).take(MAX_SHOWN) {
            diagnostic.see(hop.location.clone(), format!("refers to `{}`", hop.address));
        }
    }
}
