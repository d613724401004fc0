//! A drawing looks the same in any units, and at any distance from the origin.

use crate::calls::{Call, NumberRange, Paint};
use crate::support::{PixelBuffer, create_seeded_config, generate_calls};
use proptest::prelude::*;

const SIZE: (u32, u32) = (60, 50);

/// The equivalent of `call` with its lengths multiplied by `factor`, or `None` if there is none.
fn scale_lengths(call: &Call, factor: f64) -> Option<Vec<Call>> {
    let mut call = call.clone();
    let lengths: Vec<&mut f64> = match &mut call {
        Call::ResetTransform | Call::Reset => return Some(vec![call, create_scale_call(factor.recip())]),
        Call::Transform([.., e, f]) => vec![e, f],
        Call::Paint(Paint::Conic([_, x, y], _)) => vec![x, y],
        Call::Paint(Paint::Radial(values, _) | Paint::Pattern(_, values)) | Call::Bezier(values) => {
            values.iter_mut().collect()
        }
        Call::Paint(Paint::Linear(values, _))
        | Call::Quadratic(values)
        | Call::Rect(values)
        | Call::FillRect(values)
        | Call::StrokeRect(values)
        | Call::ClearRect(values)
        | Call::DrawImage { target: values, .. } => values.iter_mut().collect(),
        Call::MoveTo(values) | Call::LineTo(values) => values.iter_mut().collect(),
        Call::ArcTo(values) => values.iter_mut().collect(),
        Call::RoundRect(rect, radii) => rect.iter_mut().chain(radii).collect(),
        Call::Ellipse { center, radii, .. } => center.iter_mut().chain(radii).collect(),
        Call::LineStyle { width, .. } => vec![width],
        Call::Dash { lengths, offset } => lengths.iter_mut().chain([offset]).collect(),
        Call::DrawPath(..) | Call::Text { .. } | Call::Layer(_) => return None,
        _ => vec![],
    };
    lengths.into_iter().for_each(|length| *length *= factor);
    Some(vec![call])
}

fn create_scale_call(factor: f64) -> Call {
    Call::Transform([factor, 0.0, 0.0, factor, 0.0, 0.0])
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    /// A power of two scales exactly, so only an overflow or an absolute threshold can change the output.
    #[test]
    fn output_is_independent_of_units(
        calls in generate_calls(NumberRange::Ordinary, SIZE, 12),
        exponent in prop_oneof![-60..60, -980..980],
    ) {
        let line_style = Call::LineStyle { width: 1.0, cap: Default::default(), join: Default::default(), miter_limit: 10.0 };
        let calls = [Call::ResetTransform, line_style].into_iter().chain(calls).filter(|call| !matches!(call, Call::Reset));
        let calls: Vec<_> = calls.collect();
        let [unscaled, scaled] = [1.0, 2f64.powi(exponent)].map(|factor| {
            let calls: Vec<_> = calls.iter().filter_map(|call| scale_lengths(call, factor)).flatten().collect();
            PixelBuffer::from_calls(&calls, SIZE)
        });
        prop_assert_eq!(unscaled.find_difference(&scaled, 2), None);
    }
}

super::coverage_tests! {
    shapes_distant_from_the_origin: super::LARGE, |ctx, distance| {
        ctx.translate(-distance, distance);
        ctx.set_line_width(10);
        ctx.arc(distance + 50.0, 50.0 - distance, 35, 0, 3)?;
        ctx.arc(distance + 50.0, 50.0 - distance, 35, 3, 7)?;
        ctx.stroke();
        ctx.begin_path();
        ctx.round_rect(distance + 30.0, 30.0 - distance, 40, 40, 20)?;
        ctx.fill();
    } => |x, y| super::distance_from_center(x, y) < 20.0 || super::is_in_range(super::distance_from_center(x, y), 30, 40);

    path_in_huge_or_tiny_units: &[1e-140, 1e-39, 1e39, 1e90], |ctx, unit| {
        let mut path = scumble::Path2D::new();
        path.arc(50.0 * unit, 50.0 * unit, 30.0 * unit, 0, std::f64::consts::PI)?;
        path.arc_to(20.0 * unit, 20.0 * unit, 50.0 * unit, 20.0 * unit, 30.0 * unit)?;
        path.arc_to(80.0 * unit, 20.0 * unit, 80.0 * unit, 50.0 * unit, 30.0 * unit)?;
        ctx.scale(unit.recip(), unit.recip());
        ctx.fill_path(&path);
    } => |x, y| super::distance_from_center(x, y) < 30.0;

    axes_in_very_different_units: &[1e5, 1e10, 1e39, 1e90], |ctx, scale| {
        ctx.scale(scale, scale.recip());
        ctx.ellipse(50.0 / scale, 50.0 * scale, 30.0 / scale, 30.0 * scale, 0, 0, 7)?;
        ctx.fill();
    } => |x, y| super::distance_from_center(x, y) < 30.0;

    singular_transform_draws_nothing: &[0.0, 1.0, 1e300], |ctx, size| {
        ctx.transform(size, size, size, size, 50, 50);
        ctx.fill_rect(-20, -20, 40, 40);
        ctx.stroke_rect(-20, -20, 40, 40);
    } => |_, _| false;
}
