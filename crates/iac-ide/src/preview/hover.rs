//! The hover of a marker: each change, and its chain.

use super::Marker;
use crate::markup::{Markup, Style};
use iac_graph::preview::Change;
use iac_sema::relative_path;
use iac_wording::{change_details, change_fate, preview_assumption};
use std::path::Path;

const MAX_DESCRIBED: usize = 5;

/// `base` names the earlier version, and `folder` is that of the marker's file.
pub fn hover(marker: &Marker, base: &str, folder: &Path, style: Style) -> String {
    let mut markup = Markup::new(style);

    for (preview, change) in marker.changes.iter().take(MAX_DESCRIBED) {
        let fate = format!("`{}` {}", change.address, change_fate(change));
        markup.paragraph().bold(&fate);
        if preview.root.folder() != folder {
            let root = relative_path(folder, preview.root.folder());
            markup.text(" in ").code(&root);
        }
        if change.loses_data() {
            markup.text(". It holds data.");
        }

        markup.paragraph();
        for detail in change_details(change) {
            markup.bullet().prose(&detail);
        }
        add_chain(change, &mut markup);
    }

    let others = marker.changes.len().saturating_sub(MAX_DESCRIBED);
    if others > 0 {
        markup
            .paragraph()
            .text(&format!("And {others} more; the whole preview lists them."));
    }

    markup.paragraph().text(&preview_assumption(base, None));
    markup.finish()
}

fn add_chain(change: &Change, markup: &mut Markup) {
    markup.bullet().text("because ");

    for (index, link) in change.because.iter().enumerate() {
        if index > 0 {
            markup.text(" ← ");
        }

        if link.is_earlier {
            markup.code(&link.address).text(" is gone");
        } else {
            markup.link(&link.address, &link.location);
        }
    }
}
