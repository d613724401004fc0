//! Regression scenes for the kinds of bug that users have reported in other canvas implementations.

use crate::support::get_fixture_path;
use scene::{Entry, Player};
use std::path::Path;

#[test]
fn regression_scenes_pass() {
    let scene_file = get_fixture_path("scenes/reports.jsonl");
    let asset_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/text");
    let mut pass_count = 0;
    let mut failures = vec![];
    for Entry { name, scene } in scene::read_scenes(&scene_file, Some(&asset_directory)) {
        match scene.and_then(|scene| Player::new(&scene)?.verify()) {
            Ok(()) => pass_count += 1,
            Err(error) if !cfg!(feature = "text") && error.to_string().contains(".ttf") => {}
            Err(error) => failures.push(format!("{name}: {error}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    // Three scenes register a font, which requires the `text` feature.
    assert_eq!(pass_count, if cfg!(feature = "text") { 62 } else { 59 });
}
