//! The installed fonts. They are listed once a process, on first use.

use super::face::Face;
use super::fontconfig::CONFIGURATION;
use super::installed_file::InstalledFile;
use super::names::{list_family_names, list_names, normalize_name};
use crate::text::css::{Generic, HanVariant, Language};
use foldhash::{HashMap, HashSet};
use fontique::{Collection, CollectionOptions, FallbackKey, FamilyId, FontInfo, GenericFamily, SourceKind};
use harfrust::Script;
use skrifa::font::name::NameId;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

const DEFAULT_SANS_SERIF: &[&str] = &["Noto Sans", "DejaVu Sans", "Liberation Sans", "FreeSans"];

/// The generic families where libfontconfig is absent: the name in the configuration files, and the families to try
/// after those that the files prefer.
const DEFAULT_GENERICS: [(GenericFamily, &str, &[&str]); 6] = [
    (GenericFamily::SansSerif, "sans-serif", DEFAULT_SANS_SERIF),
    (GenericFamily::SystemUi, "system-ui", DEFAULT_SANS_SERIF),
    (GenericFamily::Serif, "serif", &["Noto Serif", "DejaVu Serif", "Liberation Serif", "FreeSerif"]),
    (GenericFamily::Monospace, "monospace", &["Noto Sans Mono", "DejaVu Sans Mono", "Liberation Mono", "FreeMono"]),
    (GenericFamily::Emoji, "emoji", &["Noto Color Emoji"]),
    (GenericFamily::Math, "math", &["Noto Sans Math", "DejaVu Math TeX Gyre"]),
];

/// The faces of a family. Of equal matches, the last is used.
pub(super) type FaceList = Arc<[Arc<Face>]>;

pub(super) struct SystemFonts {
    collection: Collection,
    /// Every family, with its normalized name, in fallback order.
    families: Vec<(FamilyId, String)>,
    faces_by_family: HashMap<FamilyId, FaceList>,
    /// The successful lookups, by normalized name.
    faces_by_name: HashMap<String, FaceList>,
}

impl SystemFonts {
    pub fn lock() -> MutexGuard<'static, Self> {
        static INSTANCE: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| Mutex::new(SystemFonts::discover()));
        INSTANCE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn discover() -> Self {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: true });
        if collection.family_names().next().is_none() {
            scan_font_directories(&mut collection);
        }
        let mut ids: Vec<_> = collection.generic_families(GenericFamily::SansSerif).collect();
        // The collection's order differs between processes.
        let mut names: Vec<_> = collection.family_names().map(String::from).collect();
        names.sort_unstable();
        ids.extend(names.iter().filter_map(|name| collection.family_id(name)));
        let mut seen_ids = HashSet::default();
        ids.retain(|id| seen_ids.insert(*id));
        let families =
            ids.into_iter().filter_map(|id| Some((id, normalize_name(collection.family_name(id)?)))).collect();
        Self { collection, families, faces_by_family: HashMap::default(), faces_by_name: HashMap::default() }
    }

    pub fn iter_family_names(&mut self) -> impl Iterator<Item = &str> {
        self.collection.family_names()
    }

    /// The faces that `name` denotes. It may be a family ("Roboto"), a legacy family ("Roboto Condensed"), a full name
    /// ("Roboto Medium Italic") or a PostScript name ("Roboto-Medium").
    pub fn find_by_name(&mut self, name: &str) -> Option<FaceList> {
        let key = normalize_name(name);
        if let Some(faces) = self.faces_by_name.get(&key) {
            return Some(faces.clone());
        }
        // fontique resolves every name of a family's fonts to the whole family.
        let listed_id = self.collection.family_id(name);
        let exact_id = self.families.iter().find(|(_, family_key)| *family_key == key).map(|(id, _)| *id);
        let faces = (exact_id.and_then(|id| self.get_faces(id)))
            .or_else(|| self.find_in_families(&key, listed_id))
            .or_else(|| self.get_faces(listed_id?))?;
        self.faces_by_name.insert(key, faces.clone());
        Some(faces)
    }

    pub fn find_generic(&mut self, generic: Generic) -> Option<FaceList> {
        let generic = match generic {
            Generic::Serif | Generic::UiSerif | Generic::Fangsong => GenericFamily::Serif,
            Generic::SansSerif | Generic::UiRounded => GenericFamily::SansSerif,
            Generic::Monospace | Generic::UiMonospace => GenericFamily::Monospace,
            Generic::SystemUi | Generic::UiSansSerif => GenericFamily::SystemUi,
            Generic::Cursive => GenericFamily::Cursive,
            Generic::Fantasy => GenericFamily::Fantasy,
            Generic::Emoji => GenericFamily::Emoji,
            Generic::Math => GenericFamily::Math,
        };
        let ids: Vec<_> = self.collection.generic_families(generic).collect();
        ids.into_iter().find_map(|id| self.get_faces(id))
    }

    /// Returns the first result of `select` over all families, starting with the system's choices for `script` in
    /// `language`.
    pub fn find_fallback<T>(
        &mut self,
        script: Script,
        language: &Language,
        mut select: impl FnMut(&[Arc<Face>]) -> Option<T>,
    ) -> Option<T> {
        let script = fontique::Script::from_bytes(script.tag().to_be_bytes());
        let mut ids = Vec::new();
        for locale in [get_fallback_locale(language), None] {
            ids.extend(self.collection.fallback_families(FallbackKey::new(script, locale.as_ref())));
        }
        ids.extend(self.families.iter().map(|(id, _)| id));
        ids.into_iter().find_map(|id| select(&self.get_faces(id)?))
    }

    /// Finds the faces named `key` in the family `listed_id` and in the families whose names are prefixes of `key`.
    /// Reading the names of every installed font would take too long.
    fn find_in_families(&mut self, key: &str, listed_id: Option<FamilyId>) -> Option<FaceList> {
        let is_candidate =
            |(id, family_key): &&(FamilyId, String)| key.starts_with(family_key) || listed_id == Some(*id);
        let candidates: Vec<_> = self.families.iter().filter(is_candidate).cloned().collect();
        candidates.into_iter().find_map(|(id, family_key)| {
            let faces = self.get_faces(id)?;
            let has_key = |names: Vec<String>| names.iter().any(|name| normalize_name(name) == key);
            let mut matches: Vec<_> =
                faces.iter().filter(|face| has_key(list_family_names(&face.metadata))).cloned().collect();
            if matches.is_empty() {
                matches.extend(faces.iter().filter_map(|face| match_face_name(face, key, &family_key)));
            }
            (!matches.is_empty()).then(|| matches.into())
        })
    }

    /// Returns `None` if the family has no readable face in a supported format.
    fn get_faces(&mut self, id: FamilyId) -> Option<FaceList> {
        let faces = self.faces_by_family.entry(id).or_insert_with(|| {
            // The system lists its preferred face first.
            let family = self.collection.family(id);
            family.iter().flat_map(|family| family.fonts().iter().rev()).filter_map(read_face).collect()
        });
        (!faces.is_empty()).then(|| faces.clone())
    }
}

/// fontique recognizes a language only with the regions that change the choice of font.
fn get_fallback_locale(language: &Language) -> Option<fontique::Language> {
    let locale = language.get_locale()?;
    let tag = match (language.get_han_variant(), locale.region()) {
        (Some(HanVariant::Japanese), _) => "ja",
        (Some(HanVariant::Korean), _) => "ko",
        // It takes `zh-CN` for the default, and would then ignore it. Singapore has the same forms.
        (Some(HanVariant::SimplifiedChinese), _) => "zh-SG",
        (Some(HanVariant::TraditionalChinese), Some("HK" | "MO")) => "zh-HK",
        (Some(HanVariant::TraditionalChinese), _) => "zh-TW",
        (None, _) if matches!(locale.language(), "ku" | "pa" | "ps") => return Some(*locale),
        (None, _) => locale.language(),
    };
    tag.parse().ok()
}

fn read_face(info: &FontInfo) -> Option<Arc<Face>> {
    let SourceKind::Path(path) = info.source().kind() else { return None };
    Face::from_installed_file(InstalledFile::new(path.clone(), info.index())).map(Arc::new)
}

/// Returns `face`, or the named instance of it, whose full or PostScript name normalizes to `key`.
fn match_face_name(face: &Arc<Face>, key: &str, family_key: &str) -> Option<Arc<Face>> {
    let font = &face.metadata;
    let has_name = |id, expected: &str| list_names(font, id).iter().any(|name| normalize_name(name) == expected);
    let has_subfamily = |id| key.strip_prefix(family_key).is_some_and(|subfamily| has_name(id, subfamily));
    if let Some(instance) = font.named_instances().iter().find(|instance| has_subfamily(instance.subfamily_name())) {
        return Some(Arc::new(face.to_named_instance(instance.index())));
    }
    let is_match = has_name(NameId::FULL_NAME, key)
        || has_name(NameId::POSTSCRIPT_NAME, key)
        || has_subfamily(NameId::TYPOGRAPHIC_SUBFAMILY_NAME);
    is_match.then(|| face.clone())
}

/// Fills `collection` without libfontconfig.
fn scan_font_directories(collection: &mut Collection) {
    collection.load_fonts_from_paths(&CONFIGURATION.font_directories);
    for (generic, generic_name, default_names) in DEFAULT_GENERICS {
        let preferred_names = CONFIGURATION.resolve_aliases(generic_name).preferred;
        let names = preferred_names.iter().map(String::as_str).chain(default_names.iter().copied());
        let ids: Vec<_> = names.filter_map(|name| collection.family_id(name)).collect();
        collection.set_generic_families(generic, ids.into_iter());
    }
}
