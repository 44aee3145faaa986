//! The files that a unit's own blocks may create, which therefore are not missing.

use iac_model::{Declaration, Kind, Slot};
use iac_sema::{ScopeId, Values};
use iac_syntax::{ExprKind, TemplatePart};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};

/// What the blocks of one run write.
#[derive(Default)]
pub(super) struct WrittenFiles {
    paths: FxHashSet<PathBuf>,
    has_unknown_path: bool,
    /// The literal parts of the commands that are run.
    commands: FxHashSet<SmolStr>,
}

impl WrittenFiles {
    pub(super) fn of(values: &Values) -> Self {
        let mut written = Self::default();

        for (scope, module) in values.tree.modules() {
            for block in module.declarations() {
                if block.kind().is_resource() {
                    written.add_commands(block);
                    written.add_paths(values, scope, block);
                }
            }
        }
        written
    }

    /// Whether some block may create the file.
    pub(super) fn may_include(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();

        self.has_unknown_path
            || self.paths.contains(file)
            || self.commands.iter().any(|text| text.contains(&*name))
    }

    fn add_commands(&mut self, block: Declaration) {
        block.walk_arguments(&mut |_, argument| {
            let attribute = argument.attribute;
            if argument.place.slot == Slot::ProvisionerArgument || attribute.name.text == "program"
            {
                attribute.value.walk(&mut |expr| self.add_texts(&expr.kind));
            }
        });
    }

    fn add_texts(&mut self, kind: &ExprKind) {
        match kind {
            ExprKind::String(text) => {
                self.commands.insert(text.clone());
            }
            ExprKind::Template(parts) => {
                for part in parts {
                    if let TemplatePart::Text(text) = part {
                        self.commands.insert(text.clone());
                    }
                }
            }
            _ => {}
        }
    }

    fn add_paths(&mut self, values: &Values, scope: ScopeId, block: Declaration) {
        let is_local_file = block.kind() == Kind::Resource && block.provider().ty == "local";
        let name = if is_local_file {
            "filename"
        } else {
            "output_path"
        };
        let Some(target) = block.argument(name) else {
            return;
        };

        for path in values.in_each_instance(values.any_instance(scope), block, &target.node.value) {
            match path.as_str() {
                Some(path) => self.paths.extend(values.path(path)),
                None => self.has_unknown_path = true,
            }
        }
    }
}
