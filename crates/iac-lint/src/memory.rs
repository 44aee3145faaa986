//! Running the checks, and skipping those whose reach holds nothing new.

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::CHECKS;
use crate::rule::{Reach, Severity};
use crate::value_history::History;
use crate::vetting::Verdicts;
use crate::{silencing, units};
use iac_model::{Declaration, Engine, FileKind, Module, Section, SourceFile};
use iac_sema::{ProviderSetup, Values};
use iac_syntax::Block;
use iac_workspace::{Folder, Workspace};
use rustc_hash::FxHashMap;
use std::path::Path;
use std::sync::Arc;

/// The findings in the files of one folder, in order of file and place.
pub fn check(workspace: &Workspace, folder: &Path) -> Vec<Diagnostic> {
    Memory::default().check(workspace, folder)
}

/// Like [`check`], for a report that leaves hints out. Their fixes are not checked, so they must
/// not be shown; applying one checks it.
pub fn check_without_showing_hints(workspace: &Workspace, folder: &Path) -> Vec<Diagnostic> {
    let mut found = Memory::default().findings(workspace, folder);

    let shown = found
        .iter_mut()
        .filter(|finding| finding.severity > Severity::Hint);
    Verdicts::default().check_safe_fixes(shown.collect());
    found
}

/// The errors of a module that its values have no part in, whatever the settings silence.
pub fn structure_errors(workspace: &Workspace, folder: &Path) -> Vec<Diagnostic> {
    let (settings, unit) = (workspace.settings(folder), workspace.module_unit(folder));
    let folder = workspace.folder(folder);
    let values = Values::new(&unit);
    let mut cx = Context::new(workspace, &folder, &settings, &unit, &values);
    cx.skips_values = true;

    let mut found = Memory::default().run_checks(&mut cx, &folder);
    units::adjust(workspace, &folder.path, unit.root(), &mut found);

    let is_unit = unit.root().unit_folder.is_some();
    let is_planned = |finding: &Diagnostic| {
        FileKind::of(finding.location.path())
            .is_some_and(|kind| kind == FileKind::Configuration || (is_unit && kind.is_foreign()))
    };
    found.retain(|finding| finding.severity == Severity::Error && is_planned(finding));
    found
}

/// What the last check of one folder found, so that the next can skip what is the same.
#[derive(Default)]
pub struct Memory {
    last: Option<LastCheck>,
    /// By the address of the file, which each keeps alive.
    files: FxHashMap<usize, FileFindings>,
    verdicts: Verdicts,
}

struct LastCheck {
    folder: Arc<Folder>,
    /// That of a Terragrunt unit has files of other folders too.
    module: Arc<Module>,
    surroundings: Surroundings,
    /// Of the checks with [`Reach::Module`].
    found: Vec<Diagnostic>,
    values: Option<Arc<History>>,
}

struct FileFindings {
    _file: Arc<SourceFile>,
    found: Vec<Diagnostic>,
}

/// What a check with [`Reach::File`] may read besides its file.
struct Surroundings {
    engine: Engine,
    is_engine_known: bool,
    providers: ProviderSetup,
    /// The modules that it calls have a say in these.
    provider_limits: iac_sema::ProviderLimits,
    /// The `terraform` and `provider` blocks.
    blocks: Vec<Arc<Block>>,
    /// Whether overrides, duplicates or unreadable files make one file bear on another.
    is_entangled: bool,
}

impl Memory {
    /// Like [`check`], but quicker when little has changed since the last call.
    pub fn check(&mut self, workspace: &Workspace, folder: &Path) -> Vec<Diagnostic> {
        let mut found = self.findings(workspace, folder);
        self.verdicts.check_safe_fixes(found.iter_mut().collect());
        found
    }

    fn findings(&mut self, workspace: &Workspace, folder: &Path) -> Vec<Diagnostic> {
        // Findings are remembered under the folder, so it must not be newer than the unit, as it
        // would be if it were read second and a file were saved in between.
        let folder = workspace.folder(folder);
        workspace.retie(&folder.path);

        let settings = workspace.settings(&folder.path);
        let unit = workspace.module_unit(&folder.path);
        let values = Values::new(&unit);
        let mut cx = Context::new(workspace, &folder, &settings, &unit, &values);

        let mut found = self.run_checks(&mut cx, &folder);
        units::adjust(workspace, &folder.path, unit.root(), &mut found);
        found.extend(findings_of_stack(workspace, &folder.path));

        for module in workspace.side_modules(&folder.path) {
            let run = |cx: &mut Context| Memory::default().run_checks(cx, &folder);
            found.extend(crate::side_modules::findings(
                workspace, &folder, &settings, &module, run,
            ));
        }

        silencing::apply(workspace, &folder, &settings, &mut found);

        let echoes: Vec<Diagnostic> = found.iter().filter_map(Diagnostic::echoed).collect();
        found.extend(echoes);

        // Of two checks that say the same, the surer one counts.
        found.sort_by(|left, right| {
            let by_place = left.sort_key().cmp(&right.sort_key());
            by_place.then(right.severity.cmp(&left.severity))
        });
        found.dedup_by(|left, right| left.sort_key() == right.sort_key());
        found
    }

    fn run_checks(&mut self, cx: &mut Context, folder: &Arc<Folder>) -> Vec<Diagnostic> {
        let surroundings = Surroundings::of(cx);
        let last = self.last.take();
        let last = last.filter(|last| last.surroundings.is_same_as(&surroundings));
        if last.is_none() || surroundings.is_entangled {
            self.files.clear();
        }

        if !surroundings.is_entangled
            && let Some(last) = &last
        {
            cx.value_history = last.values.clone();
        }

        let mut found = self.check_files(cx, &surroundings);

        let in_module = match last {
            Some(last)
                if Arc::ptr_eq(&last.folder, folder)
                    && Arc::ptr_eq(&last.module, cx.unit.root()) =>
            {
                last.found
            }
            _ => cx.collect(Reach::Module, |cx| run_each(cx, &CHECKS.module)),
        };
        found.extend_from_slice(&in_module);
        found.extend(cx.collect(Reach::Unit, |cx| run_each(cx, &CHECKS.unit)));

        self.last = Some(LastCheck {
            folder: folder.clone(),
            module: cx.unit.root().clone(),
            surroundings,
            found: in_module,
            values: cx.value_history.take(),
        });
        found
    }

    fn check_files(&mut self, cx: &mut Context, surroundings: &Surroundings) -> Vec<Diagnostic> {
        let (module, folder) = (cx.module, cx.folder);
        let mut earlier = std::mem::take(&mut self.files);
        let mut found = Vec::new();

        // Declarations are in the order of their files.
        let mut declarations = module.declarations().peekable();
        let mut own = Vec::new();
        for file in &module.files {
            let is_own = |next: &Declaration| Arc::ptr_eq(next.base().file, file);
            own.clear();
            own.extend(std::iter::from_fn(|| declarations.next_if(is_own)));

            // What is wrong in a `provider` block depends on who uses it.
            let has_provider = own.iter().any(|block| block.section() == Section::Provider);
            let in_file = match earlier.remove(&address_of(file)) {
                Some(known) if !has_provider => known.found,
                _ => cx.collect(Reach::File, |cx| {
                    check_any_file(cx, file);
                    check_configuration(cx, file, &own, surroundings);
                }),
            };
            self.remember(file, in_file, &mut found);
        }

        for file in &folder.files {
            let is_for_other_engine = file.is_tofu() && module.engine != Engine::Tofu;
            if is_for_other_engine || self.files.contains_key(&address_of(file)) {
                continue;
            }

            // A `.tf` file comes into the module again when the `.tofu` file that hides it goes.
            if file.kind == FileKind::Configuration {
                found.extend(cx.collect(Reach::File, |cx| check_any_file(cx, file)));
                continue;
            }

            let in_file = match earlier.remove(&address_of(file)) {
                Some(known) => known.found,
                None => cx.collect(Reach::File, |cx| check_any_file(cx, file)),
            };
            self.remember(file, in_file, &mut found);
        }
        found
    }

    fn remember(
        &mut self,
        file: &Arc<SourceFile>,
        found: Vec<Diagnostic>,
        all: &mut Vec<Diagnostic>,
    ) {
        all.extend_from_slice(&found);
        let findings = FileFindings {
            _file: file.clone(),
            found,
        };
        self.files.insert(address_of(file), findings);
    }
}

/// The findings of the units and stacks that the stack in a folder makes.
fn findings_of_stack(workspace: &Workspace, folder: &Path) -> Vec<Diagnostic> {
    let mut all = Vec::new();

    for component in workspace
        .stack_config(folder)
        .into_iter()
        .flat_map(|stack| stack.components)
    {
        let Some(made) = component.folder else {
            continue;
        };

        for mut finding in Memory::default().findings(workspace, &made) {
            finding.origin = None;
            units::lead_from(&component.location, folder, &mut finding);
            all.push(finding);
        }
    }

    all
}

fn address_of(file: &Arc<SourceFile>) -> usize {
    Arc::as_ptr(file).addr()
}

fn run_each(cx: &mut Context, checks: &[fn(&mut Context)]) {
    for check in checks {
        iac_value::checkpoint();
        check(cx);
    }
}

fn check_any_file<'a>(cx: &mut Context<'a>, file: &'a Arc<SourceFile>) {
    for check in &CHECKS.any_file {
        check(cx, file);
    }
}

fn check_configuration<'a>(
    cx: &mut Context<'a>,
    file: &'a Arc<SourceFile>,
    declarations: &[Declaration<'a>],
    surroundings: &Surroundings,
) {
    let checks = &*CHECKS;
    for check in &checks.file {
        check(cx, file);
    }

    // As a rule, the arguments that are written are those in force, and one walk serves both.
    let all_are_in_force = !surroundings.is_entangled;
    for &declaration in declarations {
        iac_value::checkpoint();
        for check in &checks.declaration {
            check(cx, declaration);
        }
        declaration.walk_arguments(&mut |file, argument| {
            for check in &checks.argument {
                check(cx, declaration, file, argument);
            }
            if all_are_in_force {
                for check in &checks.written_argument {
                    check(cx, file, argument);
                }
            }
        });
    }

    if !all_are_in_force {
        for definition in &file.definitions {
            definition.walk_arguments(&mut |argument| {
                for check in &checks.written_argument {
                    check(cx, file, argument);
                }
            });
        }
    }
}

impl Surroundings {
    fn of(cx: &Context) -> Self {
        let (unit, module) = (cx.unit, cx.module);
        let mut blocks = Vec::new();
        for definition in module.files.iter().flat_map(|file| &file.definitions) {
            if matches!(definition.section, Section::Terraform | Section::Provider) {
                blocks.push(definition.block.clone());
            }
        }

        Self {
            engine: module.engine,
            is_engine_known: cx.is_engine_known(),
            providers: unit.providers().clone(),
            provider_limits: unit.provider_limits().clone(),
            blocks,
            is_entangled: is_entangled(module),
        }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let (own_blocks, other_blocks) = (self.blocks.iter(), other.blocks.iter());
        self.engine == other.engine
            && self.is_engine_known == other.is_engine_known
            && self.providers == other.providers
            && self.provider_limits == other.provider_limits
            && self.is_entangled == other.is_entangled
            && own_blocks
                .map(Arc::as_ptr)
                .eq(other_blocks.map(Arc::as_ptr))
    }
}

fn is_entangled(module: &Module) -> bool {
    module.rejected().next().is_some()
        || !module.unreadable.is_empty()
        || !module.unknown_files.is_empty()
        || module.files.iter().any(|file| file.is_override)
}

#[cfg(test)]
mod tests {
    use super::Memory;
    use crate::testing::Fixture;

    #[test]
    fn a_block_whose_text_stays_is_checked_again_when_what_it_reads_changes() {
        const READERS: &str = r#"
data "terraform_remote_state" "other" {
  backend = "local"
  config  = { path = "other/terraform.tfstate" }
}
output "own" { value = local.list[0] }
output "other" { value = data.terraform_remote_state.other.outputs.a.name }
"#;
        let mut fixture = Fixture::new("#- main.tf\n#- other/main.tf\n");
        let mut memory = Memory::default();
        let mut counts = Vec::new();

        for (list, output) in [
            ("[1]", "{ name = 1 }"),
            ("[]", "{ name = 1 }"),
            ("[1]", "{ name = 1 }"),
            ("[1]", "1"),
        ] {
            let own = format!("locals {{ list = {list} }}{READERS}");
            let other = format!("output \"a\" {{ value = {output} }}");
            fixture
                .workspace
                .open(&fixture.folder().join("main.tf"), own.into());
            fixture
                .workspace
                .open(&fixture.folder().join("other/main.tf"), other.into());

            let remembered = memory.check(&fixture.workspace, fixture.folder());
            assert_eq!(remembered, fixture.check());
            counts.push(remembered.len());
        }

        assert_eq!(counts, [0, 1, 0, 1]);
    }

    #[test]
    fn a_remembering_check_finds_what_a_fresh_one_does() {
        let mut fixture = Fixture::new(
            r#"
variable "a" { newer = 1 }
resource "aws_vpc" "a" { cidr_blok = "${1}" }
#- other.tf
"#,
        );
        let mut memory = Memory::default();

        for (name, text) in [
            ("other.tf", "output \"a\" { value = var.a }"),
            ("other.tf", "output \"a\" { value = "),
            ("other.tf", "terraform { required_version = \">= 9\" }"),
            ("other.tf", "provider \"aws\" { version = \"~> 2.0\" }"),
            ("other.tf", "resource \"aws_vpc\" \"a\" {}"),
            ("other.tf", ""),
            (
                "override.tf",
                "resource \"aws_vpc\" \"a\" { cidr_blok = 2 }",
            ),
            ("override.tf", ""),
        ] {
            let path = fixture.folder().join(name);
            fixture.workspace.open(&path, text.into());

            for _ in 0..2 {
                let remembered = memory.check(&fixture.workspace, fixture.folder());
                assert_eq!(remembered, fixture.check(), "{name}: {text}");
            }
        }
    }
}
