//! Conversions from lyon's paths.

use crate::Path2D;
use lyon_path::{Event, Path, PathSlice};

impl From<PathSlice<'_>> for Path2D {
    fn from(events: PathSlice<'_>) -> Self {
        let mut path = Self::new();
        for event in events {
            match event {
                Event::Begin { at } => path.move_to(at.x, at.y),
                Event::Line { to, .. } => path.line_to(to.x, to.y),
                Event::Quadratic { ctrl, to, .. } => path.quadratic_curve_to(ctrl.x, ctrl.y, to.x, to.y),
                Event::Cubic { ctrl1, ctrl2, to, .. } => {
                    path.bezier_curve_to(ctrl1.x, ctrl1.y, ctrl2.x, ctrl2.y, to.x, to.y);
                }
                Event::End { close: true, .. } => path.close_path(),
                Event::End { close: false, .. } => {}
            }
        }
        path
    }
}

impl From<&Path> for Path2D {
    fn from(path: &Path) -> Self {
        path.as_slice().into()
    }
}
