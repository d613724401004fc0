//! `bench api`: every kind of call, small and large, to find the largest gap to the fastest peer.

use super::microbenchmarks::list_benchmarks;
use crate::comparison::SceneComparison;
use crate::options::Options;
use crate::scenes::{api, generate_scenes};
use crate::supervisor::{collect_reports, run_worker};
use crate::table::{Table, format_number};
use crate::timing::{Clock, measure_interleaved};
use scene::Result;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

const WORST_SCENE_COUNT: usize = 15;

pub fn run_api(options: &Options) -> Result<()> {
    if let Some(task) = &options.worker_task {
        let scenes = generate_scenes(api::list_factories(), options);
        return run_worker(task, options, scenes.map(|scene| Ok(SceneComparison::new(scene?, BTreeSet::new()))));
    }
    compare_scenes(options)?;
    run_microbenchmarks(options)
}

fn compare_scenes(options: &Options) -> Result<()> {
    let chromium_times = options.chromium_file.as_deref().map(read_times).transpose()?;
    let columns = options.iter_renderer_names().chain(chromium_times.as_ref().map(|_| "Chromium")).chain(["speedup"]);
    let table = Table::new(format!("ms on {}", options.to_render_config()), columns);
    let mut speedups = vec![];
    collect_reports(|report| {
        let chromium_ms = chromium_times.as_ref().map(|times| times.get(&report.name).copied());
        let chromium_speedup = chromium_ms.flatten().map(|ms| ms / report.scumble_ms);
        let speedup = report.compute_speedup(&options.peers).into_iter().chain(chromium_speedup).reduce(f64::min);
        let chromium_cell = chromium_ms.map(|ms| ms.map(format_number).unwrap_or_default());
        let speedup_cell = speedup.map(|speedup| format!("{speedup:.2}x")).unwrap_or_default();
        let cells = report.format_cells(options.iter_selected_peers());
        table.print_row(&report.name, cells.chain(chromium_cell).chain([speedup_cell]));
        speedups.extend(speedup.map(|speedup| (speedup, report.name)));
    })?;
    println!("\nA name ends in the size in pixels and the call count. The speedup is over the fastest other renderer.");
    println!("A time in parentheses is for mismatched output, and counts only if every peer's output mismatches.");
    speedups.sort_by(|a, b| a.0.total_cmp(&b.0));
    speedups.iter().take(WORST_SCENE_COUNT).for_each(|(speedup, name)| println!("- {name} {speedup:.2}x"));
    Ok(())
}

fn run_microbenchmarks(options: &Options) -> Result<()> {
    let config = options.to_render_config();
    let clock = Clock::for_thread_count(config.thread_count);
    let table = Table::new("microbenchmark", ["µs per call"]);
    for benchmark in list_benchmarks().into_iter().filter(|benchmark| options.is_selected(&benchmark.name)) {
        let mut run_calls = (benchmark.prepare)(config)?;
        let ms = measure_interleaved(1, options.round_count, |_| clock.measure_ms(&mut run_calls))?[0];
        table.print_row(benchmark.name, [format_number(ms * 1e3 / f64::from(benchmark.call_count))]);
    }
    Ok(())
}

/// Parses tab-separated lines of a scene name and a time in ms. Further columns are ignored.
fn read_times(file: &Path) -> Result<HashMap<String, f64>> {
    let text = std::fs::read_to_string(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    let times = text.lines().filter(|line| !line.trim().is_empty()).map(|line| {
        let mut columns = line.split('\t').map(str::trim);
        let time = columns.next().map(String::from).zip(columns.next().and_then(|ms| ms.parse().ok()));
        Ok(time.ok_or_else(|| format!("{}: expected a name, a tab and a time, got {line:?}", file.display()))?)
    });
    times.collect()
}
