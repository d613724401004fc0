//! Benchmarks scumble and its peers on the same scenes. `bench --help` lists the commands.
//!
//! scumble plays a scene through its public API, flush included. The peers render a
//! [display list](display_list::DisplayList) that is [built beforehand](lower), and are timed for clearing, building
//! paints and paths, drawing, and flushing.

mod backend;
mod commands;
mod comparison;
mod display_list;
mod lower;
mod options;
mod process;
mod scenes;
mod supervisor;
mod table;
mod timing;

use options::{Options, USAGE};
use scene::Result;
use std::process::ExitCode;

/// The exit code of an error that was printed. Any other failure status is a crash.
const ERROR_EXIT_CODE: u8 = 2;

fn main() -> ExitCode {
    match Options::parse(lexopt::Parser::from_env()).and_then(|options| run_command(&options)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(ERROR_EXIT_CODE)
        }
    }
}

fn run_command(options: &Options) -> Result<()> {
    let command = match (options.command.as_str(), &options.paths[..]) {
        ("generate", [directory]) => {
            return scenes::write_scenes(scenes::synthetic::list_factories(), directory, options);
        }
        ("api", [directory]) => return scenes::write_scenes(scenes::api::list_factories(), directory, options),
        ("accuracy", []) => return commands::accuracy::run_accuracy(options),
        ("threads", _) => return commands::threads::run_threads(options),
        ("run", _) => commands::run::run_comparison,
        ("api", []) => commands::api::run_api,
        ("cold-start", []) => commands::cold_start::run_cold_start,
        ("scaling", []) => commands::scaling::run_scaling,
        _ => return Err(USAGE.into()),
    };
    process::run_at_each_thread_count(options, command)
}
