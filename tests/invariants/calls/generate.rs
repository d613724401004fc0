//! Generation of calls from random bytes.

use super::input_generator::{InputGenerator, NumberRange};
use super::{Call, Paint};
use scumble::{CompositeOperation, FillRule, ImageSmoothingQuality, LineCap, LineJoin, Repetition};
use std::f64::consts::TAU;

/// Enough entropy for most call groups.
pub const CALL_GROUP_BYTE_COUNT: usize = 48;

/// Generates a few related calls, such as a path and its fill, for a canvas of `size`. `bytes` must not be empty.
pub fn generate_call_group(bytes: &[u8], number_range: NumberRange, size: (u32, u32)) -> Vec<Call> {
    InputGenerator { bytes, read_count: 0, number_range, size: [size.0.into(), size.1.into()] }.generate_call_group()
}

impl InputGenerator<'_> {
    fn generate_call_group(&mut self) -> Vec<Call> {
        match self.generate_index(32) {
            0..12 => vec![self.generate_state_change()],
            12..17 => self.generate_path_draw(|generator| Call::Fill(generator.choose_from(FillRule::ALL))),
            17..22 => [vec![self.generate_line_style()], self.generate_path_draw(|_| Call::Stroke)].concat(),
            22 => [
                vec![Call::Save],
                self.generate_path_draw(|generator| Call::Clip(generator.choose_from(FillRule::ALL))),
            ]
            .concat(),
            23..26 => vec![Call::Paint(self.generate_paint()), Call::FillRect(self.generate_rect())],
            26 => vec![Call::StrokeRect(self.generate_rect())],
            27 => vec![Call::ClearRect(self.generate_rect())],
            _ => vec![self.generate_other_call()],
        }
    }

    fn generate_state_change(&mut self) -> Call {
        match self.generate_index(20) {
            0 => Call::Save,
            1..3 => Call::Restore,
            3..5 => Call::Transform(self.generate_matrix()),
            5 => Call::ResetTransform,
            6..9 => Call::Operation(self.choose_from(CompositeOperation::ALL)),
            9 => Call::Operation(CompositeOperation::SourceOver),
            10 => Call::Alpha(self.generate_number(0.0, 2.0).min(1.0)),
            11 => Call::Smoothing((!self.is_one_in(3)).then(|| self.choose_from(ImageSmoothingQuality::ALL))),
            12 => self.generate_line_style(),
            13 if self.is_one_in(3) => Call::Dash { lengths: vec![], offset: 0.0 },
            13 => Call::Dash {
                lengths: self.generate_list(4, Self::generate_length),
                offset: self.generate_number(-40.0, 40.0),
            },
            14 => {
                let blur = if self.is_one_in(3) {
                    0.0
                } else {
                    self.generate_length().min(self.maybe_replace_with_extreme(40.0))
                };
                Call::Shadow {
                    color: self.generate_color(),
                    blur,
                    offset: [(); 2].map(|()| self.generate_number(-9.0, 9.0)),
                }
            }
            15 if self.is_one_in(2) => Call::Filter("none".into()),
            15 => Call::Filter(self.generate_list(3, Self::generate_filter_function).join(" ")),
            _ => Call::Paint(self.generate_paint()),
        }
    }

    fn generate_line_style(&mut self) -> Call {
        let cap = self.choose_from(LineCap::ALL);
        let join = self.choose_from(LineJoin::ALL);
        let width = if self.is_one_in(4) { self.generate_length() } else { self.generate_number(0.2, 6.0) };
        Call::LineStyle { width, cap, join, miter_limit: self.generate_number(0.5, 12.0) }
    }

    fn generate_filter_function(&mut self) -> String {
        let amount = self.generate_number(0.0, 2.0);
        let sigma = self.generate_number(0.0, 12.0);
        match self.generate_index(4) {
            0 => format!("blur({sigma:e}px)"),
            1 => format!(
                "drop-shadow({:e}px {:e}px {sigma:e}px teal)",
                self.generate_number(-9.0, 9.0),
                self.generate_length()
            ),
            2 => format!("hue-rotate({:e}rad)", self.generate_angle()),
            _ => {
                let names = ["brightness", "contrast", "grayscale", "invert", "opacity", "saturate", "sepia"];
                format!("{}({amount:e})", self.choose_from(&names))
            }
        }
    }

    fn generate_paint(&mut self) -> Paint {
        let generate_stops = |generator: &mut Self| {
            let max_count = generator.choose_from(&[2, 3, 5, 40]);
            let step_count = generator.choose_from(&[1.0, 4.0, 1e4]);
            generator.generate_list(max_count, |generator| {
                ((generator.generate_number(0.0, 1.0) * step_count).round() / step_count, generator.generate_color())
            })
        };
        let kind = self.generate_index(12);
        let [x0, y0] = self.generate_point();
        let [x1, y1] = self.generate_point();
        match kind {
            0..6 => Paint::Color(self.generate_color()),
            6 => Paint::Linear([x0, y0, x1, y1], generate_stops(self)),
            7 => Paint::Linear(self.choose_from(&[[x0, y0, x1, y0], [x0, y0, x0, y1]]), generate_stops(self)),
            8 => {
                let [x1, y1] = self.choose_from(&[[x0, y0], [x1, y1]]);
                Paint::Radial([x0, y0, self.generate_length(), x1, y1, self.generate_length()], generate_stops(self))
            }
            9 => Paint::Conic([self.generate_angle(), x0, y0], generate_stops(self)),
            _ => Paint::Pattern(self.choose_from(Repetition::ALL), self.generate_matrix()),
        }
    }

    /// A path and its draw. It sometimes extends the previous path, which may have been built under another transform.
    fn generate_path_draw(&mut self, generate_draw: impl FnOnce(&mut Self) -> Call) -> Vec<Call> {
        let start = if self.is_one_in(16) { vec![] } else { vec![Call::BeginPath] };
        let draw = generate_draw(self);
        [start, self.generate_path(), vec![draw]].concat()
    }

    fn generate_path(&mut self) -> Vec<Call> {
        let max_shape_count = self.choose_from(&[1, 1, 3]);
        self.generate_list(max_shape_count, Self::generate_shape).concat()
    }

    fn generate_shape(&mut self) -> Vec<Call> {
        let mut calls = match self.generate_index(16) {
            0..2 => vec![Call::Rect(self.generate_rect())],
            2 => vec![Call::RoundRect(self.generate_rect(), [(); 4].map(|()| self.generate_length()))],
            3..6 => {
                let center = self.generate_point();
                let radii = [self.generate_length(); 2];
                vec![Call::Ellipse { center, radii, rotation: 0.0, angles: [0.0, TAU], counterclockwise: false }]
            }
            6..8 => vec![Call::MoveTo(self.generate_point()), Call::LineTo(self.generate_point())],
            8..10 => self.generate_list(6, |generator| Call::LineTo(generator.generate_point())),
            10 => self.generate_list(120, |generator| Call::LineTo(generator.generate_point())),
            11 => {
                let [x, y] = self.generate_point();
                let step = self.generate_number(0.05, 2.0);
                let height = self.generate_length();
                let chart = (0..self.generate_index(200))
                    .map(|index| [x + index as f64 * step, y + f64::from(self.read_byte()) / 255.0 * height]);
                chart.map(Call::LineTo).collect()
            }
            _ => [vec![Call::MoveTo(self.generate_point())], self.generate_list(3, Self::generate_segment)].concat(),
        };
        calls.extend(self.is_one_in(3).then_some(Call::ClosePath));
        calls
    }

    fn generate_segment(&mut self) -> Call {
        let kind = self.generate_index(6);
        let [x1, y1] = self.generate_point();
        let [x2, y2] = self.generate_point();
        match kind {
            0 => Call::LineTo([x1, y1]),
            1 => Call::Quadratic([x1, y1, x2, y2]),
            2 => {
                let [x, y] = self.generate_point();
                Call::Bezier([x1, y1, x2, y2, x, y])
            }
            3 => Call::ArcTo([x1, y1, x2, y2, self.generate_length()]),
            _ => {
                let radius = self.generate_length();
                let radii = [radius, if kind == 4 { radius } else { self.generate_length() }];
                let rotation = self.generate_angle();
                let angles = [self.generate_angle(), self.generate_angle()];
                Call::Ellipse { center: [x1, y1], radii, rotation, angles, counterclockwise: self.is_one_in(2) }
            }
        }
    }

    fn generate_other_call(&mut self) -> Call {
        match self.generate_index(16) {
            0..2 => Call::DrawPath(self.generate_path(), self.generate_matrix()),
            2..5 => {
                let source = [-2.0, -2.0, 4.0, 4.0].map(|min| self.generate_number(min, min + 12.0).round());
                Call::DrawImage { is_test_image: true, source, target: self.generate_rect() }
            }
            5..7 => {
                Call::DrawImage { is_test_image: false, source: self.generate_rect(), target: self.generate_rect() }
            }
            7..10 => Call::Text {
                text: self.choose_from(&["Ag", "Wavy fjord, 1.5", "e\u{301}\u{5d0}\u{5d1} \u{1f600}", " "]),
                size: self.generate_length(),
                position: self.generate_point(),
                max_width: self.generate_number(10.0, 400.0),
                is_stroked: self.is_one_in(3),
            },
            // The bytes are read cyclically, so the nesting depth needs its own limit.
            10..12 if self.read_count < 4 * CALL_GROUP_BYTE_COUNT => {
                Call::Layer(self.generate_list(5, Self::generate_call_group).concat())
            }
            12 => Call::ReadPixel(self.generate_point()),
            13 => {
                // Image data as large as a canvas may be is valid, and takes a gigabyte.
                let [x, y, width, height] = self.generate_rect();
                let limit_size = |side: f64| if side.abs() < 32_768.0 { side % 1000.0 } else { side };
                Call::MovePixels([x, y, limit_size(width), limit_size(height)], self.generate_point())
            }
            14 if self.is_one_in(4) => Call::Reset,
            _ => Call::HitTest(self.generate_point()),
        }
    }
}
