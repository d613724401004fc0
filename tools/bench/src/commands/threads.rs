//! `bench threads`: scumble's parallel speedup on whole scenes, text and shadows included.
//!
//! One process holds a rayon pool per thread count and alternates among them on each scene, so that noise affects both
//! terms of a ratio. All times are wall-clock times.

use crate::backend::Renderer;
use crate::options::Options;
use crate::scenes::load_scenes;
use crate::table::{Table, format_number};
use crate::timing::{Clock, compute_geomean, measure_time_slice};
use rayon::{ThreadPool, ThreadPoolBuilder};
use scene::{Result, Scene};

pub fn run_threads(options: &Options) -> Result<()> {
    let parallel_counts = Vec::from_iter(options.thread_counts.iter().copied().filter(|&count| count > 1));
    if parallel_counts.is_empty() {
        return Err(format!("--threads must include a count above 1, got {:?}", options.thread_counts).into());
    }
    let pools = [1].iter().chain(&parallel_counts).map(|&count| ThreadPoolBuilder::new().num_threads(count).build());
    let pools = pools.collect::<Result<Vec<_>, _>>()?;
    let mut scenes = load_scenes(options).collect::<Result<Vec<_>>>()?;
    if scenes.is_empty() {
        return Err(options.to_empty_selection_error());
    }
    scenes.iter_mut().for_each(Scene::prepare_for_timing);

    // Indexed by scene and then by pool.
    let mut min_ms = vec![vec![f64::INFINITY; pools.len()]; scenes.len()];
    for _ in 0..options.pass_count {
        for (scene, min_ms) in scenes.iter().zip(&mut min_ms) {
            measure_scene(scene, &pools, options, min_ms).map_err(|error| format!("{}: {error}", scene.name))?;
        }
    }
    for (pool_index, thread_count) in (1..).zip(parallel_counts) {
        let rows = scenes.iter().zip(&min_ms).map(|(scene, ms)| (scene.name.as_str(), ms[0], ms[pool_index]));
        print_speedups(thread_count, rows);
    }
    Ok(())
}

/// Lowers each element of `min_ms` to the minimum time on the pool of the same index.
fn measure_scene(scene: &Scene, pools: &[ThreadPool], options: &Options, min_ms: &mut [f64]) -> Result<()> {
    let mut players = vec![];
    for pool in pools {
        // The first frame allocates, so it is untimed.
        players.push(pool.install(|| -> Result<_> {
            let mut player = options.to_render_config().create_player(scene)?;
            player.draw_frame()?;
            Ok(player)
        })?);
    }
    let expected = players[0].read_pixels();
    if let Some(index) = players.iter_mut().position(|player| player.read_pixels() != expected) {
        let thread_count = pools[index].current_num_threads();
        return Err(format!("the output on {thread_count} threads differs from that on 1 thread").into());
    }
    // No round is skipped for a slow scene, because the minimum of fewer samples would bias the ratio.
    for _ in 0..options.round_count {
        for ((pool, player), min_ms) in pools.iter().zip(&mut players).zip(&mut *min_ms) {
            let (ms, _) = pool.install(|| measure_time_slice(|| Clock::Wall.measure_ms(|| player.draw_frame())))?;
            *min_ms = min_ms.min(ms);
        }
    }
    Ok(())
}

/// Each of `rows` is a scene's name, its time on 1 thread and its time on `thread_count` threads.
fn print_speedups<'a>(thread_count: usize, rows: impl Iterator<Item = (&'a str, f64, f64)>) {
    let format_fraction = |speedup| format!("{:.1}%", 100.0 * compute_serial_fraction(speedup, thread_count));
    let table = Table::new("ms", ["1 thread", &format!("{thread_count} threads"), "speedup", "serial fraction"]);
    let mut speedups = vec![];
    for (name, serial_ms, parallel_ms) in rows {
        let speedup = serial_ms / parallel_ms;
        let times = [serial_ms, parallel_ms].map(format_number);
        table.print_row(name, times.into_iter().chain([format!("{speedup:.2}x"), format_fraction(speedup)]));
        speedups.push((speedup, name));
    }
    if let Some(geomean) = compute_geomean(speedups.iter().map(|(speedup, _)| *speedup)) {
        println!("\n- Speedup on {thread_count} threads: {geomean:.2}x (geomean of {})", speedups.len());
        println!("- Serial fraction by Amdahl's law: {}", format_fraction(geomean));
    }
    if let Some((speedup, name)) = speedups.iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
        println!("- Worst: {name} {speedup:.2}x");
    }
}

/// The Karp-Flatt metric: Amdahl's law, `speedup = 1 / (s + (1 - s) / thread_count)`, solved for `s`.
///
/// It includes the overhead of threading, so it exceeds 1 for a slowdown. It is negative for a superlinear speedup.
fn compute_serial_fraction(speedup: f64, thread_count: usize) -> f64 {
    let thread_count = thread_count as f64;
    (thread_count / speedup - 1.0) / (thread_count - 1.0)
}

#[test]
fn serial_fraction_inverts_amdahls_law() {
    for (speedup, thread_count, expected) in [(2.0, 2, 0.0), (1.0, 8, 1.0), (1.6, 2, 0.25), (6.4, 16, 0.1)] {
        assert!((compute_serial_fraction(speedup, thread_count) - expected).abs() < 1e-12);
    }
}
