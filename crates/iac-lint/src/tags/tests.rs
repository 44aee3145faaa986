//! The tests of what the editor asks about tags. Those of the fixes are with the rules.

use super::{IgnoredKeys, ProviderTags};
use crate::testing::Fixture;
use iac_model::{Declaration, Kind};
use iac_sema::{ScopeId, Values};

fn with_resource(fixture: &str, test: impl FnOnce(&Values, Declaration)) {
    let fixture = Fixture::new(fixture);
    let unit = fixture.workspace.module_unit(fixture.folder());
    let resource = unit.root().of_kind(Kind::Resource).next().unwrap();
    test(&Values::new(&unit), resource);
}

#[test]
fn defaults_go_only_into_the_argument_that_the_provider_merges_them_into() {
    let cases = [
        ("hashicorp/aws", "tags", Some("Tag")),
        ("hashicorp/aws", "labels", None),
        ("hashicorp/google", "labels", Some("label")),
        ("hashicorp/google-beta", "labels", Some("label")),
        ("hashicorp/google", "tags", None),
        ("acme/aws", "tags", None),
        ("acme/google", "labels", None),
    ];

    for (source, argument, expected) in cases {
        let fixture = format!(
            r#"
terraform {{
  required_providers {{ cloud = {{ source = "{source}" }} }}
}}
provider "cloud" {{
  default_labels = {{ label = 1 }}
  default_tags {{ tags = {{ Tag = 1 }} }}
  ignore_tags {{ keys = ["Hidden"] }}
}}
resource "cloud_thing" "a" {{}}
"#
        );

        with_resource(&fixture, |values, resource| {
            let tags = ProviderTags::of(values, ScopeId::ROOT, resource, argument);
            let keys: Vec<&str> = tags
                .defaults
                .entries
                .keys()
                .map(|key| key.as_str())
                .collect();

            assert_eq!(keys, expected.as_slice(), "{source} {argument}");
            assert_eq!(tags.ignoring("Hidden").is_some(), expected == Some("Tag"));
        });
    }
}

#[test]
fn the_first_working_entry_covers_a_key() {
    let cases = [
        (r#"[disk[0].tags["a"], disk]"#, Some(r#"disk[0].tags["a"]"#)),
        (r#"[disk, disk[0].tags["a"]]"#, Some("disk")),
        (
            r#"[disk[0].tags["b"], "disk[0].tags"]"#,
            Some(r#""disk[0].tags""#),
        ),
        ("[disk[0].tags.a, disk[0].size, tags]", None),
        ("all", Some("all")),
    ];

    for (list, expected) in cases {
        let fixture =
            format!("resource \"x_y\" \"a\" {{\nlifecycle {{ ignore_changes = {list} }}\n}}");

        with_resource(&fixture, |_, resource| {
            let entry = IgnoredKeys::of(resource, &["disk", "tags"]).entry("a");
            assert_eq!(entry.map(|entry| &fixture.as_str()[entry.span]), expected);
        });
    }
}
