//! Maps each JavaScript signature of each method to an [`Action`].

use crate::arguments::Argument::{self, Flag, Json, Matrix, Ref, Text};
use crate::arguments::{Arguments, Object, parse_numbers, parse_radii};
use crate::options::{get_dictionary, parse_image_data_settings};
use crate::{Action, Id, ImageDataSource, ImagePlacement, NewPaint, PathCall, Query, QueryAssertion, Result};
use scumble::{FillRule, Radius};

pub(crate) fn resolve_canvas_call(method: &str, arguments: &Arguments) -> Result<Action> {
    let new_paint = |paint| Action::NewPaint(Box::new(paint));
    let new_image_data = |source| Action::NewImageData(Box::new(source));
    let draw_image = |image: &Object, placement| -> Result<_> {
        Ok(Action::DrawImage(image.to_image_source()?, Box::new(placement)))
    };
    let (leading, numbers, trailing) = arguments.as_slices();
    let takes_path = matches!(method, "fill" | "stroke" | "clip" | "isPointInPath" | "isPointInStroke");
    let (path, leading) = match leading {
        [Ref(Object::Path(id)), rest @ ..] if takes_path => (Some(*id), rest),
        _ => (None, leading),
    };
    Ok(match (method, leading, numbers, trailing) {
        ("save", [], [], []) => Action::Save,
        ("restore", [], [], []) => Action::Restore,
        ("reset", [], [], []) => Action::Reset,
        ("beginLayer", [] | [Json(_)], [], []) => get_dictionary(leading, &[]).map(|_| Action::BeginLayer)?,
        ("endLayer", [], [], []) => Action::EndLayer,
        ("getContextAttributes", [], [], []) => Query::ContextAttributes.into(),
        ("translate", [], &[x, y], []) => Action::Translate([x, y]),
        ("scale", [], &[x, y], []) => Action::Scale([x, y]),
        ("rotate", [], &[angle], []) => Action::Rotate(angle),
        ("transform", [], &[a, b, c, d, e, f], []) => Action::Transform([a, b, c, d, e, f]),
        ("setTransform", [], &[a, b, c, d, e, f], []) => Action::SetTransform([a, b, c, d, e, f]),
        ("setTransform", &[Matrix(matrix)], [], []) => Action::SetTransformMatrix(matrix),
        ("setTransform" | "resetTransform", [], [], []) => Action::ResetTransform,
        ("setLineDash", [Json(dashes)], [], []) => Action::SetLineDash(parse_numbers(dashes)?.into()),
        ("beginPath", [], [], []) => Action::BeginPath,
        ("fill", [] | [Text(_)], [], []) => Action::Fill(path, parse_fill_rule(leading)?),
        ("stroke", [], [], []) => Action::Stroke(path),
        ("clip", [] | [Text(_)], [], []) => Action::Clip(path, parse_fill_rule(leading)?),
        ("fillRect", [], &[x, y, w, h], []) => Action::FillRect([x, y, w, h]),
        ("strokeRect", [], &[x, y, w, h], []) => Action::StrokeRect([x, y, w, h]),
        ("clearRect", [], &[x, y, w, h], []) => Action::ClearRect([x, y, w, h]),
        #[cfg(feature = "text")]
        ("fillText" | "strokeText", &[Text(text)], &[x, y] | &[x, y, _], []) => {
            let target = if method == "fillText" { crate::PaintTarget::Fill } else { crate::PaintTarget::Stroke };
            let max_width = numbers.get(2).copied();
            Action::Text(Box::new(crate::TextCall { target, text: text.into(), position: [x, y], max_width }))
        }
        ("drawImage", [Ref(image)], &[x, y], []) => draw_image(image, ImagePlacement::Positioned([x, y]))?,
        ("drawImage", [Ref(image)], &[x, y, w, h], []) => draw_image(image, ImagePlacement::Sized([x, y, w, h]))?,
        ("drawImage", [Ref(image)], &[sx, sy, sw, sh, x, y, w, h], []) => {
            draw_image(image, ImagePlacement::Cropped([sx, sy, sw, sh], [x, y, w, h]))?
        }
        ("putImageData", [Ref(Object::ImageData(id))], &[x, y], []) => Action::PutImageData(*id, [x, y], None),
        ("putImageData", [Ref(Object::ImageData(id))], &[x, y, left, top, w, h], []) => {
            Action::PutImageData(*id, [x, y], Some(Box::new([left, top, w, h])))
        }
        ("createLinearGradient", [], &[x0, y0, x1, y1], []) => new_paint(NewPaint::Linear([x0, y0, x1, y1])),
        ("createRadialGradient", [], &[x0, y0, r0, x1, y1, r1], []) => {
            new_paint(NewPaint::Radial([x0, y0, r0, x1, y1, r1]))
        }
        ("createConicGradient", [], &[angle, x, y], []) => new_paint(NewPaint::Conic([angle, x, y])),
        ("createPattern", [Ref(image), Text(repetition)], [], []) => {
            new_paint(NewPaint::Pattern(image.to_image_source()?, repetition.parse()?))
        }
        ("getImageData", [], &[x, y, w, h], [] | [Json(_)]) => {
            new_image_data(ImageDataSource::CanvasRect([x, y, w, h], parse_image_data_settings(trailing)?))
        }
        ("createImageData", [], &[w, h], [] | [Json(_)]) => {
            new_image_data(ImageDataSource::Blank([w, h], parse_image_data_settings(trailing)?))
        }
        ("createImageData", [Ref(Object::ImageData(id))], [], []) => new_image_data(ImageDataSource::BlankLike(*id)),
        ("getLineDash", [], [], []) => Query::LineDash.into(),
        ("getTransform", [], [], []) => Query::Transform.into(),
        ("isPointInPath", [], &[x, y], [] | [Text(_)]) => {
            Query::IsPointInPath(path, [x, y], parse_fill_rule(trailing)?).into()
        }
        ("isPointInStroke", [], &[x, y], []) => Query::IsPointInStroke(path, [x, y]).into(),
        #[cfg(feature = "text")]
        ("measureText", &[Text(text)], [], []) => Query::MeasureText(text.into()).into(),
        _ => Action::PathCall(parse_path_call(method, arguments)?),
    })
}

pub(crate) fn resolve_path_call(id: Id, method: &str, arguments: &Arguments) -> Result<Action> {
    Ok(match (method, arguments.as_slices()) {
        ("addPath", ([Ref(Object::Path(other))], [], [])) => Action::AddPath(id, *other, None),
        ("addPath", ([Ref(Object::Path(other)), Matrix(matrix)], [], [])) => {
            Action::AddPath(id, *other, Some(Box::new(*matrix)))
        }
        _ => Action::ExtendPath(id, vec![parse_path_call(method, arguments)?]),
    })
}

pub(crate) fn resolve_paint_call(id: Id, method: &str, arguments: &Arguments) -> Result<Action> {
    Ok(match (method, arguments.as_slices()) {
        ("addColorStop", ([], &[offset], [Text(color)])) => Action::AddColorStop(id, offset, color.parse()?),
        ("setTransform", (&[Matrix(matrix)], [], [])) => Action::SetPatternTransform(id, Box::new(matrix)),
        ("setTransform", ([], [], [])) => Action::SetPatternTransform(id, Box::default()),
        _ => return Err(arguments.to_signature_error(method)),
    })
}

impl From<Query> for Action {
    fn from(query: Query) -> Self {
        Self::Query(Box::new(QueryAssertion { query, expectation: None }))
    }
}

fn parse_path_call(method: &str, arguments: &Arguments) -> Result<PathCall> {
    let ([], numbers, trailing) = arguments.as_slices() else { return Err(arguments.to_signature_error(method)) };
    let counterclockwise = matches!(trailing, [Flag(true)]);
    Ok(match (method, numbers, trailing) {
        ("closePath", [], []) => PathCall::Close,
        ("moveTo", &[x, y], []) => PathCall::MoveTo([x, y]),
        ("lineTo", &[x, y], []) => PathCall::LineTo([x, y]),
        ("quadraticCurveTo", &[x1, y1, x, y], []) => PathCall::QuadraticCurveTo([x1, y1, x, y]),
        ("bezierCurveTo", &[x1, y1, x2, y2, x, y], []) => PathCall::BezierCurveTo([x1, y1, x2, y2, x, y]),
        ("arc", &[x, y, r, start, end], [] | [Flag(_)]) => PathCall::Arc([x, y, r, start, end], counterclockwise),
        ("arcTo", &[x1, y1, x2, y2, r], []) => PathCall::ArcTo([x1, y1, x2, y2, r]),
        ("ellipse", &[x, y, rx, ry, rotation, start, end], [] | [Flag(_)]) => {
            PathCall::Ellipse(Box::new([x, y, rx, ry, rotation, start, end]), counterclockwise)
        }
        ("rect", &[x, y, w, h], []) => PathCall::Rect([x, y, w, h]),
        ("roundRect", &[x, y, w, h], []) => PathCall::RoundRect([x, y, w, h], [Radius::new(0, 0)].into()),
        ("roundRect", &[x, y, w, h, r], []) => PathCall::RoundRect([x, y, w, h], [Radius::new(r, r)].into()),
        ("roundRect", &[x, y, w, h], [Json(radii)]) => PathCall::RoundRect([x, y, w, h], parse_radii(radii)?),
        _ => return Err(arguments.to_signature_error(method)),
    })
}

/// Parses an optional fill rule argument.
fn parse_fill_rule(arguments: &[Argument]) -> Result<FillRule> {
    Ok(if let [Text(rule)] = arguments { rule.parse()? } else { FillRule::default() })
}
