//! Scene files: `.json` holds one scene and `.jsonl` one per line, and either may be gzipped.

use crate::{Result, Scene, catch_panic};
use flate2::read::MultiGzDecoder;
use serde_json::Value;
use std::io::read_to_string;
use std::path::Path;

/// A scene of a file, or the error from reading it.
pub struct Entry {
    /// The scene's name, or else its file path and line number.
    pub name: String,
    pub scene: Result<Scene>,
}

/// Iterates over the scenes in `file`, resolving each lazily. An unreadable file yields one failed entry.
///
/// Image and font paths are relative to `assets`, which defaults to the directory of `file`.
pub fn read_scenes<'a>(file: &'a Path, assets: Option<&'a Path>) -> impl Iterator<Item = Entry> + 'a {
    let directory = file.parent().unwrap_or(Path::new(""));
    let file_name = file.file_name().unwrap_or_default().to_string_lossy();
    let json_stem = file_name.trim_end_matches(".gz").strip_suffix(".json").map(String::from);
    let (texts, read_failure) = match read_text(file) {
        Ok(text) if json_stem.is_some() => (vec![text], None),
        Ok(text) => (text.lines().map(String::from).collect(), None),
        Err(error) => (vec![], Some(Entry { name: file.display().to_string(), scene: Err(error) })),
    };
    let is_single_scene = json_stem.is_some();
    let lines = (1..).zip(texts).filter(move |(_, text)| is_single_scene || !text.trim().is_empty());
    read_failure.into_iter().chain(lines.map(move |(line_number, text)| {
        let json = serde_json::from_str::<Value>(&text);
        let name = json.as_ref().ok().and_then(|json| json["name"].as_str());
        let name = name.map_or_else(|| format!("{}:{line_number}", file.display()), String::from);
        let scene = catch_panic(|| {
            let mut scene = Scene::from_json(&json?, assets.unwrap_or(directory))?;
            let mut candidates = json_stem.iter().chain([&name]).map(|stem| directory.join(format!("{stem}.png")));
            scene.reference = candidates.find(|candidate| candidate.exists());
            Ok(scene)
        });
        Entry { name, scene }
    }))
}

fn read_text(path: &Path) -> Result<String> {
    let file = std::fs::File::open(path)?;
    let is_gzipped = path.extension().is_some_and(|extension| extension == "gz");
    let text = if is_gzipped { read_to_string(MultiGzDecoder::new(file)) } else { read_to_string(file) }?;
    Ok(text.trim_start_matches('\u{feff}').into())
}
