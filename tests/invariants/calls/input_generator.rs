//! Generation of argument values from random bytes.

use std::f64::consts::{FRAC_PI_2, TAU};

/// The range of numbers in the arguments of calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberRange {
    /// Valid numbers, on or near the canvas.
    Ordinary,
    /// The same, but one in six is an arbitrary `f64`.
    Any,
}

/// Values at the limits of numeric types and algorithms.
const BOUNDARY_VALUES: [f64; 20] = [
    0.0,
    5e-324,
    f64::MIN_POSITIVE,
    1e-160,
    1e-45,
    1e-9,
    1e-3,
    4096.0,
    32_768.0,
    1e6,
    16_777_217.0,
    2_147_483_648.0,
    1e15,
    9.3e18,
    3.5e38,
    1e100,
    1e300,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
];

pub(super) struct InputGenerator<'a> {
    /// The entropy source. It is read cyclically, with a different offset added in each cycle.
    pub bytes: &'a [u8],
    pub read_count: usize,
    pub number_range: NumberRange,
    /// The size of the canvas.
    pub size: [f64; 2],
}

impl InputGenerator<'_> {
    pub fn read_byte(&mut self) -> u8 {
        let cycle = self.read_count / self.bytes.len();
        let index = self.read_count % self.bytes.len();
        self.read_count += 1;
        self.bytes[index].wrapping_add((cycle as u8).wrapping_mul(self.bytes[(index + cycle) % self.bytes.len()] | 1))
    }

    pub fn generate_index(&mut self, count: usize) -> usize {
        usize::from(self.read_byte()) % count
    }

    pub fn is_one_in(&mut self, count: usize) -> bool {
        self.generate_index(count) == count - 1
    }

    pub fn choose_from<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.generate_index(choices.len())]
    }

    /// Generates 1 to `max_count` values.
    pub fn generate_list<T>(&mut self, max_count: usize, mut generate: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..=self.generate_index(max_count)).map(|_| generate(self)).collect()
    }

    fn generate_fraction(&mut self) -> f64 {
        f64::from(u16::from_le_bytes([self.read_byte(), self.read_byte()])) / 65536.0
    }

    /// Returns `ordinary`, or under [`NumberRange::Any`] sometimes an extreme value.
    pub fn maybe_replace_with_extreme(&mut self, ordinary: f64) -> f64 {
        if self.number_range == NumberRange::Ordinary || !self.is_one_in(6) {
            return ordinary;
        }
        let magnitude = match self.generate_index(4) {
            0 => 10f64.powf(self.generate_fraction() * 632.0 - 324.0),
            1 => 10f64.powf(self.generate_fraction() * 30.0 - 12.0),
            _ => self.choose_from(&BOUNDARY_VALUES),
        };
        magnitude * self.choose_from(&[1.0, 1.0, -1.0])
    }

    pub fn generate_number(&mut self, min: f64, max: f64) -> f64 {
        let value = min + self.generate_fraction() * (max - min);
        self.maybe_replace_with_extreme(value)
    }

    /// Often on the grid of pixels or of half pixels, where edges coincide and fast paths apply.
    fn generate_coordinate(&mut self, min: f64, max: f64) -> f64 {
        let value = min + self.generate_fraction() * (max - min);
        let grid = self.choose_from(&[8.0, 1.0, 0.5, 1e-3, 1e-3]);
        self.maybe_replace_with_extreme((value / grid).ceil() * grid)
    }

    pub fn generate_point(&mut self) -> [f64; 2] {
        self.size.map(|side| self.generate_coordinate(-0.2 * side - 2.0, 1.2 * side + 2.0))
    }

    /// A positive length, as likely to be tiny as to span the canvas.
    pub fn generate_length(&mut self) -> f64 {
        let max = self.choose_from(&[2.0, 8.0, 30.0, self.size[0].max(self.size[1])]);
        self.generate_coordinate(0.1, max)
    }

    pub fn generate_rect(&mut self) -> [f64; 4] {
        let [x, y] = self.generate_point();
        let [right, bottom] = self.generate_point();
        match self.generate_index(8) {
            0 => [0.0, 0.0, self.size[0], self.size[1]],
            1..4 => [x, y, self.generate_length(), self.generate_length()],
            _ => [x, y, right - x, bottom - y],
        }
    }

    pub fn generate_angle(&mut self) -> f64 {
        if self.is_one_in(3) { f64::from(self.read_byte() % 5) * FRAC_PI_2 } else { self.generate_number(-TAU, TAU) }
    }

    pub fn generate_color(&mut self) -> [u8; 4] {
        let [red, green, blue, alpha] = [(); 4].map(|()| self.read_byte());
        [red, green, blue, self.choose_from(&[255, 255, 255, alpha, alpha, alpha, alpha, 0])]
    }

    /// A translation, or a scale, rotation or shear about the center of the canvas.
    pub fn generate_matrix(&mut self) -> [f64; 6] {
        let scale = self.generate_number(0.5, 2.0);
        let (sin, cos) = self.generate_angle().sin_cos();
        let [a, b, c, d] = match self.generate_index(6) {
            0 => return [1.0, 0.0, 0.0, 1.0, self.generate_coordinate(-9.0, 9.0), self.generate_coordinate(-9.0, 9.0)],
            1 => [scale, 0.0, 0.0, scale],
            2 => [scale, 0.0, 0.0, self.generate_number(0.5, 2.0) * self.choose_from(&[1.0, -1.0])],
            3 => [0.0, scale, -scale, 0.0],
            4 => [cos, sin, -sin, cos],
            _ => [
                scale,
                self.generate_number(-0.5, 0.5),
                self.generate_number(-0.5, 0.5),
                self.maybe_replace_with_extreme(1.0),
            ],
        };
        let [x, y] = if self.number_range == NumberRange::Any && self.is_one_in(2) {
            [0.0; 2]
        } else {
            self.size.map(|side| side / 2.0)
        };
        [a, b, c, d, x - a * x - c * y, y - b * x - d * y]
    }
}
