//! `bench cold-start`: a new canvas, a small scene and its PNG, including thread startup and JIT compilation.
//!
//! The peers run on one thread, because more only slow them down on a scene this small. Loading libraries is not timed.

use crate::backend::{Peer, RenderConfig};
use crate::display_list::DisplayList;
use crate::lower::lower_scene;
use crate::options::Options;
use crate::process::measure_in_subprocess;
use crate::scenes::synthetic;
use crate::table::{Table, format_number};
use crate::timing::{Clock, measure_interleaved};
use scene::{Bitmap, Result, Scene};

const PROCESSES_PER_ROUND: usize = 7;

/// A renderer's input, which is prepared before timing starts.
enum Workload {
    Scumble(Scene, RenderConfig),
    Peer(Peer, DisplayList, RenderConfig),
}

impl Workload {
    fn new(renderer_name: &str, options: &Options) -> Result<Self> {
        let scene = synthetic::create_small_scene_factory().generate_scene(options.seed)?;
        let config = options.to_render_config();
        Ok(match options.peers.iter().find(|peer| peer.name() == renderer_name) {
            Some(&peer) => {
                Self::Peer(peer, lower_scene(&scene)?.remove(0).list, RenderConfig { thread_count: 1, ..config })
            }
            None => Self::Scumble(scene, config),
        })
    }

    fn render_png(&self) -> Result<Vec<u8>> {
        let mut renderer = match self {
            Self::Peer(peer, list, config) => peer.create_renderer(list, *config)?,
            Self::Scumble(scene, config) => Box::new(config.create_player(scene)?),
        };
        renderer.draw_frame()?;
        renderer.into_png()
    }

    fn measure_ms(&self) -> Result<f64> {
        Clock::Wall.measure_ms(|| self.render_png().map(drop))
    }
}

pub fn run_cold_start(options: &Options) -> Result<()> {
    if let Some(renderer_name) = &options.worker_task {
        println!("{}", Workload::new(renderer_name, options)?.measure_ms()?);
        return Ok(());
    }
    let names = Vec::from_iter(["scumble"].into_iter().chain(options.peers.iter().copied().map(Peer::name)));
    let mut cold_ms = vec![vec![]; names.len()];
    for _ in 0..options.round_count * PROCESSES_PER_ROUND {
        for (name, times) in names.iter().zip(&mut cold_ms) {
            times.extend(measure_in_subprocess::<1>(name)?);
        }
    }
    cold_ms.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let workloads = names.iter().map(|name| Workload::new(name, options)).collect::<Result<Vec<_>>>()?;
    let warm_ms = measure_interleaved(workloads.len(), options.round_count, |index| workloads[index].measure_ms())?;

    let title = format!("ms, with scumble on {}", options.to_render_config());
    let table = Table::new(title, names.iter().chain(&["speedup"]));
    let print_times = |label: &str, times: Vec<f64>| {
        let speedup = times[1..].iter().copied().reduce(f64::min).map(|min_ms| format!("{:.2}x", min_ms / times[0]));
        table.print_row(label, times.into_iter().map(format_number).chain(speedup));
    };
    print_times("cold start, min", cold_ms.iter().map(|times| times[0]).collect());
    print_times("cold start, median", cold_ms.iter().map(|times| times[times.len() / 2]).collect());
    print_times("steady state, min", warm_ms);

    let files = workloads.iter().map(Workload::render_png).collect::<Result<Vec<_>>>()?;
    let bitmaps = files.iter().map(|file| Bitmap::from_png(file)).collect::<Result<Vec<_>>>()?;
    let differences = bitmaps.iter().map(|bitmap| bitmap.compute_mean_difference(&bitmaps[0]));
    table.print_row("bytes", files.iter().map(Vec::len));
    table.print_row("difference from scumble, in 1/255", differences.map(format_number));
    Ok(())
}
