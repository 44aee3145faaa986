//! What a provider refuses beyond its schema, applied to the values that a block has.

use super::Reason;
use super::breach::{Breach, BreachKind};
use super::entry::{Entry, Presence, name_of};
use super::walk::{Setting, Spot, Walk};
use iac_model::Located;
use iac_schema::{Block, Bounds, Field, Nesting, Rules};
use iac_syntax::{Expr, Span};
use iac_value::{Marks, Type, Value};
use smol_str::SmolStr;
use std::sync::Arc;

/// The parts of a body that its rules are about.
struct Body<'b, 'a> {
    setting: &'b Setting<'a>,
    /// Where something that it lacks is reported.
    header: Located<'a, Span>,
    entries: &'b [Entry<'a>],
}

impl Body<'_, '_> {
    fn named(&self, name: &str) -> impl Iterator<Item = Presence> {
        self.entries
            .iter()
            .filter(move |entry| entry.name == name)
            .map(|entry| entry.presence)
    }

    fn is_set(&self, name: &str) -> bool {
        self.named(name)
            .any(|presence| matches!(presence, Presence::Argument | Presence::Blocks(_)))
    }

    fn is_unset(&self, name: &str) -> bool {
        self.named(name).all(|presence| presence == Presence::Unset)
    }

    /// Whether it lacks a name for sure. One that the provider does not know may be meant for it.
    fn lacks(&self, name: &str) -> bool {
        let is_known = |entry: &Entry| {
            self.setting
                .rules
                .is_some_and(|block| block.field(entry.name).is_some())
        };
        self.is_unset(name) && self.entries.iter().all(is_known)
    }
}

impl<'a> Walk<'_, 'a> {
    /// Checks the value of an argument, and whatever it holds.
    pub(super) fn value_rules(&mut self, spot: Spot<'_, 'a>, value: &Value) {
        let argument = spot.argument.node;
        if let Some(field) = spot
            .setting
            .rules
            .and_then(|rules| rules.field(&argument.name.text))
        {
            self.field_value(spot, field, value, &argument.value);
        }
    }

    /// `written` is the smallest expression that is known to give the value.
    fn field_value(&mut self, spot: Spot<'_, 'a>, field: Field, value: &Value, written: &Expr) {
        let rules = self.rules_of(field);
        if field.is_block() || (rules.is_none() && field.block().is_none()) {
            return;
        }

        let mut parts = vec![(value.clone(), written)];
        if matches!(field.nesting(), Nesting::List | Nesting::Set) {
            let Ok(items) = value.disclosed().items().map(<[_]>::to_vec) else {
                return;
            };
            if let Some(bounds) = rules.as_ref().and_then(|rules| rules.count) {
                self.element_count(spot, field, value, bounds, written.span);
            }

            let elements = written
                .as_tuple()
                .filter(|elements| elements.len() == items.len());
            let place = |index: usize| elements.map_or(written, |elements| &elements[index]);
            let part = |(index, item): (usize, Value)| (item.marked(value.marks()), place(index));
            parts = items.into_iter().enumerate().map(part).collect();
        }

        for (part, written) in parts {
            match (field.block(), &rules) {
                (Some(block), _) if field.nesting() != Nesting::Map => {
                    self.members(spot, block, &part, written)
                }
                (None, Some(rules)) => self.primitive(spot, field, rules, &part, written.span),
                _ => {}
            }
        }
    }

    fn members(&mut self, spot: Spot<'_, 'a>, block: Block, object: &Value, written: &Expr) {
        for (name, member) in object.disclosed().entries().into_iter().flatten() {
            if let Some(field) = block.field(name) {
                let member = member.clone().marked(object.marks());
                self.field_value(spot, field, &member, written.entry(name).unwrap_or(written));
            }
        }
    }

    fn primitive(
        &mut self,
        spot: Spot<'_, 'a>,
        field: Field,
        rules: &Rules,
        value: &Value,
        span: Span,
    ) {
        let ty = field.ty();
        let as_given = value.disclosed().convert(ty.element().unwrap_or(&ty));
        let Ok(Value::String(text)) = as_given
            .and_then(|value| value.convert(&Type::String))
            .map(|text| text.disclosed().clone())
        else {
            return;
        };

        if let Some(rule) = rules.broken_by(&text) {
            let is_secret = field.is_sensitive()
                || field.is_write_only()
                || value.deep_marks() != Marks::empty();
            let kind = BreachKind::Value(rule.clone(), (!is_secret).then_some(text));
            self.refuse_part(spot, span, breach(field.name(), kind), true);
        }
    }

    fn element_count(
        &mut self,
        spot: Spot<'_, 'a>,
        field: Field,
        value: &Value,
        bounds: Bounds,
        span: Span,
    ) {
        // A set drops its repeats, and objects may lack the members that a conversion would need.
        let counted = match field.block() {
            None => value.disclosed().convert(&field.ty()).ok(),
            Some(_) => (field.nesting() == Nesting::List).then(|| value.clone()),
        };
        let Some(counted) = counted.filter(|counted| !counted.has_unknown()) else {
            return;
        };

        if let Ok(found) = counted.disclosed().items().map(<[_]>::len)
            && !bounds.contain(found as f64)
        {
            let kind = BreachKind::Count {
                found,
                bounds,
                is_block: false,
            };
            self.refuse_part(spot, span, breach(field.name(), kind), true);
        }
    }

    /// Checks which arguments and blocks a body sets, and how many of each block.
    pub(super) fn body_rules(
        &mut self,
        setting: &Setting<'a>,
        header: Located<'a, Span>,
        entries: &[Entry<'a>],
    ) {
        let body = Body {
            setting,
            header,
            entries,
        };

        for (position, entry) in entries.iter().enumerate() {
            let is_first = entries[..position]
                .iter()
                .all(|earlier| earlier.name != entry.name);
            if is_first && !body.is_unset(entry.name) {
                self.block_count(&body, entry.name);
                self.relations(&body, position);
            }
        }

        for field in setting
            .rules
            .into_iter()
            .flat_map(Block::fields_with_alternatives)
        {
            if let Some(rules) = self.rules_of(field)
                && rules.alternatives.iter().all(|name| body.lacks(name))
            {
                let names = rules.alternatives.iter().map(SmolStr::new).collect();
                self.refuse_in_body(
                    setting,
                    body.header,
                    breach(field.name(), BreachKind::NoneOf(names)),
                );
            }
        }
    }

    fn relations(&mut self, body: &Body<'_, 'a>, position: usize) {
        let Entry { item, name, .. } = body.entries[position];
        let field = body.setting.rules.and_then(|rules| rules.field(name));
        if !body.is_set(name) {
            return;
        }
        let Some(rules) = field.and_then(|field| self.rules_of(field)) else {
            return;
        };

        // Of two that conflict, the later one is blamed.
        let mut earlier = body.entries[..position].iter().map(|entry| entry.name);
        if let Some(other) = earlier
            .find(|other| rules.excludes.iter().any(|name| name == other) && body.is_set(other))
        {
            self.refuse_in_body(
                body.setting,
                name_of(item),
                breach(name, BreachKind::Conflict(other.into())),
            );
        }

        let missing: Vec<SmolStr> = rules
            .needs
            .iter()
            .filter(|needed| body.lacks(needed))
            .map(SmolStr::new)
            .collect();
        if !missing.is_empty() {
            self.refuse_in_body(
                body.setting,
                name_of(item),
                breach(name, BreachKind::Needs(missing)),
            );
        }
    }

    fn block_count(&mut self, body: &Body<'_, 'a>, name: &str) {
        let Some(field) = body
            .setting
            .schema
            .and_then(|schema| schema.field(name))
            .filter(|field| field.is_block())
        else {
            return;
        };

        let of_rules = body
            .setting
            .rules
            .and_then(|rules| self.rules_of(rules.field(name)?)?.count)
            .unwrap_or_default();
        let least = (field.min_items() > 1).then(|| field.min_items().into());
        let most = match field.nesting() {
            Nesting::Single => Some(1.0),
            _ => field.max_items().map(f64::from),
        };
        let bounds = Bounds(least.or(of_rules.0), most.or(of_rules.1));

        let mut found = 0;
        let mut last = None;
        for entry in body.entries.iter().filter(|entry| entry.name == name) {
            match entry.presence {
                Presence::Blocks(count) => (found, last) = (found + count, Some(entry.item)),
                Presence::Unset => {}
                Presence::Argument | Presence::InDoubt => return,
            }
        }

        // Terraform counts the blocks, but a provider sees equal ones in a set as one.
        let may_be_fewer = field.nesting() == Nesting::Set
            && field.max_items().is_none()
            && bounds.0.is_none_or(|least| found as f64 >= least);
        if let Some(last) = last
            && !bounds.contain(found as f64)
            && !may_be_fewer
        {
            let kind = BreachKind::Count {
                found,
                bounds,
                is_block: true,
            };
            self.refuse_in_body(body.setting, name_of(last), breach(name, kind));
        }
    }

    fn rules_of(&self, field: Field) -> Option<Arc<Rules>> {
        field
            .rules()
            .filter(|rules| !rules.is_presumed || self.values.takes_presumed_rules())
    }
}

fn breach(name: &str, kind: BreachKind) -> Reason {
    Reason::ProviderRule(Box::new(Breach {
        name: name.into(),
        kind,
    }))
}
