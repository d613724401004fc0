//! No call runs the caller's jobs, or waits for a helper that has not started.
//!
//! Each test runs in a child process with a timeout, because it configures the global pool and a failure is a hang.

#![cfg(feature = "threads")]

mod busy_pool;
mod pipelining;
mod process;

use scumble::{Color, Context, Result};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

/// Far longer than any test needs on a loaded machine. It detects a hang, and does not measure speed.
const TIMEOUT: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
const CHILD_VARIABLE: &str = "SCUMBLE_TEST_CHILD";
const COMPLETION_MESSAGE: &str = "the child completed its test";

/// Runs the test `test_name` again in a child process with `variables` in its environment. There, it calls `test`.
fn run_in_child_process(test_name: &str, variables: &[(&str, &str)], test: impl FnOnce() -> Result<()>) {
    if env::var_os(CHILD_VARIABLE).is_some() {
        test().unwrap();
        return println!("{COMPLETION_MESSAGE}");
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", test_name, "--test-threads=1", "--nocapture", "--quiet"]);
    let mut child =
        command.env(CHILD_VARIABLE, "1").envs(variables.iter().copied()).stdout(Stdio::piped()).spawn().unwrap();
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < TIMEOUT {
        thread::sleep(POLL_INTERVAL);
    }
    let has_timed_out = child.try_wait().unwrap().is_none();
    if has_timed_out {
        child.kill().unwrap();
    }
    let Output { status, stdout, .. } = child.wait_with_output().unwrap();
    assert!(!has_timed_out, "the child process did not exit within {TIMEOUT:?}");
    assert!(status.success(), "the child process exited with {status}");
    assert!(String::from_utf8_lossy(&stdout).contains(COMPLETION_MESSAGE), "no test is named {test_name}");
}

/// Draws and encodes enough of each kind of work that all of them would use helpers. Returns the PNG.
fn draw_workload() -> Result<Vec<u8>> {
    let mut ctx = Context::new(800, 600)?;
    ctx.fill_rect(0, 0, 800, 600);
    ctx.fill_style = Color::rgba(200, 90, 20, 0.5).into();
    for index in 0..600 {
        ctx.begin_path();
        ctx.ellipse(index * 37 % 800, index * 53 % 600, 30, 12, index, 0, 7)?;
        ctx.fill();
    }
    ctx.filter = "blur(6px) sepia(1)".parse()?;
    ctx.fill_rect(50, 50, 700, 500);
    ctx.filter = "none".parse()?;
    let snapshot = ctx.snapshot();
    ctx.draw_image_with_size(&snapshot, 0, 0, 200, 150)?;
    ctx.to_png()
}
