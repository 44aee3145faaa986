//! `iac-ls explain`.

use super::status::Status;
use super::terminal::Terminal;
use anyhow::{Result, bail};
use std::io::Write;

/// Prints the page of the rule with this code, or else lists all rules.
pub(super) fn run(code: Option<&str>, terminal: &mut Terminal) -> Result<Status> {
    match code {
        Some(code) => print_page(code, terminal)?,
        None => print_list(terminal)?,
    }
    Ok(Status::Clean)
}

fn print_page(code: &str, terminal: &mut Terminal) -> Result<()> {
    let Some(rule) = iac_lint::rule(code) else {
        let codes = iac_lint::rules().iter().map(|rule| rule.code);
        match iac_model::closest(code, codes) {
            Some(near) => bail!("there is no rule `{code}`; did you mean `{near}`?"),
            None => bail!("there is no rule `{code}`; `iac-ls explain` lists them"),
        }
    };

    terminal.out.write_all(rule.page().as_bytes())?;
    Ok(())
}

fn print_list(terminal: &mut Terminal) -> Result<()> {
    let rules = iac_lint::rules();
    let width = rules.iter().map(|rule| rule.code.len()).max().unwrap_or(0);

    for rule in rules {
        writeln!(terminal.out, "{:<width$}  {}", rule.code, rule.summary)?;
    }
    Ok(())
}
