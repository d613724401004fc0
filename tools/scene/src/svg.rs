//! Converts SVG path data to path calls.

use crate::PathCall;
use svgtypes::{SimplePathSegment, SimplifyingPathParser};

/// Returns the calls before the first syntax error, or `None` if `data` has an arc, which the parser would approximate.
pub(crate) fn parse_path_calls(data: &str) -> Option<Vec<PathCall>> {
    let to_path_call = |segment| match segment {
        SimplePathSegment::MoveTo { x, y } => PathCall::MoveTo([x, y]),
        SimplePathSegment::LineTo { x, y } => PathCall::LineTo([x, y]),
        SimplePathSegment::Quadratic { x1, y1, x, y } => PathCall::QuadraticCurveTo([x1, y1, x, y]),
        SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => PathCall::BezierCurveTo([x1, y1, x2, y2, x, y]),
        SimplePathSegment::ClosePath => PathCall::Close,
    };
    (!data.contains(['a', 'A']))
        .then(|| SimplifyingPathParser::from(data).map_while(Result::ok).map(to_path_call).collect())
}
