//! `bench accuracy`: each renderer's edge error.

use crate::backend::{Peer, RenderConfig, Renderer};
use crate::lower::lower_scene;
use crate::options::Options;
use crate::table::Table;
use scene::Result;
use scene::edges::{Case, ErrorSummary, Group, generate_shape_kinds};

/// The error of each edge pixel, for each renderer.
type RendererErrors = Vec<Vec<f64>>;

pub fn run_accuracy(options: &Options) -> Result<()> {
    let names = ["scumble"].into_iter().chain(options.peers.iter().copied().map(Peer::name));
    let table = Table::new("1/255: mean / 99th percentile / max", names.map(|name| format!("{name:>17}")));
    let mut rows: Vec<(Group, RendererErrors)> = vec![];
    for kind in generate_shape_kinds(options.seed).filter(|kind| options.is_selected(kind.name)) {
        let name = kind.name;
        let group = kind.group;
        let mut errors = vec![vec![]; 1 + options.peers.len()];
        kind.into_cases().try_for_each(|case| measure_case(&case, options, &mut errors))?;
        table.print_row(name, errors.iter().map(|errors| ErrorSummary::from_errors(errors.clone()).to_string()));
        rows.push((group, errors));
    }
    for group_rows in rows.chunk_by(|a, b| a.0 == b.0) {
        let collect_errors = |index: usize| group_rows.iter().flat_map(|(_, errors)| &errors[index]).copied().collect();
        let cells = (0..=options.peers.len()).map(|index| ErrorSummary::from_errors(collect_errors(index)).to_string());
        table.print_row(format!("**all {:?}**", group_rows[0].0).to_lowercase(), cells);
    }
    Ok(())
}

fn measure_case(case: &Case, options: &Options, errors: &mut RendererErrors) -> Result<()> {
    let passes = lower_scene(&case.scene)?;
    let config = RenderConfig { thread_count: 1, ..options.to_render_config() };
    let mut renderers: Vec<Box<dyn Renderer>> = vec![Box::new(config.create_player(&case.scene)?)];
    for peer in &options.peers {
        renderers.push(peer.create_renderer(&passes[0].list, config)?);
    }
    for (mut renderer, errors) in renderers.into_iter().zip(errors) {
        renderer.draw_frame()?;
        errors.extend(case.compute_edge_errors(&renderer.read_pixels()));
    }
    Ok(())
}
