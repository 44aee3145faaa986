//! The line that counts what a check could not look into.

use iac_lint::{Skipped, SkippedKind};
use iac_model::plural;
use std::collections::BTreeSet;

/// "Not looked into: 2 modules (run `iac-ls fetch`)." `None` if nothing was left out.
pub(super) fn summary(skipped: &[Skipped]) -> Option<String> {
    let mut clauses = Vec::new();

    for (kind, noun, remedy) in [
        (SkippedKind::FetchableModule, "module", "run `iac-ls fetch`"),
        (
            SkippedKind::OtherModule,
            "other module",
            "see --format json for why",
        ),
        (
            SkippedKind::Provider,
            "provider",
            "run `terraform init`, and add --fetch-schemas",
        ),
    ] {
        let of_kind = skipped.iter().filter(|entry| entry.kind == kind);
        let names: BTreeSet<&str> = of_kind.map(|entry| entry.name.as_str()).collect();
        if names.is_empty() {
            continue;
        }

        let noun = if clauses.is_empty() {
            noun.trim_start_matches("other ")
        } else {
            noun
        };
        clauses.push(format!("{} ({remedy})", plural(names.len(), noun)));
    }
    (!clauses.is_empty()).then(|| format!("Not looked into: {}.", clauses.join(", ")))
}
