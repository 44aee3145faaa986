//! What a block says, as one object. Its values have the schema's types, what is null is left out,
//! and nested blocks are a tuple of such objects.

use super::shape::Shape;
use iac_model::{BodyItem, Declaration, Nested, Section, Slot};
use iac_schema::Nesting;
use iac_sema::{Frame, Values};
use iac_value::{Entries, Standing, Type, Value};
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// Each is kept in several forms, so this is for its memory.
const GENERATED_BLOCK_STEPS: usize = 100;

pub(super) fn of_block(values: &Values, frame: &Frame, block: Declaration, shape: Shape) -> Value {
    let written = body(values, frame, block.provider_items(), 0);
    normalised(&written, shape)
}

/// The source and the inputs of a module call.
pub(super) fn of_call(values: &Values, frame: &Frame, call: Declaration) -> Value {
    let origin = [Slot::Source, Slot::Version]
        .into_iter()
        .filter_map(|slot| call.get(slot));

    let mut entries = Entries::new();
    for argument in origin.chain(call.inputs()) {
        let value = values.evaluate_in(frame, &argument.node.value);
        entries.insert(
            argument.node.name.text.clone(),
            value.named("unreadable", Standing::Doubtful),
        );
    }
    Value::object(entries)
}

/// Some items of a block as one object, with a tuple for each kind of nested block.
pub fn written_values<'a>(
    values: &Values,
    frame: &Frame,
    items: impl Iterator<Item = BodyItem<'a>>,
) -> Value {
    body(values, frame, items, 0)
}

fn body<'a>(
    values: &Values,
    frame: &Frame,
    items: impl Iterator<Item = BodyItem<'a>>,
    depth: usize,
) -> Value {
    let mut entries = Entries::new();
    let mut blocks: BTreeMap<SmolStr, Vec<Value>> = BTreeMap::new();

    for item in items {
        let name = item.name().text.clone();
        if let Some(argument) = item.attribute() {
            let value = values.evaluate_in(frame, &argument.node.value);
            entries.insert(name, value.named("unreadable", Standing::Doubtful));
        } else if let Some(nested) = item.nested() {
            blocks
                .entry(name)
                .or_default()
                .extend(generated(values, frame, nested, depth));
        }
    }

    blocks.retain(|_, made| !made.is_empty());
    entries.extend(
        blocks
            .into_iter()
            .map(|(name, made)| (name, Value::tuple(made))),
    );
    Value::object(entries)
}

/// A `dynamic` block over an unknown collection gives one value that stands for all of its blocks.
fn generated(values: &Values, frame: &Frame, nested: Nested, depth: usize) -> Vec<Value> {
    if nested.section != Section::Dynamic {
        return vec![body(values, frame, nested.items(), depth)];
    }

    let (Some(written), Some(content), Some(iterator)) = (
        nested.get(Slot::DynamicForEach),
        nested.content(),
        nested.block.iterator(),
    ) else {
        return vec![Value::symbol(Type::Any, "unreadable", Standing::Doubtful)];
    };
    let generate = |(key, value): (Value, Value)| {
        let pair = Value::object([("key".into(), key), ("value".into(), value)]);
        body(
            values,
            &frame.clone().with_name(&iterator.text, pair),
            content.items(),
            depth + 1,
        )
    };

    let collection = values
        .evaluate_in(frame, &written.node.value)
        .named("unreadable", Standing::Doubtful);
    if !collection.is_unknown() {
        let mut blocks = Vec::new();
        for element in collection.elements() {
            if !values.spend(GENERATED_BLOCK_STEPS) {
                return vec![Value::symbol(Type::Any, "unreadable", Standing::Doubtful)];
            }
            blocks.push(generate(element));
        }
        return blocks;
    }

    let key = Value::symbol(Type::Any, ("dynamic", depth), Standing::Kept);
    let any = generate((key.clone(), collection.element_at(&key)));
    vec![Value::each(
        Type::Any,
        collection.keys_or_whole().clone(),
        any,
    )]
}

/// An object of arguments, or of the attributes in a state, in the form that is compared.
pub(super) fn normalised(object: &Value, shape: Shape) -> Value {
    if let Some((keys, element)) = object.as_each() {
        return Value::each(Type::Any, keys.clone(), normalised(element, shape));
    }
    let Ok(written) = object.unmarked().entries() else {
        return object.clone();
    };

    let mut entries = Entries::new();
    for (name, value) in written {
        let field = shape.field(name);
        if value.is_null() || field.is_some_and(|field| field.is_write_only()) {
            continue;
        }

        let value = value.clone().marked(object.marks());
        let converted = match (field, shape.nested(name)) {
            (_, Some(inner)) => rows(&value, inner),
            (Some(field), None) => {
                let ty = field.ty();
                let is_plain_set =
                    field.nesting() == Nesting::Set && value.unmarked().items().is_ok();
                match ty.element() {
                    // A loose element would make the set unknown.
                    Some(element) if is_plain_set => value
                        .convert(&Type::list(element.clone()))
                        .and_then(|list| list.convert(&ty)),
                    _ => value.convert(&ty),
                }
                .unwrap_or(value)
            }
            (None, None) => value,
        };
        entries.insert(
            name.clone(),
            converted.named("unconverted", Standing::Doubtful),
        );
    }
    Value::object(entries)
}

/// JSON, and an argument that is one object, give no tuple.
fn rows(value: &Value, shape: Shape) -> Value {
    let row = |item: &Value| normalised(&item.clone().marked(value.marks()), shape);

    match value.unmarked().items() {
        Ok(items) => Value::tuple(items.iter().map(row)),
        Err(_) if value.is_unknown() => value.clone(),
        Err(_) => Value::tuple([row(value)]),
    }
}

/// The entries of an object that this module made.
pub(super) fn entries(object: &Value) -> &Entries {
    static NONE: Entries = Entries::new();
    object.unmarked().entries().unwrap_or(&NONE)
}
