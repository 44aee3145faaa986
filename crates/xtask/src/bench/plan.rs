//! `preview` beside a real plan of the same edit. The provider can reach nothing but a mock.

use super::cost::measure;
use super::{OUR_RUNS, THEIR_RUNS};
use crate::mock_cloud::{Mock, require_only_loopback};
use crate::process::{command, commit_all, output, write};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::Path;

const INSTANCES: usize = 200;
const OLD_IMAGE: &str = "ami-11111111";
const NEW_IMAGE: &str = "ami-22222222";

pub(super) fn run(binary: &Path) -> Result<()> {
    require_only_loopback()?;
    let mock = Mock::start()?;

    let folder = tempfile::tempdir()?;
    let root = folder.path();
    write(&root.join("main.tf"), &configuration(OLD_IMAGE))?;
    write(&root.join(".gitignore"), ".terraform\n*.tfstate\n")?;
    write(&root.join("terraform.tfstate"), &state())?;

    let terraform = |arguments: &[&str]| {
        let mut terraform = command("terraform", root);
        terraform.args(arguments).envs(mock.environment());
        terraform
    };
    output(&mut terraform(&["init"]))?;
    commit_all(root)?;
    write(&root.join("main.tf"), &configuration(NEW_IMAGE))?;

    let mut plan = terraform(&["plan", "-refresh=false", "-no-color"]);
    let mut preview = command(binary, root);
    preview.arg("preview");

    // A time counts only if both did the work.
    let (planned, previewed) = (output(&mut plan)?, output(&mut preview)?);
    ensure!(
        planned.contains(&format!("{INSTANCES} to destroy")),
        "the plan is another: {planned}"
    );
    ensure!(
        previewed.contains(&format!("{INSTANCES} to replace")),
        "the preview is another: {previewed}"
    );

    let ours = measure(&mut preview, OUR_RUNS)?;
    let theirs = measure(&mut plan, THEIR_RUNS)?;
    println!("preview of {INSTANCES} instances: {ours}");
    println!(
        "  terraform plan -refresh=false: {theirs}; {:.0} times ours",
        theirs.seconds / ours.seconds
    );
    Ok(())
}

fn configuration(image: &str) -> String {
    let mut text = format!(
        r#"provider "aws" {{
  region                      = "us-east-1"
  access_key                  = "testing"
  secret_key                  = "testing"
  max_retries                 = 1
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_region_validation      = true
  skip_requesting_account_id  = true
}}

locals {{
  image = "{image}"
}}
"#
    );

    for index in 0..INSTANCES {
        text += &format!(
            r#"
resource "aws_instance" "web{index}" {{
  ami           = local.image
  instance_type = "t3.micro"
  tags          = {{ Name = "web-{index}" }}
}}
"#
        );
    }
    text
}

/// Written out, since the mock refuses to create anything.
fn state() -> String {
    let resource = |index: usize| {
        let tags = json!({ "Name": format!("web-{index}") });
        let attributes = json!({
            "id": format!("i-{index:017}"),
            "ami": OLD_IMAGE,
            "instance_type": "t3.micro",
            "region": "us-east-1",
            "tags": tags,
            "tags_all": tags,
        });

        json!({
            "mode": "managed",
            "type": "aws_instance",
            "name": format!("web{index}"),
            "provider": "provider[\"registry.terraform.io/hashicorp/aws\"]",
            "instances": [{ "schema_version": 2, "attributes": attributes }],
        })
    };

    let resources: Vec<_> = (0..INSTANCES).map(resource).collect();
    json!({ "version": 4, "serial": 1, "lineage": "benchmark", "resources": resources }).to_string()
}
