//! The corners of a rounded rectangle.

use crate::error::{Error, Result};
use crate::geometry::{Vector, vector};
use crate::number::{Number, are_all_finite};

/// The radius of one corner, which may be elliptical.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Radius {
    /// The radius along the top or bottom side.
    pub x: f64,
    /// The radius along the left or right side.
    pub y: f64,
}

impl Radius {
    /// An elliptical radius. A plain number converts to a circular one.
    pub fn new(x: impl Number, y: impl Number) -> Self {
        Self { x: x.get(), y: y.get() }
    }
}

impl<N: Number> From<N> for Radius {
    fn from(radius: N) -> Self {
        Self::new(&radius, &radius)
    }
}

/// The last argument of `round_rect`: a number or a [`Radius`], or an array or slice of one to four of them.
///
/// A list reads as CSS's `border-radius` does, clockwise from the top left.
///
/// ```
/// let mut path = scumble::Path2D::new();
/// path.round_rect(0, 0, 80, 40, 8)?;
/// path.round_rect(0, 50, 80, 40, [8, 8, 0, 0])?;
/// path.round_rect(0, 100, 80, 40, scumble::Radius::new(20, 8))?;
/// # Ok::<(), scumble::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Radii {
    /// The first four entries of the list.
    entries: [Radius; 4],
    count: usize,
}

impl Radii {
    /// The radii of the four corners, scaled down as in CSS so that they do not overlap, or `None` if a browser would ignore the call.
    pub(super) fn fit_to_size(self, width: f64, height: f64) -> Result<Option<[Vector; 4]>> {
        let indices = match self.count {
            1 => [0, 0, 0, 0],
            2 => [0, 1, 0, 1],
            3 => [0, 1, 2, 1],
            4 => [0, 1, 2, 3],
            count => {
                return Err(Error::from_invalid_argument(format!(
                    "parameter `radii` must have 1 to 4 entries, got {count}"
                )));
            }
        };
        for Radius { x, y } in &self.entries[..self.count] {
            if !are_all_finite([*x, *y]) {
                return Ok(None);
            }
            validate_radius("radii", x.min(*y))?;
        }
        // Halved, so that the sum of two cannot overflow.
        let half_radii @ [a, b, c, d] = indices.map(|index| vector(self.entries[index].x, self.entries[index].y) / 2.0);
        let max_scales = [width / (a.x + b.x), height / (b.y + c.y), width / (c.x + d.x), height / (d.y + a.y)];
        let scale = max_scales.into_iter().fold(2.0, f64::min);
        Ok(Some(half_radii.map(|half| half * scale)))
    }
}

#[inline]
pub(super) fn validate_radius(parameter_name: &str, radius: f64) -> Result<()> {
    #[cold]
    fn create_error(parameter_name: &str, radius: f64) -> Error {
        Error::from_invalid_argument(format!("parameter `{parameter_name}` must not be negative, got {radius:?}"))
    }
    if radius < 0.0 { Err(create_error(parameter_name, radius)) } else { Ok(()) }
}

impl<N: Number> From<N> for Radii {
    fn from(radius: N) -> Self {
        Radius::from(radius).into()
    }
}

impl From<Radius> for Radii {
    fn from(radius: Radius) -> Self {
        Self { entries: [radius; 4], count: 1 }
    }
}

impl<R: Into<Radius> + Copy> From<&[R]> for Radii {
    fn from(radii: &[R]) -> Self {
        let entries =
            std::array::from_fn(|index| radii.get(index).map_or_else(Radius::default, |&radius| radius.into()));
        Self { entries, count: radii.len() }
    }
}

impl<R: Into<Radius> + Copy, const COUNT: usize> From<[R; COUNT]> for Radii {
    fn from(radii: [R; COUNT]) -> Self {
        radii.as_slice().into()
    }
}
