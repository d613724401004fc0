//! Color glyphs (COLR paint graphs and PNG bitmaps) as backend calls.

use super::color_line::BrushConverter;
use super::{Backend, ClipHandle, Compositing, Draw, Geometry};
use crate::geometry::{Bounds, Matrix, Path, point};
use crate::paint::{ImageSmoothingQuality, Style};
use crate::style::{Color, CompositeOperation, FillRule};
use crate::surface::{Image, ImageData};
use crate::text::{ColorGlyph, Outline, convert_extents_to_ems, create_units_to_ems_transform};
use skrifa::font::glyph::bitmap::{BitmapGlyph, Pixels};
use skrifa::font::glyph::color::{Brush, CompositeMode, PaintSink};
use skrifa::raw::types::{self, BoundingBox};
use skrifa::{Font, GlyphId};

/// The maximum side of a bitmap glyph, in pixels. Real fonts use up to 256.
const MAX_BITMAP_SIDE: u32 = 2048;
/// The maximum nesting of a glyph's layers. Real fonts use about six.
const MAX_LAYER_DEPTH: usize = 16;

/// Draws `glyph` on `backend`, which must be transparent within `bounds`. Returns `None` if the font is corrupt.
///
/// `transform` maps ems to device space. `foreground` is for the parts that take the text's color.
pub(crate) fn draw_color_glyph(
    backend: &mut dyn Backend,
    ColorGlyph { font, id, .. }: &ColorGlyph,
    transform: &Matrix,
    foreground: Color,
    bounds: Bounds,
) -> Option<()> {
    if let Some(paint_graph) = font.color_glyphs().get(*id) {
        let mut painter = GlyphPainter {
            backend,
            font,
            brush_converter: BrushConverter::new(font, foreground),
            bounds,
            transform: *transform * create_units_to_ems_transform(font),
            saved_transforms: Vec::new(),
            clip: ClipHandle::ROOT,
            saved_clips: Vec::new(),
            layer_depth: 0,
        };
        return paint_graph.paint(&mut painter).ok();
    }
    let bitmap = font.bitmap_strikes().select_bitmap(*id, Some(transform.compute_max_scale() as f32))?;
    let image = &decode_bitmap(&bitmap)?;
    let source = image.surface().bounds().to_bounds();
    let target = convert_extents_to_ems(font, bitmap.extents());
    let transform = &transform
        .translate(target.min.x, target.min.y)
        .scale(target.width() / source.width(), target.height() / source.height());
    transform.inverse()?;
    backend.draw(&Draw {
        geometry: &Geometry::Image { image, source, transform },
        style: &Style::default(),
        transform,
        smoothing: Some(ImageSmoothingQuality::High),
        compositing: Compositing::from_clip(ClipHandle::ROOT),
        effects: None,
    });
    Some(())
}

/// `Image::from_bytes` belongs to the `formats` feature, which may be off.
fn decode_bitmap(bitmap: &BitmapGlyph<'_>) -> Option<Image> {
    let Pixels::Png(bytes) = bitmap.pixels() else { return None };
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader =
        decoder.read_info().ok().filter(|png| png.info().width.max(png.info().height) <= MAX_BITMAP_SIDE)?;
    let mut samples = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut samples).ok()?;
    let mut data = ImageData::new(frame.width, frame.height).ok()?;
    for (rgba, pixel) in
        data.data_mut().as_chunks_mut().0.iter_mut().zip(samples.chunks_exact(frame.color_type.samples()))
    {
        *rgba = match *pixel {
            [gray, alpha] => [gray, gray, gray, alpha],
            [red, green, blue, alpha] => [red, green, blue, alpha],
            _ => return None,
        };
    }
    Some(Image::from(&data))
}

/// Traverses a COLR paint graph, whose transforms, clips and layers are properly nested.
struct GlyphPainter<'a> {
    backend: &'a mut dyn Backend,
    font: &'a Font,
    brush_converter: BrushConverter<'a>,
    /// The region that an unbounded fill must cover, in device space.
    bounds: Bounds,
    /// From font units to device space.
    transform: Matrix,
    saved_transforms: Vec<Matrix>,
    clip: ClipHandle,
    saved_clips: Vec<ClipHandle>,
    /// Layers past [`MAX_LAYER_DEPTH`] are counted but not pushed, so their content goes to the enclosing layer.
    layer_depth: usize,
}

impl GlyphPainter<'_> {
    /// A glyph's outline in device space.
    fn read_outline(&self, glyph: GlyphId) -> Path {
        let mut outline = Outline::read(self.font, glyph);
        outline.transform(&(self.transform * create_units_to_ems_transform(self.font).inverse().unwrap_or_default()));
        outline.into_path()
    }

    fn push_clip_path(&mut self, path: &Path) {
        self.saved_clips.push(self.clip);
        self.clip = self.backend.intersect_clip(self.clip, path, &Matrix::IDENTITY, FillRule::NonZero);
    }

    /// `path` is in device space, and `brush_transform` maps `brush` to it.
    fn fill_path(&mut self, path: &Path, brush: &Brush<'_>, brush_transform: Matrix) {
        if let Some(inverse) = brush_transform.inverse()
            && let Some(bounds) = path.bounds()
            && let Some((style, style_transform)) =
                self.brush_converter.convert_brush(brush, inverse.map_bounds(bounds))
        {
            self.backend.draw(&Draw {
                geometry: &Geometry::Fill { path, transform: &Matrix::IDENTITY, rule: FillRule::NonZero },
                style: &style,
                transform: &(brush_transform * style_transform),
                smoothing: None,
                compositing: Compositing::from_clip(self.clip),
                effects: None,
            });
        }
    }
}

impl PaintSink for GlyphPainter<'_> {
    fn push_transform(&mut self, transform: types::Matrix<f32>) {
        self.saved_transforms.push(self.transform);
        self.transform = self.transform * to_matrix(transform);
    }

    fn pop_transform(&mut self) {
        self.transform = self.saved_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip_path(&self.read_outline(glyph));
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox<f32>) {
        let mut path = Path::default();
        path.rect(Bounds::new(point(x_min, y_min).to_f64(), point(x_max, y_max).to_f64()), &self.transform);
        self.push_clip_path(&path);
    }

    fn pop_clip(&mut self) {
        self.clip = self.saved_clips.pop().unwrap_or(self.clip);
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let mut path = Path::default();
        path.rect(self.bounds, &Matrix::IDENTITY);
        self.fill_path(&path, &brush, self.transform);
    }

    fn fill_glyph(&mut self, glyph: GlyphId, brush_transform: Option<types::Matrix<f32>>, brush: Brush<'_>) {
        let brush_transform = self.transform * brush_transform.map(to_matrix).unwrap_or_default();
        self.fill_path(&self.read_outline(glyph), &brush, brush_transform);
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        self.layer_depth += 1;
        if self.layer_depth <= MAX_LAYER_DEPTH {
            self.saved_clips.push(self.clip);
            self.clip = self.backend.push_layer(to_compositing(mode, self.clip), None);
        }
    }

    fn pop_layer_with_mode(&mut self, _mode: CompositeMode) {
        if (1..=MAX_LAYER_DEPTH).contains(&self.layer_depth) {
            self.backend.pop_layer(true);
            self.pop_clip();
        }
        self.layer_depth = self.layer_depth.saturating_sub(1);
    }
}

fn to_matrix(types::Matrix { xx, yx, xy, yy, dx, dy }: types::Matrix<f32>) -> Matrix {
    Matrix::new(xx, yx, xy, yy, dx, dy)
}

fn to_compositing(mode: CompositeMode, clip: ClipHandle) -> Compositing {
    use CompositeOperation::*;
    // In the order of the COLR format's numbers.
    #[rustfmt::skip]
    const OPERATIONS_FROM_SOURCE_OVER: [CompositeOperation; 25] = [
        SourceOver, DestinationOver, SourceIn, DestinationIn, SourceOut, DestinationOut, SourceAtop, DestinationAtop,
        Xor, Lighter, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight, Difference,
        Exclusion, Multiply, Hue, Saturation, Color, Luminosity,
    ];
    let listed_operation = (mode as usize)
        .checked_sub(CompositeMode::SrcOver as usize)
        .and_then(|index| OPERATIONS_FROM_SOURCE_OVER.get(index));
    let (operation, alpha) = match (mode, listed_operation) {
        (_, Some(&operation)) => (operation, 1.0),
        (CompositeMode::Src, _) => (Copy, 1.0),
        (CompositeMode::Clear, _) => (Copy, 0.0),
        // `Dest` and unknown modes leave the destination unchanged.
        _ => (SourceOver, 0.0),
    };
    Compositing { operation, alpha, clip }
}
