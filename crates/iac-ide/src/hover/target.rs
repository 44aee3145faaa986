//! On a block's header: what `-target` on it pulls in.

use super::Options;
use crate::Document;
use crate::markup::Markup;
use crate::targeting::{Subject, command, is_targetable, subjects};
use iac_graph::{Affected, Impact, Mode, relative_path};
use iac_model::{Kind, plural};
use iac_syntax::Span;
use std::collections::BTreeMap;

const MAX_LISTED: usize = 20;
const MAX_NAMED_IN_A_LINE: usize = 5;
const MAX_CALLERS_IN_FULL: usize = 3;
const MAX_CALLERS_NAMED: usize = 50;
const MAX_COMMAND_LENGTH: usize = 2000;

pub(super) fn hover(
    document: Document,
    offset: u32,
    options: Options,
    markup: &mut Markup,
) -> Option<Span> {
    let definition = document
        .file
        .definition_at(offset)
        .filter(|found| is_targetable(document.file, found))?;
    let span = Some(definition.header_span()).filter(|header| header.touches(offset))?;
    let subjects = Some(subjects(document, offset)).filter(|subjects| !subjects.is_empty())?;
    let folder = document.file.path().parent()?;
    let root_name = |subject: &Subject| {
        let shared = subject
            .root
            .folder()
            .ancestors()
            .find(|above| folder.starts_with(above))
            .unwrap_or(folder);
        relative_path(
            if shared == subject.root.folder() {
                shared.parent().unwrap_or(shared)
            } else {
                shared
            },
            subject.root.folder(),
        )
    };
    for (index, subject) in subjects.iter().enumerate().take(MAX_CALLERS_IN_FULL) {
        if index > 0 {
            markup.rule();
        }
        let [target, destroy] = subject.impacts(document.workspace, [Mode::Target, Mode::Destroy]);
        headline(
            markup,
            subject,
            &target,
            (subject.root.folder() != folder).then(|| root_name(subject)),
        );
        markup
            .command(" · ", "Copy the command", "iac-ls.copyCommand", index)
            .command(" · ", "Show the whole list", "iac-ls.showImpact", index);
        gaps(markup, &target);
        pulled(markup, &target, MAX_LISTED / subjects.len().min(2));
        let command = command(
            document.workspace,
            &subject.root,
            &target,
            options.shell,
            &[],
        );
        match command.len() {
            ..=MAX_COMMAND_LENGTH => markup.code_block("sh", &command),
            _ => markup.paragraph().prose(&format!(
                "The command has {} targets; `iac-ls target --match` prints it.",
                target.targets.len()
            )),
        };
        if target.resources.iter().any(Affected::is_surprise) {
            markup.paragraph().prose(
                "Applying also reverts outside edits to the resources above. Ways out: `-refresh=false`, or `ignore_changes` on them.",
            );
        }
        let (destroyed, caveat) = (
            destroy.unasked().collect::<Vec<_>>(),
            if destroy.incomplete.is_empty() {
                ""
            } else {
                " at least"
            },
        );
        line_of(
            markup,
            &format!(
                "Destroying this also destroys{caveat} {}:",
                plural(destroyed.len(), "resource")
            ),
            destroyed,
        );
        target
            .notes
            .iter()
            .take(3)
            .for_each(|note| _ = markup.paragraph().prose(&note.message));
    }
    if subjects.len() > MAX_CALLERS_IN_FULL {
        markup.rule().text("Also called as:");
        for subject in subjects
            .iter()
            .take(MAX_CALLERS_NAMED)
            .skip(MAX_CALLERS_IN_FULL)
        {
            markup
                .bullet()
                .code(&subject.address())
                .text(" in ")
                .code(&root_name(subject));
        }
        more(markup, subjects.len().saturating_sub(MAX_CALLERS_NAMED));
    }
    if options.is_indexing {
        markup
            .paragraph()
            .text("The workspace is still being read, so a caller of this module may be missing.");
    }
    Some(span)
}

fn more(markup: &mut Markup, count: usize) {
    if count > 0 {
        markup.bullet().text(&format!("and {count} more"));
    }
}

fn headline(markup: &mut Markup, subject: &Subject, impact: &Impact, root: Option<String>) {
    markup
        .bold(|markup| {
            markup
                .code("-target")
                .text(&format!(" pulls in {}", impact.unasked_summary()))
        })
        .paragraph()
        .code(&subject.address());
    root.inspect(|root| _ = markup.text(" in ").code(root));
    let own: Vec<&Affected> = impact
        .resources
        .iter()
        .filter(|each| each.requested)
        .collect();
    let size = match own[..] {
        [only] if only.address == subject.address() => only.instance_summary(),
        [] => None,
        _ => Some(format!(
            "{} inside",
            plural(own.iter().filter(|each| !each.is_empty()).count(), "block")
        )),
    };
    size.inspect(|size| _ = markup.text(&format!(" ({size})")));
}

fn gaps(markup: &mut Markup, impact: &Impact) {
    if !impact.incomplete.is_empty() {
        markup
            .paragraph()
            .bold(|markup| markup.text("This list may be incomplete:"));
        impact
            .incomplete
            .iter()
            .take(MAX_NAMED_IN_A_LINE)
            .for_each(|gap| {
                _ = markup
                    .bullet()
                    .code(&gap.address)
                    .text(": ")
                    .prose(&gap.reason)
            });
        more(
            markup,
            impact.incomplete.len().saturating_sub(MAX_NAMED_IN_A_LINE),
        );
        markup
            .paragraph()
            .text(if impact.unasked().next().is_some() {
                "What can be seen:"
            } else {
                ""
            });
    }
}

fn pulled(markup: &mut Markup, impact: &Impact, limit: usize) {
    let is_direct = |each: &Affected| {
        each.parent
            .is_none_or(|parent| impact.resources[parent].requested)
    };
    let has_one_target = impact
        .resources
        .iter()
        .filter(|each| each.requested)
        .count()
        == 1;
    let mut others: Vec<&Affected> = impact.unasked().collect();
    others.sort_by_key(|each| (each.kind, !is_direct(each)));
    markup.paragraph();
    for each in others.iter().take(limit) {
        markup.bullet().link(&each.address, &each.location);
        each.instance_summary()
            .inspect(|summary| _ = markup.text(&format!(" ({summary})")));
        let through = each.through(Mode::Target);
        markup.text(if each.is_uncertain { " possibly" } else { "" });
        through
            .first()
            .inspect(|argument| _ = markup.text(" through ").code(argument));
        each.pulled_by
            .as_ref()
            .filter(|_| !(is_direct(each) && has_one_target))
            .inspect(|previous| _ = markup.text(" of ").code(previous));
        through
            .iter()
            .skip(1)
            .take(2)
            .for_each(|name| _ = markup.text(", through ").code(name));
        markup.text(if through.len() > 3 { ", …" } else { "" });
    }
    if let Some(rest) = others.get(limit..).filter(|rest| !rest.is_empty()) {
        let mut groups: BTreeMap<&str, usize> = BTreeMap::new();
        let group = |each: &Affected| {
            if each.module.is_empty() {
                each.address.rfind('.').unwrap_or(0)
            } else {
                each.module.len()
            }
        };
        rest.iter()
            .for_each(|each| *groups.entry(&each.address[..group(each)]).or_default() += 1);
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        more(markup, rest.len());
        for (index, (name, count)) in groups.iter().take(3).enumerate() {
            markup
                .text(&format!(
                    "{} {count} of ",
                    if index == 0 { ":" } else { "," }
                ))
                .code(name);
        }
        markup
            .text(if groups.len() > 3 { ", … (" } else { " (" })
            .code("iac-ls target")
            .text(" lists them all)");
    }
    line_of(
        markup,
        "With no instances, so not counted:",
        impact
            .resources
            .iter()
            .filter(|each| !each.requested && each.is_empty())
            .collect(),
    );
}

fn line_of(markup: &mut Markup, lead: &str, mut blocks: Vec<&Affected>) {
    blocks.sort_by_key(|each| each.kind != Kind::Resource);
    for (index, each) in blocks.iter().take(MAX_NAMED_IN_A_LINE).enumerate() {
        if index == 0 {
            markup.paragraph().text(lead)
        } else {
            markup.text(",")
        }
        .text(" ")
        .link(&each.address, &each.location);
    }
    if blocks.len() > MAX_NAMED_IN_A_LINE {
        markup.text(&format!(" and {} more", blocks.len() - MAX_NAMED_IN_A_LINE));
    }
}

#[cfg(test)]
mod tests {
    use crate::hover::check;
    use expect_test::expect;

    #[test]
    fn resources_come_before_data_sources_and_direct_before_indirect() {
        check(
            r#"resource "t_group" "$0web" {
  image = data.t_image.base.id
  arns  = local.pools
  off   = t_pool.off
}
locals { pools = t_pool.a[*].arn }
data "t_image" "base" {}
resource "t_pool" "a" {
  count = 2
  net   = t_net.main.id
}
resource "t_pool" "off" { count = 0 }
resource "t_net" "main" {}
resource "t_alarm" "cpu" { group = t_group.web.id }
"#,
            expect![[r#"
                **`-target` pulls in 3 others: 2 resources and 1 data source**

                `t_group.web`

                - [`t_pool.a`](main.tf#L8) (2 instances) through `arns`, through `local.pools`
                - [`t_net.main`](main.tf#L13) through `net` of `t_pool.a`
                - [`data.t_image.base`](main.tf#L7) through `image`

                With no instances, so not counted: [`t_pool.off`](main.tf#L12)

                ```sh
                terraform plan -target=t_group.web
                ```

                Applying also reverts outside edits to the resources above. Ways out: `-refresh=false`, or `ignore_changes` on them.

                Destroying this also destroys 1 resource: [`t_alarm.cpu`](main.tf#L14)"#]],
        );
    }

    #[test]
    fn a_called_module_has_an_address_under_each_caller() {
        check(
            r#"
#- live/main.tf
module "one" { source = "../net" }
module "many" {
  source   = "../net"
  for_each = toset(["a"])
  depends_on = [module.remote]
}
module "remote" { source = "acme/remote/aws" }
#- net/main.tf
resource "t_net" "$0main" {}
"#,
            expect![[r#"
                **`-target` pulls in nothing else**

                `module.one.t_net.main` in `live`

                ```sh
                terraform plan -target=module.one.t_net.main
                ```

                ---

                **`-target` pulls in nothing else that can be seen**

                `module.many.t_net.main` in `live` (1 instance)

                **This list may be incomplete:**
                - `module.remote`: the module is not installed; `init` or `get` installs it

                ```sh
                terraform plan -target='module.many["a"].t_net.main'
                ```"#]],
        );
    }

    #[test]
    fn five_hundred_dependencies_are_summed_up() {
        let blocks: String = (0..500)
            .map(|index| {
                format!(
                    "resource \"t_a\" \"n{index}\" {{ x = t_a.n{} }}\n",
                    index + 1
                )
            })
            .collect();
        let fixture =
            crate::testing::Fixture::new(&format!("$0{blocks}resource \"t_a\" \"n500\" {{}}\n"));
        let style = crate::markup::Style {
            is_markdown: false,
            link: &|_| String::new(),
            command_link: &|_, _| None,
        };
        let options = super::Options {
            style,
            shell: iac_graph::Shell::Bash,
            is_companion: true,
            is_indexing: false,
        };
        let (_, text) = crate::hover::hover(fixture.document(), 0, options).unwrap();
        assert!(
            text.starts_with("-target pulls in 500 other resources")
                && text.contains("and 480 more"),
            "{text}"
        );
        assert!(text.lines().count() < 40 && !text.contains('`'));
    }
}
