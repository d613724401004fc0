//! The order in which families are tried.

use super::face::FaceAttributes;
use super::fontconfig::{CONFIGURATION, Substitutes};
use super::system_fonts::{FaceList, SystemFonts};
use super::{Face, Fonts};
use crate::text::css::{Family, Generic, Language};
use harfrust::Script;
use std::sync::{Arc, LazyLock, MutexGuard};

/// The embedded font, as a family of one face.
static EMBEDDED_FAMILY: LazyLock<FaceList> = LazyLock::new(|| {
    let font = skrifa::Font::new(&include_bytes!("LiberationSans-Regular.ttf")[..], 0);
    [Arc::new(Face::new(font.expect("the embedded font is valid"), None))].into()
});

/// Groups of metric-compatible families. Browsers also use the first two for `sans-serif` and `serif`.
const ARIAL_GROUP: &[&str] = &["arial", "helvetica", "liberation sans", "arimo"];
const TIMES_GROUP: &[&str] = &["times new roman", "times", "liberation serif", "tinos"];
const COURIER_GROUP: &[&str] = &["courier new", "courier", "liberation mono", "cousine"];

/// The family that browsers try after those of the `font` property.
const STANDARD_FAMILY: Family = Family::Generic(Generic::Serif);

/// The parameters of a search for a face.
#[derive(Clone, Copy)]
pub(crate) struct FaceSearch<'a> {
    pub fonts: &'a Fonts,
    pub families: &'a [Family],
    pub attributes: FaceAttributes,
    pub language: &'a Language,
}

impl FaceSearch<'_> {
    /// CSS's first available font, which supplies a line's baselines.
    pub fn find_primary_face(self) -> Arc<Face> {
        // A subset for one script may lack a space.
        let has_space = |face: &Face| face.metadata.charmap().map_unicode(' ').is_some();
        let primary_face = self.families.iter().chain([&STANDARD_FAMILY]).find_map(|family| {
            let faces = self.resolve_family(family, true)?;
            self.select_face(&faces, has_space).or_else(|| self.select_face(&faces, |_| true))
        });
        primary_face.unwrap_or_else(|| EMBEDDED_FAMILY[0].clone())
    }

    /// The first face that satisfies `accept`, whose second argument is whether `self.families` names the face's family.
    pub fn find_face(self, script: Script, is_emoji: bool, accept: impl Fn(&Face, bool) -> bool) -> Option<Arc<Face>> {
        let select_fallback = |faces: &[Arc<Face>]| self.select_face(faces, |face| accept(face, false));
        // The embedded font implements a generic family only for Latin text. For other scripts it is the last resort.
        let is_latin = [Script::LATIN, Script::COMMON].contains(&script);
        let search_listed_family = |family: &Family| {
            let is_named = matches!(family, Family::Named(_));
            self.select_face(&self.resolve_family(family, is_named || is_latin)?, |face| accept(face, is_named))
        };
        let search_standard_family = || {
            let allows_embedded = is_latin && Arc::ptr_eq(&self.find_primary_face(), &EMBEDDED_FAMILY[0]);
            select_fallback(&self.resolve_family(&STANDARD_FAMILY, allows_embedded)?)
        };
        let search_system_fonts = || {
            let mut system = self.lock_system_fonts()?;
            let emoji_faces = is_emoji.then(|| system.find_generic(Generic::Emoji)).flatten();
            emoji_faces
                .and_then(|faces| select_fallback(&faces))
                .or_else(|| system.find_fallback(script, self.language, select_fallback))
        };
        (self.families.iter().find_map(search_listed_family))
            .or_else(search_standard_family)
            .or_else(|| self.fonts.read_registered().iter().find_map(|family| select_fallback(&family.faces)))
            .or_else(search_system_fonts)
            .or_else(|| select_fallback(&EMBEDDED_FAMILY))
    }

    /// The faces of `family`, or of its first substitute that exists.
    fn resolve_family(self, family: &Family, allows_embedded: bool) -> Option<FaceList> {
        let (faces, has_embedded_substitute) = match family {
            Family::Named(name) => {
                let name = name.trim().to_lowercase();
                (self.resolve_named_family(&name), ARIAL_GROUP.contains(&&*name))
            }
            Family::Generic(generic) => {
                (self.resolve_generic_family(*generic), matches!(generic, Generic::SansSerif | Generic::Serif))
            }
        };
        faces.or_else(|| (allows_embedded && has_embedded_substitute).then(|| EMBEDDED_FAMILY.clone()))
    }

    /// `name` is in lowercase.
    fn resolve_named_family(self, name: &str) -> Option<FaceList> {
        self.find_registered_family(name).or_else(|| {
            let Substitutes { preferred, accepted } =
                if self.fonts.uses_system() { CONFIGURATION.resolve_aliases(name) } else { Substitutes::default() };
            let group = [ARIAL_GROUP, TIMES_GROUP, COURIER_GROUP].into_iter().find(|group| group.contains(&name));
            let mut candidates = (preferred.iter().map(String::as_str))
                .chain([name])
                .chain(group.unwrap_or_default().iter().copied())
                .chain(accepted.iter().map(String::as_str));
            candidates.find_map(|candidate| self.find_family(candidate))
        })
    }

    fn resolve_generic_family(self, generic: Generic) -> Option<FaceList> {
        let candidates = match generic {
            Generic::SansSerif => ARIAL_GROUP,
            Generic::Serif => TIMES_GROUP,
            Generic::Fantasy => &["impact", "papyrus"],
            _ => &[],
        };
        (self.find_registered_family(generic.as_str()))
            .or_else(|| candidates.iter().find_map(|candidate| self.find_family(candidate)))
            // fontconfig's choice for `fantasy` is often a font of dingbats.
            .or_else(|| self.lock_system_fonts().filter(|_| generic != Generic::Fantasy)?.find_generic(generic))
    }

    fn find_family(self, name: &str) -> Option<FaceList> {
        self.find_registered_family(&name.to_lowercase()).or_else(|| self.lock_system_fonts()?.find_by_name(name))
    }

    fn find_registered_family(self, lowercase_name: &str) -> Option<FaceList> {
        let families = self.fonts.read_registered();
        families.iter().find(|family| family.lowercase_name == lowercase_name).map(|family| family.faces[..].into())
    }

    /// The best match in `faces` that satisfies `accept` and can be loaded.
    fn select_face(self, faces: &[Arc<Face>], accept: impl Fn(&Face) -> bool) -> Option<Arc<Face>> {
        Face::iter_best_matches(faces, self.attributes).find(|face| accept(face) && face.load_font().is_some()).cloned()
    }

    fn lock_system_fonts(self) -> Option<MutexGuard<'static, SystemFonts>> {
        self.fonts.uses_system().then(SystemFonts::lock)
    }
}
