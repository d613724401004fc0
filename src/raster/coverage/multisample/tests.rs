//! The worked example of `docs/rasterizer.md`, and each way to resolve an ambiguous pixel.

use super::*;
use crate::geometry::{PixelRect, point};
use crate::raster::coverage::OutlineBand;
use crate::raster::coverage::scan::{AmbiguousPixelBuffer, FragmentGenerator};
use crate::raster::coverage::test_support::*;
use crate::simd::dispatch;
use fearless_simd::Level;

const BOUNDS: PixelRect = PixelRect::new(0, 0, 8, 4);
/// The tests examine the pixel in column 5 of row 1.
const POSITION: [usize; 2] = [5, 1];
const PIXEL_INDEX: usize = POSITION[1] * 8 + POSITION[0];

fn create_rect(left: f64, top: f64, right: f64, bottom: f64) -> Polygon {
    vec![point(left, top), point(left, bottom), point(right, bottom), point(right, top)]
}

fn rasterize_pixel(polygons: &[Polygon], rule: FillRule) -> u8 {
    rasterize_chunks(Level::new(), &[create_outlines(polygons, rule, BOUNDS)], BOUNDS)[PIXEL_INDEX]
}

/// The state of the pixel after the sweep.
#[derive(Debug, PartialEq)]
struct SweptPixel {
    /// The four words of each fragment.
    fragments: Vec<[u32; 4]>,
    /// The number of samples that each fragment affects.
    sample_counts: Vec<u32>,
    coverage: u8,
    counter_width: Option<CounterWidth>,
}

fn sweep_pixel<S: Simd>(simd: S, polygons: &[Polygon]) -> SweptPixel {
    use bytemuck::cast;
    let outlines = create_outlines(polygons, FillRule::NonZero, BOUNDS);
    let mut fragments = vec![];
    let mut sample_counts = vec![];
    let mut cells = Cells::default();
    cells.reserve_blocks(BOUNDS);
    let band = OutlineBand::new(&outlines, 0, BOUNDS);
    FragmentGenerator::default().emit_fragments(simd, band, &mut std::iter::empty(), &mut |batch| {
        cells.add_fragments(batch);
        for (index, &cell) in batch.cell_indices.iter().enumerate().filter(|(_, cell)| cell.to_position() == POSITION) {
            let code = batch.sample_mask_codes[index];
            fragments.push([
                cast(cell),
                cast(batch.winding_deltas[index]),
                cast(batch.overlap_scores[index]),
                cast(code),
            ]);
            sample_counts.push(code.to_sample_mask(&HALF_PLANE_MASKS).count_ones());
        }
    });
    let mut output = CoverageBuffer::default();
    let mut ambiguous_pixels = AmbiguousPixelBuffer::default();
    cells.sweep(simd, BOUNDS, FillRule::NonZero, &mut output, &mut ambiguous_pixels);
    let pixels = ambiguous_pixels.get(0..ambiguous_pixels.len);
    let is_ambiguous = pixels.cell_indices.iter().any(|cell| cell.to_position() == POSITION);
    let counter_width = is_ambiguous.then(|| CounterWidth::from_pixels(pixels));
    SweptPixel { fragments, sample_counts, coverage: copy_to_mask(&output, BOUNDS)[PIXEL_INDEX], counter_width }
}

#[test]
fn the_worked_example_has_the_documented_values() {
    let polygon_a = vec![point(5.0, 0.5), point(6.5, 3.5), point(7.5, 3.5), point(7.5, 0.5)];
    let polygon_b = create_rect(0.5, 1.75, 7.5, 3.5);
    let fragment_a = [0x0000_0111, 0x2000_0001, 0x0000_8032, 0x02eb_4000];
    let fragment_b = [0x0000_0111, 0x1000_0000, 0x0000_7ff8, 0x0010_30b0];
    let one = [polygon_a.clone()];
    let both = [polygon_a, polygon_b];
    for_each_simd_level!(simd => {
        let expected = SweptPixel { fragments: vec![fragment_a], sample_counts: vec![33], coverage: 128, counter_width: None };
        assert_eq!(sweep_pixel(simd, &one), expected);
        let expected = SweptPixel {
            fragments: vec![fragment_a, fragment_b],
            sample_counts: vec![33, 16],
            coverage: 191,
            counter_width: Some(CounterWidth::I8),
        };
        assert_eq!(sweep_pixel(simd, &both), expected);
    });
    assert_eq!(compute_exact_coverage(&both, FillRule::NonZero, BOUNDS)[PIXEL_INDEX].round(), 171.0);
    assert_eq!(rasterize_pixel(&both, FillRule::NonZero), 175);
}

#[test]
fn coincident_edges_have_exact_coverage_at_every_counter_width() {
    // The largest count also overflows the fragment buffer, so the fragments are regenerated.
    for (count, counter_width) in [(3, CounterWidth::I8), (201, CounterWidth::I16), (33_001, CounterWidth::I32)] {
        let polygons = vec![create_rect(5.75, 0.5, 6.5, 2.5); count];
        let swept = dispatch!(Level::new(), simd => sweep_pixel(simd, &polygons));
        assert_eq!(swept.counter_width, Some(counter_width));
        assert_eq!(rasterize_pixel(&polygons, FillRule::NonZero), 64, "{count} copies");
    }
}

#[test]
fn coincident_edges_are_more_precise_than_the_samples() {
    // 0.305 * 255 = 78, whereas 19 and 20 samples give 76 and 80.
    let polygons = vec![create_rect(5.695, 0.5, 7.5, 3.5); 2];
    assert_eq!(rasterize_pixel(&polygons, FillRule::NonZero), 78);
    assert_eq!(rasterize_pixel(&polygons, FillRule::EvenOdd), 0);
}

#[test]
fn disjoint_passes_retain_the_area_sum() {
    let polygons = [create_rect(5.1, 0.5, 5.205, 3.5), create_rect(5.6, 0.5, 5.8, 3.5)];
    assert!(dispatch!(Level::new(), simd => sweep_pixel(simd, &polygons)).counter_width.is_some());
    assert_eq!(rasterize_pixel(&polygons, FillRule::NonZero), 78);
}

#[test]
fn a_sliver_between_samples_is_counted_once() {
    // Its coverage is 1.8. The area sum of 8 copies is 14.
    let polygons = vec![create_rect(5.993, 0.5, 7.5, 3.5); 8];
    assert_eq!(rasterize_pixel(&polygons, FillRule::NonZero), 2);
}
