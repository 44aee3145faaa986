//! `volume-tags-conflict`.

use super::resources::Resource;
use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::tags::is_aws;
use iac_model::{Kind, Located};
use iac_sema::InstanceId;
use iac_syntax::Attribute;

static RULE: Rule = Rule {
    code: "volume-tags-conflict",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An instance sets both `volume_tags` and a block device's `tags`",
    explanation: "\
The provider refuses the two together. Keep the tags in `root_block_device` and `ebs_block_device`:
those reach no other volume.",
    wrong: r#"
resource "aws_instance" "app" {
  volume_tags = { Team = "web" }

  root_block_device {
    tags = { Name = "root" }
  }
}
"#,
    right: r#"
resource "aws_instance" "app" {
  root_block_device {
    tags = { Name = "root", Team = "web" }
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

fn check(cx: &mut Context) {
    for block in cx.module.of_kind(Kind::Resource) {
        if block.address().ty == "aws_instance"
            && let Some(shared) = block.argument("volume_tags")
            && is_aws(block)
        {
            check_devices(cx, Resource::own(block), shared);
        }
    }
}

fn check_devices<'a>(cx: &mut Context<'a>, instance: Resource<'a>, shared: Located<'a, Attribute>) {
    let root = instance.block.provider_blocks("root_block_device");
    for device in root.chain(instance.block.provider_blocks("ebs_block_device")) {
        let Some(own) = device.argument("tags") else {
            continue;
        };
        if instance.keys(cx, shared).entries.is_empty() || instance.keys(cx, own).entries.is_empty()
        {
            continue;
        }

        // The provider passes over a map with an unknown value in it.
        let severity = Severity::error_if(is_known(cx, shared) && is_known(cx, own));
        let message = format!(
            "The provider refuses `tags` in `{}` together with `volume_tags`",
            device.block.kind.text
        );
        cx.report(&RULE, severity, own.name_location(), message)
            .see(shared.name_location(), "`volume_tags` is set here");
    }
}

fn is_known(cx: &Context, tags: Located<Attribute>) -> bool {
    !cx.values
        .evaluate(InstanceId::ROOT, &tags.node.value)
        .has_unknown()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn it_is_an_error_only_when_both_maps_are_known() {
        check_only(
            RULE.code,
            r#"
variable "name" {}
resource "aws_instance" "app" {
  volume_tags = { Team = "web" }
  root_block_device { tags = { Name = "root" } }
  ebs_block_device { tags = { Name = var.name } }
}
"#,
            expect![[r#"
                error[volume-tags-conflict] main.tf:4:23 `tags`
                  The provider refuses `tags` in `root_block_device` together with `volume_tags`
                  see main.tf:3:3 `volume_tags`: `volume_tags` is set here
                warning[volume-tags-conflict] main.tf:5:22 `tags`
                  The provider refuses `tags` in `ebs_block_device` together with `volume_tags`
                  see main.tf:3:3 `volume_tags`: `volume_tags` is set here
            "#]],
        );
    }

    #[test]
    fn a_map_that_may_be_empty_is_no_conflict() {
        check_only(
            RULE.code,
            r#"
variable "tags" {}
resource "aws_instance" "a" {
  volume_tags = var.tags
  root_block_device { tags = { Name = "root" } }
}
resource "aws_instance" "b" {
  volume_tags = { Team = "web" }
  root_block_device { tags = null }
  ebs_block_device {}
}
"#,
            expect![""],
        );
    }
}
