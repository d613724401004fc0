//! End-to-end tests of the commands. No assertion depends on a measured time.

use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

fn run_bench(directory: impl AsRef<Path>, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bench"));
    command.current_dir(&directory).args(["--threads", "1", "--rounds", "1"]);
    command.args(arguments.split(' ')).output().unwrap()
}

/// Asserts that the command succeeds, and returns its standard output.
#[track_caller]
fn capture_stdout(directory: impl AsRef<Path>, arguments: &str) -> String {
    let output = run_bench(directory, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Returns the cells after the label, for each table row whose label starts with `prefix`.
fn find_rows<'a>(stdout: &'a str, prefix: &str) -> Vec<Vec<&'a str>> {
    let rows = stdout.lines().filter(|line| line.starts_with(&format!("| {prefix}")));
    rows.map(|line| line.split_terminator('|').skip(2).map(str::trim).collect()).collect()
}

/// Writes a scene named "card" to `card.json` in a new directory.
fn write_scene(width: u32, steps: &Value) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let scene = json!({"name": "card", "width": width, "height": 50, "steps": steps});
    std::fs::write(directory.path().join("card.json"), scene.to_string()).unwrap();
    directory
}

fn write_scene_with_effects() -> TempDir {
    let steps = json!([
        {"set": "shadowColor", "to": "red"},
        {"set": "shadowOffsetX", "to": 20},
        {"set": "filter", "to": "invert(1)"},
        {"call": "fillRect", "args": [10, 10, 20, 20]},
        {"call": "fillText", "args": ["label", 50, 30]},
    ]);
    write_scene(100, &steps)
}

#[test]
fn generated_scenes_depend_only_on_the_seed() {
    let directory = tempfile::tempdir().unwrap();
    let generate_scene = |seed: u32| {
        capture_stdout(&directory, &format!("generate . --only small-picture --seed {seed}"));
        std::fs::read(directory.path().join("small-picture.json.gz")).unwrap()
    };
    assert!(generate_scene(1) == generate_scene(1) && generate_scene(1) != generate_scene(2));
    capture_stdout(&directory, "generate .");
    assert_eq!(directory.path().read_dir().unwrap().count(), 46);
}

/// Covers Blend2D too if `BLEND2D_LIB` is set.
#[test]
fn peer_output_matches_scumble() {
    let shapes = ["fill-round-rect", "fill-pie", "fill-arc-to", "stroke-join-round", "dash-ring", "path2d-add"];
    let paints = ["gradient-radial-focal", "gradient-conic", "pattern-repeat", "image-cropped"];
    let compositing = ["op-xor", "op-source-in", "clip-blob"];
    let names = Vec::from_iter(shapes.iter().chain(&paints).chain(&compositing).map(|name| format!("{name}-300")));
    let stdout = capture_stdout(".", &format!("api --only {}", names.join(",")));
    for name in names {
        // The time of mismatched output is in parentheses, and that of a skipped peer is blank.
        let row = &find_rows(&stdout, &name)[0];
        let times = &row[..row.len() - 1];
        assert!(times.len() >= 3 && times.iter().all(|time| time.parse::<f64>().is_ok()), "{name}: {times:?}");
    }
}

#[test]
fn run_removes_unsupported_calls_for_all_renderers() {
    let stdout = capture_stdout(write_scene_with_effects(), "run card.json --peers vello_cpu --threads 1,2 --passes 2");
    let notes = Vec::from_iter(find_rows(&stdout, "card").into_iter().map(|row| row[3..].join("; ")));
    assert_eq!(notes, ["0.00; filters, shadows, text"; 2]);
}

#[test]
fn run_reports_a_peer_that_lacks_a_feature_and_continues() {
    let directory = write_scene(0, &json!([{"call": "fillRect", "args": [10, 10, 20, 20]}]));
    let output = run_bench(&directory, "run card.json --peers vello_cpu,tiny-skia");
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(stderr, "card: tiny-skia was skipped: unsupported canvas size of 0 x 50 px\n");
    let stdout = String::from_utf8(output.stdout).unwrap();
    let row = &find_rows(&stdout, "card")[0];
    assert!(output.status.success() && row[1].parse::<f64>().is_ok() && row[2].is_empty(), "{stdout}");
}

#[test]
fn threads_prints_a_speedup_and_a_serial_fraction_for_each_count() {
    let stdout = capture_stdout(write_scene_with_effects(), "threads card.json --threads 2,3");
    let rows = find_rows(&stdout, "card");
    assert_eq!(rows.len(), 2, "{stdout}");
    for (row, thread_count) in rows.iter().zip([2, 3]) {
        let [_, _, speedup, serial_fraction] = row[..] else { panic!("{stdout}") };
        let expected = format!(
            "- Speedup on {thread_count} threads: {speedup} (geomean of 1)\n\
             - Serial fraction by Amdahl's law: {serial_fraction}\n"
        );
        assert!(stdout.contains(&expected), "{stdout}");
    }
}

#[test]
fn cold_start_output_matches_across_renderers() {
    let stdout = capture_stdout(".", "cold-start");
    let differences = &find_rows(&stdout, "difference")[0];
    assert!(differences.len() >= 3 && differences.iter().all(|cell| cell.parse::<f64>().unwrap() < 2.0), "{stdout}");
}

#[test]
fn accuracy_detects_a_peer_that_sums_overlapping_coverage() {
    let stdout = capture_stdout(".", "accuracy --peers vello_cpu --only subpaths");
    let parse_max_error = |cell: &str| cell.rsplit(' ').next().unwrap().parse::<f64>().unwrap();
    let row = &find_rows(&stdout, "**all overlapping")[0];
    assert!(parse_max_error(row[0]) <= 32.0 && parse_max_error(row[1]) > 100.0, "{stdout}");
}

#[test]
#[cfg(target_os = "linux")]
fn scaling_measures_both_sizes() {
    let stdout = capture_stdout(".", "scaling --only stops");
    let row = &find_rows(&stdout, "stops")[0];
    let is_positive = |cell: &&str| cell.trim_end_matches('x').parse::<f64>().unwrap() > 0.0;
    assert!(row.len() == 7 && row.iter().all(is_positive), "{stdout}");
}

#[test]
fn error_names_the_invalid_argument() {
    let cases = [
        ("run --peers skia", "--peers: unknown peer \"skia\""),
        ("run --rounds 0", "--rounds must be a positive integer, got \"0\""),
        ("run --only nonexistent", "no scene was selected: --only is [\"nonexistent\"]"),
        ("run missing.json", "missing.json"),
        ("threads", "--threads must include a count above 1, got [1]"),
        ("nonexistent", "usage"),
    ];
    for (arguments, expected) in cases {
        let output = run_bench(".", arguments);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(expected), "{arguments}");
    }
}
