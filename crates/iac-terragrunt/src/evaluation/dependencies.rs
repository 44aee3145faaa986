//! `dependency` and `dependencies` blocks.

use super::{Evaluation, unknown};
use crate::blocks;
use crate::document::{Dependency, Document, Strategy, Written};
use crate::entries::Entries;
use iac_sema::{normalize_path, relative_path};
use iac_syntax::Expr;
use iac_value::{Standing, Type, Value};
use smol_str::SmolStr;
use std::rc::Rc;

impl Evaluation<'_> {
    /// The labels of the `dependency` blocks of a configuration.
    pub(crate) fn dependency_names(&self, document: &Rc<Document>) -> Vec<SmolStr> {
        let mut names: Vec<SmolStr> = Vec::new();
        for (layer, _) in self.layers(document) {
            for block in blocks::blocks(layer.body(), "dependency") {
                if !names.iter().any(|name| name == block.name) {
                    names.push(block.name.into());
                }
            }
        }
        names
    }

    /// Each expression that is given for an argument of a dependency, the strongest first.
    fn dependency_arguments(
        &self,
        document: &Rc<Document>,
        name: &str,
        argument: &str,
    ) -> Vec<Written> {
        let mut found = Vec::new();
        let mut is_declared = false;

        for (layer, strategy) in self.layers(document).iter().rev() {
            let declared = blocks::blocks(layer.body(), "dependency");
            let Some(block) = declared.iter().rfind(|block| block.name == name) else {
                continue;
            };

            // A shallow merge takes a block whole.
            if !is_declared || *strategy == Strategy::Deep {
                found.extend(
                    block
                        .body
                        .get(argument)
                        .map(|expr| Written::new(layer, expr)),
                );
            }
            is_declared = true;
        }
        found
    }

    pub(crate) fn dependency(&self, document: &Rc<Document>, name: &str) -> Option<Dependency> {
        if let Some(known) = document.dependencies.borrow().get(name) {
            return known.clone();
        }

        document.dependencies.borrow_mut().insert(name.into(), None);
        let dependency = self.read_dependency(document, name);
        document
            .dependencies
            .borrow_mut()
            .insert(name.into(), dependency.clone());
        dependency
    }

    fn read_dependency(&self, document: &Rc<Document>, name: &str) -> Option<Dependency> {
        let all = |argument| self.dependency_arguments(document, name, argument);
        let flag = |argument, default| match all(argument).first() {
            Some(written) => self.flag(&written.document, Some(&written.expr), default),
            None => Some(default),
        };

        let paths = all("config_path");
        let path = paths
            .iter()
            .find(|path| path.expr.as_str() != Some(""))
            .or(paths.first())?;
        let (is_enabled, may_vary) = self.watching(|| flag("enabled", true));
        let mut dependency = self.at_path(
            &path.document,
            &path.expr,
            self.known(&path.document, &path.expr),
        );

        let mut mocks = Entries::default();
        for written in all("mock_outputs") {
            mocks = self
                .entries(&written.document, &written.expr)
                .under(mocks, true);
        }

        let strategy = all("mock_outputs_merge_strategy_with_state");
        let merges_mocks = match strategy.first() {
            Some(written) => {
                self.text(&written.document, &written.expr).as_deref() != Some("no_merge")
            }
            None => flag("mock_outputs_merge_with_state", false) != Some(false),
        };

        dependency.may_vary |= may_vary;
        Some(Dependency {
            name: Some(name.into()),
            is_enabled,
            skips_outputs: flag("skip_outputs", false) != Some(false),
            merges_mocks,
            mocks,
            ..dependency
        })
    }

    /// A dependency of which only the path is given.
    fn at_path(
        &self,
        document: &Document,
        expr: &Expr,
        path: crate::document::Known,
    ) -> Dependency {
        let mut folder = path.value.to_text().ok().map(|path| {
            self.host
                .without_links(normalize_path(&document.home.join(path)))
        });
        let mut names_other_file = false;

        if let Some(path) = &mut folder
            && path
                .extension()
                .is_some_and(|ending| ending == "hcl" || ending == "json")
        {
            names_other_file = !crate::UNIT_FILES.iter().any(|name| path.ends_with(name));
            path.pop();
        }

        Dependency {
            name: None,
            location: document.file.at(expr.span),
            folder,
            names_other_file,
            is_enabled: Some(true),
            may_vary: path.may_vary,
            skips_outputs: false,
            merges_mocks: false,
            mocks: Entries::default(),
        }
    }

    /// Those of both kinds of block, with the includes merged in.
    pub(crate) fn dependencies(&self, document: &Rc<Document>) -> Vec<Dependency> {
        let names = self.dependency_names(document);
        let mut all: Vec<Dependency> = names
            .iter()
            .filter_map(|name| self.dependency(document, name))
            .collect();

        for (layer, _) in self.layers(document) {
            let declared = blocks::blocks(layer.body(), "dependencies");
            for list in declared.iter().filter_map(|block| block.body.get("paths")) {
                if let Some(paths) = list.as_tuple() {
                    all.extend(
                        paths
                            .iter()
                            .map(|path| self.at_path(&layer, path, self.known(&layer, path))),
                    );
                    continue;
                }

                let known = self.known(&layer, list);
                for value in known
                    .value
                    .items()
                    .unwrap_or(std::slice::from_ref(&known.value))
                {
                    let path = crate::document::Known {
                        value: value.clone(),
                        ..known
                    };
                    all.push(self.at_path(&layer, list, path));
                }
            }
        }
        all
    }

    /// What `dependency.NAME.outputs` is, to one who reads `output` of it, or else all. Only the
    /// state has their values.
    pub(super) fn outputs_of(
        &self,
        document: &Rc<Document>,
        name: &str,
        output: Option<&str>,
    ) -> Option<Value> {
        let dependency = self.dependency(document, name)?;
        let Some(folder) = &dependency.folder else {
            return Some(unknown(("dependency", name)));
        };

        if dependency.is_enabled == Some(false) && !dependency.mocks.known.is_empty() {
            self.may_vary.set(true);
            return Some(dependency.mocks.into_value());
        }

        let is_read = dependency.is_enabled == Some(true)
            && !dependency.skips_outputs
            && !dependency.names_other_file;
        let types = if is_read {
            self.host.output_types(folder)
        } else {
            None
        };
        let mocks = if is_read {
            None
        } else {
            Some(dependency.mocks.into_value().digest())
        };
        let identity = (
            "outputs",
            relative_path(&self.folder, folder),
            mocks,
            self.host.may_change(folder, output),
        );
        Some(Value::symbol(types.unwrap_or(Type::Any), identity, Standing::Kept).loose_if(true))
    }

    /// What `dependency` is.
    pub(super) fn all_dependencies(&self, document: &Rc<Document>) -> Value {
        let mut all = Vec::new();
        for name in self.dependency_names(document) {
            let outputs = self
                .outputs_of(document, &name, None)
                .unwrap_or_else(|| unknown(&name));
            let mut members = vec![
                ("outputs".into(), outputs),
                ("name".into(), Value::string(&name)),
            ];
            for other in ["enabled", "skip", "inputs"] {
                members.push((other.into(), unknown((&name, other))));
            }

            for argument in ["config_path", "mock_outputs"] {
                let value = match &self.dependency_arguments(document, &name, argument)[..] {
                    [only] => self.nested(|| Some(self.value(&only.document, &only.expr))),
                    _ => None,
                };
                members.push((
                    argument.into(),
                    value.unwrap_or_else(|| unknown((&name, argument))),
                ));
            }
            all.push((name, Value::object(members)));
        }
        Value::object(all)
    }
}
