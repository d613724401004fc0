//! The positions of the sample points in a pixel.

use crate::raster::coverage::scan::encoding::{LINE_ANGLE_COUNT, LINE_OFFSET_COUNT, SAMPLE_COUNT};

/// An N-rooks pattern: sample `n` is at the center of row `n` and of this column of a 64 x 64 grid. Simulated annealing
/// reduced its half-plane discrepancy, the difference between the sample count on one side of a line and 64 times the
/// area there. That is 0.6 on average, within 2 for 98% of lines, and below 3.8 for all.
const SAMPLE_COLUMNS: [u8; SAMPLE_COUNT] = [
    36, 60, 25, 8, 18, 47, 2, 55, 31, 12, 39, 23, 50, 59, 44, 10, 26, 3, 33, 54, 21, 41, 62, 16, 5, 30, 53, 43, 11, 35,
    1, 49, 24, 58, 14, 40, 20, 32, 7, 52, 28, 63, 15, 46, 38, 56, 9, 0, 27, 19, 42, 51, 34, 61, 4, 13, 22, 48, 37, 6,
    57, 17, 29, 45,
];

/// The samples to the right of each quantized line, indexed by `angle * LINE_OFFSET_COUNT + offset`.
pub(super) static HALF_PLANE_MASKS: [u64; LINE_ANGLE_COUNT * LINE_OFFSET_COUNT] = {
    const VERTICAL: usize = LINE_ANGLE_COUNT / 2;
    let mut masks = [0; _];
    let mut angle = 0;
    while angle < LINE_ANGLE_COUNT {
        let first_index = angle * LINE_OFFSET_COUNT;
        let slant = angle.abs_diff(VERTICAL);
        // Assign each sample to the last line on its left. Coordinates are in half subpixels.
        let mut sample = 0;
        while sample < SAMPLE_COUNT {
            let x = SAMPLE_COLUMNS[sample] as usize * 2 + 1;
            let y = sample * 2 + 1;
            let diagonal_x_at_y = if angle < VERTICAL { 2 * SAMPLE_COUNT - y } else { y };
            let intersection_x = ((VERTICAL - slant) * x + slant * diagonal_x_at_y) / VERTICAL;
            masks[first_index + intersection_x / 2] |= 1 << sample;
            sample += 1;
        }
        // It is also to the right of all lines before that one.
        let mut offset = LINE_OFFSET_COUNT - 1;
        while offset > 0 {
            masks[first_index + offset - 1] |= masks[first_index + offset];
            offset -= 1;
        }
        angle += 1;
    }
    masks
};

#[cfg(test)]
mod tests {
    use super::*;

    /// The samples in a unit square that is centered on the origin.
    fn list_samples() -> [[f64; 2]; SAMPLE_COUNT] {
        std::array::from_fn(|row| [SAMPLE_COLUMNS[row].into(), row as f64].map(|index| (index + 0.5) / 64.0 - 0.5))
    }

    /// The area of that square where `normal . point < distance`.
    fn compute_half_plane_area(normal: [f64; 2], distance: f64) -> f64 {
        let long = normal[0].abs().max(normal[1].abs());
        let short = normal[0].abs().min(normal[1].abs());
        let depth = ((long + short) / 2.0 - distance.abs()).max(0.0);
        let smaller_area =
            if depth < short { depth * depth / (2.0 * long * short) } else { (depth - short / 2.0) / long };
        if distance < 0.0 { smaller_area } else { 1.0 - smaller_area }
    }

    #[test]
    fn each_column_has_one_sample() {
        let mut columns = SAMPLE_COLUMNS;
        columns.sort_unstable();
        assert!(columns.into_iter().eq(0..64));
    }

    #[test]
    fn max_discrepancy_is_within_the_stated_bound() {
        // The maximum is on a line through two samples, or on one whose chord has a sample as its midpoint. Such a
        // chord cuts off a corner or is parallel to an axis, so these normals cover all lines.
        let samples = list_samples();
        let mut normals = vec![[1.0, 0.0], [0.0, 1.0]];
        for (index, [x, y]) in samples.into_iter().enumerate() {
            normals.extend(samples[..index].iter().map(|[other_x, other_y]| [other_y - y, x - other_x]));
            normals.push([(0.5 - y.abs()).copysign(x), (0.5 - x.abs()).copysign(y)]);
        }
        let mut discrepancy: f64 = 0.0;
        for normal in normals {
            let mut distances = samples.map(|[x, y]| normal[0] * x + normal[1] * y);
            distances.sort_by(f64::total_cmp);
            for (count_before, distance) in distances.into_iter().enumerate() {
                let error = count_before as f64 - compute_half_plane_area(normal, distance) * 64.0;
                discrepancy = discrepancy.max(error.abs()).max((error + 1.0).abs());
            }
        }
        assert!(discrepancy < 3.8, "discrepancy is {discrepancy} samples");
    }

    #[test]
    fn typical_discrepancy_is_within_the_stated_bounds() {
        let samples = list_samples();
        let mut errors = vec![];
        for degrees in 0..180 {
            let normal: [f64; 2] = (f64::from(degrees) + 0.5).to_radians().sin_cos().into();
            for step in -32..32 {
                let distance = (f64::from(step) + 0.5) / 64.0 * (normal[0].abs() + normal[1].abs());
                let count = samples.iter().filter(|[x, y]| normal[0] * x + normal[1] * y < distance).count();
                errors.push((count as f64 - compute_half_plane_area(normal, distance) * 64.0).abs());
            }
        }
        let mean = errors.iter().sum::<f64>() / errors.len() as f64;
        let outlier_percentage =
            errors.iter().filter(|&&error| error > 2.0).count() as f64 * 100.0 / errors.len() as f64;
        assert!(mean <= 0.6 && outlier_percentage <= 2.0, "mean is {mean}, and {outlier_percentage}% exceed 2");
    }

    #[test]
    fn masks_hold_the_samples_to_the_right_of_each_line() {
        let samples = list_samples();
        for (index, mask) in HALF_PLANE_MASKS.into_iter().enumerate() {
            let dx = 1.0 - (index / LINE_OFFSET_COUNT) as f64 / 16.0;
            let dy = 1.0 - dx.abs();
            let line_x = (index % LINE_OFFSET_COUNT) as f64 / 64.0 - 0.5;
            let line_y = if dx > 0.0 { -line_x } else { line_x };
            for (sample, [x, y]) in samples.into_iter().enumerate() {
                let is_right = (x - line_x) * dy - (y - line_y) * dx >= 0.0;
                assert_eq!(mask >> sample & 1 == 1, is_right, "sample {sample} of line {index}");
            }
        }
    }
}
