//! Help at the cursor.

use crate::server::abilities::ClientAbilities;
use crate::server::convert::Converter;
use iac_ide::completion::{self, Completions, ItemKind};
use iac_ide::signature::Signature;
use iac_model::Source;
use iac_syntax::Span;
use tower_lsp::lsp_types as lsp;

impl Converter<'_> {
    /// A hover over `span`, whose text is Markdown if the client shows that.
    pub(crate) fn hover(&self, source: &Source, span: Span, text: String) -> lsp::Hover {
        let kind = if self.client.markdown_hovers {
            lsp::MarkupKind::Markdown
        } else {
            lsp::MarkupKind::PlainText
        };

        lsp::Hover {
            contents: lsp::HoverContents::Markup(lsp::MarkupContent { kind, value: text }),
            range: Some(self.range(source, span)),
        }
    }

    /// The completions for the cursor at `offset`.
    pub(crate) fn completions(
        &self,
        source: &Source,
        offset: u32,
        completions: Completions,
    ) -> lsp::CompletionList {
        let range = self.range(source, completions.span);
        let typed = &source.text[completions.span.start as usize..offset as usize];
        // The client's own filter would drop `tags["Name"]` for the typed `tags.N`.
        let bypasses_filter = typed.contains(['.', '[']);

        let mut items = Vec::with_capacity(completions.items.len());
        for (rank, item) in completions.items.into_iter().enumerate() {
            if item.kind == ItemKind::Snippet && !self.client.snippets {
                continue;
            }

            let mut item = self.completion_item(item, range);
            item.sort_text = Some(format!("{rank:03}"));
            if bypasses_filter {
                item.filter_text = Some(typed.to_owned());
            }
            items.push(item);
        }

        // The client must ask at each key, or its own filter would keep a list for a finished word.
        lsp::CompletionList {
            is_incomplete: !items.is_empty(),
            items,
        }
    }

    fn completion_item(&self, item: completion::Item, range: lsp::Range) -> lsp::CompletionItem {
        let (new_text, format) = match item.snippet {
            Some(snippet) if self.client.snippets => (snippet, lsp::InsertTextFormat::SNIPPET),
            Some(text) if !text.contains('$') => (text, lsp::InsertTextFormat::PLAIN_TEXT),
            _ => (item.label.clone(), lsp::InsertTextFormat::PLAIN_TEXT),
        };

        lsp::CompletionItem {
            label: item.label,
            kind: Some(completion_kind(item.kind, self.client)),
            detail: unless_empty(item.detail),
            documentation: unless_empty(item.description).map(lsp::Documentation::String),
            deprecated: if item.is_deprecated { Some(true) } else { None },
            insert_text_format: Some(format),
            text_edit: Some(lsp::TextEdit { range, new_text }.into()),
            ..Default::default()
        }
    }
}

/// The signature of the function that is being called.
pub(crate) fn signature_help(signature: Signature) -> lsp::SignatureHelp {
    let mut parameters = Vec::new();
    for label in signature.parameters {
        parameters.push(lsp::ParameterInformation {
            label: lsp::ParameterLabel::Simple(label),
            documentation: None,
        });
    }

    lsp::SignatureHelp {
        signatures: vec![lsp::SignatureInformation {
            label: signature.label,
            documentation: Some(lsp::Documentation::String(signature.summary.to_owned())),
            parameters: Some(parameters),
            active_parameter: None,
        }],
        active_signature: Some(0),
        active_parameter: Some(signature.active as u32),
    }
}

fn completion_kind(kind: ItemKind, client: &ClientAbilities) -> lsp::CompletionItemKind {
    match kind {
        ItemKind::Block if !client.knows_all_completion_kinds => lsp::CompletionItemKind::CLASS,
        ItemKind::Folder if !client.knows_all_completion_kinds => lsp::CompletionItemKind::FILE,
        ItemKind::Snippet => lsp::CompletionItemKind::SNIPPET,
        ItemKind::Block => lsp::CompletionItemKind::STRUCT,
        ItemKind::Type => lsp::CompletionItemKind::CLASS,
        ItemKind::Argument => lsp::CompletionItemKind::PROPERTY,
        ItemKind::Value => lsp::CompletionItemKind::VARIABLE,
        ItemKind::Module => lsp::CompletionItemKind::MODULE,
        ItemKind::Function => lsp::CompletionItemKind::FUNCTION,
        ItemKind::Keyword => lsp::CompletionItemKind::KEYWORD,
        ItemKind::Folder => lsp::CompletionItemKind::FOLDER,
    }
}

fn unless_empty(text: String) -> Option<String> {
    if text.is_empty() { None } else { Some(text) }
}
