//! Trees written out flat, so that the intended tree can be compared with the one that results.

use crate::error::EditError;
use crate::intent::{Addition, Intent, Node, Token};
use iac_syntax::{Body, Expr, ExprKind, For, Item, Loop, Name, Span, Step, StepKind, TemplatePart};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::collections::VecDeque;

/// The outline of the items of a body.
pub(crate) fn of_body(body: &Body) -> Vec<Token> {
    let mut writer = Writer::default();
    writer.body(body);
    writer.tokens
}

/// The outline of one expression.
pub(crate) fn of_expression(expr: &Expr) -> Vec<Token> {
    let mut writer = Writer::default();
    writer.expression(expr);
    writer.tokens
}

/// The outline of expressions as the children of a list or object.
pub(crate) fn of_children<'a>(children: impl IntoIterator<Item = &'a Expr>) -> Vec<Token> {
    let mut writer = Writer::default();
    for child in children {
        writer.child(child);
    }
    writer.tokens
}

/// The outline of a block without labels, around items that have this outline.
pub(crate) fn of_block(kind: &str, items: Vec<Token>) -> Vec<Token> {
    let mut tokens = vec![Token::Kind("block"), Token::Text(kind.into())];
    tokens.extend(items);
    tokens
}

/// The outline that a file has once the intents are carried out.
pub(crate) fn intended<'a>(
    body: &Body,
    intents: impl IntoIterator<Item = &'a Intent>,
) -> Result<Vec<Token>, EditError> {
    let mut writer = Writer::default();
    for intent in intents {
        writer.expect(intent)?;
    }
    writer.renames.sort_by_key(|rename| rename.span);

    writer.body(body);

    let is_done = writer.replacements.is_empty()
        && writer.additions.is_empty()
        && writer.renames.iter().all(|rename| rename.is_found);
    if !is_done {
        return Err(EditError::WrongNode);
    }
    Ok(writer.tokens)
}

/// Whether `actual` is what `intended` stands for.
pub(crate) fn agree(mut intended: &[Token], mut actual: &[Token]) -> bool {
    loop {
        match (intended, actual) {
            ([], []) => return true,
            ([Token::Anything, ..], _) => {
                intended = skip_to_close(intended);
                actual = skip_to_close(actual);
                continue;
            }
            ([Token::AnyText, ..], [Token::Text(_), ..]) => {}
            ([left, ..], [right, ..]) if left == right => {}
            _ => return false,
        }
        intended = &intended[1..];
        actual = &actual[1..];
    }
}

fn skip_to_close(tokens: &[Token]) -> &[Token] {
    let mut depth = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        match token {
            Token::Open => depth += 1,
            Token::Close if depth == 0 => return &tokens[index..],
            Token::Close => depth -= 1,
            _ => {}
        }
    }
    &[]
}

/// Writes an outline, and takes each intent off its lists when it reaches the node.
#[derive(Default)]
struct Writer<'a> {
    tokens: Vec<Token>,
    replacements: FxHashMap<Node, Replacement<'a>>,
    additions: FxHashMap<Node, Vec<&'a Addition>>,
    renames: Vec<Rename>,
}

enum Replacement<'a> {
    Outline(&'a [Token]),
    Nothing,
    Inner,
}

struct Rename {
    span: Span,
    is_found: bool,
}

impl<'a> Writer<'a> {
    fn expect(&mut self, intent: &'a Intent) -> Result<(), EditError> {
        let (node, replacement) = match intent {
            Intent::Replace(node, outline) => (*node, Replacement::Outline(outline)),
            Intent::Remove(node) => (*node, Replacement::Nothing),
            Intent::Unwrap(span) => (Node::Expression(*span), Replacement::Inner),
            Intent::Rename(span) => {
                self.renames.push(Rename {
                    span: *span,
                    is_found: false,
                });
                return Ok(());
            }
            Intent::Add(addition) => {
                let siblings = self.additions.entry(addition.parent).or_default();
                siblings.push(addition);
                return Ok(());
            }
        };

        match self.replacements.insert(node, replacement) {
            Some(_) => Err(EditError::Overlap),
            None => Ok(()),
        }
    }

    fn body(&mut self, body: &Body) {
        let mut additions = self.take_additions(Node::Body(body.span));
        for item in &body.items {
            self.add_up_to(item.span().start, &mut additions);
            self.item(item);
        }
        self.add_up_to(u32::MAX, &mut additions);
    }

    fn take_additions(&mut self, parent: Node) -> VecDeque<&'a Addition> {
        let mut additions = self.additions.remove(&parent).unwrap_or_default();
        additions.sort_by_key(|addition| addition.offset);
        additions.into()
    }

    fn add_up_to(&mut self, offset: u32, additions: &mut VecDeque<&Addition>) {
        while let Some(addition) = additions.pop_front_if(|next| next.offset <= offset) {
            self.tokens.extend_from_slice(&addition.outline);
        }
    }

    fn item(&mut self, item: &Item) {
        let replacement = self.replacements.remove(&Node::Item(item.span()));
        if matches!(replacement, Some(Replacement::Nothing)) {
            return;
        }

        self.tokens.push(Token::Open);
        match (replacement, item) {
            (Some(Replacement::Outline(outline)), _) => self.tokens.extend_from_slice(outline),
            (_, Item::Attribute(attribute)) => {
                self.kind("argument");
                self.name(&attribute.name);
                self.child(&attribute.value);
            }
            (_, Item::Block(block)) => {
                self.kind("block");
                self.name(&block.kind);
                for label in &block.labels {
                    self.name(label);
                }
                self.body(&block.body);
            }
        }
        self.tokens.push(Token::Close);
    }

    fn child(&mut self, expr: &Expr) {
        let node = Node::Expression(expr.span);
        if matches!(self.replacements.get(&node), Some(Replacement::Nothing)) {
            self.replacements.remove(&node);
            return;
        }

        self.tokens.push(Token::Open);
        self.expression(expr);
        self.tokens.push(Token::Close);
    }

    fn expression(&mut self, expr: &Expr) {
        let replacement = self.replacements.remove(&Node::Expression(expr.span));
        match (replacement, expr.sole_interpolation()) {
            (Some(Replacement::Outline(outline)), _) => self.tokens.extend_from_slice(outline),
            (Some(Replacement::Inner), Some(inner)) => self.expression(inner),
            _ => self.as_written(expr),
        }
    }

    fn as_written(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Null => self.kind("null"),
            ExprKind::Bool(true) => self.kind("true"),
            ExprKind::Bool(false) => self.kind("false"),
            ExprKind::Number(digits) => {
                self.kind("number");
                self.tokens.push(Token::Text(digits.clone()));
            }
            ExprKind::String(text) => {
                self.kind("string");
                self.text(text, expr.span);
            }
            ExprKind::Template(parts) => self.template(parts),
            // Steps follow their base on the same level, since `(a).b` and `a.b` are the same.
            ExprKind::Path(root, steps) => {
                self.kind("name");
                self.name(root);
                self.steps(steps);
            }
            ExprKind::Access(base, steps) => {
                self.expression(base);
                self.steps(steps);
            }
            ExprKind::Call(call) => {
                self.kind(if call.expands_last { "call..." } else { "call" });
                self.name(&call.name);
                self.children(expr, &call.arguments);
            }
            ExprKind::Tuple(elements) => {
                self.kind("list");
                self.children(expr, elements);
            }
            ExprKind::Object(entries) => {
                self.kind("object");
                self.children(expr, entries.iter().flat_map(|(key, value)| [key, value]));
            }
            ExprKind::For(clause) => self.for_expression(clause),
            ExprKind::Conditional(parts) => {
                self.kind("conditional");
                self.operands(parts.iter());
            }
            ExprKind::Binary(operator, operands) => {
                self.tokens.push(Token::Binary(*operator));
                self.operands(operands.iter());
            }
            ExprKind::Unary(operator, operand) => {
                self.tokens.push(Token::Unary(*operator));
                self.operands([&**operand]);
            }
            ExprKind::Parenthesized(inner) => self.expression(inner),
            ExprKind::Invalid(saved) => {
                self.kind("invalid");
                self.operands(saved);
            }
        }
    }

    /// The children of something that an operation can add to, at the end.
    fn children<'e>(&mut self, parent: &Expr, children: impl IntoIterator<Item = &'e Expr>) {
        let mut additions = self.take_additions(Node::Expression(parent.span));
        self.operands(children);
        self.add_up_to(u32::MAX, &mut additions);
    }

    fn operands<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>) {
        for operand in operands {
            self.child(operand);
        }
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match &step.kind {
                StepKind::Attribute(name) => self.text(name, step.span),
                StepKind::Index(key) => {
                    self.kind("index");
                    self.child(key);
                }
                StepKind::LegacyIndex(index) => self.tokens.push(Token::Index(*index)),
                StepKind::AttributeSplat => self.kind(".*"),
                StepKind::FullSplat => self.kind("[*]"),
            }
        }

        // A splat reaches over the steps after it, so `(a[*]).b` is not `a[*].b`.
        if has_splat(steps) {
            self.kind("end of splat");
        }
    }

    fn for_expression(&mut self, clause: &For) {
        self.kind(if clause.groups { "for..." } else { "for" });
        self.loop_head(&clause.head);
        self.operands(&clause.key);
        self.kind("value");
        self.child(&clause.value);
        self.operands(&clause.condition);
    }

    fn loop_head(&mut self, head: &Loop) {
        for name in head.names() {
            self.name(name);
        }
        self.child(&head.collection);
    }

    fn template(&mut self, parts: &[TemplatePart]) {
        self.kind("template");
        self.tokens.push(Token::Open);
        for part in parts {
            match part {
                TemplatePart::Text(text) => self.tokens.push(Token::Text(text.clone())),
                TemplatePart::Interpolation(inner) => self.child(inner),
                TemplatePart::If(condition, then, otherwise) => {
                    self.kind("if");
                    self.child(condition);
                    self.template(then);
                    self.template(otherwise);
                }
                TemplatePart::For(head, body) => {
                    self.kind("for");
                    self.loop_head(head);
                    self.template(body);
                }
            }
        }
        self.tokens.push(Token::Close);
    }

    fn kind(&mut self, kind: &'static str) {
        self.tokens.push(Token::Kind(kind));
    }

    fn name(&mut self, name: &Name) {
        self.text(&name.text, name.span);
    }

    fn text(&mut self, text: &SmolStr, span: Span) {
        let mut token = Token::Text(text.clone());

        let is_before = |rename: &Rename| rename.span.end <= span.start;
        let first = self.renames.partition_point(is_before);
        for rename in &mut self.renames[first..] {
            if rename.span.start >= span.end {
                break;
            }
            rename.is_found = true;
            token = Token::AnyText;
        }

        self.tokens.push(token);
    }
}

/// Whether any of the steps is `.*` or `[*]`.
pub(crate) fn has_splat(steps: &[Step]) -> bool {
    steps.iter().any(Step::is_splat)
}
