//! A stroke as a union of convex pieces: a rectangle for each line, and a piece for each join and cap.

use super::path::{COINCIDENCE_TOLERANCE, Path, Subpath, Vertex};
use super::{Matrix, Point, Vector};
use lyon_geom::vector;
use scumble::{LineCap, LineJoin};
use std::f64::consts::PI;

#[derive(Clone)]
pub struct StrokeStyle {
    pub width: f64,
    pub cap: LineCap,
    pub join: LineJoin,
    pub miter_limit: f64,
    /// An even number of lengths.
    pub dashes: Vec<f64>,
    pub dash_offset: f64,
}

impl Default for StrokeStyle {
    fn default() -> Self {
        Self {
            width: 1.0,
            cap: LineCap::Butt,
            join: LineJoin::Miter,
            miter_limit: 10.0,
            dashes: vec![],
            dash_offset: 0.0,
        }
    }
}

impl StrokeStyle {
    /// Polygons that all have the same orientation, so that the nonzero rule gives their union.
    pub fn build_polygons(&self, path: &Path, transform: &Matrix) -> Vec<Vec<Point>> {
        let inverse = transform.inverse().unwrap();
        let mut pieces = Vec::new();
        for mut subpath in path.subpaths.iter().cloned() {
            subpath.vertices.iter_mut().for_each(|vertex| vertex.position = inverse.transform_point(vertex.position));
            let has_segments = subpath.vertices.len() > 1;
            let subpath = prune_subpath(subpath);
            // Unlike the standard, browsers draw the caps of a zero-length subpath.
            if let [dot] = subpath.vertices[..]
                && has_segments
                && self.dashes.is_empty()
            {
                for sign in [1.0, -1.0] {
                    self.add_cap(dot.position, vector(sign * self.width / 2.0, 0.0), &mut pieces);
                }
            }
            for dash in self.split_into_dashes(subpath) {
                self.add_subpath(&prune_subpath(dash), &mut pieces);
            }
        }
        for piece in &mut pieces {
            if piece.array_windows().map(|&[a, b]| (a - piece[0]).cross(b - piece[0])).sum::<f64>() < 0.0 {
                piece.reverse();
            }
            piece.iter_mut().for_each(|corner| *corner = transform.transform_point(*corner));
        }
        pieces
    }

    fn split_into_dashes(&self, subpath: Subpath) -> Vec<Subpath> {
        if self.dashes.is_empty() {
            return vec![subpath];
        }
        let mut intervals = self.dashes.iter().zip([true, false].into_iter().cycle()).cycle();
        let mut remaining_length = -self.dash_offset.rem_euclid(self.dashes.iter().sum());
        let mut is_on = false;
        while remaining_length <= 0.0 {
            (remaining_length, is_on) =
                intervals.next().map(|(length, is_on)| (remaining_length + length, is_on)).unwrap();
        }
        let starts_on = is_on;
        let mut dashes = Vec::new();
        let mut vertices = vec![subpath.vertices[0]];
        for &[from, to] in subpath.vertices.array_windows() {
            let length = (to.position - from.position).length();
            while remaining_length < length {
                let split_vertex =
                    Vertex { position: from.position.lerp(to.position, remaining_length / length), is_corner: true };
                vertices.push(split_vertex);
                let interval = std::mem::replace(&mut vertices, vec![split_vertex]);
                dashes.extend(is_on.then_some(interval));
                (remaining_length, is_on) =
                    intervals.next().map(|(length, is_on)| (remaining_length + length, is_on)).unwrap();
            }
            remaining_length -= length;
            vertices.push(to);
        }
        if subpath.is_closed && starts_on && is_on {
            if dashes.is_empty() {
                return vec![subpath];
            }
            vertices.extend(dashes.remove(0));
        }
        dashes.extend(is_on.then_some(vertices));
        dashes.into_iter().map(|vertices| Subpath { vertices, ..Subpath::default() }).collect()
    }

    fn add_subpath(&self, subpath: &Subpath, pieces: &mut Vec<Vec<Point>>) {
        let lines = subpath.vertices.array_windows();
        let lines: Vec<_> =
            lines.map(|&[a, b]| (a, b, (b.position - a.position).with_length(self.width / 2.0))).collect();
        let (Some(&(start, _, start_direction)), Some(&(_, end, end_direction))) = (lines.first(), lines.last()) else {
            return;
        };
        pieces
            .extend(lines.iter().map(|&(from, to, direction)| create_rectangle(from.position, to.position, direction)));
        for &[(_, vertex, before), (_, _, after)] in lines.array_windows() {
            self.add_join(vertex, before, after, pieces);
        }
        if subpath.is_closed {
            return self.add_join(start, end_direction, start_direction, pieces);
        }
        self.add_cap(start.position, -start_direction, pieces);
        self.add_cap(end.position, end_direction, pieces);
    }

    fn add_cap(&self, end: Point, outward: Vector, pieces: &mut Vec<Vec<Point>>) {
        match self.cap {
            LineCap::Butt => {}
            LineCap::Round => pieces.push(create_sector(end, -rotate_quarter_turn(outward), PI)),
            LineCap::Square => pieces.push(create_rectangle(end, end + outward, outward)),
        }
    }

    /// `before` and `after` are directions whose length is half the line width.
    fn add_join(
        &self,
        Vertex { position, is_corner }: Vertex,
        before: Vector,
        after: Vector,
        pieces: &mut Vec<Vec<Point>>,
    ) {
        let turn_angle = before.cross(after).atan2(before.dot(after));
        let [first, second] = [before, after].map(|direction| rotate_quarter_turn(direction) * -turn_angle.signum());
        let miter = (turn_angle / 2.0).cos().recip();
        pieces.push(match self.join {
            join if join == LineJoin::Round || !is_corner => create_sector(position, first, turn_angle),
            LineJoin::Miter if miter <= self.miter_limit => {
                vec![
                    position,
                    position + first,
                    position + (first + second).with_length(miter * self.width / 2.0),
                    position + second,
                ]
            }
            _ => vec![position, position + first, position + second],
        });
        // Inside a curve the normal rotates, so its inner half sweeps a sector too.
        if !is_corner {
            pieces.push(create_sector(position, -first, turn_angle));
        }
    }
}

/// Removes zero-length lines.
fn prune_subpath(mut subpath: Subpath) -> Subpath {
    subpath.vertices.dedup_by(|next, previous| {
        let is_same = (next.position - previous.position).length() < COINCIDENCE_TOLERANCE;
        previous.is_corner |= is_same && next.is_corner;
        is_same
    });
    subpath
}

fn rotate_quarter_turn(direction: Vector) -> Vector {
    vector(-direction.y, direction.x)
}

fn create_rectangle(from: Point, to: Point, direction: Vector) -> Vec<Point> {
    vec![
        from + rotate_quarter_turn(direction),
        to + rotate_quarter_turn(direction),
        to - rotate_quarter_turn(direction),
        from - rotate_quarter_turn(direction),
    ]
}

fn create_sector(center: Point, radius: Vector, sweep: f64) -> Vec<Point> {
    let step_count = (sweep.abs() * radius.length().sqrt() * 10.0) as u32 + 1;
    let angles = (0..=step_count).map(|step| sweep * f64::from(step) / f64::from(step_count));
    angles
        .map(|angle| center + radius * angle.cos() + rotate_quarter_turn(radius) * angle.sin())
        .chain([center])
        .collect()
}
