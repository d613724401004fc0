//! Rendered pixels, and their comparison with a reference image.

use crate::Result;
use png::{ColorType, Transformations};
use scumble::PixelView;
use std::io::Cursor;
use std::path::Path;

/// The maximum mean absolute error per channel.
const MAX_MEAN_ERROR: f64 = 1.5;
/// Pairs of an error threshold, and the maximum percentage of pixels that may exceed it in any channel.
const OUTLIER_LIMITS: [(u8, f64); 2] = [(32, 1.0), (64, 0.15)];

/// Premultiplied RGBA pixels, row by row.
#[derive(Clone, PartialEq, Eq)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// Reads a PNG file.
    ///
    /// # Errors
    /// If `file` is unreadable or corrupt.
    pub fn open(file: &Path) -> Result<Self> {
        let bitmap = std::fs::read(file).map_err(Into::into).and_then(|bytes| Self::from_png(&bytes));
        Ok(bitmap.map_err(|error| format!("{}: {error}", file.display()))?)
    }

    /// Decodes a PNG without scumble, so that a bug in its decoder cannot mask one in its encoder.
    ///
    /// # Errors
    /// If `bytes` is corrupt.
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().ok_or("the decoded PNG size overflows usize")?];
        let info = reader.next_frame(&mut bytes)?;
        let premultiply = |[r, g, b, a]: [u8; 4]| {
            let [r, g, b] = [r, g, b].map(|channel| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8);
            [r, g, b, a]
        };
        let pixels = match info.color_type {
            ColorType::GrayscaleAlpha => bytes.as_chunks().0.iter().map(|&[v, a]| premultiply([v, v, v, a])).collect(),
            _ => bytes.as_chunks().0.iter().copied().map(premultiply).collect(),
        };
        Ok(Self { width: info.width, height: info.height, pixels })
    }

    /// Crops to the first `height` rows.
    #[must_use]
    pub fn crop_to_height(mut self, height: u32) -> Self {
        self.height = self.height.min(height);
        self.pixels.truncate(self.width as usize * self.height as usize);
        self
    }

    /// Compares with a browser's output. The limits tolerate other antialiasing, but not a missing label or shadow.
    ///
    /// # Errors
    /// If the sizes differ, or the error exceeds a limit.
    pub fn compare_with_reference(&self, reference: &Self) -> Result<()> {
        let actual_size = (self.width, self.height);
        let expected_size = (reference.width, reference.height);
        if actual_size != expected_size {
            return Err(format!("image size: expected {expected_size:?}, got {actual_size:?}").into());
        }
        let pixel_count = self.pixels.len() as f64;
        let mean = self.iter_channel_errors(reference).flatten().map(f64::from).sum::<f64>() / (pixel_count * 4.0);
        if mean > MAX_MEAN_ERROR {
            return Err(format!("mean channel error {mean:.2} exceeds the limit of {MAX_MEAN_ERROR}").into());
        }
        for (threshold, max_percentage) in OUTLIER_LIMITS {
            let outlier_count =
                self.iter_channel_errors(reference).filter(|pixel| pixel.iter().any(|&e| e > threshold)).count();
            let percentage = outlier_count as f64 * 100.0 / pixel_count;
            if percentage > max_percentage {
                return Err(format!(
                    "{percentage:.3}% of pixels have an error above {threshold}; the limit is {max_percentage}%"
                )
                .into());
            }
        }
        Ok(())
    }

    /// The mean absolute difference per channel, over the pixels that are not transparent in both images.
    pub fn compute_mean_difference(&self, other: &Self) -> f64 {
        let visible_count = self.pixels.iter().zip(&other.pixels).filter(|(a, b)| a[3] != 0 || b[3] != 0).count();
        self.iter_channel_errors(other).flatten().map(f64::from).sum::<f64>() / (visible_count.max(1) * 4) as f64
    }

    fn iter_channel_errors(&self, other: &Self) -> impl Iterator<Item = [u8; 4]> {
        self.pixels.iter().zip(&other.pixels).map(|(a, b)| [0, 1, 2, 3].map(|i| a[i].abs_diff(b[i])))
    }
}

impl From<PixelView<'_>> for Bitmap {
    fn from(view: PixelView<'_>) -> Self {
        let pixels = view.rows().flat_map(|row| row.as_chunks().0).copied().collect();
        Self { width: view.width(), height: view.height(), pixels }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether 10,000 black pixels still match after the red channel of `pixel_count` of them is set to `red`.
    fn is_match(pixel_count: usize, red: u8) -> bool {
        let black = Bitmap { width: 100, height: 100, pixels: vec![[0, 0, 0, 255]; 10_000] };
        let mut bitmap = black.clone();
        bitmap.pixels[..pixel_count].fill([red, 0, 0, 255]);
        bitmap.compare_with_reference(&black).is_ok()
    }

    #[test]
    fn comparison_fails_just_above_each_limit() {
        assert!(is_match(10_000, 6) && !is_match(10_000, 7));
        assert!(is_match(100, 33) && is_match(101, 32) && !is_match(101, 33));
        assert!(is_match(15, 65) && is_match(16, 64) && !is_match(16, 65));
    }
}
