//! Gradients in user space.

use super::ramp::{ColorRamp, ColorStop};
use super::subdivision::{Interpolation, MAX_SUBDIVISION_COUNT};
use crate::error::{Error, Result};
use crate::geometry::{Point, point};
use crate::number::Number;
use crate::style::{Color, ColorInterpolationMethod, ColorSpace, HueInterpolationMethod};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Colours interpolated along a line, between two circles or around a point.
///
/// Its coordinates are transformed by the context's transform at the time of the draw. It is a value that is cheap to
/// clone, so adding a stop does not affect a style that it was assigned to earlier: assign it again.
///
/// ```
/// let mut sky = scumble::Gradient::linear(0, 0, 0, 100)?;
/// sky.add_color_stop(0, "navy".parse()?)?;
/// sky.add_color_stop(1, "skyblue".parse()?)?;
/// # Ok::<(), scumble::Error>(())
/// ```
#[doc(alias = "CanvasGradient")]
#[derive(Clone)]
pub struct Gradient(Arc<GradientData>);

struct GradientData {
    geometry: GradientGeometry,
    /// In insertion order.
    stops: Vec<ColorStop>,
    /// The stops whose color is not in a legacy sRGB syntax, by index.
    unclipped_colors: Vec<(usize, Color)>,
    has_opaque_stops: bool,
    /// `None` selects the method from the syntax of the stops.
    method: Option<ColorInterpolationMethod>,
    hue_method: HueInterpolationMethod,
    /// The color space of `ramp`.
    output_space: ColorSpace,
    /// A copy whose `output_space` is Display P3, made by the first draw on such a canvas.
    display_p3_copy: OnceLock<Gradient>,
    /// Built by the first thread that shades a pixel.
    ramp: OnceLock<ColorRamp>,
}

/// A gradient's data is only cloned to be changed, which invalidates the ramp.
impl Clone for GradientData {
    fn clone(&self) -> Self {
        Self {
            stops: self.stops.clone(),
            unclipped_colors: self.unclipped_colors.clone(),
            display_p3_copy: OnceLock::new(),
            ramp: OnceLock::new(),
            ..*self
        }
    }
}

/// The positions of the offsets from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GradientGeometry {
    Linear { start: Point, end: Point },
    Radial { start: Point, start_radius: f64, end: Point, end_radius: f64 },
    Conic { angle: f64, center: Point },
}

impl Gradient {
    /// A gradient from `(x0, y0)` to `(x1, y1)`. If they are the same point, it paints nothing.
    ///
    /// # Errors
    /// If a parameter is not finite.
    pub fn linear(x0: impl Number, y0: impl Number, x1: impl Number, y1: impl Number) -> Result<Self> {
        let [x0, y0, x1, y1] = check_finite(&["x0", "y0", "x1", "y1"], [x0.get(), y0.get(), x1.get(), y1.get()])?;
        Ok(Self::new(GradientGeometry::Linear { start: point(x0, y0), end: point(x1, y1) }))
    }

    /// A gradient from the circle of radius `r0` centred at `(x0, y0)` to the circle of radius `r1` centred at `(x1, y1)`.
    ///
    /// Unless one circle is inside the other, it paints only the cone that is tangent to both.
    ///
    /// # Errors
    /// If a parameter is not finite, or a radius is negative.
    pub fn radial(
        x0: impl Number,
        y0: impl Number,
        r0: impl Number,
        x1: impl Number,
        y1: impl Number,
        r1: impl Number,
    ) -> Result<Self> {
        let values = [x0.get(), y0.get(), r0.get(), x1.get(), y1.get(), r1.get()];
        let [x0, y0, r0, x1, y1, r1] = check_finite(&["x0", "y0", "r0", "x1", "y1", "r1"], values)?;
        for (name, radius) in [("r0", r0), ("r1", r1)] {
            if radius < 0.0 {
                return Err(create_parameter_error(name, "must not be negative", radius));
            }
        }
        Ok(Self::new(GradientGeometry::Radial {
            start: point(x0, y0),
            start_radius: r0,
            end: point(x1, y1),
            end_radius: r1,
        }))
    }

    /// A gradient that sweeps clockwise around `(x, y)`, from `start_angle` radians from the x axis.
    ///
    /// # Errors
    /// If a parameter is not finite.
    pub fn conic(start_angle: impl Number, x: impl Number, y: impl Number) -> Result<Self> {
        let [angle, x, y] = check_finite(&["start_angle", "x", "y"], [start_angle.get(), x.get(), y.get()])?;
        Ok(Self::new(GradientGeometry::Conic { angle, center: point(x, y) }))
    }

    fn new(geometry: GradientGeometry) -> Self {
        Self(Arc::new(GradientData {
            geometry,
            stops: Vec::new(),
            unclipped_colors: Vec::new(),
            has_opaque_stops: true,
            method: None,
            hue_method: HueInterpolationMethod::Shorter,
            output_space: ColorSpace::Srgb,
            display_p3_copy: OnceLock::new(),
            ramp: OnceLock::new(),
        }))
    }

    /// Adds a colour stop at `offset`, from 0 at the start to 1 at the end. Two stops at one offset make a hard edge.
    ///
    /// As in browsers, colour and alpha are interpolated separately, so a fade to `transparent` passes through grey.
    ///
    /// # Errors
    /// If `offset` is not between 0 and 1.
    #[doc(alias = "addColorStop")]
    pub fn add_color_stop(&mut self, offset: impl Number, color: Color) -> Result<()> {
        self.push_stop(offset.get(), color)
    }

    fn push_stop(&mut self, offset: f64, color: Color) -> Result<()> {
        if !(0.0..=1.0).contains(&offset) {
            return Err(create_parameter_error("offset", "must be between 0 and 1", offset));
        }
        let rgba = color.to_rgba8();
        let data = self.get_data_mut();
        if !color.is_legacy() {
            data.unclipped_colors.push((data.stops.len(), color));
        }
        // Negative zero would sort before zero.
        data.stops.push(ColorStop { offset: offset.abs(), rgba });
        data.has_opaque_stops &= rgba[3] == u8::MAX;
        Ok(())
    }

    /// The color space in which the stops are interpolated.
    ///
    /// Until one is set, it is sRGB, or Oklab if a stop uses a newer syntax such as `oklch()` or `color-mix()`.
    #[doc(alias = "colorInterpolationMethod")]
    pub fn color_interpolation_method(&self) -> ColorInterpolationMethod {
        match self.0.method {
            Some(method) => method,
            None if self.0.unclipped_colors.is_empty() => ColorInterpolationMethod::Srgb,
            None => ColorInterpolationMethod::Oklab,
        }
    }

    /// Sets the color space in which the stops are interpolated. Colors are clipped to the canvas's gamut afterwards.
    ///
    /// ```
    /// let mut rainbow = scumble::Gradient::linear(0.5, 0, 90.5, 0)?;
    /// rainbow.add_color_stop(0, "red".parse()?)?;
    /// rainbow.add_color_stop(1, "red".parse()?)?;
    /// rainbow.set_color_interpolation_method("hsl".parse()?);
    /// rainbow.set_hue_interpolation_method("longer".parse()?);
    ///
    /// let mut ctx = scumble::Context::new(90, 1)?;
    /// ctx.fill_style = rainbow.into();
    /// ctx.fill_rect(0, 0, 90, 1);
    /// assert_eq!(ctx.pixel(45, 0), [0, 255, 255, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    pub fn set_color_interpolation_method(&mut self, method: ColorInterpolationMethod) {
        self.get_data_mut().method = Some(method);
    }

    /// The direction around the hue circle, in a color space that has a hue. Initially the shorter arc.
    #[doc(alias = "hueInterpolationMethod")]
    pub fn hue_interpolation_method(&self) -> HueInterpolationMethod {
        self.0.hue_method
    }

    /// Sets the direction around the hue circle. It has no effect in a color space without a hue.
    pub fn set_hue_interpolation_method(&mut self, method: HueInterpolationMethod) {
        self.get_data_mut().hue_method = method;
    }

    /// Discards the values that were derived from the data.
    fn get_data_mut(&mut self) -> &mut GradientData {
        let data = Arc::make_mut(&mut self.0);
        data.ramp.take();
        data.display_p3_copy.take();
        data
    }

    /// The same gradient, with its ramp in `output_space`.
    #[inline]
    pub(crate) fn as_encoded(&self, output_space: ColorSpace) -> &Self {
        match output_space {
            ColorSpace::Srgb => self,
            ColorSpace::DisplayP3 => self
                .0
                .display_p3_copy
                .get_or_init(|| Self(Arc::new(GradientData { output_space, ..(*self.0).clone() }))),
        }
    }

    pub(crate) fn geometry(&self) -> GradientGeometry {
        self.0.geometry
    }

    pub(crate) fn has_stops(&self) -> bool {
        !self.0.stops.is_empty()
    }

    pub(crate) fn has_opaque_stops(&self) -> bool {
        self.0.has_opaque_stops
    }

    /// An upper bound on its heap size once it has been drawn.
    pub(crate) fn get_max_byte_count(&self) -> usize {
        let GradientData { stops, unclipped_colors, .. } = &*self.0;
        let subdivision_count = if self.needs_subdivision() { MAX_SUBDIVISION_COUNT } else { 1 };
        size_of_val(&stops[..])
            + size_of_val(&unclipped_colors[..])
            + ColorRamp::get_max_byte_count(stops.len() * subdivision_count)
    }

    /// The gradient must have a stop.
    pub(crate) fn get_ramp(&self) -> &ColorRamp {
        self.0.ramp.get_or_init(|| self.build_ramp())
    }

    fn needs_subdivision(&self) -> bool {
        self.color_interpolation_method() != ColorInterpolationMethod::Srgb
            || !self.0.unclipped_colors.is_empty()
            || self.0.output_space != ColorSpace::Srgb
    }

    fn build_ramp(&self) -> ColorRamp {
        let GradientData { ref stops, ref unclipped_colors, hue_method, output_space, .. } = *self.0;
        if !self.needs_subdivision() {
            return ColorRamp::new(stops);
        }
        let mut stops: Vec<_> = stops.iter().map(|stop| (stop.offset, Color::from(stop.rgba))).collect();
        for &(index, color) in unclipped_colors {
            stops[index].1 = color;
        }
        let interpolation = Interpolation { method: self.color_interpolation_method(), hue_method, output_space };
        ColorRamp::new(&interpolation.subdivide_stops(stops))
    }
}

fn check_finite<const N: usize>(names: &[&str; N], values: [f64; N]) -> Result<[f64; N]> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(create_parameter_error(names[index], "must be finite", values[index])),
        None => Ok(values),
    }
}

#[cold]
fn create_parameter_error(name: &str, requirement: &str, value: f64) -> Error {
    Error::from_invalid_argument(format!("gradient parameter `{name}` {requirement}, got {value:?}"))
}

/// Two gradients are equal when one is an unchanged clone of the other, as objects are in JavaScript.
impl PartialEq for Gradient {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Gradient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gradient").field("geometry", &self.0.geometry).field("stops", &self.0.stops).finish()
    }
}
