//! The command-line interface, on which external scripts depend.

use scumble::{Color, Context, Image};
use serde_json::{Value, json};
use std::process::Command;
use tempfile::TempDir;

/// A temporary working directory for `run_replay`.
struct TestDirectory(TempDir);

impl TestDirectory {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let file = self.0.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, contents).unwrap();
        self
    }

    /// Returns the exit code and the lines of standard output.
    fn run_replay(&self, arguments: &str) -> (i32, Vec<String>) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_replay"));
        let output = command.current_dir(&self.0).args(arguments.split_whitespace()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect())
    }
}

/// Returns a JSON line for a scene that fills its left half with red, and then executes `steps`.
fn create_scene(name: &str, steps: &[Value]) -> String {
    let start = [json!({"set": "fillStyle", "to": "red"}), json!({"call": "fillRect", "args": [0, 0, 10, 10]})];
    json!({"name": name, "width": 20, "height": 10, "steps": ([&start, steps].concat())}).to_string() + "\n"
}

/// Encodes an image of the scenes' size whose left half is `color`.
fn create_png(color: Color) -> Vec<u8> {
    let mut ctx = Context::new(20, 10).unwrap();
    ctx.fill_style = color.into();
    ctx.fill_rect(0, 0, 10, 10);
    ctx.to_png().unwrap()
}

const RED: Color = Color::rgb(255, 0, 0);

#[test]
fn passing_scenes_print_only_the_summary() {
    let assertions = [
        json!({"pixel": [5, 5], "is": [253, 0, 0, 255], "within": 2}),
        json!({"get": "fillStyle", "returns": "#ff0000"}),
        json!({"call": "arc", "args": [0, 0, -1, 0, 1], "throws": "IndexSizeError"}),
    ];
    let directory = TestDirectory::new();
    directory
        .write_file("a.json", create_scene("a", &assertions))
        .write_file("b.jsonl", create_scene("b", &[]) + &create_scene("c", &[]));
    for threads in ["", "--threads 1", "--threads 3"] {
        assert_eq!(directory.run_replay(&format!("{threads} a.json b.jsonl")), (0, vec!["3 passed, 0 failed".into()]));
    }
}

#[test]
fn failures_print_one_line_each_in_order() {
    let failing_steps = [
        json!({"pixel": [5, 5], "is": [252, 0, 0, 255], "within": 2}),
        json!({"pixel": [50, 5], "is": [255, 0, 0, 255], "within": 0}),
        json!({"fill": [255, 0, 0, 255], "within": 0}),
        json!({"get": "fillStyle", "returns": "#00ff00"}),
        json!({"get": "lineWidth", "returns": 1.001}),
        json!({"get": "lineWidth", "returns": {"num": "NaN"}}),
        json!({"call": "isPointInPath", "args": [5, 5], "returns": true}),
        json!({"call": "getLineDash", "returns": [1, 1]}),
        json!({"call": "getTransform", "returns": {"matrix": [2, 0, 0, 1, 0, 0]}}),
        json!({"call": "measureText", "args": ["H"], "returns": {"width": 500}}),
        json!({"call": "getImageData", "args": [0, 0, 1, 1], "returns": {"data": {"3": 0}}}),
        json!({"call": "arc", "args": [0, 0, 1, 0, 1], "throws": "IndexSizeError"}),
        json!({"call": "arc", "args": [0, 0, -1, 0, 1]}),
        json!({"call": "fillBlob", "args": []}),
        json!({"call": "fillBlob", "args": [], "throws": "TypeError"}),
        json!({"call": "fillRect", "args": [0, 0]}),
        json!({"call": "fill", "on": "nothing"}),
        json!({"set": "lineColor", "to": "red"}),
        json!({"get": "lineColor", "returns": "red"}),
        json!({"new": "Video", "args": [], "as": "video"}),
        json!({"new": "Image", "args": ["missing.png"], "as": "image"}),
        json!({"font": "missing.ttf", "family": "Missing"}),
        json!({"wait": 1}),
    ];
    let scenes = (0..)
        .zip(&failing_steps)
        .map(|(index, step)| create_scene(&format!("failing {index}"), std::slice::from_ref(step)));
    let (exit_code, lines) = TestDirectory::new()
        .write_file("a.jsonl", scenes.collect::<String>() + &create_scene("passing", &[]))
        .run_replay("a.jsonl");
    assert_eq!(
        (exit_code, lines.last()),
        (1, Some(&format!("1 passed, {} failed", failing_steps.len()))),
        "{lines:#?}"
    );
    for (index, line) in lines[..lines.len() - 1].iter().enumerate() {
        assert!(line.starts_with(&format!("FAIL failing {index}: step 2")), "{line}");
    }
}

#[test]
fn unreadable_file_fails_without_stopping_the_run() {
    let directory = TestDirectory::new();
    directory
        .write_file("truncated.jsonl", "{\"name\": \n".to_owned() + &create_scene("a", &[]))
        .write_file("plain.json.gz", create_scene("b", &[]));
    let (exit_code, lines) = directory.run_replay("missing.json truncated.jsonl plain.json.gz");
    let expected_prefixes =
        ["FAIL missing.json: ", "FAIL truncated.jsonl:1: ", "FAIL plain.json.gz: ", "1 passed, 3 failed"];
    assert_eq!((exit_code, lines.len()), (1, expected_prefixes.len()));
    assert!(lines.iter().zip(expected_prefixes).all(|(line, start)| line.starts_with(start)), "{lines:#?}");
}

#[test]
fn output_must_match_the_reference_image() {
    let directory = TestDirectory::new();
    assert_eq!(
        directory
            .write_file("a.json", create_scene("a", &[]))
            .write_file("a.png", create_png(RED))
            .run_replay("a.json")
            .0,
        0
    );
    let (exit_code, lines) = directory.write_file("a.png", create_png(Color::BLACK)).run_replay("a.json");
    assert!(exit_code == 1 && lines[0].starts_with("FAIL a: mean channel error"), "{lines:?}");
}

#[test]
fn image_paths_are_relative_to_the_assets_directory() {
    let steps = [
        json!({"new": "Image", "args": ["images/white.png"], "as": "image"}),
        json!({"call": "drawImage", "args": [{"ref": "image"}, 10, 0]}),
        json!({"pixel": [15, 5], "is": [255, 255, 255, 255], "within": 0}),
    ];
    let directory = TestDirectory::new();
    directory
        .write_file("a.json", create_scene("a", &steps))
        .write_file("assets/images/white.png", create_png(Color::WHITE));
    assert_eq!((directory.run_replay("--assets assets a.json").0, directory.run_replay("a.json").0), (0, 1));
}

#[test]
fn out_option_saves_passing_and_failing_scenes() {
    let directory = TestDirectory::new();
    directory.write_file(
        "a.jsonl",
        create_scene("passing", &[]) + &create_scene("failing", &[json!({"fill": [0, 0, 0, 0], "within": 0})]),
    );
    assert_eq!(directory.run_replay("--out new/out a.jsonl").0, 1);
    for name in ["passing", "failing"] {
        let saved = Image::open(directory.0.path().join(format!("new/out/{name}.png"))).unwrap();
        assert!(saved.pixels().rows().eq(Image::from_bytes(&create_png(RED)).unwrap().pixels().rows()));
    }
}

#[test]
fn time_option_prints_four_tab_separated_columns() {
    let (exit_code, lines) = TestDirectory::new()
        .write_file("a.jsonl", create_scene("a", &[]) + &create_scene("b", &[]))
        .run_replay("--time a.jsonl");
    assert_eq!((exit_code, lines.len()), (0, 2));
    for (line, name) in lines.iter().zip(["a", "b"]) {
        let [actual_name, draw_ms, png_ms, bytes] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        assert_eq!((actual_name, bytes.parse()), (name, Ok(create_png(RED).len())));
        assert!([draw_ms, png_ms].iter().all(|&ms| format!("{:.4}", ms.parse::<f64>().unwrap()) == ms), "{line}");
    }
}

#[test]
fn invalid_command_line_exits_with_code_2() {
    for arguments in ["", "--fast a.json", "--threads many a.json"] {
        assert_eq!(TestDirectory::new().run_replay(arguments), (2, vec![]));
    }
}

#[test]
fn unknown_keys_and_surplus_arguments_fail_the_scene() {
    let setup = [
        json!({"new": "Path2D", "as": "path"}),
        json!({"new": "ImageData", "args": [1, 1], "as": "data"}),
        json!({"call": "createLinearGradient", "args": [0, 0, 1, 1], "as": "gradient"}),
    ];
    let unknown_key = r#"unknown key "extra""#;
    let no_signature = "no signature";
    let cases = [
        (json!({"call": "save", "extra": 1}), unknown_key),
        (json!({"call": "arc", "args": [0, 0, -1, 0, 1], "throws": "IndexSizeError", "extra": 1}), unknown_key),
        (json!({"set": "lineWidth", "to": 2, "extra": 1}), unknown_key),
        (json!({"get": "lineWidth", "returns": 1, "extra": 1}), unknown_key),
        (json!({"new": "Path2D", "extra": 1}), unknown_key),
        (json!({"font": "a.ttf", "family": "A", "throws": "NetworkError", "extra": 1}), unknown_key),
        (json!({"pixel": [15, 5], "is": [0, 0, 0, 0], "extra": 1}), unknown_key),
        (json!({"fill": [0, 0, 0, 0], "within": 255, "extra": 1}), unknown_key),
        (json!({"call": "fill", "args": [{"ref": "path", "extra": 1}]}), unknown_key),
        (json!({"call": "setLineDash", "args": [[{"num": "NaN", "extra": 1}]]}), unknown_key),
        (json!({"call": "setTransform", "args": [{"matrix": [1, 0, 0, 1, 0, 0], "extra": 1}]}), unknown_key),
        (json!({"call": "roundRect", "args": [0, 0, 9, 9, [{"x": 1, "y": 1, "extra": 1}]]}), unknown_key),
        (json!({"set": "fillStyle", "to": {"ref": "gradient", "extra": 1}}), unknown_key),
        (json!({"call": "measureText", "args": ["a"], "returns": {"extra": null}}), unknown_key),
        (json!({"call": "createImageData", "args": [1, 1], "returns": {"data": {"extra": null}}}), unknown_key),
        (json!({"call": "save", "set": "lineWidth", "to": 2}), r#"unknown key "set""#),
        (json!({"set": "lineWidth", "to": 2, "args": [1]}), r#"unknown key "args""#),
        (json!({"call": "save", "args": 1}), "`args` must be an array, got 1"),
        (json!({"call": "save", "on": 1}), "`on` must be a string, got 1"),
        (json!({"call": "save", "returns": 1}), "no comparable result"),
        (json!({"call": "getImageData", "args": [0, 0, 0, 0], "throws": "Error", "returns": {}}), "both"),
        (json!({"get": "extra", "on": "data", "returns": null}), "does not support"),
        (json!({"new": "Canvas", "args": [1, 1, {"extra": 1}]}), unknown_key),
        (json!({"call": "getImageData", "args": [0, 0, 1, 1, {"extra": 1}]}), unknown_key),
        (json!({"new": "ImageBitmap", "args": [{"ref": "data"}, {"extra": 1}]}), unknown_key),
        (json!({"call": "beginLayer", "args": [{"extra": 1}]}), unknown_key),
        (json!({"call": "endLayer"}), "invalid with the layers"),
        (json!({"call": "fillRect", "args": [{"ref": "path"}, 0, 0, 1, 1]}), no_signature),
        (json!({"call": "fillRect", "args": [0, 0, 1, 1, 1]}), no_signature),
        (json!({"call": "fillText", "args": [0, 0, "a"]}), no_signature),
        (json!({"call": "arc", "args": [0, 0, true, 1, 0, 1]}), "unexpected number 1 at argument index 3"),
    ];
    let scenes: String =
        cases.iter().map(|(step, _)| create_scene("a", &[&setup[..], std::slice::from_ref(step)].concat())).collect();
    let (exit_code, lines) = TestDirectory::new().write_file("a.jsonl", scenes).run_replay("a.jsonl");
    assert_eq!((exit_code, lines.last()), (1, Some(&format!("0 passed, {} failed", cases.len()))), "{lines:#?}");
    for (line, (_, expected)) in lines.iter().zip(cases) {
        assert!(line.starts_with("FAIL a: step 5") && line.contains(expected), "expected {expected:?} in {line:?}");
    }
}

#[test]
fn scene_accepts_comment_keys_and_rejects_unknown_keys() {
    let scenes = ["needs", "values", "note", "extra"]
        .map(|key| json!({"name": key, "width": 1, "height": 1, "steps": [], key: {"alpha": false}}).to_string());
    let (exit_code, lines) = TestDirectory::new().write_file("a.jsonl", scenes.join("\n")).run_replay("a.jsonl");
    assert_eq!((exit_code, lines[1].as_str()), (1, "3 passed, 1 failed"));
    assert!(lines[0].starts_with(r#"FAIL extra: unknown key "extra""#), "{lines:?}");
}

#[test]
fn layers_bitmaps_and_context_options_are_played() {
    let layers = [
        json!({"call": "endLayer", "throws": "InvalidStateError"}),
        json!({"set": "globalAlpha", "to": 0.2}),
        json!({"call": "beginLayer"}),
        json!({"call": "restore", "throws": "InvalidStateError"}),
        json!({"call": "fillRect", "args": [10, 0, 10, 10]}),
        json!({"call": "endLayer"}),
        json!({"call": "beginLayer"}),
        json!({"call": "clearRect", "args": [0, 0, 20, 10]}),
        json!({"pixel": [15, 5], "is": [255, 0, 0, 51]}),
    ];
    let bitmaps = [
        json!({"new": "Image", "args": [{"ref": "ctx"}, "image/webp"], "as": "image"}),
        json!({"new": "ImageBitmap", "args": [{"ref": "image"}, 0, 0, 10, 5, {"resizeWidth": 3}], "as": "bitmap"}),
        json!({"on": "bitmap", "get": "height", "returns": 2}),
        json!({"new": "Canvas", "args": [9, 9, {"alpha": false, "colorSpace": "display-p3"}], "as": "p3"}),
        json!({"on": "p3", "call": "drawImage", "args": [{"ref": "bitmap"}, 0, 0]}),
        json!({"on": "p3", "pixel": [1, 1], "is": [234, 51, 35, 255]}),
        json!({"on": "p3", "pixel": [5, 5], "is": [0, 0, 0, 255]}),
        json!({"on": "bitmap", "call": "close"}),
        json!({"call": "drawImage", "args": [{"ref": "bitmap"}, 0, 0], "throws": "InvalidStateError"}),
    ];
    let directory = TestDirectory::new();
    directory.write_file("a.jsonl", create_scene("layers", &layers) + &create_scene("bitmaps", &bitmaps));
    assert_eq!(directory.run_replay("a.jsonl"), (0, vec!["2 passed, 0 failed".into()]));
}
