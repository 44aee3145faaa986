//! The outline of a file, and symbols across the workspace.

use crate::matching::has_letters;
use iac_model::{Kind, Location, SourceFile};
use iac_syntax::{Block, Body, Item, Span, quote};
use iac_workspace::Workspace;
use std::path::PathBuf;

const MAX_WORKSPACE_SYMBOLS: usize = 500;
/// Clients parse an outline recursively.
const MAX_OUTLINE_DEPTH: u32 = 16;

/// A block or an argument, with what is in it.
pub struct Outline {
    pub name: String,
    /// `None` for an argument that declares nothing.
    pub kind: Option<Kind>,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Outline>,
}

/// A declaration somewhere in the workspace.
pub struct WorkspaceSymbol {
    pub address: String,
    pub kind: Kind,
    pub location: Location,
}

/// The outline of any HCL file.
pub fn outline(file: &SourceFile) -> Vec<Outline> {
    outline_of_body(&file.tree.body, 0, None)
}

/// The declarations whose address holds the query's letters in order, the closest first.
pub fn workspace_symbols(
    workspace: &Workspace,
    folders: &[PathBuf],
    query: &str,
) -> Vec<WorkspaceSymbol> {
    let query = query.to_lowercase();
    let mut found = Vec::new();

    for folder in folders {
        for (declared, location) in workspace.declared_in(folder).iter() {
            let address = declared.to_string();
            if has_letters(&query, &address) {
                found.push(WorkspaceSymbol {
                    address,
                    kind: declared.kind,
                    location: location.clone(),
                });
            }
        }
    }

    found.sort_by_cached_key(|symbol| {
        let is_scattered = !symbol.address.to_lowercase().contains(&query);
        (is_scattered, symbol.address.len())
    });
    found.truncate(MAX_WORKSPACE_SYMBOLS);
    found
}

fn outline_of_body(body: &Body, depth: u32, argument_kind: Option<Kind>) -> Vec<Outline> {
    if depth >= MAX_OUTLINE_DEPTH {
        return Vec::new();
    }

    let mut entries = Vec::new();
    for item in &body.items {
        // Clients refuse a symbol with no name.
        if item.name().text.trim().is_empty() {
            continue;
        }

        entries.push(match item {
            Item::Block(block) => outline_of_block(block, depth),
            Item::Attribute(argument) => Outline {
                name: argument.name.text.to_string(),
                kind: argument_kind,
                span: argument.span(),
                name_span: argument.name.span,
                children: Vec::new(),
            },
        });
    }
    entries
}

fn outline_of_block(block: &Block, depth: u32) -> Outline {
    let mut name = block.kind.text.to_string();
    for label in &block.labels {
        name += &format!(" {}", quote(&label.text));
    }

    let (kind, argument_kind) = match (depth, Kind::from_keyword(&block.kind.text)) {
        (0, Some(Kind::Local)) => (Kind::Unnamed, Some(Kind::Local)),
        (0, Some(kind)) => (kind, None),
        _ => (Kind::Unnamed, None),
    };
    Outline {
        name,
        kind: Some(kind),
        span: block.span(),
        name_span: block.labels.last().unwrap_or(&block.kind).span,
        children: outline_of_body(&block.body, depth + 1, argument_kind),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn any_hcl_has_an_outline() {
        let fixture = Fixture::new("#- job.hcl\njob \"web\" {\n  group {\n    n = var.\n  }\n}\n");

        let top = &outline(fixture.document().file)[0];

        assert_eq!(top.name, "job \"web\"");
        assert_eq!(top.children[0].children[0].name, "n");
    }

    #[test]
    fn workspace_symbols_put_exact_matches_first() {
        let fixture = Fixture::new(
            r#"
variable "w_e_b" {}
resource "t_a" "web_server" {}
variable "other" {}
"#,
        );
        let folder = fixture.document().file.path().parent().unwrap().to_owned();

        let found = workspace_symbols(&fixture.workspace, &[folder], "Web");

        let addresses: Vec<String> = found.into_iter().map(|symbol| symbol.address).collect();
        assert_eq!(addresses, ["t_a.web_server", "var.w_e_b"]);
    }
}
