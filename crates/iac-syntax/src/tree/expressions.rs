//! Asking what form an expression has. Nothing here evaluates.

use super::{Call, Expr, ExprKind, Loop, Name, Step, StepKind, TemplatePart};
use crate::span::Span;
use smol_str::SmolStr;

impl Expr {
    /// What stands for text that did not parse, when nothing could be saved from it.
    pub(crate) fn invalid(span: Span) -> Self {
        Self {
            kind: ExprKind::Invalid(Box::default()),
            span,
        }
    }

    /// The value of a string that has only literal text.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        }
    }

    /// Its span, without the quotes if it is a string that has them and no escape.
    pub fn name_span(&self) -> Span {
        match self.as_str() {
            Some(text) if text.len() + 2 == self.span.len() as usize => Span {
                start: self.span.start + 1,
                end: self.span.end - 1,
            },
            _ => self.span,
        }
    }

    /// The first name and the steps of a path such as `var.a[0]`.
    pub fn as_path(&self) -> Option<(&Name, &[Step])> {
        match &self.kind {
            ExprKind::Path(root, steps) => Some((root, steps)),
            _ => None,
        }
    }

    /// A name on its own, such as `all`.
    pub fn as_keyword(&self) -> Option<&str> {
        match self.as_path()? {
            (root, []) => Some(root.text.as_str()),
            _ => None,
        }
    }

    /// The elements of `[a, b]`.
    pub fn as_tuple(&self) -> Option<&[Expr]> {
        match &self.kind {
            ExprKind::Tuple(elements) => Some(elements),
            _ => None,
        }
    }

    /// The keys and values of `{ a = b }`.
    pub fn as_object(&self) -> Option<&[(Expr, Expr)]> {
        match &self.kind {
            ExprKind::Object(entries) => Some(entries),
            _ => None,
        }
    }

    /// The function call, if this is one with no steps after it.
    pub fn as_call(&self) -> Option<&Call> {
        match &self.kind {
            ExprKind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The value at a literal key of an object literal. Of repeated keys, the last one counts.
    pub fn entry(&self, key: &str) -> Option<&Expr> {
        let entries = self.as_object()?;
        let (_, value) = entries
            .iter()
            .rfind(|(name, _)| name.as_str() == Some(key))?;
        Some(value)
    }

    /// The `x` of `"${x}"`.
    pub fn sole_interpolation(&self) -> Option<&Expr> {
        let ExprKind::Template(parts) = &self.kind else {
            return None;
        };
        match &**parts {
            [TemplatePart::Interpolation(inner)] => Some(inner),
            _ => None,
        }
    }

    /// This expression without the parentheses and `"${}"` around it.
    pub fn unwrapped(&self) -> &Expr {
        match &self.kind {
            ExprKind::Parenthesized(inner) => inner.unwrapped(),
            _ => self.sole_interpolation().map_or(self, Expr::unwrapped),
        }
    }
}

impl Step {
    /// Whether it is `.*` or `[*]`.
    pub fn is_splat(&self) -> bool {
        matches!(self.kind, StepKind::AttributeSplat | StepKind::FullSplat)
    }

    /// The name of a `.name` step.
    pub fn name(&self) -> Option<&SmolStr> {
        match &self.kind {
            StepKind::Attribute(name) => Some(name),
            _ => None,
        }
    }

    /// The name of a `.name` or a `["name"]` step.
    pub fn key(&self) -> Option<&SmolStr> {
        match &self.kind {
            StepKind::Index(key) if let ExprKind::String(name) = &key.kind => Some(name),
            _ => self.name(),
        }
    }

    /// Where [`Self::key`] is written, without brackets and quotes.
    pub fn key_span(&self) -> Span {
        match &self.kind {
            StepKind::Index(key) => key.name_span(),
            _ => self.span,
        }
    }

    /// Whether this is an index that needs no evaluation.
    pub fn is_literal_index(&self) -> bool {
        match &self.kind {
            StepKind::Index(key) => {
                matches!(
                    key.kind,
                    ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Bool(_)
                )
            }
            StepKind::LegacyIndex(_) => true,
            _ => false,
        }
    }
}

impl Loop {
    /// The names that the loop binds: the key, if it has one, and the value.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.key.iter().chain([&self.value])
    }
}
