//! The kinds of name that a grammar cannot tell apart.
//!
//! This goes through the tree rather than the references, because variable files and other tools'
//! HCL have none.

use iac_model::{Address, Dialect, Kind, Section, Slot, SourceFile};
use iac_syntax::{Attribute, Block, Expr, ExprKind, Item, Name, Span, Step};

/// What a name is, for colouring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Keyword,
    Type,
    Variable,
    Property,
    Function,
    /// An iterator.
    Parameter,
    /// `var`, `local` and the like.
    Namespace,
}

/// The names of a file in order. None reaches across a line break.
pub fn tokens(file: &SourceFile) -> Vec<(Span, TokenKind)> {
    if file.is_json {
        return Vec::new();
    }

    let mut collector = Collector {
        tokens: Vec::new(),
        iterators: Vec::new(),
        dialect: Dialect::Configuration,
    };
    let section = file.kind.section();
    for item in &file.tree.body.items {
        let declared = Kind::from_keyword(&item.name().text);
        collector.dialect = match (file.kind, declared) {
            (kind, _) if let Some(dialect) = kind.dialect() => dialect,
            (_, Some(Kind::Action)) => Dialect::Action,
            _ => Dialect::Configuration,
        };

        match item {
            Item::Attribute(argument) => {
                collector.argument(argument, section.slot(&argument.name.text))
            }
            Item::Block(block) => collector.block(block, section.of_block(block), declared),
        }
    }

    let mut tokens = collector.tokens;
    tokens.retain(|&(span, _)| !span.is_empty() && !file.text()[span].contains(['\n', '\r']));
    tokens.sort_by_key(|&(span, _)| span);
    tokens
}

struct Collector<'a> {
    tokens: Vec<(Span, TokenKind)>,
    /// Those of the `dynamic` blocks around the current item.
    iterators: Vec<&'a Name>,
    dialect: Dialect,
}

impl<'a> Collector<'a> {
    fn block(&mut self, block: &'a Block, section: Section, declared: Option<Kind>) {
        self.header(block, declared);

        for item in &block.body.items {
            let outer = self.iterators.len();
            let slot = section.slot(&item.name().text);
            // The collection is evaluated outside the loop.
            if slot != Slot::DynamicForEach {
                self.iterators.extend(block.iterator());
            }

            match item {
                Item::Attribute(argument) => self.argument(argument, slot),
                Item::Block(inner) => {
                    let section = section.of_block(inner);
                    self.block(inner, section, section.declares());
                }
            }
            self.iterators.truncate(outer);
        }
    }

    fn header(&mut self, block: &Block, declared: Option<Kind>) {
        self.tokens.push((block.kind.span, TokenKind::Keyword));

        let has_type = declared.is_some_and(|kind| kind.is_typed() || kind == Kind::Provider);
        for (position, label) in block.labels.iter().enumerate() {
            let kind = if has_type && position == 0 {
                TokenKind::Type
            } else {
                TokenKind::Variable
            };
            self.tokens.push((label.span, kind));
        }
    }

    fn argument(&mut self, argument: &'a Attribute, slot: Slot) {
        self.tokens.push((argument.name.span, TokenKind::Property));
        self.expression(&argument.value, slot, &mut self.iterators.clone());
    }

    fn expression(&mut self, expr: &'a Expr, slot: Slot, iterators: &mut Vec<&'a Name>) {
        match &expr.kind {
            ExprKind::Call(call) => self.tokens.push((call.name.span, TokenKind::Function)),
            ExprKind::For(clause) => {
                for name in clause.head.names() {
                    self.tokens.push((name.span, TokenKind::Parameter));
                }
            }
            ExprKind::Access(_, steps) => self.properties(steps),
            ExprKind::Path(root, steps) if iterators.iter().any(|name| name.text == root.text) => {
                self.tokens.push((root.span, TokenKind::Parameter));
                self.properties(steps);
            }
            // A path into the resource's own attributes.
            ExprKind::Path(root, steps) if slot == Slot::IgnoreChanges => {
                self.tokens.push((root.span, TokenKind::Property));
                self.properties(steps);
            }
            ExprKind::Path(root, steps) => self.reference(root, steps),
            _ => {}
        }

        expr.for_each_child(iterators, &mut |child, iterators| {
            self.expression(child, slot, iterators)
        });
    }

    fn reference(&mut self, root: &Name, steps: &[Step]) {
        let start = Address::of_path(&root.text, steps, self.dialect);
        let (address, properties) = steps.split_at(start.steps_used);

        match (start.address.kind, address) {
            (Kind::Malformed, _) => {}
            (Kind::Resource, [_]) => self.tokens.push((root.span, TokenKind::Type)),
            _ => self.tokens.push((root.span, TokenKind::Namespace)),
        }
        if let [ty, _] = address {
            self.tokens.push((ty.span, TokenKind::Type));
        }
        if let Some(name) = address.last() {
            self.tokens.push((name.span, TokenKind::Variable));
        }
        self.properties(properties);
    }

    fn properties(&mut self, steps: &[Step]) {
        for step in steps {
            if step.name().is_some() {
                self.tokens.push((step.span, TokenKind::Property));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    fn shown(files: &str) -> String {
        let fixture = Fixture::new(files);
        let tokens = super::tokens(fixture.document().file).into_iter();
        let words = tokens.map(|(span, kind)| format!("{}:{kind:?}", fixture.text(span)));
        words.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_iterator_is_not_the_scope_that_it_hides() {
        assert_eq!(
            shown("locals { a = [for var in data.t.n.x : f(var.y)] }\n"),
            "locals:Keyword a:Property var:Parameter data:Namespace t:Type n:Variable \
             x:Property f:Function var:Parameter y:Property"
        );
    }

    #[test]
    fn a_dynamic_block_binds_its_iterator_only_in_its_content() {
        let tokens = shown(
            r#"
resource "t_a" "a" {
  dynamic "var" {
    for_each = var.x
    content { a = var.value }
  }
}
"#,
        );
        assert!(tokens.contains("var:Namespace x:Variable"), "{tokens}");
        assert!(tokens.ends_with("var:Parameter value:Property"), "{tokens}");
    }

    #[test]
    fn a_path_means_what_its_place_makes_it() {
        let ignored =
            shown("resource \"t_a\" \"a\" {\nlifecycle { ignore_changes = [tags.a] }\n}\n");
        assert!(ignored.ends_with("tags:Property a:Property"), "{ignored}");

        let local = shown("locals { ignore_changes = [tags.a] }\n");
        assert!(local.ends_with("tags:Type a:Variable"), "{local}");

        let test = shown("#- a.tftest.hcl\nvariables { a = run.first.id }\n");
        assert!(
            test.ends_with("run:Namespace first:Variable id:Property"),
            "{test}"
        );
    }
}
