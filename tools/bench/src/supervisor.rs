//! Runs comparisons in a worker process, so that a peer's crash costs one table cell and not the whole run.
//!
//! The worker prints one JSON [`Message`] per line. If it dies while a peer is active, the supervisor starts another
//! worker at the same scene, without that peer.

use crate::ERROR_EXIT_CODE;
use crate::backend::Peer;
use crate::comparison::{SceneComparison, SceneReport};
use crate::options::Options;
use crate::process::create_worker_command;
use scene::Result;
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

#[derive(Default, Serialize, Deserialize)]
struct WorkerTask {
    first_scene_index: usize,
    /// The peers that crashed on the first scene, each with a description of the crash.
    crashed_peers: Vec<(Peer, String)>,
}

#[derive(Serialize, Deserialize)]
enum Message {
    /// The peer whose code runs from now on, or `None` for scumble and this tool.
    ActivePeer(Option<Peer>),
    SceneFinished(SceneReport),
}

/// The worker's side: compares the scenes that `task` requests.
pub fn run_worker(
    task: &str,
    options: &Options,
    comparisons: impl Iterator<Item = Result<SceneComparison>>,
) -> Result<()> {
    let WorkerTask { first_scene_index, mut crashed_peers } = serde_json::from_str(task)?;
    let send_message =
        |message| -> Result<()> { Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string(&message)?)?) };
    let mut active_peer = None;
    let mut set_active_peer = |peer| {
        if std::mem::replace(&mut active_peer, peer) == peer { Ok(()) } else { send_message(Message::ActivePeer(peer)) }
    };
    for comparison in comparisons.skip(first_scene_index) {
        let report = comparison?.measure(options, std::mem::take(&mut crashed_peers), &mut set_active_peer)?;
        send_message(Message::SceneFinished(report))?;
    }
    Ok(())
}

/// The supervisor's side: passes each scene's report to `on_report`, and prints the failures of peers.
pub fn collect_reports(mut on_report: impl FnMut(SceneReport)) -> Result<()> {
    supervise_workers(create_worker_command, |report| {
        for (peer, failure) in &report.failures {
            eprintln!("{}: {} was skipped: {failure}", report.name, peer.name());
        }
        on_report(report);
    })
}

fn supervise_workers(
    create_command: impl Fn(&str) -> Result<Command>,
    mut on_report: impl FnMut(SceneReport),
) -> Result<()> {
    let mut task = WorkerTask::default();
    loop {
        let mut worker = create_command(&serde_json::to_string(&task)?)?.stdout(Stdio::piped()).spawn()?;
        let mut active_peer = None;
        for line in BufReader::new(worker.stdout.take().expect("stdout is piped")).lines() {
            let line = line?;
            match serde_json::from_str(&line).map_err(|error| format!("invalid worker message {line:?}: {error}"))? {
                Message::ActivePeer(peer) => active_peer = peer,
                Message::SceneFinished(report) => {
                    task = WorkerTask { first_scene_index: task.first_scene_index + 1, crashed_peers: vec![] };
                    on_report(report);
                }
            }
        }
        let status = worker.wait()?;
        match active_peer {
            _ if status.success() => return Ok(()),
            Some(peer) if status.code() != Some(ERROR_EXIT_CODE.into()) => {
                task.crashed_peers.push((peer, format!("it crashed ({status})")));
            }
            _ => return Err(format!("the worker failed at scene index {} ({status})", task.first_scene_index).into()),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::cell::RefCell;

    /// Supervises mock workers: shell scripts that print their messages and then run their exit command.
    /// Returns the task of each worker and the names of the reported scenes.
    fn supervise_mocks(workers: &[(Vec<Message>, &str)]) -> Result<(Vec<WorkerTask>, Vec<String>)> {
        let tasks = RefCell::new(vec![]);
        let create_command = |task: &str| {
            let (messages, exit_command) = &workers[tasks.borrow().len()];
            tasks.borrow_mut().push(serde_json::from_str(task)?);
            let mut command = Command::new("sh");
            command.args(["-c", &format!(r#"printf '%s\n' "$@"; {exit_command}"#), "sh"]);
            command.args(messages.iter().map(|message| serde_json::to_string(message).unwrap()));
            Ok(command)
        };
        let mut names = vec![];
        supervise_workers(create_command, |report| names.push(report.name))?;
        Ok((tasks.into_inner(), names))
    }

    fn finish_scene(name: &str) -> Message {
        Message::SceneFinished(SceneReport { name: name.into(), ..SceneReport::default() })
    }

    #[test]
    fn worker_restarts_at_the_same_scene_without_the_crashed_peer() {
        let (tasks, names) = supervise_mocks(&[
            (vec![finish_scene("a"), Message::ActivePeer(Some(Peer::Blend2d))], "kill -KILL $$"),
            (vec![Message::ActivePeer(Some(Peer::Vello))], "exit 101"),
            (vec![finish_scene("b"), Message::ActivePeer(Some(Peer::Vello))], "exit 101"),
            (vec![finish_scene("c")], "exit 0"),
        ])
        .unwrap();
        assert_eq!(names, ["a", "b", "c"]);
        assert!(tasks[1].crashed_peers[0].1.contains("SIGKILL"));
        let list_peers = |task: &WorkerTask| Vec::from_iter(task.crashed_peers.iter().map(|(peer, _)| *peer));
        let actual = Vec::from_iter(tasks.iter().map(|task| (task.first_scene_index, list_peers(task))));
        let expected =
            [(0, vec![]), (1, vec![Peer::Blend2d]), (1, vec![Peer::Blend2d, Peer::Vello]), (2, vec![Peer::Vello])];
        assert_eq!(actual, expected);
    }

    #[test]
    fn crash_outside_a_peer_fails_the_run() {
        let messages = vec![finish_scene("a"), Message::ActivePeer(Some(Peer::Vello)), Message::ActivePeer(None)];
        let error = supervise_mocks(&[(messages, "exit 101")]).err().unwrap();
        assert!(error.to_string().contains("failed at scene index 1"), "{error}");
    }
}
