//! Adding to bodies and objects, and removing and moving items.

use crate::change::Change;
use crate::error::EditError;
use crate::intent::{Addition, Intent, Node};
use crate::layout::{Layout, is_inside, reindent};
use crate::syntax::Syntax;
use crate::{locate, outline, syntax};
use iac_model::SourceFile;
use iac_syntax::{Attribute, Body, Edit, Expr, Item, Span, is_identifier, quote};

/// Where [`Change::move_argument`] puts an argument.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    /// The end of a block's body in the same file.
    Body(&'a Body),
    /// A new block of this type, where the argument is now.
    NewBlock(&'a str),
}

impl Change {
    /// Adds arguments and blocks at the end of a block's body, opening up a block on one line.
    ///
    /// A `\n` at the start of `items` asks for a blank line after whatever is there. Give all the
    /// items for one body in one call.
    pub fn add_items(file: &SourceFile, body: &Body, items: &str) -> Result<Self, EditError> {
        syntax::require_native(file)?;
        let layout = Layout::of(&file.source);
        let items = layout.with_newlines(&format!("{}\n", items.trim_end()));
        let new = Syntax::Native.items(&items)?;

        let lines = Lines {
            heredocs: locate::heredocs_in_body(&items, &new),
            text: &items,
            indentation: "",
        };
        let edits = append_to_body(layout, body, &lines)?;
        let intent = addition_to(body, &new);
        Ok(Self::new(&file.source, edits, vec![intent]))
    }

    /// Adds `key = value` at the end of an object. The key is put in quotes if it needs them.
    pub fn add_entry(
        file: &SourceFile,
        object: &Expr,
        key: &str,
        value: &str,
    ) -> Result<Self, EditError> {
        syntax::require_native(file)?;
        let layout = Layout::of(&file.source);
        let entries = object.as_object().ok_or(EditError::WrongNode)?;

        let is_bare = is_identifier(key) && !matches!(key, "for" | "null" | "true" | "false");
        let spelt = if is_bare { key.to_owned() } else { quote(key) };
        let text = layout.with_newlines(&format!("{spelt} = {value}\n"));
        let braced = format!("{{{text}}}");
        let new = syntax::expression(&braced)?;
        let Some([(new_key, new_value)]) = new.as_object() else {
            return Err(EditError::InvalidText);
        };

        let edits = match entries.last() {
            Some((_, last)) if layout.is_one_line(object.span) && !value.contains('\n') => {
                vec![Edit::insert(last.span.end, format!(", {spelt} = {value}"))]
            }
            _ => {
                let heredocs = locate::heredocs_in(&braced, &new);
                let lines = Lines {
                    heredocs: counted_from("{".len() as u32, heredocs),
                    text: &text,
                    indentation: "",
                };
                let old_heredocs = || locate::heredocs_in(layout.text, object);
                append_lines(layout, object.span, old_heredocs, &lines)?
            }
        };
        let intent = Intent::Add(Addition {
            parent: Node::Expression(object.span),
            offset: object.span.end,
            names: vec![key.into()],
            outline: outline::of_children([new_key, new_value]),
        });
        Ok(Self::new(&file.source, edits, vec![intent]))
    }

    /// Removes the argument or block whose span is `item`, with its lines if it is alone on them.
    pub fn remove_item(file: &SourceFile, item: Span) -> Result<Self, EditError> {
        syntax::require_native(file)?;
        let layout = Layout::of(&file.source);

        let padded = Span {
            start: layout.skip_blanks_back(item.start),
            end: layout.skip_blanks(item.end),
        };
        let fills_braces =
            layout.before(padded.start).ends_with('{') && layout.after(padded.end).starts_with('}');
        let edit = if fills_braces {
            Edit::delete(padded)
        } else {
            layout.delete_lines(item)
        };

        let intent = Intent::Remove(Node::Item(item));
        Ok(Self::new(&file.source, vec![edit], vec![intent]))
    }

    /// Moves an argument, with the comments on its lines.
    pub fn move_argument(
        file: &SourceFile,
        argument: &Attribute,
        destination: Destination,
    ) -> Result<Self, EditError> {
        syntax::require_native(file)?;
        let layout = Layout::of(&file.source);
        let span = argument.span();
        let whole = Span {
            start: layout.line_start(span.start),
            end: layout.next_line_after_comments(span.end),
        };
        if layout.text[whole.start as usize..span.start as usize].contains('{') {
            return Err(EditError::SharedLine);
        }

        let heredocs = locate::heredocs_in(layout.text, &argument.value);
        let lines = Lines {
            heredocs: counted_from(whole.start, heredocs),
            text: &layout.text[whole],
            indentation: layout.indentation(span.start),
        };
        let moved = Body {
            items: vec![Item::Attribute(argument.clone())],
            span: whole,
        };

        match destination {
            Destination::Body(body) => {
                let mut edits = vec![Edit::delete(whole)];
                edits.extend(append_to_body(layout, body, &lines)?);
                let intents = vec![Intent::Remove(Node::Item(span)), addition_to(body, &moved)];
                Ok(Self::new(&file.source, edits, intents))
            }
            Destination::NewBlock(kind) => {
                let (outer, newline) = (lines.indentation, layout.newline());
                let level = if outer.contains('\t') { "\t" } else { "  " };
                let inner = lines.indented(&format!("{outer}{level}"));
                let block = format!("{outer}{kind} {{{newline}{inner}{outer}}}{newline}");

                let outline = outline::of_block(kind, outline::of_body(&moved));
                let intent = Intent::Replace(Node::Item(span), outline);
                let edit = Edit::replace(whole, block);
                Ok(Self::new(&file.source, vec![edit], vec![intent]))
            }
        }
    }
}

/// Whole lines that are about to be put somewhere.
struct Lines<'a> {
    text: &'a str,
    /// What they are indented by now.
    indentation: &'a str,
    /// Counted from the start of `text`.
    heredocs: Vec<Span>,
}

impl Lines<'_> {
    fn indented(&self, indentation: &str) -> String {
        reindent(self.text, &self.heredocs, self.indentation, indentation)
    }
}

fn counted_from(origin: u32, mut spans: Vec<Span>) -> Vec<Span> {
    for span in &mut spans {
        span.start -= origin;
        span.end -= origin;
    }
    spans
}

fn addition_to(body: &Body, new: &Body) -> Intent {
    let names = new.items.iter().map(|item| item.name().text.clone());
    Intent::Add(Addition {
        parent: Node::Body(body.span),
        offset: body.span.end,
        names: names.collect(),
        outline: outline::of_body(new),
    })
}

fn append_to_body(layout: Layout, body: &Body, lines: &Lines) -> Result<Vec<Edit>, EditError> {
    let old_heredocs = || locate::heredocs_in_body(layout.text, body);
    append_lines(layout, body.span, old_heredocs, lines)
}

/// Puts lines before a closing brace. `old_heredocs` finds those that are between the braces.
fn append_lines(
    layout: Layout,
    braces: Span,
    old_heredocs: impl FnOnce() -> Vec<Span>,
    lines: &Lines,
) -> Result<Vec<Edit>, EditError> {
    let written = &layout.text[braces];
    if !written.starts_with('{') || !written.ends_with('}') {
        return Err(EditError::Unclosed);
    }

    let (outer, level) = (layout.indentation(braces.start), layout.level_in(braces));
    let new = lines.indented(&format!("{outer}{level}"));
    let close = braces.end - 1;
    let before_close = Span {
        start: layout.skip_blanks_back(close),
        end: close,
    };
    if layout.starts_line(close) {
        return Ok(vec![Edit::insert(before_close.start, new)]);
    }

    // The closing brace shares its line, and must get one of its own.
    let newline = layout.newline();
    let content = Span {
        start: braces.start + 1,
        end: before_close.start,
    };
    if content.is_empty() {
        let new = new.trim_start_matches(['\r', '\n']);
        let edit = Edit::replace(before_close, format!("{newline}{new}{outer}"));
        return Ok(vec![edit]);
    }

    let mut edits = Vec::new();
    let first = layout.skip_blanks(content.start);
    let rest = layout.after(first);
    if !layout.ends_line(first) && !rest.starts_with('#') && !rest.starts_with("//") {
        let after_open = Span {
            start: content.start,
            end: first,
        };
        let line_break = format!("{newline}{outer}{level}");
        edits.push(Edit::replace(after_open, line_break));
        edits.extend(indent_later_lines(layout, content, &old_heredocs(), level));
    }
    let ending = format!("{newline}{new}{outer}");
    edits.push(Edit::replace(before_close, ending));
    Ok(edits)
}

/// Indents every line of `span` but the first by one more level.
fn indent_later_lines(layout: Layout, span: Span, heredocs: &[Span], level: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut line = layout.next_line(span.start);
    while line < span.end {
        if !layout.ends_line(line) && !is_inside(heredocs, line) {
            edits.push(Edit::insert(line, level));
        }
        line = layout.next_line(line);
    }
    edits
}
