//! Lenses, commands and following a block.

use super::*;
use crate::testing::Fixture;

fn title(text: &str) -> String {
    let fixture = Fixture::new(text);
    lens_title(fixture.document(), fixture.offset).unwrap()
}

#[test]
fn a_lens_counts_only_blocks_with_instances() {
    let text = r#"
resource "t_a" "$0a" { x = [t_a.b, t_a.c] }
resource "t_a" "b" {}
resource "t_a" "c" { count = 0 }
"#;

    assert_eq!(lenses(Fixture::new(text).document().file).len(), 3);
    assert_eq!(title(text), "-target pulls in 1");
}

#[test]
fn a_lens_sums_up_the_first_callers() {
    let called = |times: usize| {
        let mut text = "#- main.tf\n".to_owned();
        for index in 0..times {
            text += &format!("module \"m{index}\" {{ source = \"./net\" }}\n");
        }
        title(&(text + "#- net/main.tf\nresource \"t_a\" \"$0a\" {}\n"))
    };

    assert_eq!(called(2), "-target pulls in nothing else under 2 callers");
    assert_eq!(
        called(4),
        "-target pulls in nothing else under the first 3 of 4 callers"
    );
}

#[test]
fn an_incomplete_lens_still_gives_the_most_that_a_caller_pulls_in() {
    let text = r#"
module "off" { source = "./net" }
module "on" {
  source = "./net"
  size   = 1
}
#- net/main.tf
variable "size" { default = 0 }
module "far" { source = "acme/far/aws" }
resource "t_a" "$0a" { x = [t_a.b, module.far.id] }
resource "t_a" "b" { count = var.size }
"#;
    assert_eq!(
        title(text),
        "-target pulls in 0 to 1 (list incomplete) under 2 callers"
    );
}

#[test]
fn a_broken_variable_file_is_noted() {
    let fixture = Fixture::new(
        r#"
#- main.tf
resource "t_a" "$0a" {}
#- terraform.tfvars
size = [
"#,
    );

    let subjects = subjects(fixture.document(), fixture.offset);
    let [impact] = subjects[0].impacts(&fixture.workspace, [Mode::Target]);

    let [Note::UnknownVariables(reason)] = &impact.notes[..] else {
        panic!("{:?}", impact.notes);
    };
    assert!(reason.starts_with("terraform.tfvars has a syntax error"));
}

fn commands(repetition: &str) -> [String; 3] {
    let fixture = Fixture::new(&format!(
        "#- main.tf\nmodule \"m\" {{\n  source = \"./m\"\n  {repetition}\n}}\nvariable \"n\" {{}}\n\
         #- m/main.tf\nresource \"t_a\" \"$0a\" {{}}\nresource \"t_a\" \"other\" {{}}\n"
    ));
    let subject = subjects(fixture.document(), fixture.offset).remove(0);

    let modes = [Mode::Target, Mode::Destroy, Mode::Exclude];
    subject.impacts(&fixture.workspace, modes).map(|impact| {
        let listed: Vec<&str> = impact
            .explained()
            .iter()
            .map(|block| &*block.address)
            .collect();
        assert_eq!(listed, ["module.m.t_a.a"]);

        command(&fixture.workspace, &subject.root, &impact, Shell::Bash, &[])
    })
}

#[test]
fn a_command_never_widens_to_a_module_whose_instances_are_unknown() {
    for repetition in ["count = var.n", "for_each = var.n"] {
        let expected = ["", "", "tofu plan -exclude=module.m.t_a.a"];
        assert_eq!(commands(repetition), expected);
    }

    assert_eq!(
        commands("count = 1")[1],
        "terraform plan -destroy -target='module.m[0].t_a.a'"
    );
}

#[test]
fn a_block_is_followed_through_moves_of_itself_and_of_its_module() {
    let fixture = Fixture::new(
        r#"
#- main.tf
module "new" { source = "./m" }
moved {
  from = module.old
  to   = module.new
}
#- m/main.tf
resource "t_a" "b" {}
moved {
  from = t_a.a
  to   = t_a.b
}
moved {
  from = t_a.round
  to   = t_a.round
}
"#,
    );
    let root = fixture
        .workspace
        .root(fixture.document().file.path().parent().unwrap());
    let follow = |address| {
        let target = Target::parse(address, iac_model::Engine::Terraform).unwrap();
        subject_named(&root, &target).map(|subject| subject.address())
    };

    assert_eq!(follow("module.old.t_a.a").unwrap(), "module.new.t_a.b");
    assert_eq!(follow("module.old").unwrap(), "module.new");
    assert_eq!(follow("module.new.t_a.round"), None);
}
