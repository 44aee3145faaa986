//! The other side of a fight, on the header of either block and on the argument that claims.

use crate::document::Document;
use crate::markup::Markup;
use iac_model::{Kind, Location};
use iac_syntax::Span;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Of the roots that reach a module, how many are searched.
const MAX_ROOTS: usize = 8;

pub(super) fn hover(document: Document, offset: u32, markup: &mut Markup) -> Option<Span> {
    let module = document.workspace.module_of(document.file)?;
    let block = module.of_kind(Kind::Resource).find(|block| {
        let base = block.base();
        base.file.path() == document.file.path() && base.node.span().touches(offset)
    })?;

    let header = block.base().node.header_span();
    let names = block.provider_items().map(|item| item.name().span);
    let span = names.chain([header]).find(|span| span.touches(offset))?;

    let is_inside = |place: &Location| {
        place.path() == document.file.path() && block.base().node.span().covers(place.span)
    };
    let mut folders = BTreeSet::<PathBuf>::from([module.run_folder().to_owned()]);
    for (root, _) in document
        .workspace
        .usages(module.run_folder())
        .iter()
        .take(MAX_ROOTS)
    {
        folders.insert(root.folder().to_owned());
    }

    let mut shown = Vec::new();
    for folder in &folders {
        for finding in iac_lint::fights_of(document.workspace, folder, block) {
            let related = finding.related.iter().map(|(place, _)| place);
            let (own, others): (Vec<&Location>, Vec<&Location>) = [&finding.location]
                .into_iter()
                .chain(related)
                .partition(|place| is_inside(place));

            let is_meant = own.iter().any(|place| span == header || place.span == span);
            if !is_meant || shown.contains(&finding.location) {
                continue;
            }

            markup
                .paragraph()
                .bold("In a fight:")
                .text(" ")
                .prose(&finding.message);
            markup.paragraph();
            for place in others {
                let file = iac_sema::relative_path(&module.folder, place.path());
                markup
                    .bullet()
                    .link(&format!("{file}:{}", place.line()), place);
            }
            shown.push(finding.location.clone());
        }
    }
    (!shown.is_empty()).then_some(span)
}

#[cfg(test)]
mod tests {
    use super::super::markdown;

    const FIGHT: &str = r#"
resource "aws_route_table" "public" {
  vpc_id = "vpc-1"
  route { cidr_block = "0.0.0.0/0" }
}
resource "aws_route" "partner" { route_table_id = aws_route_table.public.id }
"#;

    #[test]
    fn either_side_links_to_the_other() {
        for (word, other) in [
            ("public\"", "main.tf#L5"),
            ("route {", "main.tf#L5"),
            ("partner", "main.tf#L3"),
        ] {
            let text = markdown(&FIGHT.replacen(word, &format!("$0{word}"), 1));
            assert!(
                text.contains("In a fight") && text.contains(other),
                "{text}"
            );
        }

        assert!(!markdown(&FIGHT.replace("vpc_id", "$0vpc_id")).contains("In a fight"));

        let bystander = "resource \"aws_route\" \"$0far\" { route_table_id = \"rtb-1\" }";
        assert!(!markdown(&format!("{FIGHT}{bystander}")).contains("In a fight"));
    }
}
