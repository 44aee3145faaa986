//! A configuration as a value, which `read_terragrunt_config` gives and `expose` shows.

use super::{Evaluation, unknown};
use crate::blocks::{self, Body};
use crate::document::{Document, Known};
use crate::problem::ProblemKind;
use iac_value::{FileError, Value};
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

/// The blocks that are shown by their labels.
const LABELLED: [&str; 1] = ["generate"];

/// The single blocks whose arguments are shown.
const SINGLE: [&str; 3] = ["terraform", "remote_state", "dependencies"];

impl Evaluation<'_> {
    /// A file that another reads. It is a configuration of its own, with its own includes.
    pub(super) fn read_document(
        &self,
        path: &Path,
        is_guarded: bool,
    ) -> Result<Rc<Document>, FileError> {
        if let Some(known) = self.read_documents.borrow().get(path) {
            return Ok(known.clone());
        }

        let document = self.keep(Document {
            is_guarded,
            ..self.load(path)?
        });
        self.read_documents
            .borrow_mut()
            .insert(path.to_owned(), document.clone());
        Ok(document)
    }

    /// Runs work that may lead back to itself. Past the limit, there is no result.
    pub(crate) fn nested<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        if self.depth.get() >= crate::MAX_DEPTH {
            return None;
        }

        self.depth.set(self.depth.get() + 1);
        let result = work();
        self.depth.set(self.depth.get() - 1);
        result
    }

    pub(super) fn exposed(&self, document: &Rc<Document>) -> Value {
        let earlier = document.exposed.borrow().clone();
        match earlier {
            Some(Some(known)) => return self.recall(&known),
            // An included file and its child may each read a part of the other.
            Some(None) => return unknown(document.file.path()),
            None => {}
        }

        document.exposed.replace(Some(None));
        let (value, may_vary) = self.watching(|| self.nested(|| Some(self.expose(document))));
        let value = value.unwrap_or_else(|| {
            self.report(
                document,
                iac_syntax::Span::default(),
                ProblemKind::Limit,
                false,
            );
            unknown(document.file.path())
        });
        document.exposed.replace(Some(Some(Known {
            value: value.clone(),
            may_vary,
        })));
        value
    }

    fn expose(&self, document: &Rc<Document>) -> Value {
        if self.has_unknown_part(document) {
            return unknown(document.file.text());
        }

        let Some(schema) = blocks::schema_of(&document.file) else {
            let arguments = document.body().attributes();
            return Value::object(arguments.map(|argument| {
                (
                    argument.name.text.clone(),
                    self.value(document, &argument.value),
                )
            }));
        };

        // What is not worked out here is unknown, and never a mistake to read.
        let mut members = unset_members(schema);
        members.insert("local".into(), self.all_locals(document));
        members.insert("locals".into(), self.all_locals(document));
        members.insert("inputs".into(), self.inputs(document).into_value());
        members.insert("dependency".into(), self.all_dependencies(document));

        for (layer, _) in self.layers(document) {
            for argument in layer
                .body()
                .attributes()
                .filter(|argument| argument.name.text != "inputs")
            {
                members.insert(
                    argument.name.text.clone(),
                    self.value(&layer, &argument.value),
                );
            }
        }

        // Merging blocks is left to the unit, so only those of a file without includes are shown.
        if self.layers(document).len() == 1 {
            self.expose_blocks(document, schema, &mut members);
        }
        Value::object(members)
    }

    fn expose_blocks(
        &self,
        document: &Rc<Document>,
        schema: iac_schema::Block,
        members: &mut BTreeMap<SmolStr, Value>,
    ) {
        for keyword in SINGLE.into_iter().chain(LABELLED) {
            let Some(shape) = schema.field(keyword).and_then(|field| field.block()) else {
                continue;
            };

            let mut by_label = Vec::new();
            for block in blocks::blocks(document.body(), keyword) {
                by_label.push((
                    block.name.into(),
                    self.block_value(document, block.body, shape),
                ));
            }

            if LABELLED.contains(&keyword) && document.body().value(keyword).is_none() {
                members.insert(keyword.into(), Value::object(by_label));
            } else if let Some((_, value)) = by_label.pop() {
                members.insert(keyword.into(), value);
            }
        }
    }

    /// An argument that is not set is null, and nested blocks are unknown.
    fn block_value(&self, document: &Rc<Document>, body: Body, shape: iac_schema::Block) -> Value {
        let mut members = unset_members(shape);
        for field in shape.fields().filter(|field| !field.is_block()) {
            let value = match body.get(field.name()) {
                Some(expr) => self.value(document, expr),
                None if field.ty() == iac_value::Type::Bool
                    && field.name().starts_with("disable") =>
                {
                    Value::Bool(false)
                }
                None if field.name() == "generate" => Value::null(field.ty()),
                None => continue,
            };
            members.insert(field.name().into(), value);
        }
        Value::object(members)
    }

    pub(crate) fn all_locals(&self, document: &Rc<Document>) -> Value {
        let mut locals = Vec::new();
        for (name, _) in blocks::locals(&document.file) {
            locals.extend(
                self.local(document, &name.text)
                    .map(|value| (name.text.clone(), value)),
            );
        }
        Value::object(locals)
    }
}

fn unset_members(shape: iac_schema::Block) -> BTreeMap<SmolStr, Value> {
    let unset = unknown("not worked out");
    shape
        .fields()
        .map(|field| (field.name().into(), unset.clone()))
        .collect()
}
