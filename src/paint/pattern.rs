//! Patterns in user space.

use crate::error::Result;
use crate::geometry::Matrix;
use crate::style::keywords;
use crate::surface::Image;
use std::sync::Arc;

keywords! {
    /// The directions in which a pattern repeats. Elsewhere it is transparent.
    pub enum Repetition as "a repetition" {
        /// Both directions. Also parsed from the empty string.
        #[default]
        Repeat = "repeat" | "",
        /// Horizontally.
        RepeatX = "repeat-x",
        /// Vertically.
        RepeatY = "repeat-y",
        /// Neither direction.
        NoRepeat = "no-repeat",
    }
}

/// An image to fill or stroke with, whose top left corner is at the origin.
///
/// It is a value that is cheap to clone, so setting its transform does not affect a style that it was assigned to
/// earlier: assign it again.
///
/// ```
/// use scumble::{Image, ImageData, Matrix, Pattern, Repetition};
///
/// let stripe = ImageData::from_vec(2, 1, vec![255, 0, 0, 255, 255, 255, 255, 255])?;
/// let mut stripes = Pattern::new(&Image::from(&stripe), Repetition::Repeat)?;
/// stripes.set_transform(Matrix::IDENTITY.rotate(0.5).scale(8, 8));
/// # Ok::<(), scumble::Error>(())
/// ```
#[doc(alias = "CanvasPattern")]
#[derive(Clone, Debug)]
pub struct Pattern(Arc<PatternData>);

#[derive(Clone, Debug)]
struct PatternData {
    image: Image,
    repetition: Repetition,
    transform: Matrix,
}

impl Pattern {
    /// A pattern of `image`.
    ///
    /// # Errors
    /// If the image is the snapshot of a canvas with no width or height.
    pub fn new(image: &Image, repetition: Repetition) -> Result<Self> {
        image.check_not_empty()?;
        Ok(Self(Arc::new(PatternData { image: image.clone(), repetition, transform: Matrix::IDENTITY })))
    }

    /// Sets the transform of the image, which is applied before the context's. A non-finite `transform` is ignored.
    #[doc(alias = "setTransform")]
    pub fn set_transform(&mut self, transform: Matrix) {
        if transform.is_finite() {
            Arc::make_mut(&mut self.0).transform = transform;
        }
    }

    pub(crate) fn image(&self) -> &Image {
        &self.0.image
    }

    pub(crate) fn repetition(&self) -> Repetition {
        self.0.repetition
    }

    pub(crate) fn transform(&self) -> Matrix {
        self.0.transform
    }
}

/// Two patterns are equal when one is an unchanged clone of the other, as objects are in JavaScript.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
