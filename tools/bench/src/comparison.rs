//! Times every renderer on one scene, and compares their output.

use crate::backend::{Peer, RenderConfig, Renderer};
use crate::lower::{RenderPass, lower_scene};
use crate::options::Options;
use crate::table::format_number;
use crate::timing::{Clock, measure_interleaved};
use scene::{Bitmap, Result, Scene};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// The maximum [mean difference](Bitmap::compute_mean_difference), in 1/255, between two renderings of the same
/// content. Differences in antialiasing stay below it.
const MAX_MATCHING_DIFFERENCE: f64 = 12.0;

pub struct SceneComparison {
    scene: Scene,
    /// Empty if `unsupported_feature` is set.
    passes: Vec<RenderPass>,
    unsupported_feature: Option<String>,
    removed_features: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SceneReport {
    pub name: String,
    /// A feature of the scene that no peer supports.
    pub unsupported_feature: Option<String>,
    /// The kinds of call that were removed from the scene for all renderers.
    pub removed_features: BTreeSet<String>,
    /// Whether the scene has no gradient and no image.
    pub is_solid: bool,
    pub scumble_ms: f64,
    pub peer_timings: Vec<PeerTiming>,
    /// The peers that could not render the scene, each with the reason.
    pub failures: Vec<(Peer, String)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PeerTiming {
    pub peer: Peer,
    pub ms: f64,
    /// The mean difference from scumble's output, in 1/255.
    pub difference: f64,
}

/// One peer's renderer for each render pass.
type PassRenderers<'a> = Vec<Box<dyn Renderer + 'a>>;

impl SceneComparison {
    pub fn new(scene: Scene, removed_features: BTreeSet<String>) -> Self {
        let (passes, unsupported_feature) = match lower_scene(&scene) {
            Ok(passes) if passes.iter().all(|pass| pass.list.iter_draws().next().is_none()) => {
                (vec![], Some("anything to draw".into()))
            }
            Ok(passes) => (passes, None),
            Err(feature) => (vec![], Some(feature.to_string())),
        };
        Self { scene, passes, unsupported_feature, removed_features }
    }

    /// Skips the peers in `failures`. Calls `set_active_peer` before it runs a peer's code, and with `None` afterwards.
    pub fn measure(
        &self,
        options: &Options,
        failures: Vec<(Peer, String)>,
        mut set_active_peer: impl FnMut(Option<Peer>) -> Result<()>,
    ) -> Result<SceneReport> {
        let mut report = SceneReport {
            name: self.scene.name.clone(),
            unsupported_feature: self.unsupported_feature.clone(),
            removed_features: self.removed_features.clone(),
            is_solid: !self.passes.is_empty() && self.passes.iter().all(|pass| pass.list.paints.is_empty()),
            failures,
            ..SceneReport::default()
        };
        let result = self.record_timings(options, &mut report, &mut set_active_peer);
        result.map_err(|error| format!("{}: {error}", self.scene.name))?;
        set_active_peer(None)?;
        Ok(report)
    }

    fn record_timings(
        &self,
        options: &Options,
        report: &mut SceneReport,
        set_active_peer: &mut impl FnMut(Option<Peer>) -> Result<()>,
    ) -> Result<()> {
        let config = options.to_render_config();
        let mut player = config.create_player(&self.scene)?;
        // The first frame allocates and compiles pipelines, so it is untimed for every renderer.
        player.draw_frame()?;
        let expected = player.read_pixels();
        self.dump_output(options, "scumble", &expected)?;

        let mut peers = vec![];
        for peer in options.iter_selected_peers() {
            if !self.passes.is_empty() && report.failures.iter().all(|(failed_peer, _)| *failed_peer != peer) {
                set_active_peer(Some(peer))?;
                match self.warm_up_peer(peer, config) {
                    Ok(renderers) => peers.push((peer, renderers)),
                    Err(error) => report.failures.push((peer, error.to_string())),
                }
            }
        }

        let clock = Clock::for_thread_count(config.thread_count);
        let min_ms = measure_interleaved(1 + peers.len(), options.round_count, |index| {
            let Some((peer, renderers)) = index.checked_sub(1).map(|index| &mut peers[index]) else {
                set_active_peer(None)?;
                return clock.measure_ms(|| player.draw_frame());
            };
            set_active_peer(Some(*peer))?;
            clock.measure_ms(|| draw_passes(renderers))
        })?;

        report.scumble_ms = min_ms[0];
        for ((peer, mut renderers), &ms) in peers.into_iter().zip(&min_ms[1..]) {
            set_active_peer(Some(peer))?;
            let outputs = Vec::from_iter(renderers.iter_mut().map(|renderer| renderer.read_pixels()));
            let (actual, offscreen_outputs) = outputs.split_last().expect("the main canvas has a render pass");
            self.dump_output(options, peer.name(), actual)?;
            let offscreen_differences = (self.passes.iter().zip(offscreen_outputs))
                .filter_map(|(pass, actual)| Some(pass.expected.as_ref()?.compute_mean_difference(actual)));
            let difference = offscreen_differences.fold(expected.compute_mean_difference(actual), f64::max);
            report.peer_timings.push(PeerTiming { peer, ms, difference });
        }
        set_active_peer(None)
    }

    /// Creates the renderers of `peer`, and draws one frame.
    fn warm_up_peer(&self, peer: Peer, config: RenderConfig) -> Result<PassRenderers<'_>> {
        let renderers = self.passes.iter().map(|pass| peer.create_renderer(&pass.list, config));
        let mut renderers = renderers.collect::<Result<Vec<_>>>()?;
        draw_passes(&mut renderers)?;
        Ok(renderers)
    }

    fn dump_output(&self, options: &Options, renderer_name: &str, bitmap: &Bitmap) -> Result<()> {
        let Some(directory) = &options.dump_directory else { return Ok(()) };
        let Bitmap { width, height, ref pixels } = *bitmap;
        let pixmap = tiny_skia::PixmapRef::from_bytes(pixels.as_flattened(), width, height);
        let file = directory.join(format!("{}.{renderer_name}.png", self.scene.name.replace(['/', '\\'], "-")));
        std::fs::create_dir_all(directory)?;
        Ok(pixmap.ok_or_else(|| format!("cannot save a {width} x {height} canvas as PNG"))?.save_png(file)?)
    }
}

fn draw_passes(renderers: &mut PassRenderers) -> Result<()> {
    renderers.iter_mut().try_for_each(|renderer| renderer.draw_frame())
}

impl SceneReport {
    /// Keeps each renderer's minimum time. A peer that failed in only one of the reports keeps its time from the other.
    pub fn merge_timings(&mut self, other: &Self) {
        self.scumble_ms = self.scumble_ms.min(other.scumble_ms);
        for other_timing in &other.peer_timings {
            match self.peer_timings.iter_mut().find(|timing| timing.peer == other_timing.peer) {
                Some(timing) => timing.ms = timing.ms.min(other_timing.ms),
                None => self.peer_timings.push(*other_timing),
            }
        }
    }

    /// Returns scumble's speedup over the fastest of `baselines`.
    ///
    /// A baseline with mismatched output is ignored, unless all mismatch: then the fault may be scumble's.
    pub fn compute_speedup(&self, baselines: &[Peer]) -> Option<f64> {
        let timings = self.peer_timings.iter().filter(|timing| baselines.contains(&timing.peer));
        let matching_ms = timings.clone().filter(|timing| timing.is_match()).map(|timing| timing.ms).reduce(f64::min);
        Some(matching_ms.or_else(|| timings.map(|timing| timing.ms).reduce(f64::min))? / self.scumble_ms)
    }

    /// Formats scumble's time, and then that of each of `peers`.
    pub fn format_cells(&self, peers: impl Iterator<Item = Peer>) -> impl Iterator<Item = String> {
        let timings = peers.map(|peer| self.peer_timings.iter().find(|timing| timing.peer == peer));
        let cells = timings.map(|timing| timing.map(PeerTiming::to_string).unwrap_or_default());
        [format_number(self.scumble_ms)].into_iter().chain(cells)
    }
}

impl PeerTiming {
    fn is_match(self) -> bool {
        self.difference <= MAX_MATCHING_DIFFERENCE
    }
}

/// The time is in parentheses if the output does not match scumble's.
impl fmt::Display for PeerTiming {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ms = format_number(self.ms);
        if self.is_match() { write!(f, "{ms}") } else { write!(f, "({ms})") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_report(scumble_ms: f64, timings: &[(Peer, f64, f64)]) -> SceneReport {
        let peer_timings = timings.iter().map(|&(peer, ms, difference)| PeerTiming { peer, ms, difference }).collect();
        SceneReport { scumble_ms, peer_timings, ..SceneReport::default() }
    }

    #[test]
    fn mismatched_baseline_counts_only_if_all_mismatch() {
        let compute_speedup = |[blend2d, vello]: [f64; 2]| {
            let timings = [(Peer::Blend2d, 2.0, blend2d), (Peer::Vello, 3.0, vello), (Peer::TinySkia, 0.5, 0.0)];
            create_report(1.0, &timings).compute_speedup(&[Peer::Blend2d, Peer::Vello])
        };
        assert_eq!([[0.0, 0.0], [50.0, 0.0], [50.0, 50.0]].map(compute_speedup), [Some(2.0), Some(3.0), Some(2.0)]);
    }

    #[test]
    fn merge_adds_a_peer_that_failed_in_the_first_pass() {
        let mut report = create_report(1.0, &[(Peer::Vello, 5.0, 0.0)]);
        report.merge_timings(&create_report(2.0, &[(Peer::Blend2d, 3.0, 0.0), (Peer::Vello, 4.0, 0.0)]));
        assert!(report.format_cells([Peer::Blend2d, Peer::Vello].into_iter()).eq(["1.00", "3.00", "4.00"]));
    }
}
