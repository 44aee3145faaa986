//! The outputs that one root reads from the state of another.

use super::frame::Frame;
use super::{InstanceId, Values, View};
use crate::providers::Trust;
use iac_model::Kind;
use iac_value::{Cause, Member, Type, Value};
use smol_str::SmolStr;

impl Values<'_> {
    /// The `outputs` of a `terraform_remote_state` whose root is known.
    pub(super) fn outputs_of_state(
        &self,
        frame: &Frame,
        cause: &Cause,
    ) -> Option<(SmolStr, Value)> {
        // The state may be older than the configuration, so no error can rest on that.
        if matches!(self.view, View::Checking(vantage) if vantage.lowest_trust >= Trust::Settled) {
            return None;
        }

        let states = self.unit.states()?;
        let scope = self.scope(frame.module);
        let block = self.tree.module(scope)?.declaration(frame.block?);
        if !block.is_remote_state() {
            return None;
        }

        let key = frame.instance().and_then(|instance| instance.key.as_ref());
        let [writer] = states.writers(scope, block.id, key)?[..] else {
            return None;
        };
        let ty = states.outputs(writer)?;
        self.used_other_state.set(true);

        let mut known = Vec::new();
        for (name, member) in ty.members()? {
            known.push((
                name.clone(),
                Value::unknown(member.ty.clone(), cause.clone()),
            ));
        }
        Some((
            "outputs".into(),
            Value::partial(ty, known, cause.clone()).loose_if(true),
        ))
    }

    /// Whether any value so far has had its type from the outputs of another root.
    pub fn used_other_state(&self) -> bool {
        self.used_other_state.get()
    }

    /// An object with the type that each output of the root has in its state.
    pub fn output_types(&self) -> Type {
        let mut members = Vec::new();
        for output in self.tree.root().of_kind(Kind::Output) {
            let member = Member {
                description: output
                    .text(iac_model::Slot::Description)
                    .unwrap_or_default()
                    .into(),
                ..Member::required(sure_type(&self.declaration(InstanceId::ROOT, output)))
            };
            members.push((output.name().into(), member));
        }
        Type::object(members)
    }
}

/// The type of a value, with `any` for each part whose type may be another.
fn sure_type(value: &Value) -> Type {
    if value.is_loose() || value.is_partial() {
        return Type::Any;
    }

    let ty = value.ty();
    match value.disclosed().entries() {
        Ok(entries) if ty.members().is_some() => {
            let member = |(name, entry): (&SmolStr, &Value)| {
                (name.clone(), Member::required(sure_type(entry)))
            };
            Type::object(entries.iter().map(member))
        }
        _ if value.has_doubtful_type() && !value.is_unknown() => Type::Any,
        _ if holds_schema(&ty) => Type::Any,
        _ => ty,
    }
}

/// Such a part is as the writer's release of a provider has it, and carries its marks.
fn holds_schema(ty: &Type) -> bool {
    match ty {
        _ if ty.is_of_schema() => true,
        Type::Tuple(elements) => elements.iter().any(holds_schema),
        Type::Object(members) => members.values().any(|member| holds_schema(&member.ty)),
        _ => ty.element().is_some_and(holds_schema),
    }
}
