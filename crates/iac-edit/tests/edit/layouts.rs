//! Every operation, at every place of random files that are valid but awkwardly laid out.

use crate::{expressions, file, outcome};
use fastrand::Rng;
use iac_edit::{BlockPlace, Change, Destination, EditError};
use iac_model::SourceFile;
use iac_syntax::{Expr, Item, comment_spans};

#[test]
fn every_operation_passes_its_check_and_keeps_comments() {
    for seed in 0..150 {
        let text = Generator::file(seed);
        let file = file(&text);
        assert_eq!(file.tree.errors, [], "seed {seed}:\n{text}");
        let comments = comment_spans(&text).len();

        for attempt in attempts(&file) {
            let context = format!("seed {seed}, {}:\n{text}", attempt.name);
            if attempt.change == Err(EditError::SharedLine) {
                continue;
            }

            let edits = attempt
                .change
                .as_ref()
                .map(Change::edits)
                .unwrap_or_default();
            let edits: Vec<_> = edits.into_iter().map(|file_edit| file_edit.edit).collect();
            let new = outcome(attempt.change)
                .unwrap_or_else(|error| panic!("{error}: {edits:?}, {context}"));
            if attempt.keeps_comments {
                assert!(comment_spans(&new).len() >= comments, "{context}");
            }
            if text.contains("\r\n") {
                let line_ends = new.matches('\n').count();
                assert_eq!(new.matches("\r\n").count(), line_ends, "{context}");
            }
        }
    }
}

struct Attempt {
    name: &'static str,
    change: Result<Change, EditError>,
    keeps_comments: bool,
}

impl Attempt {
    fn keeping(name: &'static str, change: Result<Change, EditError>) -> Self {
        Self {
            name,
            change,
            keeps_comments: true,
        }
    }

    /// What it takes away may have comments inside.
    fn removing(name: &'static str, change: Result<Change, EditError>) -> Self {
        Self {
            name,
            change,
            keeps_comments: false,
        }
    }
}

fn attempts(file: &SourceFile) -> Vec<Attempt> {
    let mut attempts = Vec::new();
    for item in &file.tree.body.items {
        for place in [BlockPlace::After(item.span()), BlockPlace::EndOfFile] {
            let change = Change::add_block(file, place, "new {\n}");
            attempts.push(Attempt::keeping("add a block", change));
        }
    }
    file.tree
        .body
        .walk(&mut |item| attempt_on_item(file, item, &mut attempts));
    for expr in expressions(file) {
        attempt_on_expression(file, expr, &mut attempts);
    }
    attempts
}

fn attempt_on_item(file: &SourceFile, item: &Item, attempts: &mut Vec<Attempt>) {
    let removal = Change::remove_item(file, item.span());
    attempts.push(Attempt::removing("remove an item", removal));
    let renaming = Change::replace_name(&file.at(item.name().span), "new");
    attempts.push(Attempt::keeping("rename", Ok(renaming)));

    let Item::Block(block) = item else {
        return;
    };
    let addition = Change::add_items(file, &block.body, "\nnew = <<E\n x\nE\nnew {}");
    attempts.push(Attempt::keeping("add items", addition));

    let siblings = block
        .body
        .blocks()
        .map(|inner| Destination::Body(&inner.body));
    for destination in siblings.chain([Destination::NewBlock("new")]) {
        for argument in block.body.attributes() {
            let change = Change::move_argument(file, argument, destination);
            attempts.push(Attempt::keeping("move", change));
        }
    }
}

fn attempt_on_expression(file: &SourceFile, expr: &Expr, attempts: &mut Vec<Attempt>) {
    for text in ["new", "1 + 2", "a ? b : c", "new[*].a", "-1"] {
        let change = Change::replace_expression(file, expr.span, text);
        attempts.push(Attempt::removing("replace", change));
    }
    if expr.sole_interpolation().is_some() {
        let change = Change::unwrap_interpolation(file, expr);
        attempts.push(Attempt::keeping("unwrap", change));
    }
    if expr.as_object().is_some() {
        for value in ["1", "{\n  a = 1\n}"] {
            let change = Change::add_entry(file, expr, "new", value);
            attempts.push(Attempt::keeping("add an entry", change));
        }
    }

    if let Some(elements) = expr.as_tuple() {
        let change = Change::append_to_list(file, expr, "new");
        attempts.push(Attempt::keeping("append", change));
        for subset in 1..1_usize << elements.len() {
            let is_chosen = |position: &usize| subset & (1 << position) != 0;
            let positions: Vec<usize> = (0..elements.len()).filter(is_chosen).collect();
            let change = Change::remove_from_list(file, expr, &positions);
            attempts.push(Attempt::removing("remove elements", change));
        }
    }
}

struct Generator {
    random: Rng,
    names: u32,
}

impl Generator {
    fn file(seed: u64) -> String {
        let random = Rng::with_seed(seed);
        let mut generator = Self { random, names: 0 };

        let mut text = generator.pick(&["", "", "\u{feff}"]).to_owned();
        text += &generator.block(2);
        text += generator.line_end();
        text += &generator.block(1);
        text += generator.pick(&["", "\n", " # end"]);
        text.replace('\n', generator.pick(&["\n", "\r\n"]))
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.random.usize(..options.len())]
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn space(&mut self) -> &'static str {
        self.pick(&["", " ", " ", "\t", " /* , ] */ "])
    }

    fn line_end(&mut self) -> &'static str {
        self.pick(&[
            "\n",
            "\n  ",
            "\n\t",
            "\n\n",
            " # , }\n  ",
            " // c\n",
            " /* c\n */\n",
        ])
    }

    fn gap(&mut self) -> &'static str {
        if self.random.bool() {
            self.space()
        } else {
            self.line_end()
        }
    }

    fn block(&mut self, depth: u32) -> String {
        let mut text = format!("{} {{", self.name());
        match self.random.u32(..4) {
            0 => text += self.space(),
            1 => {
                text += self.space();
                text += &self.argument();
                text += self.space();
            }
            _ => {
                text += self.line_end();
                for _ in 0..self.random.u32(..4) {
                    let is_block = depth > 0 && self.random.bool();
                    text += &if is_block {
                        self.block(depth - 1)
                    } else {
                        self.argument()
                    };
                    text += self.line_end();
                }
                text += self.space();
            }
        }
        text + "}"
    }

    fn argument(&mut self) -> String {
        format!("{} ={}{}", self.name(), self.space(), self.expression(2))
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.random.u32(..4) {
            0 if depth > 0 => self.list(depth - 1),
            1 if depth > 0 => self.object(depth - 1),
            _ => self.pick(LEAVES).to_owned(),
        }
    }

    fn list(&mut self, depth: u32) -> String {
        let mut text = format!("[{}", self.gap());
        for left in (0..self.random.u32(..4)).rev() {
            text += &if self.random.u32(..6) == 0 {
                "<<E\n  text, ]\nE\n".to_owned()
            } else {
                self.expression(depth)
            };
            text += self.gap();
            if left > 0 || self.random.bool() {
                text += ",";
                text += self.gap();
            }
        }
        text + "]"
    }

    fn object(&mut self, depth: u32) -> String {
        let mut text = format!("{{{}", self.gap());
        for left in (0..self.random.u32(..3)).rev() {
            text += &format!("{} = {}", self.name(), self.expression(depth));
            if self.random.bool() {
                text += ",";
                text += self.gap();
            } else if left > 0 {
                text += self.line_end();
            } else {
                text += self.gap();
            }
        }
        text + "}"
    }
}

const LEAVES: &[&str] = &[
    "1",
    "\"}\"",
    "a.b[0]",
    "\"${a}\"-1",
    "!\"${a && b}\"",
    "\"${a[*].b}\".c",
    "\"${1}\"*\"${-2}\"",
    "f(\"${a.0}\"...)",
    "[for x in\"${a}\":\"${x}\"if\"${b}\"]",
    "\"${a}\"?\"${b ? c : d}\":\"${e}\"",
    "\"x${\"${a}\"}y\"",
    "\"${a +\n b}\"",
];
