//! Tests of the public interface, and what they share.

mod batches;
mod layouts;
mod operations;

use iac_edit::{Change, EditError};
use iac_model::{FileKind, Source, SourceFile};
use iac_syntax::{Attribute, Block, Expr, Item};
use std::path::PathBuf;

fn named_file(name: &str, text: &str) -> SourceFile {
    let path = PathBuf::from("/module").join(name);
    let kind = FileKind::of(&path).unwrap();
    SourceFile::parse(Source::new(path, text.into()), kind, None)
}

fn file(text: &str) -> SourceFile {
    named_file("main.tf", text)
}

/// The first item of this name, at any depth.
fn item<'a>(file: &'a SourceFile, name: &str) -> &'a Item {
    let mut found = None;
    file.tree.body.walk(&mut |item| {
        if found.is_none() && item.name().text == name {
            found = Some(item);
        }
    });
    found.unwrap_or_else(|| panic!("no `{name}` in {:?}", file.text()))
}

fn block<'a>(file: &'a SourceFile, name: &str) -> &'a Block {
    item(file, name).as_block().unwrap()
}

fn argument<'a>(file: &'a SourceFile, name: &str) -> &'a Attribute {
    item(file, name).as_attribute().unwrap()
}

/// Every expression in the file, parents first.
fn expressions(file: &SourceFile) -> Vec<&Expr> {
    let mut found = Vec::new();
    file.tree.body.walk(&mut |item| {
        if let Item::Attribute(attribute) = item {
            attribute.value.walk(&mut |expr| found.push(expr));
        }
    });
    found
}

/// The first expression that is spelt like this.
fn expression<'a>(file: &'a SourceFile, spelling: &str) -> &'a Expr {
    let is_spelt_so = |expr: &&Expr| &file.text()[expr.span] == spelling;
    expressions(file).into_iter().find(is_spelt_so).unwrap()
}

/// The new text of a change to one file.
fn outcome(change: Result<Change, EditError>) -> Result<String, EditError> {
    Ok(change?.apply()?[0].text.to_string())
}

#[track_caller]
fn applied(change: Result<Change, EditError>) -> String {
    outcome(change).unwrap()
}
