//! Resolves a scene's JSON into steps.

use crate::arguments::Argument::{Json, Ref, Text};
use crate::arguments::{Arguments, Object, SymbolTable, parse_array, parse_number};
use crate::calls::{resolve_canvas_call, resolve_paint_call, resolve_path_call};
use crate::expectation::Expectation;
use crate::images::resolve_bitmap;
use crate::options::{parse_context_options, parse_image_data_settings};
use crate::schema::{validate_scene, validate_step};
use crate::{Action, Id, ImageDataSource, NewPath, PaintTarget, PixelAssertion, Query, Result, Scene, Setting, Step};
use base64::prelude::{BASE64_STANDARD, Engine};
use scumble::ImageData;
use serde_json::Value;
use std::path::Path;

impl Scene {
    /// Resolves a scene, whose image and font paths are relative to `assets`.
    ///
    /// # Errors
    /// If a key, step or signature is unknown, a file cannot be loaded, or a string argument does not parse.
    pub fn from_json(json: &Value, assets: &Path) -> Result<Self> {
        validate_scene(json)?;
        let describe_invalid = |key: &str, expected: &str| format!("`{key}` must be {expected}, got {:.80}", json[key]);
        let parse_dimension = |key| {
            let dimension = json[key].as_u64().and_then(|dimension| dimension.try_into().ok());
            dimension.ok_or_else(|| describe_invalid(key, "an unsigned 32-bit integer"))
        };
        let name = json["name"].as_str().ok_or_else(|| describe_invalid("name", "a string"))?;
        let steps = json["steps"].as_array().ok_or_else(|| describe_invalid("steps", "an array"))?;
        let mut scene = Self::new(name, parse_dimension("width")?, parse_dimension("height")?, []);
        scene.context_options.push(parse_context_options(&[Json(&json["context"])])?);
        let mut resolver = Resolver::new(scene, assets);
        for (index, step) in (0..).zip(steps) {
            let result = resolver.add_step(index, step);
            result.map_err(|error| format!("step {index} {:.160}: {error}", step.to_string()))?;
        }
        Ok(resolver.scene)
    }
}

/// The paints assigned to a canvas's fill and stroke styles, each with its version at the time of the assignment.
type AssignedPaints = [Option<(Id, u32)>; 2];

#[derive(Default)]
struct StyleStack {
    current: AssignedPaints,
    saved: Vec<AssignedPaints>,
    /// For each open layer, the length of `saved` once it had begun.
    layer_save_counts: Vec<usize>,
}

impl StyleStack {
    /// Whether the open layers make a browser throw on `action`.
    fn is_refused(&self, action: &Action) -> bool {
        let is_at_layer_start = self.layer_save_counts.last() == Some(&self.saved.len());
        match action {
            Action::EndLayer => !is_at_layer_start,
            Action::Restore => is_at_layer_start,
            Action::PutImageData(..) => !self.layer_save_counts.is_empty(),
            _ => false,
        }
    }
}

struct Resolver<'a> {
    scene: Scene,
    #[cfg_attr(not(any(feature = "formats", feature = "text")), expect(dead_code, reason = "no file can be loaded"))]
    assets: &'a Path,
    symbols: SymbolTable,
    /// Indexed by canvas id.
    style_stacks: Vec<StyleStack>,
    /// The number of mutations of each paint, indexed by paint id.
    paint_versions: Vec<u32>,
    path_count: Id,
    image_data_count: Id,
    bitmap_count: Id,
}

impl<'a> Resolver<'a> {
    fn new(scene: Scene, assets: &'a Path) -> Self {
        let mut symbols = SymbolTable::default();
        symbols.insert("ctx", Object::Canvas(0));
        let style_stacks = vec![StyleStack::default()];
        Self {
            scene,
            assets,
            symbols,
            style_stacks,
            paint_versions: vec![],
            path_count: 0,
            image_data_count: 0,
            bitmap_count: 0,
        }
    }

    fn add_step(&mut self, index: u32, json: &Value) -> Result<()> {
        validate_step(json)?;
        let target = self.symbols.get(json["on"].as_str().unwrap_or("ctx"))?.clone();
        let mut canvas = 0;
        if let Object::Canvas(id) = target {
            canvas = id;
            self.reassign_stale_paints(index, id);
        }
        let to_step = |action| Step { index, canvas, action };
        match (self.resolve_action(&target, json), json.get("throws").is_some()) {
            // A layer is a closure in the library, so these calls have no error to return. It ignores such a `restore`.
            (Ok(Some(action)), throws) if self.style_stacks[canvas as usize].is_refused(&action) => match action {
                _ if !throws => return Err("the call is invalid with the layers and saved states that are open".into()),
                Action::Restore => self.push_step(to_step(action)),
                _ => {}
            },
            (Ok(Some(Action::BeginLayer | Action::EndLayer) | None), true) => {
                return Err("expected an error, but the step succeeded".into());
            }
            (Ok(Some(action)), true) => self.push_step(to_step(Action::ExpectError(Box::new(action)))),
            (Err(error), true) if error.is::<scumble::Error>() => {}
            (Err(error), _) => return Err(error),
            (Ok(None), false) => reject_returns(json)?,
            (Ok(Some(action)), false) => {
                self.track_styles(canvas, &action);
                self.bind_result(action, json)?.into_iter().for_each(|action| self.push_step(to_step(action)));
            }
        }
        Ok(())
    }

    /// Returns `None` for a step that has no effect at playback, such as loading a file.
    fn resolve_action(&mut self, target: &Object, json: &Value) -> Result<Option<Action>> {
        if let Some(class) = json["new"].as_str() {
            return self.resolve_constructor(class, json);
        }
        if let (Some(property), Object::Canvas(_)) = (json["set"].as_str(), target) {
            return self.resolve_assignment(property, &json["to"]);
        }
        if let (Some(property), Some(keyword), &Object::Paint(id)) = (json["set"].as_str(), json["to"].as_str(), target)
        {
            return match property {
                "colorInterpolationMethod" => {
                    Ok(keyword.parse().ok().map(|method| Action::SetColorInterpolation(id, method)))
                }
                "hueInterpolationMethod" => {
                    Ok(keyword.parse().ok().map(|method| Action::SetHueInterpolation(id, method)))
                }
                _ => Err(format!("unknown property `{property}` of a gradient").into()),
            };
        }
        #[cfg(feature = "text")]
        if let Some(file) = json["font"].as_str() {
            crate::text::register_font(&self.scene.fonts, &self.assets.join(file), json)?;
            return Ok(None);
        }
        let arguments = Arguments::parse(&json["args"], &self.symbols)?;
        let assert_pixels = |position, color| -> Result<_> {
            let tolerance = parse_number(&json["within"]).unwrap_or(0.0);
            Ok(Action::AssertPixels(Box::new(PixelAssertion { position, color: parse_array(color)?, tolerance })))
        };
        Ok(Some(match (json["call"].as_str(), json["get"].as_str(), target) {
            (Some(method), _, Object::Canvas(_)) => resolve_canvas_call(method, &arguments)?,
            (Some(method), _, &Object::Path(id)) => resolve_path_call(id, method, &arguments)?,
            (Some(method), _, &Object::Paint(id)) => resolve_paint_call(id, method, &arguments)?,
            (_, Some(name), Object::Canvas(_)) => Query::Property(name.into()).into(),
            (Some("close"), _, &Object::Bitmap(id)) if matches!(arguments.as_slices(), ([], [], [])) => {
                Action::CloseBitmap(id)
            }
            (_, Some("width" | "naturalWidth"), &Object::Bitmap(id)) => Query::BitmapLength(id, 0).into(),
            (_, Some("height" | "naturalHeight"), &Object::Bitmap(id)) => Query::BitmapLength(id, 1).into(),
            (_, Some("colorInterpolationMethod"), &Object::Paint(id)) => Query::ColorInterpolation(id).into(),
            (_, Some("hueInterpolationMethod"), &Object::Paint(id)) => Query::HueInterpolation(id).into(),
            (_, Some(name @ ("width" | "height" | "data" | "colorSpace" | "pixelFormat")), &Object::ImageData(id)) => {
                Query::ImageDataProperty(id, name.into()).into()
            }
            (_, Some("width" | "naturalWidth"), Object::Image(image, _)) => Query::Constant(image.width()).into(),
            (_, Some("height" | "naturalHeight"), Object::Image(image, _)) => Query::Constant(image.height()).into(),
            (.., Object::Canvas(_)) if json["pixel"].is_array() => {
                assert_pixels(Some(parse_array(&json["pixel"])?), &json["is"])?
            }
            (.., Object::Canvas(_)) if json["fill"].is_array() => assert_pixels(None, &json["fill"])?,
            _ => return Err("the target object does not support this step".into()),
        }))
    }

    fn resolve_constructor(&mut self, class: &str, json: &Value) -> Result<Option<Action>> {
        let arguments = Arguments::parse(&json["args"], &self.symbols)?;
        let new_image_data = |data: ImageData, settings| -> Result<_> {
            let data = data.with_color_space(parse_image_data_settings(settings)?.unwrap_or_default());
            Ok(Action::NewImageData(Box::new(ImageDataSource::Literal(data.into()))))
        };
        Ok(Some(match (class, arguments.as_slices()) {
            ("Canvas", ([], &[w, h], options @ ([] | [Json(_)]))) => {
                let id = self.style_stacks.len();
                self.scene.context_options.truncate(id);
                self.scene.context_options.push(parse_context_options(options)?);
                Action::NewCanvas(id as Id, [w as u32, h as u32])
            }
            ("Path2D", ([], [], [])) => Action::NewPath(NewPath::Empty),
            ("Path2D", (&[Text(svg)], [], [])) => Action::NewPath(NewPath::Svg(svg.into())),
            ("Path2D", ([Ref(Object::Path(id))], [], [])) => Action::NewPath(NewPath::Copy(*id)),
            ("ImageData", ([], &[w, h], [Text(base64), settings @ ..])) => {
                new_image_data(ImageData::from_vec(w as u32, h as u32, BASE64_STANDARD.decode(base64)?)?, settings)?
            }
            ("ImageData", ([], &[w, h], [Json(Value::Null), settings @ ..] | settings)) => {
                new_image_data(ImageData::new(w as u32, h as u32)?, settings)?
            }
            ("ImageBitmap", ([Ref(source), options @ ..], [], [])) => resolve_bitmap(source, None, options)?,
            ("ImageBitmap", ([Ref(source)], &[x, y, w, h], options)) => {
                resolve_bitmap(source, Some([x, y, w, h]), options)?
            }
            #[cfg(feature = "formats")]
            // `toDataURL` ignores a quality that is not a number.
            ("Image", ([Ref(Object::Canvas(id)), rest @ ..], quality @ ([] | [_]), []))
                if matches!((rest, quality), ([], []) | ([Text(_)], _) | ([Text(_), _], [])) =>
            {
                let mime_type = if let [Text(mime_type), ..] = rest { mime_type } else { "" };
                crate::images::resolve_encoded_image(*id, mime_type, quality.first().copied())?
            }
            #[cfg(feature = "formats")]
            ("Image", ([Text(file)], [], [])) => {
                let file = self.assets.join(file);
                self.bind_name(json, Object::Image(scumble::Image::open(&file)?, file));
                return Ok(None);
            }
            _ => return Err(arguments.to_signature_error(class)),
        }))
    }

    fn resolve_assignment(&self, property: &str, value: &Value) -> Result<Option<Action>> {
        let find_paint = |name| match self.symbols.get(name)? {
            Object::Paint(id) => Ok(*id),
            _ => Result::<_>::Err(format!("object {name:?} is not a gradient or a pattern").into()),
        };
        Ok(match (property, value["ref"].as_str(), parse_number(value)) {
            ("fillStyle", Some(name), _) => Some(Action::SetPaint(PaintTarget::Fill, find_paint(name)?)),
            ("strokeStyle", Some(name), _) => Some(Action::SetPaint(PaintTarget::Stroke, find_paint(name)?)),
            ("width", _, Some(width)) => Some(Action::SetWidth(width as u32)),
            ("height", _, Some(height)) => Some(Action::SetHeight(height as u32)),
            _ => Setting::parse(property, value)?.map(Action::Set),
        })
    }

    /// Applies the step's `as` and `returns` to the result of `action`.
    fn bind_result(&mut self, action: Action, json: &Value) -> Result<Vec<Action>> {
        let mut actions = vec![];
        let mut last_action = match action {
            // Unnamed image data is compared and then dropped.
            Action::NewImageData(source) if json.get("as").is_none() => Query::ImageData(*source).into(),
            action => action,
        };
        if let Some(object) = self.allocate_id(&last_action) {
            if let (Object::ImageData(id), Some(_)) = (&object, json.get("returns")) {
                actions
                    .push(std::mem::replace(&mut last_action, Query::ImageData(ImageDataSource::Existing(*id)).into()));
            }
            self.bind_name(json, object);
        }
        match (&mut last_action, json.get("returns")) {
            (Action::Query(assertion), Some(value)) => {
                assertion.expectation = Some(Expectation::new(value, parse_number(&json["within"]), &self.symbols)?);
            }
            _ => reject_returns(json)?,
        }
        actions.push(last_action);
        Ok(actions)
    }

    /// Allocates the next id of its type for the object that `action` creates, if any.
    fn allocate_id(&mut self, action: &Action) -> Option<Object> {
        let post_increment = |count: &mut Id| std::mem::replace(count, *count + 1);
        match action {
            Action::NewCanvas(id, _) => {
                self.style_stacks.push(StyleStack::default());
                Some(Object::Canvas(*id))
            }
            Action::NewPaint(_) => {
                self.paint_versions.push(0);
                Some(Object::Paint(self.paint_versions.len() as Id - 1))
            }
            Action::NewPath(_) => Some(Object::Path(post_increment(&mut self.path_count))),
            Action::NewImageData(_) => Some(Object::ImageData(post_increment(&mut self.image_data_count))),
            Action::NewBitmap(_) => Some(Object::Bitmap(post_increment(&mut self.bitmap_count))),
            _ => None,
        }
    }

    fn bind_name(&mut self, json: &Value, object: Object) {
        if let Some(name) = json["as"].as_str() {
            self.symbols.insert(name, object);
        }
    }

    /// Appends `step`, merging consecutive calls on one `Path2D` into a single step.
    fn push_step(&mut self, mut step: Step) {
        match (self.scene.steps.last_mut().map(|last| &mut last.action), &mut step.action) {
            (Some(Action::ExtendPath(last_id, calls)), Action::ExtendPath(id, new_calls)) if last_id == id => {
                calls.append(new_calls);
            }
            _ => self.scene.steps.push(step),
        }
    }

    fn track_styles(&mut self, canvas: Id, action: &Action) {
        let styles = &mut self.style_stacks[canvas as usize];
        match *action {
            Action::SetPaint(target, id) => {
                styles.current[target as usize] = Some((id, self.paint_versions[id as usize]))
            }
            Action::Set(Setting::FillColor(_)) => styles.current[PaintTarget::Fill as usize] = None,
            Action::Set(Setting::StrokeColor(_)) => styles.current[PaintTarget::Stroke as usize] = None,
            Action::Save => styles.saved.push(styles.current),
            Action::Restore => styles.current = styles.saved.pop().unwrap_or(styles.current),
            Action::BeginLayer => {
                styles.saved.push(styles.current);
                styles.layer_save_counts.push(styles.saved.len());
            }
            Action::EndLayer => {
                styles.layer_save_counts.pop();
                styles.current = styles.saved.pop().unwrap_or(styles.current);
            }
            Action::Reset | Action::SetWidth(_) | Action::SetHeight(_) => *styles = StyleStack::default(),
            Action::AddColorStop(id, ..)
            | Action::SetColorInterpolation(id, _)
            | Action::SetHueInterpolation(id, _)
            | Action::SetPatternTransform(id, _) => self.paint_versions[id as usize] += 1,
            _ => {}
        }
    }

    /// A style is a reference in JavaScript and a value in scumble, so a paint is assigned again after a mutation.
    fn reassign_stale_paints(&mut self, index: u32, canvas: Id) {
        for (target, assigned) in
            [PaintTarget::Fill, PaintTarget::Stroke].into_iter().zip(self.style_stacks[canvas as usize].current)
        {
            if let Some((id, _)) = assigned.filter(|&(id, version)| version != self.paint_versions[id as usize]) {
                let action = Action::SetPaint(target, id);
                self.track_styles(canvas, &action);
                self.push_step(Step { index, canvas, action });
            }
        }
    }
}

fn reject_returns(step: &Value) -> Result<()> {
    match step.get("returns") {
        Some(value) => Err(format!("`returns` is {value}, but the step has no comparable result").into()),
        None => Ok(()),
    }
}
