//! The font instances that a context has used, with their glyphs and shape plans.

use crate::text::fonts::{Face, Instance};
use crate::text::glyph::Glyph;
use foldhash::HashMap;
use harfrust::{Direction, Feature, Language, Script, ShapePlan};
use skrifa::{Font, GlyphId};
use std::sync::Arc;

/// An estimate of the size of a shape plan, and of a font instance.
const PLAN_BYTE_SIZE: usize = 8 << 10;

#[derive(Default)]
pub(in crate::text) struct TypefaceCache {
    typefaces: Vec<Typeface>,
    pub byte_size: usize,
}

/// A face at one weight, width and slant.
struct Typeface {
    face: Arc<Face>,
    instance: Instance,
    glyphs: HashMap<u32, Arc<Glyph>>,
    plans: Vec<(Vec<Feature>, ShapePlan)>,
}

impl TypefaceCache {
    /// Returns the index of the typeface, adding it if it is new.
    pub fn intern(&mut self, face: &Arc<Face>, instance: Instance) -> usize {
        let is_match = |typeface: &Typeface| Arc::ptr_eq(&typeface.face, face) && typeface.instance == instance;
        self.typefaces.iter().position(is_match).unwrap_or_else(|| {
            self.typefaces.push(Typeface { face: face.clone(), instance, glyphs: HashMap::default(), plans: vec![] });
            self.byte_size += PLAN_BYTE_SIZE;
            self.typefaces.len() - 1
        })
    }

    pub fn get_font(&self, typeface_index: usize) -> &Font {
        &self.typefaces[typeface_index].instance.font
    }

    pub fn get_font_and_plan(
        &mut self,
        typeface_index: usize,
        script: Script,
        direction: Direction,
        language: Option<&Language>,
        features: &[Feature],
    ) -> (&Font, &ShapePlan) {
        let Typeface { instance: Instance { font, .. }, plans, .. } = &mut self.typefaces[typeface_index];
        let is_match = |(plan_features, plan): &(Vec<_>, ShapePlan)| {
            plan.script() == Some(script)
                && plan.direction() == direction
                && plan.language() == language
                && plan_features == features
        };
        let plan_index = plans.iter().position(is_match).unwrap_or_else(|| {
            plans.push((features.to_vec(), ShapePlan::new(font, direction, Some(script), language, features)));
            self.byte_size += PLAN_BYTE_SIZE;
            plans.len() - 1
        });
        (font, &plans[plan_index].1)
    }

    pub fn get_glyph(&mut self, typeface_index: usize, glyph_id: u32) -> Arc<Glyph> {
        let Typeface { face, instance, glyphs, .. } = &mut self.typefaces[typeface_index];
        let glyph = glyphs.entry(glyph_id).or_insert_with(|| {
            let glyph = Glyph::new(instance, GlyphId::new(glyph_id), face.is_color);
            self.byte_size += glyph.get_byte_size();
            Arc::new(glyph)
        });
        glyph.clone()
    }
}
