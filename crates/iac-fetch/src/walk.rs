//! Finding the calls that need a module, round by round, since a fetched module calls others.

use crate::error::FetchError;
use crate::fetcher::Fetcher;
use iac_model::{Declaration, Engine, Location, Slot, without_credentials};
use iac_workspace::{ModuleCache, Request, Workspace};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

/// They mostly wait, so there are more than there are cores.
const PARALLEL_DOWNLOADS: usize = 8;

/// A server can make up new modules without end.
const MAX_REQUESTS: usize = 10_000;

/// How to fetch.
pub struct Options {
    pub cache: ModuleCache,
    /// For each request, and for each run of git.
    pub timeout: Duration,
    /// Whether to ask again what the branches and version constraints stand for.
    pub updates: bool,
}

/// Is told how far the work is.
pub trait Progress: Sync {
    /// This many more modules are to be fetched.
    fn add(&self, count: usize);
    /// One is fetched, or has failed.
    fn advance(&self);
}

/// What came of it. Each source and version counts once.
#[derive(Default)]
pub struct Report {
    pub fetched: usize,
    pub cached: usize,
    pub failures: Vec<Failure>,
}

/// A module that is still not there.
pub struct Failure {
    /// Without any credentials.
    pub source: String,
    /// The user's own call that leads to it.
    pub location: Location,
    pub error: FetchError,
}

/// A call of a remote module that `init` has not installed.
struct Wanted {
    request: Option<Request>,
    shown: String,
    location: Location,
    engine: Engine,
    is_cached: bool,
}

/// Fetches what these folders call, at any depth, each in its version of the files. One failure
/// costs one module.
pub fn fetch(
    folders: Vec<(&Workspace, &Path)>,
    options: &Options,
    progress: &dyn Progress,
) -> std::io::Result<Report> {
    let fetcher = Fetcher::new(options.cache.clone(), options.timeout, options.updates);
    fetcher.store.remove_abandoned();

    let mut report = Report::default();
    let mut seen = BTreeSet::new();
    let mut pending = folders;
    while !pending.is_empty() {
        let by_folder: Vec<Vec<Wanted>> = pending
            .par_iter()
            .map(|(workspace, folder)| wanted_in(workspace, folder, &options.cache))
            .collect();

        let mut due = BTreeMap::new();
        let mut waiting = Vec::new();
        for (folder, calls) in pending.into_iter().zip(by_folder) {
            for wanted in calls {
                if wanted
                    .request
                    .as_ref()
                    .is_some_and(|request| due.contains_key(request))
                {
                    waiting.push(folder);
                } else if seen.insert((wanted.request.clone(), wanted.shown.clone())) {
                    match wanted.request.clone() {
                        Some(_) if wanted.is_cached && !options.updates => report.cached += 1,
                        Some(_) if seen.len() > MAX_REQUESTS => {
                            report.fail(wanted, FetchError::TooLarge("10,000 modules"))
                        }
                        Some(request) => {
                            due.insert(request, wanted);
                            waiting.push(folder);
                        }
                        None => report.fail(wanted, FetchError::Computed),
                    }
                }
            }
        }

        for (wanted, outcome) in fetch_all(&fetcher, due, progress)? {
            match outcome {
                Ok(()) => report.fetched += 1,
                Err(error) => report.fail(wanted, error),
            }
        }
        waiting.dedup_by(|one, other| std::ptr::eq(one.0, other.0) && one.1 == other.1);
        for (workspace, _) in &waiting {
            workspace.notice_fetched_modules();
        }

        pending = waiting;
    }
    Ok(report)
}

impl Report {
    fn fail(&mut self, wanted: Wanted, error: FetchError) {
        self.failures.push(Failure {
            source: wanted.shown,
            location: wanted.location,
            error,
        });
    }
}

fn fetch_all(
    fetcher: &Fetcher,
    due: BTreeMap<Request, Wanted>,
    progress: &dyn Progress,
) -> std::io::Result<Vec<(Wanted, Result<(), FetchError>)>> {
    if due.is_empty() {
        return Ok(Vec::new());
    }

    progress.add(due.len());
    let fetch = |(request, wanted): (Request, Wanted)| {
        let outcome = fetcher.fetch(&request, wanted.engine);
        progress.advance();
        (wanted, outcome)
    };

    let due: Vec<_> = due.into_iter().collect();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(PARALLEL_DOWNLOADS)
        .build()
        .map_err(std::io::Error::other)?;
    Ok(pool.install(|| due.into_par_iter().with_max_len(1).map(fetch).collect()))
}

/// The source of a unit, or the templates of a stack with all that those need in turn.
fn wanted_by_terragrunt(
    workspace: &Workspace,
    folder: &Path,
    engine: Engine,
    cache: &ModuleCache,
) -> Vec<Wanted> {
    let mut all = Vec::new();
    let mut sources = Vec::from_iter(
        workspace
            .unit_config(folder)
            .and_then(|unit| unit.source.clone()),
    );

    for component in workspace
        .stack_config(folder)
        .into_iter()
        .flat_map(|stack| stack.components)
    {
        if let Some(made) = component.folder {
            all.extend(wanted_in(workspace, &made, cache));
        }
        sources.push(component.source);
    }

    for source in sources {
        let remote = source.chosen.as_ref().and_then(|chosen| chosen.remote());
        if source.chosen.is_some() && remote.is_none() {
            continue;
        }

        all.push(Wanted {
            request: remote.map(|(address, version)| Request::new(address, version)),
            shown: remote.map_or_else(
                || "source".to_owned(),
                |(address, _)| without_credentials(address),
            ),
            location: source.location,
            engine,
            is_cached: source.folder.is_some(),
        });
    }

    all
}

fn wanted_in(workspace: &Workspace, folder: &Path, cache: &ModuleCache) -> Vec<Wanted> {
    let module = workspace.module(folder);
    let mut all = wanted_by_terragrunt(workspace, folder, module.engine, cache);
    all.extend(wanted_by_calls(workspace, &module, cache));

    for side in workspace.side_modules(folder) {
        all.extend(wanted_by_calls(workspace, &side, cache));
    }

    all
}

fn wanted_by_calls(
    workspace: &Workspace,
    module: &iac_model::Module,
    cache: &ModuleCache,
) -> Vec<Wanted> {
    let unit = workspace.unit_of_module(module);
    let tree = unit.tree();
    let is_remote = |call: Declaration| call.local_source().is_none();

    let mut all = Vec::new();
    for scope in tree.ids() {
        let Some(call) = tree
            .call(scope)
            .map(|call| call.block)
            .filter(|&call| is_remote(call))
        else {
            continue;
        };
        let is_cached = match &tree.scope(scope).module {
            Ok(module) if cache.package_of(&module.folder).is_some() => true,
            Err(reason) if reason.can_be_installed() => false,
            _ => continue,
        };

        all.push(Wanted {
            request: Request::of(call),
            shown: call
                .text(Slot::Source)
                .map_or_else(|| call.address().to_string(), without_credentials),
            location: workspace.own_call(tree, scope).unwrap_or(call).location(),
            engine: unit.root().engine,
            is_cached,
        });
    }
    all
}
