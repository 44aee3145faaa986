//! `mistyped-unit-input`.

use crate::context::Context;
use crate::describe::{a_type, shortfall, steps};
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use crate::rules::values::{dropped_key_finding, misfit_finding};
use iac_model::{Declaration, Kind, Located, Site, Slot};
use iac_sema::{Inputs, dropped_keys};
use iac_syntax::Expr;
use iac_terragrunt::{Entry, UnitConfig};
use iac_value::{Fault, Problem, Stop, Type};
use iac_workspace::received_value;
use rustc_hash::FxHashSet;

static RULE: Rule = Rule {
    code: "mistyped-unit-input",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An input of a unit does not fit the type of its variable",
    explanation: "\
Terragrunt passes each input as text. So a list or a map reaches a variable of type `string`, or of no
type, as JSON, which is a warning unless the module decodes it. A string for a variable of any other
kind of type, `any` included, is read as HCL.

It is also a warning if the input rests on the environment, or on the output of a dependency.",
    wrong: r#"
#- main.tf
variable "zones" {
  type = list(string)
}
#- terragrunt.hcl
inputs = {
  zones = "eu-west-2a"
}
"#,
    right: r#"
#- main.tf
variable "zones" {
  type = list(string)
}
#- terragrunt.hcl
inputs = {
  zones = ["eu-west-2a"]
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

pub(super) fn check(cx: &mut Context, unit: &UnitConfig, inputs: &Inputs) {
    let module = cx.module;
    let may_be_other_module = !module.unknown_files.is_empty()
        || unit.source.as_ref().is_some_and(|source| source.may_vary);

    for (name, entry) in &unit.inputs.known {
        let Some(variable) = module
            .named(Kind::Variable, name)
            .filter(|variable| !variable.is_damaged())
        else {
            continue;
        };

        // Only the last value that a variable is given is ever converted.
        let is_invalid_type =
            variable.get(Slot::Type).is_some() && variable.declared_type().is_none();
        if inputs.places.get(name) != Some(&entry.written) || is_invalid_type {
            continue;
        }

        let Some(mut finding) = judge(cx, unit, variable, entry) else {
            continue;
        };

        if entry.may_vary || entry.value.has_unknown() || may_be_other_module {
            finding.severity = finding.severity.min(Severity::Warning);
        }

        let declared = variable
            .get(Slot::Type)
            .map_or(variable.location(), |ty| ty.value().location());
        cx.add(finding)
            .see(declared, format!("The type of `{name}`"));
    }
}

fn judge(
    cx: &mut Context,
    unit: &UnitConfig,
    variable: Declaration,
    entry: &Entry,
) -> Option<Diagnostic> {
    let (name, found) = (variable.name(), entry.value.ty());
    let is_collection = found != Type::Any && !found.is_primitive();
    let at_value = |severity, message| {
        Some(Diagnostic::new(
            &RULE,
            severity,
            entry.written.clone(),
            message,
        ))
    };

    let wanted = match variable.declared_type() {
        None | Some(Type::String) if is_collection && !is_decoded(variable) => {
            let message = format!(
                "`{name}` takes text, so it gets {} as JSON; give the variable a type that fits",
                a_type(&found)
            );
            return at_value(Severity::Warning, message);
        }
        None | Some(Type::String) => return None,
        Some(wanted) => wanted,
    };

    let outcome = match received_value(variable, &entry.value) {
        None if wanted == Type::Any => {
            let message = format!(
                "`{name}` has the type `any`, so this text is read as HCL, which it is not; pass it through `jsonencode`"
            );
            return at_value(Severity::Error, message);
        }
        None => Err(Fault::new(Problem::Conversion {
            wanted: wanted.clone(),
            found,
        })
        .into()),
        // Unknown text could be HCL, but is far more likely a single value.
        Some(_) if is_collection || entry.value.is_unknown() => entry.value.convert(&wanted),
        Some(received) => received.convert(&wanted),
    };

    let written = written_value(unit, entry);
    match (outcome, written) {
        (Err(Stop::Fault(fault)), Some(written)) => {
            Some(misfit_finding(cx, &RULE, written, name, &fault))
        }
        (Err(Stop::Fault(fault)), None) => at_value(
            Severity::Error,
            format!(
                "`{name}{}` {}",
                steps(&fault.path),
                shortfall(&fault, "its input")
            ),
        ),
        (_, Some(written)) => {
            let dropped = dropped_keys(
                &entry.value.clone().sensitive_if(variable.is_sensitive()),
                &wanted,
            );
            dropped
                .iter()
                .find_map(|key| dropped_key_finding(written, name, key))
        }
        (_, None) => None,
    }
}

fn written_value<'a>(unit: &'a UnitConfig, entry: &Entry) -> Option<Located<'a, Expr>> {
    let file = unit
        .files
        .iter()
        .find(|file| file.path() == entry.written.path())?;
    let around = Site::new(file, entry.written.span.start).exprs;
    let node = around
        .into_iter()
        .find(|expr| expr.span == entry.written.span)?;

    entry.is_whole_expression.then_some(Located { file, node })
}

/// Whether it reaches `jsondecode` or the like, directly or through local values.
fn is_decoded(variable: Declaration) -> bool {
    let mut decoded = Vec::new();

    for block in variable.module.declarations() {
        let mut calls = Vec::new();
        block.walk_arguments(&mut |file, argument| {
            argument.attribute.value.walk(&mut |expr| {
                if expr
                    .as_call()
                    .is_some_and(|call| call.name.text.ends_with("decode"))
                {
                    calls.push(file.at(expr.span));
                }
            });
        });

        for reference in block.references() {
            let place = reference.location();
            if calls
                .iter()
                .any(|call| call.path() == place.path() && call.span.covers(place.span))
            {
                decoded.extend(reference.declaration());
            }
        }
    }

    let mut seen = FxHashSet::default();
    while let Some(source) = decoded.pop() {
        if seen.insert(source.id) && source.kind() == Kind::Local {
            decoded.extend(
                source
                    .references()
                    .filter_map(|reference| reference.declaration()),
            );
        }
    }
    seen.contains(&variable.id)
}
