//! A small provider, `box`, whose exact schema the tests of these rules share.

use crate::rule::Severity;
use crate::testing::{check_only, findings};
use expect_test::Expect;

const SCHEMA: &str = r#"
#- schema.json
{"provider_schemas": {"registry.terraform.io/hashicorp/box": {
  "provider": {"block": {"attributes": {"region": {"type": "string", "required": true}}}},
  "data_source_schemas": {"box_image": {"block": {}}},
  "resource_schemas": {
    "box_old": {"block": {"deprecated": true}},
    "box_pair": {"block": {
      "attributes": {
        "name": {"type": "string", "required": true},
        "zones": {"type": ["set", "string"], "required": true}},
      "block_types": {"link": {"nesting_mode": "list", "min_items": 1, "block": {}}}}},
    "box_server": {"block": {
      "attributes": {
        "id": {"type": "string", "computed": true},
        "name": {"type": "string", "optional": true},
        "cores": {"type": "number", "optional": true},
        "public": {"type": "bool", "optional": true},
        "ports": {"type": ["list", "number"], "optional": true},
        "tags": {"type": ["map", "string"], "optional": true},
        "extra": {"type": "dynamic", "optional": true},
        "rule": {"type": ["set", ["object", {"port": "number"}]], "optional": true},
        "flavor": {"type": "string", "optional": true, "deprecated": true}},
      "block_types": {
        "floppy": {"nesting_mode": "list", "block": {"deprecated": true}},
        "disk": {"nesting_mode": "list", "block": {"attributes": {
          "size": {"type": "number", "required": true},
          "count": {"type": "number", "optional": true}}}}}}}}}}}
"#;

/// Compares the findings of one rule under the exact schema with `expected`.
#[track_caller]
pub(super) fn check_exact(code: &str, fixture: &str, expected: Expect) {
    check_only(code, &format!("{fixture}{SCHEMA}"), expected);
}

/// The severities of one rule's findings under the embedded schema. Their messages would change
/// with each update of it.
#[track_caller]
pub(super) fn embedded_severities(code: &str, fixture: &str) -> Vec<Severity> {
    let mut found = findings(fixture);
    found.retain(|finding| finding.rule.code == code);
    found.iter().map(|finding| finding.severity).collect()
}

/// The fixture, held to an AWS provider that is older than the embedded one.
pub(super) fn with_old_aws(fixture: &str) -> String {
    let versions = r#"
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 2.0" }
  }
}
"#;
    format!("{fixture}{versions}")
}
