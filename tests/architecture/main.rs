//! Imports run one way.

use std::fs;
use std::path::{Path, PathBuf};

/// A module may import only those before it in its list. `""` is the crate root.
const MODULE_ORDERS: [(&str, &[&str]); 2] = [
    (
        "",
        &[
            "error",
            "number",
            "scheduler",
            "simd",
            "style",
            "geometry",
            "stroke",
            "surface",
            "path2d",
            "paint",
            "text",
            "display",
            "raster",
            "bitmap",
            "codec",
            "context",
            "interop",
        ],
    ),
    (
        "raster",
        &[
            "composite",
            "coverage",
            "shader",
            "filter",
            "glyphs",
            "clip",
            "prepare",
            "command",
            "band",
            "pipeline",
            "renderer",
            "lower",
        ],
    ),
];

struct SourceFile {
    path: PathBuf,
    module_path: Vec<String>,
    /// Without comments, and without the unit tests at its end.
    code: String,
}

fn read_source_files(directory: &Path, module_path: &[String]) -> Vec<SourceFile> {
    let mut files = Vec::new();
    for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let is_own_module = !matches!(name, "mod" | "lib");
        let module_path: Vec<_> = module_path.iter().cloned().chain(is_own_module.then(|| name.to_owned())).collect();
        if path.is_dir() {
            files.extend(read_source_files(&path, &module_path));
        } else if path.extension().is_some_and(|extension| extension == "rs") && name != "tests" {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code = lines.map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n");
            files.push(SourceFile { path, module_path, code });
        }
    }
    files
}

fn read_library() -> Vec<SourceFile> {
    read_source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../src"), &[])
}

/// The absolute form of each path in `file` that starts with `crate` or `super`.
fn list_imports(file: &SourceFile) -> Vec<Vec<String>> {
    let words = file.code.split(|character: char| !character.is_alphanumeric() && !"_:".contains(character));
    let resolve_path = |word: &str| {
        let mut path = file.module_path.clone();
        for segment in word.split("::") {
            match segment {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                _ => path.push(segment.to_owned()),
            }
        }
        path
    };
    words.filter(|word| word.starts_with("crate::") || word.starts_with("super::")).map(resolve_path).collect()
}

fn find_violations(file: &SourceFile) -> Vec<String> {
    let mut violations = Vec::new();
    for (parent, order) in MODULE_ORDERS {
        let get_child = |path: &[String]| match path {
            [child, ..] if parent.is_empty() => Some(child.clone()),
            [first, child, ..] if first == parent => Some(child.clone()),
            _ => None,
        };
        let get_rank = |name: &str| order.iter().position(|module| *module == name);
        let Some(importer) = get_child(&file.module_path) else { continue };
        let importer_rank =
            get_rank(&importer).unwrap_or_else(|| panic!("module `{importer}` is not in `MODULE_ORDERS`"));
        for imported in list_imports(file).iter().filter_map(|path| get_child(path)) {
            if get_rank(&imported).is_some_and(|rank| rank > importer_rank) {
                violations.push(format!("{}: `{importer}` imports `{imported}`", file.path.display()));
            }
        }
    }
    violations
}

#[test]
fn modules_import_only_lower_modules() {
    let violations: Vec<_> = read_library().iter().flat_map(find_violations).collect();
    assert!(violations.is_empty(), "{}", violations.join("\n"));
}

#[test]
fn upward_imports_are_detected() {
    for (module_path, code, expected_count) in [
        (&["paint", "gradient"][..], "use crate::raster::shader::Ramp;", 1),
        (&["raster", "clip"], "use super::renderer::Renderer;", 1),
        (&["raster", "band", "blitter"], "use crate::raster::clip::BandClip;", 0),
    ] {
        let module_path = module_path.iter().map(ToString::to_string).collect();
        let file = SourceFile { path: PathBuf::new(), module_path, code: code.to_owned() };
        assert_eq!(find_violations(&file).len(), expected_count, "{code}");
    }
}

#[test]
fn only_the_scheduler_uses_rayon() {
    let users: Vec<_> = read_library().into_iter().filter(|file| file.code.contains("rayon")).collect();
    assert_eq!(users.iter().map(|file| file.module_path.join("::")).collect::<Vec<_>>(), ["scheduler"]);
}
