//! What each name in an expression is worth.

use super::frame::Frame;
use super::{Values, unknown};
use crate::paths::{normalize_path, relative_path};
use iac_model::{Address, Builtin, Declaration, Key, Kind, PathStart, Slot};
use iac_syntax::Step;
use iac_value::{Cause, FileError, Found, Read, Type, Value};
use smol_str::{SmolStr, ToSmolStr};
use std::cell::RefCell;
use std::path::PathBuf;

/// What listing a folder costs of the budget.
const LISTING_STEPS: usize = 1000;

/// What a function reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileRead {
    File(PathBuf),
    /// The names under a folder that match a pattern, or any names if that is unknown.
    Listing {
        folder: PathBuf,
        pattern: Option<SmolStr>,
    },
    /// A path that the configuration does not tell, or that must not be shown.
    Unknown,
}

pub(super) struct Names<'a, 'unit> {
    pub(super) values: &'a Values<'unit>,
    pub(super) frame: &'a Frame,
    pub(super) reads: Option<&'a RefCell<Vec<FileRead>>>,
}

impl iac_value::Scope for Names<'_, '_> {
    fn lookup(&self, root: &str, steps: &[Step]) -> Found {
        if let Some((_, value)) = self.frame.iterators.iter().rfind(|(name, _)| name == root) {
            return Found {
                value: value.clone(),
                steps_used: 0,
            };
        }

        let values = self.values;
        let module = values.tree.module(values.scope(self.frame.module));
        let dialect = module
            .and_then(|module| module.file_kind.dialect())
            .unwrap_or(self.frame.dialect);

        let PathStart {
            address,
            steps_used,
        } = Address::of_path(root, steps, dialect);
        if address.kind == Kind::Builtin {
            return Found {
                value: self
                    .values
                    .name_builtin(self.frame, &address, self.builtin(&address)),
                steps_used,
            };
        }

        let Some(declaration) = module.and_then(|module| module.get(&address)) else {
            return Found {
                value: unknown(Cause::Undeclared(address.to_smolstr())),
                steps_used,
            };
        };

        if address.kind == Kind::Module
            && let Some(output) =
                values.single_output(self.frame.module, declaration, &steps[steps_used..])
        {
            return Found {
                value: output.value,
                steps_used: steps_used + output.steps_used,
            };
        }
        Found {
            value: values.declaration(self.frame.module, declaration),
            steps_used,
        }
    }

    fn read_file(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let path = self.values.path(path).ok_or(FileError::Unknown)?;
        let bytes = self.values.unit.files().read(&path)?;
        self.values
            .budget
            .spend(bytes.len() / 16)
            .map_err(|_| FileError::Unknown)?;

        Ok(bytes)
    }

    fn list_files(&self, folder: &str, max_depth: Option<usize>) -> Result<Vec<String>, FileError> {
        self.values
            .budget
            .spend(LISTING_STEPS)
            .map_err(|_| FileError::Unknown)?;

        let folder = self.values.path(folder).ok_or(FileError::Unknown)?;
        self.values.unit.files().list(&folder, max_depth)
    }

    fn call_memory(&self) -> Option<&iac_value::CallMemory> {
        Some(self.values.unit.call_memory())
    }

    fn is_symbolic(&self) -> bool {
        self.values.symbols().is_some()
    }

    fn may_files_differ(&self) -> bool {
        self.values
            .symbols()
            .is_none_or(|symbols| symbols.may_files_differ())
    }

    fn observe(&self, read: Read) {
        let Some(reads) = self.reads else {
            return;
        };

        let path = |value: &Value| self.values.path(&value.to_text().ok()?);
        let read = match read {
            Read::File(file) => path(file).map(FileRead::File),
            Read::Listing { folder, pattern } => path(folder).map(|folder| FileRead::Listing {
                folder,
                pattern: pattern.to_text().ok(),
            }),
        };
        reads.borrow_mut().push(read.unwrap_or(FileRead::Unknown));
    }
}

impl Values<'_> {
    /// Where a path in the configuration leads. It is relative to the root module, where the engine
    /// runs; one in the home folder is not known.
    pub fn path(&self, written: &str) -> Option<PathBuf> {
        if written.starts_with('~') {
            return None;
        }
        let in_root = || self.tree.root().folder.join(written);
        Some(normalize_path(
            &self.real_path(written).unwrap_or_else(in_root),
        ))
    }
}

impl Names<'_, '_> {
    fn builtin(&self, address: &Address) -> Value {
        let values = self.values;
        let instance = self.frame.instance.as_ref();
        let at_run_time = |ty| Value::unknown(ty, Cause::RunTime(address.to_smolstr()));
        let Some(builtin) = address.builtin() else {
            return unknown(Cause::Undeclared(address.to_smolstr()));
        };

        match (builtin, instance.and_then(|instance| instance.key.as_ref())) {
            (Builtin::CountIndex, Some(Key::Index(index))) => Value::integer(*index as i64),
            (Builtin::CountIndex, _) => Value::unknown(Type::Number, Cause::AnyInstance),
            (Builtin::EachKey, Some(Key::Name(key))) => Value::string(key),
            (Builtin::EachKey, _) => Value::unknown(Type::String, Cause::AnyInstance),
            (Builtin::EachValue, _) if self.values.is_validating() => unknown(Cause::AnyInstance),
            (Builtin::EachValue, _) => match instance.and_then(|instance| instance.element.clone())
            {
                Some(element) => element,
                None => self.any_element(),
            },
            (Builtin::PathRoot, _) => Value::string("."),
            (Builtin::PathModule, _) => match values.tree.module(values.scope(self.frame.module)) {
                Some(module) => {
                    values.used_module_path.set(true);
                    let real = || relative_path(&values.tree.root().folder, &module.folder);
                    Value::string(
                        values
                            .installed_path(values.scope(self.frame.module))
                            .unwrap_or_else(real),
                    )
                }
                None => at_run_time(Type::String),
            },
            (Builtin::Workspace, _) => match &values.unit.inputs().assumed.workspace {
                Some(name) => {
                    values.used_workspace.set(true);
                    Value::string(name)
                }
                None => at_run_time(Type::String),
            },
            (Builtin::PathCwd, _) => at_run_time(Type::String),
            (Builtin::Applying, _) => at_run_time(Type::Bool).marked(iac_value::Marks::EPHEMERAL),
            (Builtin::Own, _) => match self.block() {
                Some(block) if block.kind().is_resource() => {
                    values.any_resource_instance(self.frame.module, block)
                }
                _ => at_run_time(Type::Any),
            },
            (Builtin::Caller, _) => at_run_time(Type::Any),
        }
    }

    /// `each.value` in any instance of the block.
    fn any_element(&self) -> Value {
        if let Some(block) = self.block()
            && let Some(collection) = block.expression(Slot::ForEach)
        {
            return self
                .values
                .collection(self.frame.module, block, collection)
                .any_element()
                .1;
        }
        unknown(Cause::AnyInstance)
    }

    fn block(&self) -> Option<Declaration<'_>> {
        let module = self
            .values
            .tree
            .module(self.values.scope(self.frame.module))?;
        Some(module.declaration(self.frame.block?))
    }
}
