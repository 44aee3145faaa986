//! The outline of a file, and symbols across the workspace.

use iac_model::{Kind, Location, SourceFile};
use iac_syntax::{Body, Item, Span, quote};
use iac_workspace::Workspace;
use std::path::PathBuf;

const MAX_WORKSPACE_SYMBOLS: usize = 500;
/// Clients parse an outline recursively.
const MAX_OUTLINE_DEPTH: u32 = 16;

pub struct Outline {
    pub name: String,
    /// `None` for an argument.
    pub kind: Option<Kind>,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Outline>,
}

pub fn outline(file: &SourceFile) -> Vec<Outline> {
    outline_of(&file.tree.body, 0, false)
}

fn outline_of(body: &Body, depth: u32, are_locals: bool) -> Vec<Outline> {
    let entry = |item: &Item| {
        let name = Some(item.name().text.to_string()).filter(|name| !name.trim().is_empty())?;
        let mut entry = Outline {
            name,
            kind: are_locals.then_some(Kind::Local),
            span: item.span(),
            name_span: item.name().span,
            children: Vec::new(),
        };
        if let Item::Block(block) = item {
            entry.name.extend(
                block
                    .labels
                    .iter()
                    .map(|label| format!(" {}", quote(&label.text))),
            );
            entry.kind = Some(
                Kind::from_keyword(&block.kind.text)
                    .filter(|&kind| depth == 0 && kind != Kind::Local)
                    .unwrap_or(Kind::Unnamed),
            );
            entry.name_span = block.labels.last().unwrap_or(&block.kind).span;
            entry.children = outline_of(
                &block.body,
                depth + 1,
                depth == 0 && block.kind.text == "locals",
            );
        }
        Some(entry)
    };
    body.items
        .iter()
        .filter(|_| depth < MAX_OUTLINE_DEPTH)
        .filter_map(entry)
        .collect()
}

/// The declarations whose address holds the query's letters in order, the closest first.
pub fn workspace_symbols(
    workspace: &Workspace,
    folders: &[PathBuf],
    query: &str,
) -> Vec<(String, Kind, Location)> {
    let query = query.to_lowercase();
    let mut found = Vec::new();
    for module in folders.iter().map(|folder| workspace.module(folder)) {
        let named = module
            .declarations()
            .filter(|each| each.kind() != Kind::Unnamed)
            .map(|each| (each.address().to_string(), each));
        found.extend(
            named
                .filter(|(address, _)| crate::completion::matches(&query, address))
                .map(|(address, each)| (address, each.kind(), each.location())),
        );
    }
    found.sort_by_cached_key(|(address, ..)| {
        (!address.to_lowercase().contains(&query), address.len())
    });
    found.truncate(MAX_WORKSPACE_SYMBOLS);
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn any_hcl_has_an_outline() {
        let fixture = Fixture::new("#- job.hcl\njob \"web\" {\n  group {\n    n = var.\n  }\n}\n");
        let top = &outline(fixture.document().file)[0];
        assert_eq!(
            (top.name.as_str(), top.children[0].children[0].name.as_str()),
            ("job \"web\"", "n")
        );
    }

    #[test]
    fn workspace_symbols_put_exact_matches_first() {
        let fixture = Fixture::new(
            "variable \"w_e_b\" {}\nresource \"t_a\" \"web_server\" {}\nvariable \"other\" {}\n",
        );
        let found = workspace_symbols(
            &fixture.workspace,
            &[fixture.document().file.path().parent().unwrap().to_owned()],
            "Web",
        );
        assert_eq!(
            found
                .iter()
                .map(|(name, ..)| name.as_str())
                .collect::<Vec<_>>(),
            ["t_a.web_server", "var.w_e_b"]
        );
    }
}
