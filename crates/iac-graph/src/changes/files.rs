//! Whether the files that a block reads have changed.

use super::path_arguments::{self, PathUse};
use crate::gap::GapReason;
use crate::graph::{Graph, Node};
use crate::history::{Blind, Difference, DifferenceKind, History};
use iac_model::{Argument, Declaration, FileKind, Kind, Slot, SourceFile};
use iac_sema::{FileRead, Files, Frame, ScopeId, Values, Written, relative_path};
use iac_syntax::Expr;
use iac_value::{FilePattern, Value};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

pub(super) enum Verdict {
    Same,
    Unknown(GapReason),
    Changed,
}

pub(super) struct Readers<'a> {
    pub(super) graph: &'a Graph,
    pub(super) values: &'a Values<'a>,
    pub(super) history: &'a dyn History,
    pub(super) earlier_files: &'a dyn Files,
}

/// An argument with the block that it is written in.
struct Use<'a, 'walk> {
    scope: ScopeId,
    owner: Declaration<'a>,
    file: &'a Arc<SourceFile>,
    argument: &'walk Argument<'a, 'walk>,
}

impl Verdict {
    /// Keeps the graver of the two.
    fn raise(&mut self, other: Self) {
        match (&self, &other) {
            (Self::Same, _) | (_, Self::Changed) => *self = other,
            _ => {}
        }
    }
}

impl<'a> Readers<'a> {
    /// The verdict on all the arguments that give a node its meaning.
    pub(super) fn verdict(&self, node: Node) -> Verdict {
        let scope = self.graph.scope(node);
        let declaration = self.graph.declaration(node);

        // An entry and a variable get their meaning from the call.
        let (owner_scope, owner) = match (declaration, self.graph.tree.call(scope)) {
            (Some(block), _) if block.kind() == Kind::Module => return Verdict::Same,
            (Some(block), _) if block.kind() != Kind::Variable => (scope, block),
            (_, Some(call)) => (call.caller, call.block),
            (_, None) => return Verdict::Same,
        };
        let belongs_to_node = |argument: &Argument| match declaration {
            None => self.graph.is_unseen(node) || argument.place.slot.is_repetition(),
            Some(variable) if variable.kind() == Kind::Variable => {
                argument.place.slot == Slot::ModuleInput && argument.place.name == variable.name()
            }
            Some(_) => true,
        };

        let mut verdict = Verdict::Same;
        if path_arguments::runs_a_program(owner) && self.history.has_other_changes() {
            verdict = Verdict::Unknown(GapReason::RunsProgram);
        }

        owner.walk_arguments(&mut |file, argument| {
            if !argument.place.gives_value() || !belongs_to_node(argument) {
                return;
            }

            let used = Use {
                scope: owner_scope,
                owner,
                file,
                argument,
            };
            verdict.raise(self.read_by_functions(&used));

            // What a module that we cannot see into does with a path is as unknown as with a provider.
            let leaves_our_sight =
                argument.place.slot == Slot::ProviderArgument || self.graph.is_unseen(node);
            if leaves_our_sight {
                verdict.raise(self.named_by_value(&used));
            }
        });
        verdict
    }

    fn read_by_functions(&self, used: &Use) -> Verdict {
        let mut may_read = false;
        used.argument.walk_values(&mut |expr, _, _| {
            may_read |= expr
                .as_call()
                .is_some_and(|call| iac_value::reads_files(&call.name.text));
        });
        if !may_read {
            return Verdict::Same;
        }

        let mut reads = BTreeSet::new();
        for frame in self.frames(used) {
            reads.extend(
                self.values
                    .files_read(&frame, &used.argument.attribute.value),
            );
        }

        let mut verdict = Verdict::Same;
        for read in reads {
            verdict.raise(match read {
                FileRead::File(path) => verdict_on(self.history.differences(&path)),
                FileRead::Listing { folder, pattern } => self.listing(&folder, pattern.as_deref()),
                FileRead::Unknown => self.unknown_file(),
            });
        }
        verdict
    }

    /// A listing changes only when a name that it matches comes or goes.
    fn listing(&self, folder: &Path, pattern: Option<&str>) -> Verdict {
        let pattern = pattern.and_then(|pattern| {
            if pattern.contains("..") {
                None
            } else {
                FilePattern::parse(pattern)
            }
        });
        let Some(pattern) = pattern else {
            return self.unknown_file();
        };

        let mut differences = self.history.differences(folder);
        if differences
            .iter()
            .any(|difference| difference.kind == DifferenceKind::Presence)
        {
            match (
                matching_names(self.earlier_files, folder, &pattern),
                matching_names(self.values.unit.files(), folder, &pattern),
            ) {
                (Some(before), Some(now)) if before == now => {}
                _ => return Verdict::Changed,
            }
        }

        differences.retain(|difference| {
            let name = relative_path(folder, &difference.path);
            match difference.kind {
                DifferenceKind::Content | DifferenceKind::Presence => false,
                DifferenceKind::Unknown(Blind::Ignored) => pattern.matches(&name),
                // It may stand for a whole folder.
                DifferenceKind::Unknown(_) => {
                    pattern.matches(&name) || pattern.may_match_below(&name)
                }
            }
        });
        verdict_on(differences)
    }

    fn unknown_file(&self) -> Verdict {
        if self.history.has_other_changes() {
            Verdict::Unknown(GapReason::ReadsUnknownFile)
        } else {
            Verdict::Same
        }
    }

    /// The verdict on the paths that an argument's value holds, for its provider to read.
    fn named_by_value(&self, used: &Use<'a, '_>) -> Verdict {
        let path_use = PathUse::of(used.owner, used.argument);
        let is_worth_a_look = match path_use {
            PathUse::Read => true,
            PathUse::Likely | PathUse::Unlikely => self.history.has_other_changes(),
            PathUse::NotRead => false,
        };
        if !is_worth_a_look {
            return Verdict::Same;
        }

        let expr = &used.argument.attribute.value;
        let mut verdict = Verdict::Same;
        let mut texts = BTreeSet::new();
        for frame in self.frames(used) {
            let value = self.values.evaluate_in(&frame, expr);
            add_texts(&value, &mut texts);

            let is_hidden = value.has_unknown() || value.has_sensitive();
            if is_hidden
                && path_use.is_known_to_be_a_path(used.argument)
                && !self.is_made_by_a_block(used, expr)
            {
                verdict.raise(self.unknown_file());
            }
        }

        for text in &texts {
            if path_use == PathUse::Read {
                verdict.raise(self.values.path(text).map_or_else(
                    || self.unknown_file(),
                    |path| verdict_on(self.history.differences(&path)),
                ));
            } else if path_arguments::possible_paths(text, path_use)
                .any(|word| self.names_a_change(word, path_use))
            {
                return Verdict::Changed;
            }
        }
        verdict
    }

    /// The block that makes a file is followed by itself.
    fn is_made_by_a_block(&self, used: &Use<'a, '_>, expr: &'a Expr) -> bool {
        let written = Written {
            scope: used.scope,
            expr: iac_model::Located {
                file: used.file,
                node: expr,
            },
        };
        self.values
            .referent(written)
            .is_some_and(|referent| path_arguments::makes_a_file(referent.resource))
    }

    /// Whether a word that may be no path at all names a changed file, or a folder with one.
    fn names_a_change(&self, word: &str, path_use: PathUse) -> bool {
        let Some(path) = self.values.path(word) else {
            return false;
        };
        if !self.history.covers(&path) {
            return false;
        }

        let may_be_folder =
            path_use == PathUse::Likely || word.starts_with("./") || word.starts_with("../");
        self.history.differences(&path).iter().any(|difference| {
            let is_configuration = matches!(
                FileKind::of(&difference.path),
                Some(FileKind::Configuration | FileKind::Variables)
            );
            let is_named = difference.path == path || (may_be_folder && !is_configuration);
            is_named && !matches!(difference.kind, DifferenceKind::Unknown(_))
        })
    }

    /// A frame for each instance in which an argument is evaluated.
    fn frames(&self, used: &Use) -> Vec<Frame> {
        let values = self.values;
        let modules = values
            .module_instances(used.scope)
            .unwrap_or_else(|_| vec![values.any_instance(used.scope)]);

        let mut frames = Vec::new();
        for module in modules {
            if used.argument.place.slot.is_repetition() {
                frames.push(Frame::of_module(module));
                continue;
            }
            for frame in values.frames(module, used.owner) {
                frames.push(values.bind(frame, used.argument.iterators));
            }
        }
        frames
    }
}

fn matching_names(
    files: &dyn Files,
    folder: &Path,
    pattern: &FilePattern,
) -> Option<BTreeSet<String>> {
    let names = files
        .list(&folder.join(pattern.folder()), pattern.max_depth())
        .ok()?;

    let whole_names = names
        .into_iter()
        .map(|name| format!("{}{name}", pattern.folder()));
    Some(whole_names.filter(|name| pattern.matches(name)).collect())
}

fn verdict_on(differences: Vec<Difference>) -> Verdict {
    let mut verdict = Verdict::Same;

    for difference in differences {
        verdict.raise(match difference.kind {
            DifferenceKind::Unknown(why) => Verdict::Unknown(GapReason::ReadsUntracked {
                file: difference.path,
                why,
            }),
            DifferenceKind::Content | DifferenceKind::Presence => Verdict::Changed,
        });
    }
    verdict
}

/// Every known string in a value that is not sensitive.
fn add_texts(value: &Value, texts: &mut BTreeSet<String>) {
    if let Some(text) = value.as_str() {
        texts.insert(text.to_owned());
    } else if let Ok(items) = value.items() {
        for item in items {
            add_texts(item, texts);
        }
    } else if let Ok(entries) = value.entries() {
        for entry in entries.values() {
            add_texts(entry, texts);
        }
    }
}
