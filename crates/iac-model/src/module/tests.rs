use super::*;
use crate::guards::Guards;
use crate::site::Site;
use crate::slot::Slot;
use crate::source::Source;

fn module(files: &[(&str, &str)]) -> Module {
    let parse = |(name, text): &(&str, &str)| {
        Arc::new(SourceFile::parse(
            Source::new(name.into(), (*text).into()),
            FileKind::Configuration,
            None,
        ))
    };
    let files: Vec<_> = files.iter().map(parse).collect();
    Module::new(PathBuf::new(), Engine::Terraform, &files, Vec::new())
}

/// Each reference that is in force, as `describe` puts it.
fn references<T>(module: &Module, describe: impl Fn(Resolved) -> T) -> Vec<T> {
    module
        .declarations()
        .flat_map(Declaration::references)
        .map(describe)
        .collect()
}

#[test]
fn names_like_keywords_are_ordinary_where_the_user_chooses_them() {
    let module = module(&[(
        "main.tf",
        r#"
locals { depends_on = var.a }
module "m" {
  validation = var.a
  enabled    = var.a
  _ { count = var.a }
}
data "t" "d" {
  provisioner { when = var.a }
}
"#,
    )]);

    let slots = references(&module, |reference| reference.node.place.slot);
    assert_eq!(
        slots,
        [
            Slot::Local,
            Slot::ModuleInput,
            Slot::ModuleInput,
            Slot::ModuleInput,
            Slot::ProviderArgument
        ]
    );
    assert!(
        references(&module, |reference| reference.node.place.gives_value())
            .into_iter()
            .all(|gives| gives)
    );

    let call = module.named(Kind::Module, "m").unwrap();
    assert!(!call.is_repeated());
    assert!(call.argument("count").is_some());
}

#[test]
fn a_reference_knows_its_guards() {
    let module = module(&[(
        "main.tf",
        r#"
resource "t" "r" {
  count = var.n
  a     = var.c ? try(var.t) : [for x in var.l : var.v if var.f]
  dynamic "d" {
    for_each = var.d
    content { x = [d.value, var.i] }
  }
}
"#,
    )]);

    let guards = references(&module, |reference| reference.guards() - Guards::REPEATED);
    assert_eq!(
        guards,
        [
            Guards::empty(),
            Guards::empty(),
            Guards::BRANCH | Guards::TRY,
            Guards::BRANCH,
            Guards::BRANCH | Guards::LOOP | Guards::FILTER,
            Guards::BRANCH | Guards::LOOP,
            Guards::empty(),
            Guards::LOOP | Guards::DORMANT,
        ]
    );
    let repeated = references(&module, |reference| {
        reference.guards().contains(Guards::REPEATED)
    });
    assert_eq!(repeated[..2], [false, true]);
}

#[test]
fn empty_lists_in_an_override_replace_nothing() {
    let base = r#"
resource "t" "r" {
  depends_on = [t.kept]
  enabled    = var.kept
  replaced   = var.replaced
  lifecycle { ignore_changes = [tags] }
}
module "m" { providers = { t = t.kept } }
"#;
    let later = r#"
resource "t" "r" {
  depends_on = []
  replaced   = 1
  lifecycle {
    ignore_changes = []
    enabled        = true
  }
}
module "m" { providers = {} }
"#;
    let module = module(&[("main.tf", base), ("override.tf", later)]);

    let targets = references(&module, |reference| reference.node.target.to_string());
    assert_eq!(targets, ["t.kept", "var.kept", "provider.t.kept"]);

    let resource = module.declarations().next().unwrap();
    assert_eq!(
        resource.get(Slot::IgnoreChanges).unwrap().value().text(),
        "[tags]"
    );
}

#[test]
fn a_site_has_the_slot_and_iterators_of_its_argument() {
    let text = "resource \"t\" \"r\" {\n  dynamic \"d\" {\n    for_each = var.d\n    content { count = [for k, v in d.value : v] }\n  }\n}\n";
    let module = module(&[("main.tf", text)]);
    let site = |before: &str| Site::new(&module.files[0], text.find(before).unwrap() as u32);

    let inner = site("v]");
    let names: Vec<&str> = inner
        .iterators
        .iter()
        .map(|binding| binding.name.text.as_str())
        .collect();
    assert_eq!(
        (inner.slot(), names),
        (Some(Slot::ProviderArgument), vec!["d", "k", "v"])
    );

    let outer = site("var.d");
    assert_eq!(
        (outer.slot(), outer.iterators.len()),
        (Some(Slot::DynamicForEach), 0)
    );
}
