//! The commands and their flags. The comments on them are the help text.

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, CommandFactory, Parser, Subcommand, ValueEnum};
use iac_lint::Severity;
use iac_model::Engine;
use iac_wording::Shell;
use iac_workspace::{Assignment, SCHEMA_TIMEOUT, WorkspaceName};
use std::path::PathBuf;

const EXIT_CODES: &str = "Exit codes: 0 if all is well, 1 if there is something to see to, \
                          2 if the job could not be done.";

/// A language server and CI checker for Terraform and OpenTofu
///
/// With no arguments, it is the server, which your editor starts for you. To try it by hand, run
/// `iac-ls check` in a folder with .tf files.
#[derive(Parser)]
#[command(name = "iac-ls", version, args_conflicts_with_subcommands = true)]
#[command(after_help = EXIT_CODES)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Run the language server on standard input and output, as with no arguments
    #[arg(long, conflicts_with = "check")]
    stdio: bool,
    /// End the language server when the process with this id ends
    #[arg(long = "clientProcessId", value_name = "ID", conflicts_with = "check")]
    pub(super) client_process_id: Option<u32>,
    /// Report problems in files or folders; the same as `iac-ls check`
    #[arg(long)]
    check: bool,
    #[command(flatten, next_help_heading = "With --check")]
    check_options: CheckOptions,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Report problems in files or folders, and fix those that have one evident fix
    Check(CheckOptions),
    /// Show what a plan with -target would take along, and why
    Target(Box<TargetOptions>),
    /// Show what a plan would destroy, replace or change, if an earlier commit is what was applied
    Preview(PreviewOptions),
    /// Draw the resources of a root module, and what depends on what
    Graph(GraphOptions),
    /// List the root modules and Terragrunt units in the order to run them, or those that a change affects
    Roots(RootsOptions),
    /// Download the remote modules that are called into your cache; nothing else uses the network
    Fetch(FetchOptions),
    /// Format files as `terraform fmt -recursive` does, and list those that changed
    Fmt(FmtOptions),
    /// Explain a rule with examples, or list all rules
    Explain {
        /// The rule's code, which a finding shows in brackets [default: list all rules]
        code: Option<String>,
    },
    /// Print a script that makes your shell complete the commands and flags of iac-ls
    Completions {
        /// The shell that is to load the script
        #[arg(value_parser = one_of(COMPLETED_SHELLS))]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct CheckOptions {
    /// Files to check, each within its module, or folders with all below them [default: .]
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    pub(super) format: ReportFormat,
    /// Exit with 1 if a finding is at least this severe
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    #[arg(value_parser = one_of(THRESHOLDS))]
    pub(super) fail_on: Severity,
    /// Also exit with 1 if a module or a provider could not be looked into
    #[arg(long)]
    pub(super) fail_on_skipped: bool,

    /// Report only the findings that this commit, branch or tag did not have
    #[arg(long, value_name = "GIT_REF", conflicts_with_all = ["fix", "diff"])]
    pub(super) new_since: Option<String>,

    /// Write the safe fixes into the files, and report what is left
    #[arg(long, conflicts_with = "diff")]
    pub(super) fix: bool,
    /// Show what --fix would change as a diff, and write nothing
    #[arg(long)]
    pub(super) diff: bool,
    /// Also print hints, such as unused declarations; they never fail a check
    #[arg(long)]
    pub(super) hints: bool,
    /// The program that runs this configuration [default: from iac-ls.toml or the files]
    #[arg(long, value_parser = one_of(ENGINES))]
    pub(super) engine: Option<Engine>,
    /// Also check the values that follow from this `terraform.workspace` [default: TF_WORKSPACE, or
    /// else the selected workspace]
    #[arg(long, value_name = "NAME")]
    pub(super) workspace: Option<WorkspaceName>,
    /// Check each root with this variable file, and not with each of its own in turn; relative to
    /// the root, and repeatable
    #[arg(long, value_name = "FILE")]
    pub(super) var_file: Vec<PathBuf>,
    /// Check as if a provider had this version, whatever the constraints say, as in `aws=6` or
    /// `aws=5.31`; repeatable
    #[arg(long, value_name = "NAME=VERSION", value_parser = super::provider_version::parse)]
    pub(super) provider_version: Vec<iac_sema::ProviderLimits>,

    /// Check arguments against your own providers: a file with the output of
    /// `terraform providers schema -json`
    #[arg(long, value_name = "FILE")]
    pub(super) schema: Option<PathBuf>,
    /// Get those schemas in each initialised root module; this runs its provider binaries
    #[arg(long)]
    pub(super) fetch_schemas: bool,
    /// How long --fetch-schemas waits for each root module
    #[arg(long, requires = "fetch_schemas", value_name = "SECONDS")]
    #[arg(default_value_t = SCHEMA_TIMEOUT.as_secs())]
    pub(super) schema_timeout: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum ReportFormat {
    /// For people, with an excerpt of the source
    Text,
    /// For scripts, with hints and the edits of each fix
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning services
    Sarif,
}

#[derive(Args)]
pub(super) struct RootOptions {
    /// The folder of the root module, where you would run `terraform plan`
    #[arg(short = 'C', value_name = "DIR", default_value = ".")]
    pub(super) folder: PathBuf,
    /// Set variables from a file, as -var-file does; relative to DIR, and repeatable
    #[arg(long, value_name = "FILE")]
    var_file: Vec<PathBuf>,
    /// Set a variable, as -var does; repeatable, and the last value wins
    #[arg(long, value_name = "NAME=VALUE")]
    var: Vec<String>,
    /// The value of `terraform.workspace` [default: TF_WORKSPACE, or else the selected workspace]
    #[arg(long, value_name = "NAME")]
    pub(super) workspace: Option<WorkspaceName>,
    /// The program that runs this configuration [default: from iac-ls.toml or the files]
    #[arg(long, value_parser = one_of(ENGINES))]
    pub(super) engine: Option<Engine>,
}

#[derive(Args)]
pub(super) struct TargetOptions {
    /// Resources or module calls as -target takes them, such as aws_instance.web or module.net
    #[arg(value_name = "ADDRESS")]
    #[arg(required_unless_present_any = ["matches", "file", "changed_since", "plan"])]
    pub(super) addresses: Vec<String>,
    #[command(flatten)]
    pub(super) root: RootOptions,
    /// Show what `plan -destroy -target` would destroy
    #[arg(long, conflicts_with = "exclude")]
    pub(super) destroy: bool,
    /// Show what OpenTofu's `plan -exclude` would leave out
    #[arg(long)]
    pub(super) exclude: bool,
    /// Also target the blocks whose address matches a pattern with `*`, `?` or `{a,b}`; repeatable
    #[arg(long = "match", value_name = "GLOB")]
    pub(super) matches: Vec<String>,
    /// Also target the resources and module calls that this file declares; repeatable
    #[arg(long, value_name = "FILE")]
    pub(super) file: Vec<PathBuf>,
    /// Also target the blocks whose meaning has changed since this commit, branch or tag
    #[arg(long, value_name = "GIT_REF")]
    pub(super) changed_since: Option<String>,
    /// Show only the whole chain of references that brings this block in; with --plan, also its
    /// changes
    #[arg(long, value_name = "ADDRESS")]
    pub(super) why: Option<String>,
    /// Exit with 1 if a managed resource comes along unasked, or the answer is too incomplete to
    /// rule that out
    #[arg(long)]
    pub(super) strict: bool,
    /// Sort a real plan's changes into those asked for and those pulled in: a file with the output
    /// of `terraform show -json PLAN`
    #[arg(long, value_name = "FILE")]
    pub(super) plan: Option<PathBuf>,
    /// How to print the answer
    #[arg(long, default_value = "text")]
    pub(super) format: AnswerFormat,
    /// The shell to quote the printed command for [default: from SHELL]
    #[arg(long, value_parser = one_of(QUOTED_SHELLS))]
    pub(super) shell: Option<Shell>,
}

#[derive(Args)]
pub(super) struct PreviewOptions {
    /// The commit, branch or tag that was applied
    #[arg(long, value_name = "GIT_REF", default_value = "HEAD")]
    pub(super) since: String,
    #[command(flatten)]
    pub(super) root: RootOptions,
    /// Take the real instances and ids from a state file, or from the output of `show -json`
    #[arg(long, value_name = "FILE")]
    pub(super) state: Option<PathBuf>,
    /// How to print the answer
    #[arg(long, default_value = "text")]
    pub(super) format: PreviewFormat,
    /// Also exit with 1 if this may happen
    #[arg(long, value_name = "WHAT")]
    pub(super) fail_on: Option<PreviewGate>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum PreviewFormat {
    /// For people
    Text,
    /// For scripts
    Json,
    /// For a comment on a pull request, or a job summary
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum PreviewGate {
    /// Anything is deleted or replaced
    Destroy,
}

#[derive(Args)]
pub(super) struct GraphOptions {
    #[command(flatten)]
    pub(super) root: RootOptions,
    /// How to print the graph
    #[arg(long, default_value = "dot")]
    pub(super) format: AnswerFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum AnswerFormat {
    /// For people
    Text,
    /// For scripts
    Json,
    /// A picture for Graphviz; pipe it to `dot -Tsvg`
    Dot,
    /// A picture for a `mermaid` code block in Markdown
    Mermaid,
}

#[derive(Args)]
pub(super) struct RootsOptions {
    /// The folder whose roots are listed
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) path: PathBuf,

    /// List only those that the changes since this commit, branch or tag affect
    #[arg(long, value_name = "GIT_REF")]
    pub(super) changed_since: Option<String>,

    /// How to print them
    #[arg(long, default_value = "text")]
    pub(super) format: AnswerFormat,

    /// The value of `terraform.workspace` [default: TF_WORKSPACE, or else any]
    #[arg(long, value_name = "NAME")]
    pub(super) workspace: Option<WorkspaceName>,

    /// The program that runs this configuration [default: from iac-ls.toml or the files]
    #[arg(long, value_parser = one_of(ENGINES))]
    pub(super) engine: Option<Engine>,
}

#[derive(Args)]
pub(super) struct FetchOptions {
    /// Files, or folders with all below them [default: .]
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,

    /// Ask again what each branch and version constraint stands for
    #[arg(long)]
    pub(super) update: bool,

    /// Also fetch what this commit, branch or tag calls, for `preview --since` and `--new-since`
    #[arg(long, value_name = "GIT_REF")]
    pub(super) since: Option<String>,

    /// Remove all fetched modules from the cache, and fetch nothing
    #[arg(long, conflicts_with_all = ["paths", "update", "since"])]
    pub(super) clear: bool,

    /// How long one request or one run of git may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub(super) timeout: u64,

    /// The program whose registry is the default [default: from iac-ls.toml or the files]
    #[arg(long, value_parser = one_of(ENGINES))]
    pub(super) engine: Option<Engine>,
}

#[derive(Args)]
pub(super) struct FmtOptions {
    /// List the files that are not formatted and exit with 1 if there are any; write nothing
    #[arg(long)]
    pub(super) check: bool,
    /// Files, or folders with all below them [default: .]; `-` formats standard input to standard
    /// output
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
}

/// A word that a flag takes, what it stands for, and its help.
type Choice<T> = (&'static str, T, &'static str);

const THRESHOLDS: &[Choice<Severity>] = &[
    (
        "error",
        Severity::Error,
        "What Terraform itself would refuse",
    ),
    (
        "warning",
        Severity::Warning,
        "Also what it warns of, or what will not do what it says",
    ),
];

const ENGINES: &[Choice<Engine>] = &[
    (
        "terraform",
        Engine::Terraform,
        "Terraform, which passes over .tofu files",
    ),
    (
        "tofu",
        Engine::Tofu,
        "OpenTofu, with its own syntax and .tofu files",
    ),
];

const QUOTED_SHELLS: &[Choice<Shell>] = &[
    ("bash", Shell::Bash, "Bash, or any POSIX shell"),
    ("zsh", Shell::Zsh, "The Z shell"),
    ("fish", Shell::Fish, "The fish shell"),
    ("powershell", Shell::Powershell, "PowerShell"),
    ("cmd", Shell::Cmd, "The Command Prompt of Windows"),
];

const COMPLETED_SHELLS: &[Choice<clap_complete::Shell>] = {
    use clap_complete::Shell::{Bash, Elvish, Fish, PowerShell, Zsh};
    &[
        ("bash", Bash, "Source it from ~/.bashrc"),
        ("elvish", Elvish, "Evaluate it in rc.elv"),
        (
            "fish",
            Fish,
            "Save it as ~/.config/fish/completions/iac-ls.fish",
        ),
        ("powershell", PowerShell, "Run it from your $PROFILE"),
        ("zsh", Zsh, "Save it as _iac-ls in a folder of your $fpath"),
    ]
};

/// The whole command line.
pub(super) fn definition() -> clap::Command {
    // Outside their own subcommand, the flags of a check need `--check`.
    Arguments::command().mut_args(|argument| match argument.get_id().as_str() {
        "stdio" | "client_process_id" | "check" => argument,
        _ => argument.requires("check"),
    })
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [Choice<T>],
) -> impl TypedValueParser<Value = T> {
    let words = choices
        .iter()
        .map(|&(word, _, help)| PossibleValue::new(word).help(help));

    PossibleValuesParser::new(words).try_map(move |given: String| {
        let choice = choices.iter().find(|(word, ..)| *word == given);
        choice
            .map(|&(_, value, _)| value)
            .ok_or("there is no such choice")
    })
}

impl Arguments {
    /// `None` asks for the server.
    pub(super) fn into_command(self) -> Option<Command> {
        if self.check {
            return Some(Command::Check(self.check_options));
        }
        self.command
    }
}

impl CheckOptions {
    /// The least severity that people are told of.
    pub(super) fn lowest_reported(&self) -> Severity {
        if self.hints {
            Severity::Hint
        } else {
            Severity::Warning
        }
    }
}

impl RootOptions {
    /// `--var` and `--var-file` in the order given, since the last one wins.
    pub(super) fn assignments(&self, matches: &ArgMatches) -> Result<Vec<Assignment>> {
        let positions = |flag| matches.indices_of(flag).into_iter().flatten();

        let mut ordered = Vec::new();
        for (position, path) in positions("var_file").zip(&self.var_file) {
            ordered.push((position, Assignment::File(path.clone())));
        }
        for (position, pair) in positions("var").zip(&self.var) {
            let (name, value) = pair.split_once('=').context("`--var` takes NAME=VALUE")?;
            ordered.push((position, Assignment::Value(name.into(), value.into())));
        }

        ordered.sort_by_key(|(position, _)| *position);
        Ok(ordered
            .into_iter()
            .map(|(_, assignment)| assignment)
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use super::definition;

    fn add_without_help(command: &clap::Command, missing: &mut Vec<String>) {
        let name = command.get_name();
        if command.get_about().is_none() {
            missing.push(name.to_owned());
        }

        for argument in command.get_arguments() {
            let id = argument.get_id();
            if argument.get_help().is_none() {
                missing.push(format!("{name} {id}"));
            }
            if !argument.get_action().takes_values() {
                continue;
            }

            for value in argument.get_possible_values() {
                if value.get_help().is_none() {
                    missing.push(format!("{name} {id} {}", value.get_name()));
                }
            }
        }

        for subcommand in command.get_subcommands() {
            add_without_help(subcommand, missing);
        }
    }

    #[test]
    fn every_command_flag_and_value_has_help() {
        let mut missing = Vec::new();
        add_without_help(&definition(), &mut missing);

        assert!(missing.is_empty(), "no help for {missing:?}");
    }

    #[test]
    fn the_flags_of_a_check_need_one_of_its_two_spellings() {
        let is_accepted = |line: &str| {
            let words = line.split_whitespace();
            definition().try_get_matches_from(words).is_ok()
        };

        for flags in ["a b", "--fix", "--format json", "--engine tofu"] {
            assert!(is_accepted(&format!("iac-ls check {flags}")));
            assert!(is_accepted(&format!("iac-ls {flags} --check")));
            assert!(!is_accepted(&format!("iac-ls {flags}")));
        }
        assert!(is_accepted("iac-ls") && is_accepted("iac-ls --stdio"));
    }
}
