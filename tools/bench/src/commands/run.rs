//! `bench run`: each renderer's time on each scene, and a summary. External scripts parse this output.

use crate::backend::Peer;
use crate::comparison::{SceneComparison, SceneReport};
use crate::options::Options;
use crate::scenes::load_scenes;
use crate::supervisor::{collect_reports, run_worker};
use crate::table::Table;
use crate::timing::compute_geomean;
use scene::{Action, Result, Scene, Setting};
use scumble::{Filter, ImageSmoothingQuality};
use std::collections::BTreeSet;

const BASELINE_PEERS: [Peer; 2] = [Peer::Blend2d, Peer::Vello];
/// The cap on one scene's speedup in the geomean, so that culled work cannot hide slow drawing elsewhere.
const MAX_SPEEDUP: f64 = 4.0;
const WORST_SCENE_COUNT: usize = 5;

pub fn run_comparison(options: &Options) -> Result<()> {
    if let Some(task) = &options.worker_task {
        let comparisons = load_scenes(options).map(|scene| {
            let mut scene = scene?;
            let removed_features = remove_unsupported_calls(&mut scene);
            Ok(SceneComparison::new(scene, removed_features))
        });
        return run_worker(task, options, comparisons);
    }
    let mut reports = vec![];
    collect_reports(|report| reports.push(report))?;
    if reports.is_empty() {
        return Err(options.to_empty_selection_error());
    }
    for _ in 1..options.pass_count {
        let mut next_reports = vec![];
        collect_reports(|report| next_reports.push(report))?;
        reports.iter_mut().zip(&next_reports).for_each(|(report, next)| report.merge_timings(next));
    }
    print_timings(options, &reports);
    print_summary(&reports);
    Ok(())
}

/// Removes the calls that the peers would skip, and returns the names of their features.
fn remove_unsupported_calls(scene: &mut Scene) -> BTreeSet<String> {
    let mut removed_features = BTreeSet::new();
    scene.prepare_for_timing();
    scene.steps.retain(|step| {
        let feature = find_unsupported_feature(&step.action);
        removed_features.extend(feature.map(String::from));
        feature.is_none()
    });
    removed_features
}

fn find_unsupported_feature(action: &Action) -> Option<&'static str> {
    use Setting::{ShadowBlur, ShadowOffsetX, ShadowOffsetY};
    match action {
        Action::Text(_) => Some("text"),
        Action::Query(_) => Some("queries"),
        Action::Set(ShadowBlur(size) | ShadowOffsetX(size) | ShadowOffsetY(size)) if *size != 0.0 => Some("shadows"),
        Action::Set(Setting::Filter(filter)) if *filter != Filter::NONE => Some("filters"),
        Action::Set(Setting::ImageSmoothingQuality(quality)) if *quality != ImageSmoothingQuality::Low => {
            Some("smoothing quality")
        }
        _ => None,
    }
}

fn print_timings(options: &Options, reports: &[SceneReport]) {
    let columns = options.iter_renderer_names().chain(["speed", "difference", "left out for all"]);
    let table = Table::new(format!("ms on {}", options.to_render_config()), columns);
    for report in reports {
        let min_difference = report.peer_timings.iter().map(|timing| timing.difference).reduce(f64::min);
        let notes = [
            report.compute_speedup(&BASELINE_PEERS).map_or(String::new(), |speedup| format!("{speedup:.2}x")),
            min_difference.map_or(String::new(), |difference| format!("{difference:.2}")),
            match &report.unsupported_feature {
                Some(feature) => format!("(the peers lack {feature})"),
                None => Vec::from_iter(report.removed_features.iter().map(String::as_str)).join(", "),
            },
        ];
        table.print_row(&report.name, report.format_cells(options.iter_selected_peers()).chain(notes));
    }
    println!(
        "\nThe speed is scumble's over the faster of Blend2D and vello_cpu. The difference, in 1/255, is from the\n\
         nearest peer's picture. A time in brackets is for another picture, and counts only if both rivals' are.\n"
    );
}

fn print_summary(reports: &[SceneReport]) {
    let list_speedups = |baselines: &[Peer], is_included: fn(&SceneReport) -> bool| {
        let included = reports.iter().filter(|report| is_included(report));
        Vec::from_iter(included.filter_map(|report| Some((report.compute_speedup(baselines)?, &report.name))))
    };
    let print_geomean = |label: &str, speedups: &[(f64, &String)], max_speedup: f64| {
        if let Some(geomean) = compute_geomean(speedups.iter().map(|(speedup, _)| speedup.min(max_speedup))) {
            println!("- {label}: {geomean:.2}x (geomean of {})", speedups.len());
        }
    };
    let mut speedups = list_speedups(&BASELINE_PEERS, |_| true);
    print_geomean(&format!("Against the faster rival, each scene capped at {MAX_SPEEDUP}x"), &speedups, MAX_SPEEDUP);
    let without_text = list_speedups(&BASELINE_PEERS, |report| !report.removed_features.contains("text"));
    if without_text.len() < speedups.len() {
        print_geomean("The same, on the scenes that had no text", &without_text, MAX_SPEEDUP);
    }
    for peer in [Peer::Blend2d, Peer::Vello, Peer::TinySkia] {
        let solid = list_speedups(&[peer], |report| report.is_solid);
        print_geomean(&format!("Against {}, on scenes of solid colours", peer.name()), &solid, f64::INFINITY);
    }
    speedups.sort_by(|a, b| a.0.total_cmp(&b.0));
    let worst = speedups.iter().take(WORST_SCENE_COUNT).map(|(speedup, name)| format!("{name} {speedup:.2}x"));
    if !speedups.is_empty() {
        println!("- Worst: {}", Vec::from_iter(worst).join(", "));
    }
}
