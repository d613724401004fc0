//! Command-line options.

use crate::backend::{Peer, RenderConfig};
use scene::{Error, Result};
use std::path::PathBuf;
use vello_cpu::Level;

pub const USAGE: &str = "usage: bench COMMAND [OPTION...]

  run [FILE...]      times each renderer on each scene (default: the synthetic scenes)
  threads [FILE...]  times scumble on whole scenes, text and shadows included, on 1 thread and on more
  api                times every kind of call, small and large, against the peers that support it
  cold-start         times a new small canvas, eight draws and a PNG, in a new process and in steady state
  scaling            measures time and peak memory at two sizes of each workload, a factor of ten apart
  accuracy           measures each renderer's edge error
  generate DIR       writes the scenes of `run`
  api DIR            writes the scenes of `api`

  --seed N           the seed of generated scenes (default: 1)
  --only A,B         selects the scenes whose names contain one of these strings
  --peers A,B        blend2d, vello_cpu, tiny-skia or none (default: all; Blend2D 0.22 if BLEND2D_LIB is its path)
  --threads A,B      the thread counts (default: 1, and one per core)
  --rounds N         the number of time slices per renderer and scene (default: 3)
  --passes N         the number of passes of `run` or `threads` over all scenes, to outlast noise (default: 1)
  --avx2             limits scumble, vello_cpu and Blend2D to AVX2
  --assets DIR       the base directory of image and font paths (default: each file's directory)
  --dump DIR         saves each renderer's output for each scene
  --chromium FILE    adds Chromium to `api`, from lines of a scene name, a tab and a time in ms

If a peer crashes or lacks a feature, `run` and `api` report it on standard error, leave its cell blank and continue.";

const DEFAULT_ROUND_COUNT: usize = 3;

pub struct Options {
    pub command: String,
    pub paths: Vec<PathBuf>,
    pub seed: u64,
    pub peers: Vec<Peer>,
    pub round_count: usize,
    pub pass_count: usize,
    pub assets: Option<PathBuf>,
    pub dump_directory: Option<PathBuf>,
    name_filters: Vec<String>,
    pub thread_counts: Vec<usize>,
    pub chromium_file: Option<PathBuf>,
    /// Set only in a subprocess: the measurement that its parent requested, in a format that depends on the command.
    pub worker_task: Option<String>,
    avx2_level: Option<Level>,
}

impl Options {
    pub fn parse(mut parser: lexopt::Parser) -> Result<Self> {
        use lexopt::prelude::*;
        let available_peers = Peer::list_available()?;
        let mut options = Self {
            command: String::new(),
            paths: vec![],
            seed: 1,
            peers: available_peers.clone(),
            round_count: DEFAULT_ROUND_COUNT,
            pass_count: 1,
            assets: None,
            dump_directory: None,
            name_filters: vec![],
            thread_counts: vec![1, std::thread::available_parallelism()?.into()],
            chromium_file: None,
            worker_task: None,
            avx2_level: None,
        };
        while let Some(argument) = parser.next()? {
            match argument {
                Long("seed") => options.seed = parser.value()?.parse()?,
                Long("only") => options.name_filters = parse_list(&parser.value()?.string()?, |name| Ok(name.into()))?,
                Long("peers") => {
                    let peers = parse_list(&parser.value()?.string()?, |name| parse_peer(name, &available_peers))?;
                    options.peers = peers.into_iter().flatten().collect();
                }
                Long("threads") => {
                    let text = parser.value()?.string()?;
                    options.thread_counts = parse_list(&text, |count| parse_count("--threads", count))?;
                }
                Long("rounds") => options.round_count = parse_count("--rounds", &parser.value()?.string()?)?,
                Long("passes") => options.pass_count = parse_count("--passes", &parser.value()?.string()?)?,
                Long("avx2") => options.avx2_level = Some(find_avx2_level().ok_or("--avx2: this CPU lacks AVX2")?),
                Long("assets") => options.assets = Some(parser.value()?.into()),
                Long("dump") => options.dump_directory = Some(parser.value()?.into()),
                Long("chromium") => options.chromium_file = Some(parser.value()?.into()),
                Long("worker-task") => options.worker_task = Some(parser.value()?.string()?),
                Long("help") | Short('h') => return Err(USAGE.into()),
                Value(command) if options.command.is_empty() => options.command = command.string()?,
                Value(path) => options.paths.push(path.into()),
                _ => return Err(format!("{}\n{USAGE}", argument.unexpected()).into()),
            }
        }
        options.thread_counts.dedup();
        Ok(options)
    }

    /// Uses the first thread count, which is the only one in a process that compares renderers.
    pub fn to_render_config(&self) -> RenderConfig {
        RenderConfig { thread_count: self.thread_counts[0], avx2_level: self.avx2_level }
    }

    /// A single-threaded peer is selected only if the thread count is 1.
    pub fn iter_selected_peers(&self) -> impl Iterator<Item = Peer> {
        self.peers.iter().copied().filter(|peer| self.thread_counts[0] == 1 || peer.supports_threads())
    }

    /// "scumble", followed by the names of the selected peers.
    pub fn iter_renderer_names(&self) -> impl Iterator<Item = &'static str> {
        ["scumble"].into_iter().chain(self.iter_selected_peers().map(Peer::name))
    }

    pub fn is_selected(&self, name: &str) -> bool {
        self.name_filters.is_empty() || self.name_filters.iter().any(|filter| name.contains(filter))
    }

    pub fn to_empty_selection_error(&self) -> Error {
        format!("no scene was selected: --only is {:?}, and the files are {:?}", self.name_filters, self.paths).into()
    }
}

fn parse_list<T>(text: &str, parse_item: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    text.split(',').map(str::trim).map(parse_item).collect()
}

fn parse_count(option: &str, text: &str) -> Result<usize> {
    let count = text.parse().ok().filter(|&count| count > 0);
    Ok(count.ok_or_else(|| format!("{option} must be a positive integer, got {text:?}"))?)
}

/// Returns `None` for "none".
fn parse_peer(name: &str, available_peers: &[Peer]) -> Result<Option<Peer>> {
    match available_peers.iter().find(|peer| peer.name().eq_ignore_ascii_case(name)) {
        None if name != "none" => {
            let names = Vec::from_iter(available_peers.iter().map(|peer| peer.name())).join(", ");
            Err(format!("--peers: unknown peer {name:?}; expected one of {names} (Blend2D needs BLEND2D_LIB)").into())
        }
        peer => Ok(peer.copied()),
    }
}

fn find_avx2_level() -> Option<Level> {
    // The variant exists only on x86, so it is matched by name.
    scumble::list_simd_levels().into_iter().find(|level| format!("{level:?}").starts_with("Avx2"))
}
