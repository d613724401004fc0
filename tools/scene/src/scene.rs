//! A resolved scene.

use crate::{Action, NewPath, Step, svg};
use scumble::ContextOptions;
use std::path::PathBuf;

/// A drawing, with its strings parsed and its images and fonts loaded.
pub struct Scene {
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub steps: Vec<Step>,
    /// The PNG file that the finished canvas must match.
    pub reference: Option<PathBuf>,
    /// Indexed by canvas id. A canvas past the end has the default options.
    pub(crate) context_options: Vec<ContextOptions>,
    /// Excludes system fonts, so that the output is the same on every machine.
    #[cfg(feature = "text")]
    pub(crate) fonts: scumble::Fonts,
}

impl Scene {
    /// A scene of actions on one canvas.
    pub fn new(name: &str, width: u32, height: u32, actions: impl IntoIterator<Item = Action>) -> Self {
        Self {
            name: name.into(),
            width,
            height,
            steps: (0..).zip(actions).map(|(index, action)| Step { index, canvas: 0, action }).collect(),
            reference: None,
            context_options: Vec::new(),
            #[cfg(feature = "text")]
            fonts: scumble::Fonts::without_system(),
        }
    }

    pub(crate) fn get_context_options(&self, canvas: usize) -> ContextOptions {
        self.context_options.get(canvas).copied().unwrap_or_default()
    }

    /// Removes assertions, and converts SVG path data without arcs to path calls. Parsing is then untimed, as for other
    /// strings, while the `Path2D` is still built in each frame.
    pub fn prepare_for_timing(&mut self) {
        self.remove_assertions();
        let mut path_ids = 0..;
        for mut step in std::mem::take(&mut self.steps) {
            let mut extension = None;
            if let Action::NewPath(path) = &mut step.action
                && let (Some(id), NewPath::Svg(data)) = (path_ids.next(), &*path)
                && let Some(calls) = svg::parse_path_calls(data)
            {
                *path = NewPath::Empty;
                extension = Some(Step { action: Action::ExtendPath(id, calls), ..step });
            }
            self.steps.extend([step].into_iter().chain(extension));
        }
    }

    fn remove_assertions(&mut self) {
        self.steps.retain_mut(|step| match &mut step.action {
            Action::Query(assertion) => {
                assertion.expectation = None;
                assertion.query.is_method_call()
            }
            Action::AssertPixels(_) | Action::ExpectError(_) => false,
            _ => true,
        });
    }
}

#[test]
fn prepare_for_timing_preserves_the_pixels() {
    use crate::{Bitmap, Player};
    let path_data = ["M2 2h9v9z l0 20 5 0z", "M20 20a6 4 0 1 1 1 5", "M30 2q9 0 9 9t9 9s-9 9-20 0 L oops 1 1"];
    let paths = path_data.map(|data| Action::NewPath(NewPath::Svg(data.into())));
    let fills = [0, 1, 2].map(|id| Action::Fill(Some(id), scumble::FillRule::NonZero));
    let mut scene = Scene::new("paths", 50, 30, paths.into_iter().chain(fills));
    let render_scene = |scene: &Scene| {
        let mut player = Player::new(scene).unwrap();
        player.play().unwrap();
        Bitmap::from(player.canvas().pixels())
    };
    let expected = render_scene(&scene);
    scene.prepare_for_timing();
    assert_eq!(scene.steps.iter().filter(|step| matches!(step.action, Action::ExtendPath(..))).count(), 2);
    assert!(render_scene(&scene) == expected && expected.pixels.contains(&[0, 0, 0, 255]));
}
