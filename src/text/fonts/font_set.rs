//! The public font set, and font registration.

use super::names::list_family_names;
use super::system_fonts::SystemFonts;
use super::{Face, FontFace, file};
use crate::error::{Error, ErrorKind, Result};
use crate::text::css::OBLIQUE_ANGLE_RANGE;
use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

/// The fonts available to text: registered fonts, optionally the installed fonts, and an embedded Liberation Sans as
/// the last resort.
///
/// A clone is another handle to the same set, so one set can serve many contexts on many threads.
///
/// ```no_run
/// use scumble::{FontFace, Fonts};
///
/// let fonts = Fonts::without_system();
/// fonts.register_as("NotoSans.ttf", FontFace::new("Headline"))?;
/// assert_eq!(fonts.families(), ["Headline"]);
/// # Ok::<(), scumble::Error>(())
/// ```
#[doc(alias = "FontFaceSet")]
#[derive(Clone)]
pub struct Fonts {
    shared: Arc<SharedFonts>,
}

#[derive(Default)]
struct SharedFonts {
    uses_system: bool,
    registered: RwLock<Vec<RegisteredFamily>>,
    /// Incremented by each registration, so that a context can detect a stale cache without a lock.
    version: AtomicUsize,
}

pub(super) struct RegisteredFamily {
    name: String,
    pub lowercase_name: String,
    pub faces: Vec<Arc<Face>>,
}

impl Fonts {
    /// A new set that includes the installed fonts, which are listed when text first needs one. This is the default.
    pub fn system() -> Self {
        Self { shared: Arc::new(SharedFonts { uses_system: true, ..SharedFonts::default() }) }
    }

    /// A new set that excludes the installed fonts, so its output is the same on every machine.
    pub fn without_system() -> Self {
        Self { shared: Arc::default() }
    }

    /// Adds every face in a TTF, OTF, TTC, WOFF or WOFF2 file, under the family name in the file.
    ///
    /// A registered family overrides an installed one of the same name. It is also a fallback for characters that other
    /// fonts lack.
    ///
    /// # Errors
    /// If the file is unreadable, corrupt, not a supported font, or larger than 512 MiB.
    #[doc(alias = "registerFont")]
    pub fn register(&self, path: impl AsRef<Path>) -> Result<()> {
        self.add_file(path.as_ref(), None)
    }

    /// [`register`](Self::register), with the family name and attributes of `face`.
    ///
    /// # Errors
    /// As for `register`, and if the family name is empty, or the weight or the angle is out of range.
    pub fn register_as(&self, path: impl AsRef<Path>, face: FontFace) -> Result<()> {
        self.add_file(path.as_ref(), Some(&face))
    }

    /// [`register`](Self::register), for a file in memory.
    ///
    /// # Errors
    /// If `bytes` is corrupt, not a supported font, or larger than 512 MiB.
    pub fn register_bytes(&self, bytes: impl Into<Vec<u8>>) -> Result<()> {
        self.add_bytes(bytes.into(), None).map_err(|error| error.with_context("cannot load a font from bytes"))
    }

    /// [`register_as`](Self::register_as), for a file in memory.
    ///
    /// # Errors
    /// As for `register_bytes`, and if the family name is empty, or the weight or the angle is out of range.
    pub fn register_bytes_as(&self, bytes: impl Into<Vec<u8>>, face: FontFace) -> Result<()> {
        let result = self.add_bytes(bytes.into(), Some(&face));
        result.map_err(|error| error.with_context(format_args!("cannot load the font {:?} from bytes", face.family)))
    }

    /// The names of the registered and installed families, sorted.
    pub fn families(&self) -> Vec<String> {
        let mut names = self.list_registered_names();
        if self.uses_system() {
            names.extend(SystemFonts::lock().iter_family_names().map(String::from));
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    pub(in crate::text) fn version(&self) -> usize {
        self.shared.version.load(Ordering::Acquire)
    }

    pub(super) fn uses_system(&self) -> bool {
        self.shared.uses_system
    }

    /// The registered families, in order of registration.
    pub(super) fn read_registered(&self) -> RwLockReadGuard<'_, Vec<RegisteredFamily>> {
        self.shared.registered.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn list_registered_names(&self) -> Vec<String> {
        self.read_registered().iter().map(|family| family.name.clone()).collect()
    }

    fn add_file(&self, path: &Path, overrides: Option<&FontFace>) -> Result<()> {
        let result = file::read_file(path).and_then(|bytes| self.add_bytes(bytes, overrides));
        result.map_err(|error| error.with_context(format_args!("cannot load the font \"{}\"", path.display())))
    }

    fn add_bytes(&self, bytes: Vec<u8>, overrides: Option<&FontFace>) -> Result<()> {
        overrides.map(validate_overrides).transpose()?;
        let mut named_faces = Vec::new();
        for (face_index, font) in file::parse_fonts(bytes)?.into_iter().enumerate() {
            let names = overrides.map_or_else(|| list_family_names(&font), |face| vec![face.family.clone()]);
            if names.is_empty() {
                let message = format!("face {face_index} has no family name; supply one with a `FontFace`");
                return Err(Error::new(ErrorKind::Decode, message));
            }
            let face = Arc::new(Face::new(font, overrides));
            named_faces.extend(names.into_iter().map(|name| (name, face.clone())));
        }
        let mut families = self.shared.registered.write().unwrap_or_else(PoisonError::into_inner);
        // Of equal matches the last added is used. Within a collection, the first face should be.
        for (name, face) in named_faces.into_iter().rev() {
            let lowercase_name = name.to_lowercase();
            let index =
                families.iter().position(|family| family.lowercase_name == lowercase_name).unwrap_or_else(|| {
                    families.push(RegisteredFamily { name, lowercase_name, faces: Vec::new() });
                    families.len() - 1
                });
            // A server may register the same file for each request.
            families[index].faces.retain(|existing| !existing.is_duplicate_of(&face));
            families[index].faces.push(face);
        }
        self.shared.version.fetch_add(1, Ordering::Release);
        Ok(())
    }
}

fn validate_overrides(face: &FontFace) -> Result<()> {
    if face.family.is_empty() {
        return Err(Error::from_invalid_argument("font face parameter `family` must not be blank"));
    }
    if let Some(weight) = face.weight.filter(|weight| !(1.0..=1000.0).contains(weight)) {
        let message = format!("font face parameter `weight` must be from 1 to 1000, got {weight}");
        return Err(Error::from_invalid_argument(message));
    }
    if let Some(degrees) = face.oblique_angle.filter(|degrees| !OBLIQUE_ANGLE_RANGE.contains(degrees)) {
        let message = format!("font face parameter `oblique_angle` must be from -90 to 90 degrees, got {degrees}");
        return Err(Error::from_invalid_argument(message));
    }
    Ok(())
}

impl Default for Fonts {
    fn default() -> Self {
        Self::system()
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fonts")
            .field("uses_system", &self.uses_system())
            .field("registered", &self.list_registered_names())
            .finish()
    }
}
