//! Uses outside the configuration: scripts, other tools' files, and other roots' reads of a state.
//! Nothing ties them to one root, so they are doubts.

use super::doubts::{Doubt, Reason};
use super::hidden::whole_words;
use crate::occurrences::Symbol;
use iac_model::{FileKind, Kind, Location, Source, SourceFile};
use iac_syntax::Span;
use iac_workspace::Workspace;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The endings and names of files that run Terraform.
const SCRIPTS: [&str; 16] = [
    ".sh",
    ".bash",
    ".ps1",
    ".bat",
    ".cmd",
    ".py",
    ".go",
    ".yml",
    ".yaml",
    ".env",
    ".envrc",
    ".mk",
    "Makefile",
    "Jenkinsfile",
    "Dockerfile",
    "justfile",
];

/// Looks for one symbol's name in files that do not belong to its module.
pub(super) struct Search<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) symbol: &'a Symbol,
    /// The outputs of roots that hold the symbol's whole module.
    pub(super) exports: &'a BTreeSet<String>,
}

impl Search<'_> {
    /// The places in these folders that may use the symbol.
    pub(super) fn doubts_in(&self, folders: &[PathBuf]) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        if self.symbol.address.kind == Kind::Local {
            return doubts;
        }

        let own = &self.symbol.module.folder;
        let is_root =
            self.workspace.callers(own).is_empty() || !self.workspace.units_running(own).is_empty();
        let configured = self.workspace.configured_var_files(own);

        for folder in folders {
            for file in &self.workspace.folder(folder).files {
                if is_root && self.may_set_variables(file, &configured) {
                    self.assignments(file, &mut doubts);
                }
                if is_root && self.symbol.address.kind == Kind::Output {
                    let name = &self.symbol.address.name;
                    doubts.extend(state_reads(&file.source, name, Reason::State));
                }
                for export in self.exports {
                    doubts.extend(state_reads(&file.source, export, Reason::Export));
                }
                if file.kind.is_foreign() {
                    self.mentions(&file.source, is_root, &mut doubts);
                }
            }

            for script in self.workspace.other_files(folder, is_script) {
                self.mentions(&script, is_root, &mut doubts);
            }
        }
        doubts
    }

    /// Whether a file may give values to this root, although it is not one of the root's own.
    fn may_set_variables(&self, file: &SourceFile, configured: &[PathBuf]) -> bool {
        if self.symbol.address.kind != Kind::Variable || file.kind != FileKind::Variables {
            return false;
        }

        match self.workspace.module_of(file) {
            Some(owner) if owner.folder == self.symbol.module.folder => false,
            Some(_) => configured.iter().any(|path| path == file.path()),
            None => true,
        }
    }

    fn assignments(&self, file: &SourceFile, doubts: &mut Vec<Doubt>) {
        if let Some(assignment) = file.tree.body.attribute(&self.symbol.address.name) {
            doubts.push(Doubt {
                place: file.at(assignment.name.span),
                reason: Reason::Value,
            });
        }
    }

    /// Finds the name as commands and other tools write it.
    fn mentions(&self, source: &Arc<Source>, is_root: bool, doubts: &mut Vec<Doubt>) {
        let address = &self.symbol.address;
        let name = address.name.as_str();
        let text = &source.text;

        let mut found = Vec::new();
        match address.kind {
            Kind::Variable if is_root => {
                found.extend(words(source, &format!("TF_VAR_{name}")));

                let has_inputs = words(source, "inputs").next().is_some()
                    && FileKind::of(&source.path).is_some_and(FileKind::is_foreign);
                found.extend(words(source, name).filter(|word| {
                    let is_set = text[word.end as usize..].trim_start().starts_with('=');
                    is_set && (has_inputs || follows_var_flag(line_before(text, *word)))
                }));
            }
            Kind::Output if is_root => {
                let reads = |word: &Span| follows_output_command(line_before(text, *word));
                found.extend(words(source, name).filter(reads));
            }
            Kind::Variable | Kind::Output => {}
            _ => found.extend(words(source, &address.to_string())),
        }

        for word in found {
            doubts.push(Doubt {
                place: name_at_end(source, word, name),
                reason: Reason::Script,
            });
        }
    }
}

fn is_script(name: &Path) -> bool {
    let name = name.to_string_lossy();
    SCRIPTS.iter().any(|ending| name.ends_with(ending))
}

/// `outputs.name`, as remote states and Terragrunt's dependencies have it.
fn state_reads(source: &Arc<Source>, name: &str, reason: Reason) -> Vec<Doubt> {
    let is_read = |word: &Span| {
        let before = line_before(&source.text, *word);
        before.ends_with(".outputs.") || before.ends_with(".outputs[\"")
    };

    let reads = words(source, name).filter(is_read);
    let places = reads.map(|word| name_at_end(source, word, name));
    places.map(|place| Doubt { place, reason }).collect()
}

/// `-var name`, `-var="name` and the like.
fn follows_var_flag(before: &str) -> bool {
    let flag = before.trim_end_matches([' ', '=', '"', '\'', ',']);
    flag.ends_with("-var")
}

/// `terraform output -raw name` and the like.
fn follows_output_command(before: &str) -> bool {
    let mut earlier = before.trim_end_matches(['"', '\'']).split_whitespace();
    earlier.rfind(|word| !word.starts_with('-')) == Some("output")
}

fn words(source: &Source, word: &str) -> impl Iterator<Item = Span> {
    whole_words(&source.text, Span::new(0, source.text.len()), word)
}

fn line_before(text: &str, word: Span) -> &str {
    let before = &text[..word.start as usize];
    before.rsplit('\n').next().unwrap_or(before)
}

fn name_at_end(source: &Arc<Source>, word: Span, name: &str) -> Location {
    let end = word.end as usize;
    Location {
        source: source.clone(),
        span: Span::new(end - name.len(), end),
    }
}

#[cfg(test)]
mod tests {
    use crate::rename::tests::renamed;

    #[test]
    fn uses_outside_the_configuration_are_named() {
        let variable = "variable \"$0zone\" {}";
        let output = "output \"$0zone\" { value = 1 }";
        let resource = "resource \"t_a\" \"$0zone\" {}";
        let cases = [
            (variable, "env/prod.tfvars", "zone = 1"),
            (variable, "ci/deploy.sh", "export TF_VAR_zone=a"),
            (variable, "ci/deploy.yml", "run: tofu plan -var 'zone=a'"),
            (variable, "live/terragrunt.hcl", "inputs = { zone = 1 }"),
            (output, "ci/Makefile", "terraform output -raw zone"),
            (
                output,
                "other/main.tf",
                "locals { a = data.terraform_remote_state.a.outputs.zone }",
            ),
            (resource, "ci/a.ps1", "terraform apply -target=t_a.zone"),
        ];

        for (declaration, path, text) in cases {
            let files = format!("#- app/main.tf\n{declaration}\n#- {path}\n{text}\n");
            let result = renamed(&files, "area");
            assert!(result.contains(&format!("{path} on line 1")), "{result}");
        }
    }

    #[test]
    fn the_same_word_with_another_meaning_is_no_doubt() {
        let files = r#"
#- app/main.tf
variable "$0zone" {}
#- ci/deploy.sh
zone=a TF_VAR_zone_id=1 terraform plan -var "other=zone"
#- other/main.tf
variable "zone" {}
#- other/terraform.tfvars
zone = 1
"#;
        assert_eq!(
            renamed(files, "area"),
            "#- app/main.tf\nvariable \"area\" {}\n"
        );
    }
}
