//! Ends the server with its editor, even if something else keeps our input open.

use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

const INTERVAL: Duration = Duration::from_secs(1);

/// The exit code of a server that was not shut down.
const WITHOUT_SHUTDOWN: i32 = 1;

/// Exits soon after the process with this id ends. Must be called on the runtime.
pub(super) fn exit_with(id: u32) {
    let mut system = System::new();
    if !is_running(&mut system, id) {
        // In a container, the editor is alive but out of sight.
        tracing::info!("The editor's process {id} cannot be seen, so it is not watched");
        return;
    }

    tokio::spawn(async move {
        while is_running(&mut system, id) {
            tokio::time::sleep(INTERVAL).await;
        }
        std::process::exit(WITHOUT_SHUTDOWN);
    });
}

fn is_running(system: &mut System, id: u32) -> bool {
    let id = Pid::from_u32(id);
    let details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, details);

    let process = system.process(id);
    process.is_some_and(|process| process.status() != ProcessStatus::Zombie)
}
