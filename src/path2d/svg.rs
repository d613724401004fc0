//! SVG path data, by the grammar of SVG 2, "Paths".

use super::svg_scanner::PathDataScanner;
use crate::geometry::{EllipticalArc, Path, Point, Vector, clamp_coordinates, point, rotate_quarter_turn, vector};
use std::f64::consts::TAU;

/// An arc with a smaller sweep, in radians, becomes a line: its center is too distant to locate it precisely.
const MIN_ARC_SWEEP: f64 = 1e-9;

/// Returns the path up to the last complete command before the first error, as the standard requires.
pub(super) fn parse_path_data(text: &str) -> Path {
    let mut parser = PathDataParser {
        scanner: PathDataScanner::new(text),
        path: Path::default(),
        implicit_command: None,
        cubic_control: None,
        quadratic_control: None,
    };
    while parser.parse_command().is_some() {}
    parser.path
}

struct PathDataParser<'a> {
    scanner: PathDataScanner<'a>,
    path: Path,
    /// The command that applies to arguments without a command letter.
    implicit_command: Option<u8>,
    /// The control points that `S` and `T` reflect, if the previous command was a Bézier of the same degree.
    cubic_control: Option<Point>,
    quadratic_control: Option<Point>,
}

impl PathDataParser<'_> {
    /// Adds one command to the path. Returns `None`, and adds nothing, at an error or at the end of the text.
    fn parse_command(&mut self) -> Option<()> {
        let Self { scanner, path, .. } = self;
        let command = scanner.read_command().or(self.implicit_command)?;
        if path.is_empty() && !matches!(command, b'M' | b'm') {
            return None;
        }
        self.implicit_command = match command {
            b'M' => Some(b'L'),
            b'm' => Some(b'l'),
            b'Z' | b'z' => None,
            _ => Some(command),
        };
        let current = path.get_current_point().unwrap_or_default();
        let origin = if command.is_ascii_lowercase() { current } else { Point::zero() };
        let read_point = |scanner: &mut PathDataScanner<'_>| {
            Some(clamp_coordinates(origin + vector(scanner.read_number()?, scanner.read_number()?)))
        };
        let reflect_control = |control: Option<Point>| control.map_or(current, |control| current + (current - control));
        let smooth_cubic_control = reflect_control(self.cubic_control.take());
        let smooth_quadratic_control = reflect_control(self.quadratic_control.take());
        match command.to_ascii_uppercase() {
            b'M' => path.move_to(read_point(scanner)?),
            b'L' => path.line_to(read_point(scanner)?),
            b'H' => path.line_to(point(origin.x + scanner.read_number()?, current.y)),
            b'V' => path.line_to(point(current.x, origin.y + scanner.read_number()?)),
            letter @ (b'C' | b'S') => {
                let first_control = if letter == b'C' { read_point(scanner)? } else { smooth_cubic_control };
                let second_control = *self.cubic_control.insert(read_point(scanner)?);
                path.cubic_to(first_control, second_control, read_point(scanner)?);
            }
            letter @ (b'Q' | b'T') => {
                let control = if letter == b'Q' { read_point(scanner)? } else { smooth_quadratic_control };
                path.quadratic_to(*self.quadratic_control.insert(control), read_point(scanner)?);
            }
            b'A' => {
                let radii = vector(scanner.read_number()?, scanner.read_number()?).abs();
                let rotation = scanner.read_number()?.to_radians();
                let is_large = scanner.read_flag()?;
                let is_clockwise = scanner.read_flag()?;
                let to = read_point(scanner)?;
                match convert_endpoint_arc(current, to, radii, rotation, is_large, is_clockwise) {
                    Some(arc) => path.add_arc(arc),
                    None => path.line_to(to),
                }
            }
            b'Z' => path.close(),
            _ => return None,
        }
        Some(())
    }
}

/// Converts an arc from endpoint to center parameterization. Returns `None` where the standard requires a line.
fn convert_endpoint_arc(
    from: Point,
    to: Point,
    radii: Vector,
    rotation: f64,
    is_large: bool,
    is_clockwise: bool,
) -> Option<EllipticalArc> {
    let x_axis = Vector::from(rotation.sin_cos()).yx();
    let y_axis = rotate_quarter_turn(x_axis);
    // Work in the space where the ellipse is a unit circle.
    let half_chord = (to - from) / 2.0;
    let half_chord = vector(half_chord.dot(x_axis) / radii.x, half_chord.dot(y_axis) / radii.y);
    let half_length = half_chord.x.hypot(half_chord.y);
    let chord_direction = half_chord / half_length;
    // Radii that are too small to span the endpoints are scaled up.
    let radii = radii * half_length.max(1.0);
    let half_sweep_sin = half_length.min(1.0);
    let half_sweep_cos = (1.0 - half_sweep_sin * half_sweep_sin).sqrt() * if is_large { -1.0 } else { 1.0 };
    let rotate_forward = |radius: Vector| rotate_quarter_turn(radius) * if is_clockwise { 1.0 } else { -1.0 };
    let start_radius = -chord_direction * half_sweep_sin - rotate_forward(chord_direction) * half_sweep_cos;
    let to_path_space = |radius: Vector| x_axis * (radius.x * radii.x) + y_axis * (radius.y * radii.y);
    let center = from - to_path_space(start_radius);
    let sweep = (2.0 * half_sweep_sin.atan2(half_sweep_cos)).min(TAU);
    let v = to_path_space(rotate_forward(start_radius));
    (center.is_finite() && sweep > MIN_ARC_SWEEP).then_some(EllipticalArc { from, center, v, sweep, to })
}

#[cfg(test)]
mod tests {
    use super::parse_path_data;

    #[track_caller]
    fn assert_same_path(text: &str, expected_text: &str) {
        let [actual, expected] = [text, expected_text].map(|text| format!("{:?}", parse_path_data(text).as_slice()));
        assert_eq!(actual, expected, "for {text:?}");
    }

    #[test]
    fn every_separator_is_accepted_between_arguments() {
        let expected = "M10 60A50 40 5 1 0 110 60L3 4L5 6";
        assert_eq!(parse_path_data(expected).as_slice().point_count(), 6);
        for separator in [" ", "\t", "\n", "\x0c", "\r\n", ",", " ,", ", ", "\x0c,\t"] {
            assert_same_path(&"M10|60A50|40|5|1|0|110|60L3|4|5|6".replace('|', separator), expected);
        }
        assert_same_path("\x0c M\x0c10 60\nA\t50 40 5 1 0 110 60,L3 4 , L5 6 ", expected);
    }

    #[test]
    fn compact_numbers_and_flags_need_no_separator() {
        assert_same_path("M.5.25-1-2+3e1-.4E+1 5e-1.5", "M0.5 0.25L-1 -2L30 -4L0.5 0.5");
        assert_same_path("M1 1a5 5 0 0110 0 5 5 0 10-.5.5", "M1 1A5 5 0 0 1 11 1A5 5 0 1 0 10.5 1.5");
        assert_same_path("M1 1a-5-5 0 0110 0", "M1 1A5 5 0 0 1 11 1");
    }

    #[test]
    fn relative_and_smooth_commands_follow_the_current_point() {
        assert_same_path("m1 2 3 4h1 1v2zl1 1zm1 1h1", "M1 2L4 6L5 6L6 6L6 8ZL2 3ZM2 3L3 3");
        assert_same_path("M0 0q1 2 3 0t3 0s1 1 2 0 1 1 2 0", "M0 0Q1 2 3 0Q5 -2 6 0C6 0 7 1 8 0C9 -1 9 1 10 0");
    }

    #[test]
    fn parsing_stops_at_the_first_error() {
        let errors = ["L5", "L5,,6", "L,5 6", "h5.", "h5.e1", "h- 5", "h1e999", "\x0bh5", "é", "x5", "a1 1 0 2 1 5 5"];
        for error in errors {
            assert_same_path(&format!("M1 2L3 4{error}M7 8h9"), "M1 2L3 4");
        }
        assert_same_path("M1 2h3z 4 5", "M1 2h3z");
        assert_same_path("M1 2h3z,M4 5", "M1 2h3z");
        assert_same_path("M1 2h3em", "M1 2h3");
        for text in ["", "L1 2", "z", "1 2", ",M1 2", "M1"] {
            assert!(parse_path_data(text).is_empty(), "for {text:?}");
        }
    }
}
