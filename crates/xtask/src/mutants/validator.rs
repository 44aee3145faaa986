//! Asking `terraform validate` about many mutants at once.
//!
//! Starting a large provider takes seconds, so each mutant becomes one module of a single root, with
//! unknown inputs. An error can hide the others, so the refused are taken out until the rest pass.

use super::mistakes::{Mutant, configuration_files};
use crate::process::{command, output, write};
use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::fmt::Write;
use std::path::Path;
use tempfile::TempDir;

pub(super) struct Validator {
    root: TempDir,
    /// The call of each mutant. The last is of the module as it is.
    calls: Vec<String>,
}

impl Validator {
    /// Fails unless the module itself validates.
    pub(super) fn new(module: &Path, mutants: &[&Mutant]) -> Result<Self> {
        let root = tempfile::tempdir()?;
        let folder = |index: usize| root.path().join(format!("m{index}"));

        // The copies are installed while they are sound.
        let mut calls = Vec::new();
        for index in 0..=mutants.len() {
            copy_folder(module, &folder(index))?;
            calls.push(call(index, &folder(index))?);
        }
        write(&root.path().join("main.tf"), &calls.concat())?;
        output(command("terraform", root.path()).args([
            "init",
            "-backend=false",
            "-input=false",
            "-no-color",
        ]))?;

        for (index, mutant) in mutants.iter().enumerate() {
            write(&folder(index).join(&mutant.file), &mutant.text())?;
            calls[index] = call(index, &folder(index))?;
        }
        Ok(Self { root, calls })
    }

    /// For each mutant, the first error in it.
    pub(super) fn complaints(&self) -> Result<Vec<Option<String>>> {
        let mut complaints = vec![None; self.calls.len()];
        self.judge((0..self.calls.len()).collect(), &mut complaints)?;

        if let Some(complaint) = complaints.pop().flatten() {
            bail!("it does not validate as it is: {complaint}");
        }
        Ok(complaints)
    }

    fn judge(&self, mut indexes: Vec<usize>, complaints: &mut [Option<String>]) -> Result<()> {
        while !indexes.is_empty() {
            let errors = self.errors(&indexes)?;
            let Some((_, first)) = errors.first() else {
                break;
            };

            if let [only] = indexes[..] {
                complaints[only] = Some(first.clone());
                break;
            }

            // Some errors, such as a cycle, name no file.
            if errors.iter().all(|(index, _)| index.is_none()) {
                let second_half = indexes.split_off(indexes.len() / 2);
                self.judge(second_half, complaints)?;
                continue;
            }

            for (index, message) in errors {
                if let Some(index) = index {
                    complaints[index].get_or_insert(message);
                }
            }
            indexes.retain(|&index| complaints[index].is_none());
        }
        Ok(())
    }

    /// Each error, with the mutant that it is in.
    fn errors(&self, indexes: &[usize]) -> Result<Vec<(Option<usize>, String)>> {
        let mut text = "variable \"unknown\" {}\n".to_owned();
        text.extend(indexes.iter().map(|&index| self.calls[index].as_str()));
        write(&self.root.path().join("main.tf"), &text)?;

        let printed = command("terraform", self.root.path())
            .args(["validate", "-json"])
            .output()?;
        let report: Value =
            serde_json::from_slice(&printed.stdout).context("terraform printed no report")?;

        let mut errors = Vec::new();
        for diagnostic in report["diagnostics"].as_array().into_iter().flatten() {
            if diagnostic["severity"] != "error" {
                continue;
            }

            let file = diagnostic["range"]["filename"].as_str().unwrap_or_default();
            let index = file
                .split_once('/')
                .and_then(|(folder, _)| folder.strip_prefix('m')?.parse().ok());
            let words = |name: &str| {
                diagnostic[name]
                    .as_str()
                    .unwrap_or_default()
                    .replace('\n', " ")
            };
            errors.push((
                index,
                format!("{}: {:.160}", words("summary"), words("detail")),
            ));
        }
        Ok(errors)
    }
}

/// A call that gives each variable of the module in `folder` an unknown value.
fn call(index: usize, folder: &Path) -> Result<String> {
    let mut text = format!("module \"m{index}\" {{\n  source = \"./m{index}\"\n");

    for file in configuration_files(folder)? {
        let tree = iac_syntax::parse(&std::fs::read_to_string(folder.join(file))?);
        for name in tree
            .body
            .blocks_of("variable")
            .filter_map(|variable| variable.label(0))
        {
            writeln!(text, "  {name} = var.unknown")?;
        }
    }
    Ok(text + "}\n")
}

/// Copies a module without its hidden files, tests and examples.
pub(super) fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    std::fs::create_dir_all(to)?;

    for entry in from.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.')
            || ["test", "tests", "examples", "wrappers"].contains(&name.as_str())
        {
            continue;
        }

        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(name))?;
        } else {
            std::fs::copy(entry.path(), to.join(name))?;
        }
    }
    Ok(())
}
