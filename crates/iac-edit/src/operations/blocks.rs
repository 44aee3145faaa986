//! Adding blocks at the top level of a file.

use crate::change::Change;
use crate::error::EditError;
use crate::intent::{Addition, Intent, Node};
use crate::layout::Layout;
use crate::syntax::Syntax;
use crate::{outline, syntax};
use iac_model::SourceFile;
use iac_syntax::{Body, Edit, Span};

/// Where [`Change::add_block`] puts a block.
#[derive(Clone, Copy, Debug)]
pub enum BlockPlace {
    EndOfFile,
    /// Below the top-level block that has this span.
    After(Span),
}

impl Change {
    /// Adds a top-level block, with a blank line before it.
    pub fn add_block(file: &SourceFile, place: BlockPlace, block: &str) -> Result<Self, EditError> {
        syntax::require_native(file)?;
        let layout = Layout::of(&file.source);
        let offset = match place {
            BlockPlace::EndOfFile => layout.text.len() as u32,
            BlockPlace::After(earlier) => layout.next_line_after_comments(earlier.end),
        };

        let gap = match layout.before(offset) {
            "" | "\u{feff}" => "",
            before if before.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        let text = layout.with_newlines(&format!("{gap}{}\n", block.trim_end()));
        let new = Syntax::Native.items(&text)?;

        let edit = Edit::insert(offset, text);
        let intent = addition(file, offset, &new);
        Ok(Self::new(&file.source, vec![edit], vec![intent]))
    }

    /// Adds a top-level block without labels to a JSON file, beside any others of its type.
    /// `object` is its body, as a JSON object.
    pub fn add_json_block(file: &SourceFile, kind: &str, object: &str) -> Result<Self, EditError> {
        if !file.is_json {
            return Err(EditError::NotJson);
        }
        let layout = Layout::of(&file.source);
        let property = format!("\"{kind}\": [{object}]");
        let new = Syntax::of(&file.source).items(&format!("{{{property}}}"))?;

        let Some(first) = file.tree.body.block(kind) else {
            let close = layout.text.rfind('}').ok_or(EditError::Unclosed)?;
            let before = layout.text[..close].trim_end();
            let comma = if before.ends_with('{') { "" } else { "," };
            let text = format!("{comma}{}  {property}", layout.newline());

            let edit = Edit::insert(before.len() as u32, text);
            let intent = addition(file, close as u32, &new);
            return Ok(Self::new(&file.source, vec![edit], vec![intent]));
        };

        let Span { start, end } = first.body.span;
        let is_in_array = !layout.before(start).trim_end().ends_with(':');
        let edits = if is_in_array {
            vec![Edit::insert(start, format!("{object}, "))]
        } else {
            let opening = format!("[{object}, ");
            vec![Edit::insert(start, opening), Edit::insert(end, "]")]
        };
        let intent = addition(file, first.span().start, &new);
        Ok(Self::new(&file.source, edits, vec![intent]))
    }
}

fn addition(file: &SourceFile, offset: u32, new: &Body) -> Intent {
    let mut names = Vec::new();
    for block in new.blocks() {
        let mut header = block.kind.text.to_string();
        for label in &block.labels {
            header.push(' ');
            header.push_str(&label.text);
        }
        names.push(header.into());
    }

    Intent::Add(Addition {
        parent: Node::Body(file.tree.body.span),
        offset,
        names,
        outline: outline::of_body(new),
    })
}
