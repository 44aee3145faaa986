//! `templatefile` and `templatestring`.

use super::Evaluation;
use crate::scope::{FileError, Found, Read, Scope};
use crate::value::Value;
use crate::value::fault::{Fault, Problem, TemplatePlace};
use crate::value::outcome::{Cause, Outcome, Stop, require};
use crate::value::size_limit::afford;
use crate::value::types::Type;
use iac_syntax::{Call, Expr, ExprKind, Name, Step, is_identifier};
use smol_str::SmolStr;
use std::collections::BTreeSet;

/// How many templates deep the search for files that are read goes.
const MAX_TEMPLATE_DEPTH: u32 = 8;

/// What parsing one `${…}` or `%{…}` costs, in steps and in the measure of a value's size.
const SEQUENCE_STEPS: usize = 10;

impl Evaluation<'_> {
    /// `templatefile`.
    pub(super) fn render_file(&mut self, call: &Call, path: &Value, variables: &Value) -> Outcome {
        if self.template_depth >= MAX_TEMPLATE_DEPTH {
            // What the deeper templates read is not known.
            let anything = Value::unknown(Type::String, Cause::Limit);
            self.scope.observe(Read::File(&anything));
            return Err(Stop::Unknown(Cause::Limit));
        }

        let text = self.read_text(path)?;
        if path.is_sensitive() {
            return self.render_unseen(call, &text, variables);
        }
        self.render(call, &text, Some(path.to_text()?), variables)
    }

    /// `templatestring`.
    pub(super) fn render_string(
        &mut self,
        call: &Call,
        text: &Value,
        variables: &Value,
    ) -> Outcome {
        if self.template_depth >= MAX_TEMPLATE_DEPTH {
            return Err(Stop::OverBudget);
        }

        let source = text.unmarked().to_text()?;
        let rendered = if text.is_sensitive() {
            self.render_unseen(call, &source, variables)?
        } else {
            self.render(call, &source, None, variables)?
        };
        rendered.convert(&Type::String)
    }

    /// Renders a template whose faults would give its text away.
    fn render_unseen(&mut self, call: &Call, text: &str, variables: &Value) -> Outcome {
        let outcome = self.tentatively(|this| this.render(call, text, None, variables));
        outcome.map_err(|stop| match stop {
            Stop::Fault(_) => Stop::Unknown(Cause::Error),
            other => other,
        })
    }

    fn render(
        &mut self,
        call: &Call,
        text: &str,
        path: Option<SmolStr>,
        variables: &Value,
    ) -> Outcome {
        let sequences = text.matches("${").count() + text.matches("%{").count();
        self.budget
            .spend(text.len() / 64 + sequences * SEQUENCE_STEPS)?;
        afford(sequences * SEQUENCE_STEPS)?;
        let (template, errors) = iac_syntax::parse_template(text);

        let (faults, outcome) = match errors.first() {
            Some(error) if error.is_limit => return Err(Stop::Unknown(Cause::Limit)),
            Some(error) => {
                let mut fault = Fault::new(Problem::TemplateSyntax(error.message.to_string()));
                fault.span = Some(error.span);
                (vec![fault], Err(Stop::Unknown(Cause::Error)))
            }
            None => self.run_template(&template, variables)?,
        };

        for mut fault in faults {
            let place = fault.span.map(|span| TemplatePlace {
                path: path.clone(),
                span,
            });
            let is_of_variables = matches!(fault.problem, Problem::MissingVariable(..));
            let blamed = if is_of_variables {
                call.arguments.last()
            } else {
                call.arguments.first()
            };

            fault.template = fault.template.or(place);
            fault.span = Some(blamed.map_or(call.name.span, |argument| argument.span));
            self.meet(fault)?;
        }

        let result = outcome?;
        // Terraform refuses a template within a template, and OpenTofu allows it.
        if self.template_depth > 0 {
            return Err(Stop::not_computed("templatefile"));
        }
        if result.is_null() {
            return Err(Stop::not_computed("templatefile"));
        }
        Ok(result)
    }

    /// The faults of a template, with spans in its own text, and its result.
    fn run_template(&self, template: &Expr, variables: &Value) -> Outcome<(Vec<Fault>, Outcome)> {
        let missing = missing_variables(template, variables)?;
        if !missing.is_empty() {
            self.budget
                .spend(missing.len() * variables.part_count() / 4)?;
            return Ok((missing, Err(Stop::Unknown(Cause::Error))));
        }

        let scope = TemplateScope {
            variables,
            outer: self.scope,
        };
        let mut evaluation = Evaluation::new(&scope, self.budget);
        evaluation.template_depth = self.template_depth + 1;

        if self.is_inspecting() {
            let inspection = evaluation.inspect(template)?;
            return Ok((inspection.faults, Ok(inspection.value)));
        }
        Ok(match evaluation.run(template) {
            Err(Stop::Fault(fault)) => (vec![*fault], Err(Stop::Unknown(Cause::Error))),
            outcome => (Vec::new(), outcome),
        })
    }
}

/// A fault for each name that the template reads in any branch, and is not given.
fn missing_variables(template: &Expr, variables: &Value) -> Outcome<Vec<Fault>> {
    let ty = variables.ty();
    let given: Vec<SmolStr> = match (variables.entries(), ty.members()) {
        (Ok(entries), _) => entries.keys().cloned().collect(),
        (_, Some(members)) if variables.is_unknown() && !variables.is_loose() => {
            members.keys().cloned().collect()
        }
        _ => return Ok(Vec::new()),
    };
    require(
        given.iter().all(|name| is_identifier(name)),
        "each key of the variables must be a valid name",
    )?;

    let mut names = Vec::new();
    add_free_names(template, &mut Vec::new(), &mut names);

    let mut seen: BTreeSet<&SmolStr> = given.iter().collect();
    names.retain(|name| seen.insert(&name.text));
    afford(names.len() * given.len())?;

    let mut faults = Vec::new();
    for name in names {
        let mut fault = Fault::new(Problem::MissingVariable(name.text.clone(), given.clone()));
        fault.span = Some(name.span);
        fault.is_certain = !variables.is_unknown();
        faults.push(fault);
    }
    Ok(faults)
}

/// Adds each use of a name that no loop binds.
fn add_free_names<'a>(expr: &'a Expr, bound: &mut Vec<&'a Name>, found: &mut Vec<&'a Name>) {
    if let ExprKind::Path(root, _) = &expr.kind
        && bound.iter().all(|name| name.text != root.text)
    {
        found.push(root);
    }
    expr.for_each_child(bound, &mut |child, bound| {
        add_free_names(child, bound, found);
    });
}

/// A template has its own names, and the files of its caller.
struct TemplateScope<'a> {
    variables: &'a Value,
    outer: &'a dyn Scope,
}

impl Scope for TemplateScope<'_> {
    fn lookup(&self, root: &str, _: &[Step]) -> Found {
        let undeclared = |_| Value::unknown(Type::Any, Cause::Undeclared(root.into()));
        let mut value = self.variables.attribute(root).unwrap_or_else(undeclared);
        if self.variables.term().is_some() {
            value = value.named((self.variables.digest(), root), self.variables.standing());
        }

        Found {
            value,
            steps_used: 0,
        }
    }

    fn read_file(&self, path: &str) -> Result<Vec<u8>, FileError> {
        self.outer.read_file(path)
    }

    fn list_files(&self, folder: &str, max_depth: Option<usize>) -> Result<Vec<String>, FileError> {
        self.outer.list_files(folder, max_depth)
    }

    fn call_memory(&self) -> Option<&crate::CallMemory> {
        self.outer.call_memory()
    }

    fn is_symbolic(&self) -> bool {
        self.outer.is_symbolic()
    }

    fn may_files_differ(&self) -> bool {
        self.outer.may_files_differ()
    }

    fn observe(&self, read: Read) {
        self.outer.observe(read);
    }
}
