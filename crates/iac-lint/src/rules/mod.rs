mod arguments;
mod cycles;
mod duplicates;
mod expressions;
mod files;
mod functions;
mod ignore_changes;
mod language;
mod legacy;
mod module_calls;
mod provider_bugs;
mod provider_version;
mod references;
mod tag_fights;
mod tag_keys;
mod test_files;
mod unused;
mod variables;

use crate::{Context, Diagnostic, Rule};
pub(crate) use files::settings_problems;
pub use files::{INVALID_SETTINGS, UNREADABLE_FILE, unreadable};
use iac_model::{Declaration, FileKind, Kind, Location, SourceFile};
use ignore_changes::rules as ignore;
use std::sync::Arc;

pub const RULES: &[&Rule] = &[
    &files::SYNTAX_ERROR,
    &files::UNREADABLE_FILE,
    &files::NOT_ANALYSED,
    &files::INVALID_SETTINGS,
    &crate::suppression::INVALID_SUPPRESSION,
    &language::INVALID_BLOCK,
    &duplicates::DUPLICATE_DECLARATION,
    &duplicates::OVERRIDE_WITHOUT_BASE,
    &references::UNDECLARED_REFERENCE,
    &references::INVALID_REFERENCE,
    &functions::INVALID_CALL,
    &cycles::DEPENDENCY_CYCLE,
    &module_calls::MODULE_NOT_FOUND,
    &module_calls::MISSING_INPUT,
    &module_calls::UNKNOWN_INPUT,
    &module_calls::UNKNOWN_OUTPUT,
    &variables::INVALID_VARIABLE,
    &variables::UNDECLARED_VARIABLE,
    &arguments::UNKNOWN_TYPE,
    &arguments::UNKNOWN_ARGUMENT,
    &arguments::MISSING_ARGUMENT,
    &arguments::MISTYPED_ARGUMENT,
    &arguments::DEPRECATED,
    &ignore::COUNT_KEY,
    &ignore::DOTTED_KEY,
    &ignore::QUOTED,
    &ignore::PATTERN,
    &ignore::KEY_CASE,
    &ignore::TAGS_ALL,
    &ignore::INDEX,
    &ignore::READ_ONLY,
    &ignore::UNKNOWN_NAME,
    &ignore::COMPUTED,
    &ignore::LIST_FORM,
    &ignore::MISPLACED,
    &tag_fights::VOLUME_TAGS_FIGHT,
    &tag_fights::TAG_RESOURCE_FIGHT,
    &tag_keys::VOLUME_TAGS_CONFLICT,
    &tag_keys::TAG_IGNORED_BY_PROVIDER,
    &tag_keys::UNSTABLE_TAG,
    &provider_bugs::PROVIDER_BUG,
    &arguments::LEGACY_MAP_BLOCK,
    &legacy::LEGACY_INTERPOLATION,
    &legacy::LEGACY_QUOTES,
    &provider_version::LEGACY_PROVIDER_VERSION,
    &unused::UNUSED_DECLARATION,
];

pub fn rule(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code == code)
}

/// Whether it gives way where a more specific rule has spoken.
pub(crate) fn is_general(rule: &Rule) -> bool {
    let general = [
        &files::SYNTAX_ERROR,
        &language::INVALID_BLOCK,
        &arguments::UNKNOWN_ARGUMENT,
        &legacy::LEGACY_INTERPOLATION,
    ];
    general.iter().any(|each| each.code == rule.code)
}

/// The results of the rules that look no further than one file and the module's providers.
#[derive(Default)]
pub(crate) struct FileFindings {
    /// The `terraform` and `provider` blocks, which bear on every file.
    shared: Vec<Arc<iac_syntax::Block>>,
    schemas: Option<iac_workspace::SchemaStamp>,
    files: Vec<(Arc<SourceFile>, Vec<Diagnostic>, Vec<Location>)>,
}

pub(crate) fn run(cx: &mut Context, memory: &mut FileFindings) {
    run_file_rules(cx, memory);
    files::check_folder(cx);
    duplicates::check(cx);
    references::check(cx);
    cycles::check(cx);
    module_calls::check(cx);
    ignore_changes::check_lists(cx);
    tag_keys::check(cx);
    tag_fights::check(cx);
    provider_bugs::check(cx);
    provider_version::check(cx);
    unused::check(cx);
    for file in &cx.folder.files {
        match file.kind {
            FileKind::Variables => variables::check_assignments(cx, file),
            FileKind::Test => test_files::check(cx, file),
            _ => {}
        }
    }
}

fn run_file_rules(cx: &mut Context, memory: &mut FileFindings) {
    let module = cx.module;
    let definitions = module.files.iter().flat_map(|file| &file.definitions);
    let shared = definitions.filter(|each| {
        each.address.kind == Kind::Provider
            || (each.address.kind == Kind::Unnamed && each.address.ty == "terraform")
    });
    let shared: Vec<_> = shared.map(|definition| definition.block.clone()).collect();
    // Overrides, duplicates and damage all reach across files.
    let is_reusable = module.rejected().next().is_none()
        && module.unreadable.is_empty()
        && module.files.iter().all(|file| !file.is_override);
    let is_same = is_reusable
        && memory.schemas == Some(cx.schemas.stamp())
        && memory
            .shared
            .iter()
            .map(Arc::as_ptr)
            .eq(shared.iter().map(Arc::as_ptr));
    let mut earlier = if is_same {
        std::mem::take(&mut memory.files)
    } else {
        Vec::new()
    }
    .into_iter()
    .peekable();
    *memory = FileFindings {
        shared,
        schemas: is_reusable.then(|| cx.schemas.stamp()),
        files: Vec::new(),
    };
    let mut declarations = module.declarations().peekable();
    for file in &module.files {
        let own: Vec<Declaration> =
            std::iter::from_fn(|| declarations.next_if(|each| Arc::ptr_eq(each.base().file, file)))
                .collect();
        while earlier
            .next_if(|(old, ..)| old.path().as_os_str() < file.path().as_os_str())
            .is_some()
        {}
        let (found, claimed) = match earlier.next_if(|(old, ..)| Arc::ptr_eq(old, file)) {
            // What is wrong in a `provider` block depends on who uses it.
            Some((_, found, claimed)) if own.iter().all(|each| each.kind() != Kind::Provider) => {
                (found, claimed)
            }
            _ => check_file(cx, file, &own),
        };
        memory.files.push((file.clone(), found, claimed));
    }
    for (_, found, claimed) in &memory.files {
        cx.found.extend_from_slice(found);
        cx.claimed.extend_from_slice(claimed);
    }
}

fn check_file(
    cx: &Context,
    file: &Arc<SourceFile>,
    declarations: &[Declaration],
) -> (Vec<Diagnostic>, Vec<Location>) {
    let cx = &mut Context::new(cx.workspace, cx.folder, cx.tree, cx.values, cx.schemas);
    language::check_file(cx, file, iac_schema::configuration_file());
    legacy::check(cx, file);
    ignore_changes::check_placement(cx, file);
    for &declaration in declarations {
        language::check_declaration(cx, declaration);
        arguments::check(cx, declaration);
        functions::check(cx, declaration);
        variables::check_declaration(cx, declaration);
    }
    (
        std::mem::take(&mut cx.found),
        std::mem::take(&mut cx.claimed),
    )
}
