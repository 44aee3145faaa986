use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use iac_graph::Shell;
use iac_model::Engine;
use std::path::PathBuf;

/// A language server and CI checker for Terraform and OpenTofu. With no arguments, it is the server.
#[derive(Parser)]
#[command(name = "iac-ls", version, args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    /// Run the language server on standard input and output
    #[arg(long, conflicts_with = "check")]
    stdio: bool,
    #[command(flatten)]
    pub(super) check: CheckOptions,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Show what a targeted plan would take, and why
    Target(Box<TargetOptions>),
    /// Draw the resources of a whole root module
    Graph(GraphOptions),
    /// Format files as `terraform fmt` does
    Fmt(FmtOptions),
    /// Explain a rule, or list them all
    Explain { code: Option<String> },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct CheckOptions {
    /// Report problems in files or trees
    #[arg(long)]
    pub(super) check: bool,
    /// What to check [default: .]; a file is checked within its module
    #[arg(requires = "check", value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    #[arg(long, requires = "check", default_value = "text")]
    pub(super) format: ReportFormat,
    /// The least severity that makes the exit code 1
    #[arg(long, requires = "check", default_value = "error", value_parser = ["error", "warning"])]
    pub(super) fail_on: String,
    /// Write the safe fixes
    #[arg(long, requires = "check", conflicts_with = "diff")]
    pub(super) fix: bool,
    /// Show the safe fixes, and write nothing
    #[arg(long, requires = "check")]
    pub(super) diff: bool,
    /// Also print hints, such as unused declarations
    #[arg(long, requires = "check")]
    pub(super) hints: bool,
    /// Whose language this is [default: from the settings or the files]
    #[arg(long, requires = "check", value_parser = engine())]
    pub(super) engine: Option<Engine>,
    /// Exact provider schemas, from `terraform providers schema -json`
    #[arg(long, requires = "check", value_name = "FILE")]
    pub(super) schema: Option<PathBuf>,
    /// Get exact schemas in initialised roots, by running their provider binaries
    #[arg(long, requires = "check")]
    pub(super) fetch_schemas: bool,
    /// How long to wait for each root's schemas
    #[arg(long, requires = "fetch_schemas", value_name = "SECONDS", default_value_t = iac_workspace::SCHEMA_TIMEOUT.as_secs())]
    pub(super) schema_timeout: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum ReportFormat {
    Text,
    Json,
    Github,
    Sarif,
}

#[derive(Args)]
pub(super) struct RootOptions {
    /// The root module
    #[arg(short = 'C', value_name = "DIR", default_value = ".")]
    pub(super) folder: PathBuf,
    /// Values for variables, from a file relative to DIR
    #[arg(long, value_name = "FILE")]
    pub(super) var_file: Vec<String>,
    /// A value for a variable
    #[arg(long, value_name = "NAME=VALUE")]
    pub(super) var: Vec<String>,
    /// Whose language this is [default: from the settings or the files]
    #[arg(long, value_parser = engine())]
    pub(super) engine: Option<Engine>,
}

#[derive(Args)]
pub(super) struct TargetOptions {
    /// Resources or module calls, as `-target` takes them
    #[arg(value_name = "ADDRESS", required_unless_present_any = ["matches", "file", "changed_since", "plan"])]
    pub(super) addresses: Vec<String>,
    #[command(flatten)]
    pub(super) root: RootOptions,
    /// Show what `plan -destroy -target` would destroy
    #[arg(long, conflicts_with = "exclude")]
    pub(super) destroy: bool,
    /// Show what OpenTofu's `plan -exclude` would leave
    #[arg(long)]
    pub(super) exclude: bool,
    /// Also target the blocks whose address matches, with `*`, `?` and `{a,b}`
    #[arg(long = "match", value_name = "GLOB")]
    pub(super) matches: Vec<String>,
    /// Also target the blocks in this file
    #[arg(long, value_name = "FILE")]
    pub(super) file: Vec<PathBuf>,
    /// Also target the blocks whose meaning has changed since this commit
    #[arg(long, value_name = "GIT_REF")]
    pub(super) changed_since: Option<String>,
    /// Show the chain of references that brings this block in
    #[arg(long, value_name = "ADDRESS")]
    pub(super) why: Option<String>,
    /// Exit with 1 if a managed resource comes along unasked, or might
    #[arg(long)]
    pub(super) strict: bool,
    /// Explain the changes in the output of `terraform show -json PLAN`
    #[arg(long, value_name = "FILE")]
    pub(super) plan: Option<PathBuf>,
    #[arg(long, default_value = "text")]
    pub(super) format: AnswerFormat,
    /// How to quote the printed command [default: from SHELL]
    #[arg(long, value_parser = shell())]
    pub(super) shell: Option<Shell>,
}

#[derive(Args)]
pub(super) struct GraphOptions {
    #[command(flatten)]
    pub(super) root: RootOptions,
    #[arg(long, default_value = "dot")]
    pub(super) format: AnswerFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum AnswerFormat {
    Text,
    Json,
    Dot,
    Mermaid,
}

#[derive(Args)]
pub(super) struct FmtOptions {
    /// List the files that are not formatted, and write nothing
    #[arg(long)]
    pub(super) check: bool,
    /// Files or trees [default: .]; `-` is standard input to standard output
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
}

fn engine() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["terraform", "tofu"]).map(|name| {
        if name == "tofu" {
            Engine::Tofu
        } else {
            Engine::Terraform
        }
    })
}

fn shell() -> impl TypedValueParser<Value = Shell> {
    PossibleValuesParser::new(["bash", "zsh", "fish", "powershell", "cmd"])
        .map(|name| Shell::named(&name).unwrap_or(Shell::Bash))
}
