//! Scenes generated from a seed.

pub mod api;
mod builder;
mod calls;
mod shapes;
pub mod synthetic;
mod text;

use crate::options::Options;
use builder::SceneBuilder;
use flate2::Compression;
use flate2::write::GzEncoder;
use scene::{Result, Scene};
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;

/// Generates a scene on demand.
pub struct SceneFactory {
    pub name: String,
    size: (u32, u32),
    draw: Box<dyn Fn(&mut SceneBuilder)>,
}

impl SceneFactory {
    fn new(name: impl Into<String>, draw: impl Fn(&mut SceneBuilder) + 'static) -> Self {
        Self { name: name.into(), size: (1024, 768), draw: Box::new(draw) }
    }

    fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    fn generate_json(&self, seed: u64) -> Value {
        let (width, height) = self.size;
        let mut builder = SceneBuilder::new(width, height, seed);
        (self.draw)(&mut builder);
        json!({"name": self.name, "width": width, "height": height, "steps": builder.steps})
    }

    pub fn generate_scene(&self, seed: u64) -> Result<Scene> {
        Scene::from_json(&self.generate_json(seed), Path::new(""))
    }
}

/// Saves each scene as `NAME.json.gz`.
pub fn write_scenes(factories: Vec<SceneFactory>, output_directory: &Path, options: &Options) -> Result<()> {
    let write_scene = |factory: &SceneFactory| -> Result<()> {
        let mut gzip = GzEncoder::new(vec![], Compression::fast());
        gzip.write_all(&serde_json::to_vec(&factory.generate_json(options.seed))?)?;
        std::fs::create_dir_all(output_directory)?;
        Ok(std::fs::write(output_directory.join(format!("{}.json.gz", factory.name)), gzip.finish()?)?)
    };
    let result = factories.iter().filter(|factory| options.is_selected(&factory.name)).try_for_each(write_scene);
    Ok(result.map_err(|error| format!("cannot write to {}: {error}", output_directory.display()))?)
}

/// Lazily generates the scenes of `factories` that `--only` selects.
pub fn generate_scenes(factories: Vec<SceneFactory>, options: &Options) -> impl Iterator<Item = Result<Scene>> {
    let selected = factories.into_iter().filter(|factory| options.is_selected(&factory.name));
    selected.map(|factory| factory.generate_scene(options.seed))
}

/// Lazily loads the selected scenes of the files on the command line, or the synthetic scenes if there is no file.
pub fn load_scenes(options: &Options) -> impl Iterator<Item = Result<Scene>> {
    let factories = if options.paths.is_empty() { synthetic::list_factories() } else { vec![] };
    let entries = options.paths.iter().flat_map(|file| scene::read_scenes(file, options.assets.as_deref()));
    let selected = entries.filter(|entry| options.is_selected(&entry.name));
    let loaded = selected.map(|entry| Ok(entry.scene.map_err(|error| format!("{}: {error}", entry.name))?));
    generate_scenes(factories, options).chain(loaded)
}
