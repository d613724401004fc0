//! Antialiasing error against the exact area of random shapes, in units of 1/255 over the edge pixels.

use scene::Player;
use scene::edges::{ErrorSummary, Group, generate_shape_kinds};

#[track_caller]
fn assert_error_within(group: Group, mean_limit: f64, max_limit: f64) {
    for seed in 1..=3 {
        let mut errors = vec![];
        for case in generate_shape_kinds(seed).filter(|kind| kind.group == group).flat_map(|kind| kind.into_cases()) {
            let mut player = Player::new(&case.scene).unwrap();
            player.play().unwrap();
            errors.extend(case.compute_edge_errors(&player.canvas().pixels().into()));
        }
        let summary = ErrorSummary::from_errors(errors);
        assert!(
            summary.mean <= mean_limit && summary.max <= max_limit,
            "seed {seed} gives {summary:?}, expected mean <= {mean_limit} and max <= {max_limit}"
        );
    }
}

#[test]
fn simple_shapes_match_the_exact_area() {
    assert_error_within(Group::Simple, 0.6, 6.0);
}

#[test]
fn self_overlapping_shapes_match_the_exact_area() {
    assert_error_within(Group::Overlapping, 1.3, 24.0);
}

/// Curves add the error of flattening.
#[test]
fn curved_shapes_match_the_exact_area() {
    assert_error_within(Group::Curved, 1.2, 12.0);
}

#[test]
fn looping_strokes_match_the_exact_area() {
    assert_error_within(Group::Looping, 1.1, 14.0);
}
