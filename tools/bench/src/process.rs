//! Runs this program as a subprocess, for state that is per process: rayon's global pool, a cold start, peak memory.

use crate::options::Options;
use scene::Result;
use std::process::{Command, Stdio};

const POOL_SIZE_VARIABLE: &str = "RAYON_NUM_THREADS";

/// Copies this process's command line. Options that are appended to it override the earlier ones.
fn create_self_command() -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1));
    Ok(command)
}

/// The command of a subprocess whose [`Options::worker_task`] is `task`.
pub fn create_worker_command(task: &str) -> Result<Command> {
    let mut command = create_self_command()?;
    command.args(["--worker-task", task]).stderr(Stdio::inherit());
    Ok(command)
}

/// Runs `command` in one process per thread count, so that scumble uses the global pool, as it does in most programs.
pub fn run_at_each_thread_count(options: &Options, command: fn(&Options) -> Result<()>) -> Result<()> {
    if matches!(options.thread_counts[..], [count] if std::env::var(POOL_SIZE_VARIABLE) == Ok(count.to_string())) {
        return command(options);
    }
    for count in options.thread_counts.iter().map(usize::to_string) {
        let status = create_self_command()?.args(["--threads", &count]).env(POOL_SIZE_VARIABLE, &count).status()?;
        if !status.success() {
            return Err(format!("the benchmark with --threads {count} failed ({status})").into());
        }
    }
    Ok(())
}

/// Runs `task` in a subprocess, and parses the `N` numbers that it prints.
pub fn measure_in_subprocess<const N: usize>(task: &str) -> Result<[f64; N]> {
    let output = create_worker_command(task)?.output()?;
    let stdout = String::from_utf8(output.stdout)?;
    let numbers = stdout.split_whitespace().map(str::parse).collect::<Result<Vec<_>, _>>()?;
    Ok(numbers.try_into().map_err(|_| format!("the subprocess for {task:?} failed ({})", output.status))?)
}

/// The peak resident set size of this process. Available only on Linux.
pub fn read_peak_memory_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kib / 1024.0)
}
