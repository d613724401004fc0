//! The C functions of Blend2D 0.22 that the benchmark calls, loaded from the shared library at `BLEND2D_LIB`.

use libloading::Library;
use scene::Result;
use std::ffi::{OsStr, c_void};
use std::sync::OnceLock;

pub static API: OnceLock<Api> = OnceLock::new();

/// The major and minor version whose ABI this file declares. Every minor release may change the ABI.
const ABI_VERSION: [u32; 2] = [0, 22];
const RUNTIME_INFO_TYPE_BUILD: u32 = 0;

/// Returns `false` if `BLEND2D_LIB` is not set.
pub fn load_library() -> Result<bool> {
    let Some(file) = std::env::var_os("BLEND2D_LIB").filter(|file| !file.is_empty()) else { return Ok(false) };
    let [major, minor] = ABI_VERSION;
    let describe_failure = |cause| format!("cannot load Blend2D {major}.{minor} from BLEND2D_LIB={file:?}: {cause}");
    let api = Api::load(&file).map_err(|error| describe_failure(error.to_string()))?;
    let mut info = BuildInfo::default();
    // SAFETY: `info` has the layout of `BLRuntimeBuildInfo`.
    unsafe { (api.runtime_query_info)(RUNTIME_INFO_TYPE_BUILD, &mut info) };
    if info.version != ABI_VERSION {
        return Err(describe_failure(format!("its version is {}.{}", info.version[0], info.version[1])).into());
    }
    API.get_or_init(|| api);
    Ok(true)
}

/// Calls `bl_NAME`. The arguments must be live objects of the types that Blend2D's headers declare.
macro_rules! bl {
    ($name:ident($($argument:expr),*)) => {
        unsafe { ($crate::backend::blend2d::ffi::API.get().expect("Blend2D is loaded").$name)($($argument),*) }
    };
}
pub(super) use bl;

/// `BLObjectCore`: the 32-byte handle of any Blend2D object. It has no self-references, so it may be moved.
#[repr(C, align(16))]
pub struct Object([u64; 4]);

impl Object {
    /// `init` must call one of Blend2D's `init` functions, and return its `BLResult`.
    pub fn new(init: impl FnOnce(MutObject) -> u32) -> Self {
        let mut object = Self([0; 4]);
        assert_eq!(init(&mut object), 0, "a Blend2D `init` function returned an error code");
        object
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        bl!(var_destroy(self));
    }
}

/// `BLRuntimeBuildInfo`.
#[repr(C)]
#[derive(Default)]
pub struct BuildInfo {
    version: [u32; 2],
    other_fields: [u32; 16],
}

/// `BLImageData`.
#[repr(C)]
#[derive(Default)]
pub struct ImageData {
    pub pixels: *mut u32,
    /// In bytes.
    pub stride: isize,
    size_format_and_flags: [u32; 4],
}

/// `BLContextCreateInfo`.
#[repr(C)]
#[derive(Default)]
pub struct ContextInfo {
    pub flags: u32,
    /// Zero selects synchronous rendering. Any other count includes the calling thread.
    pub thread_count: u32,
    pub cpu_features: u32,
    pub limits_and_origin: [u32; 5],
}

type MutObject = *mut Object;
type ConstObject = *const Object;

macro_rules! declare_functions {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($argument),*) -> $result,)*
            _library: Library,
        }

        impl Api {
            fn load(file: &OsStr) -> Result<Self, libloading::Error> {
                // SAFETY: the signatures are those of Blend2D's headers, and the library lives as long as they do.
                unsafe {
                    let library = Library::new(file)?;
                    Ok(Self {
                        $($name: *library.get(concat!("bl_", stringify!($name)).as_bytes())?,)*
                        _library: library,
                    })
                }
            }
        }
    };
}

declare_functions! {
    runtime_query_info(u32, &mut BuildInfo) -> u32;
    var_destroy(MutObject) -> u32;
    array_init(MutObject, u32) -> u32;
    array_get_size(ConstObject) -> usize;
    array_get_data(ConstObject) -> *const u8;
    image_init_as(MutObject, i32, i32, u32) -> u32;
    image_get_data(ConstObject, *mut ImageData) -> u32;
    image_write_to_data(ConstObject, MutObject, ConstObject) -> u32;
    image_codec_init_by_name_span(MutObject, *const u8, usize, ConstObject) -> u32;
    gradient_init_as(MutObject, u32, *const f64, u32, *const c_void, usize, *const f64) -> u32;
    gradient_add_stop_rgba32(MutObject, f64, u32) -> u32;
    pattern_init_as(MutObject, ConstObject, *const i32, u32, &[f64; 6]) -> u32;
    path_init(MutObject) -> u32;
    path_clear(MutObject) -> u32;
    path_move_to(MutObject, f64, f64) -> u32;
    path_line_to(MutObject, f64, f64) -> u32;
    path_quad_to(MutObject, f64, f64, f64, f64) -> u32;
    path_conic_to(MutObject, f64, f64, f64, f64, f64) -> u32;
    path_cubic_to(MutObject, f64, f64, f64, f64, f64, f64) -> u32;
    path_close(MutObject) -> u32;
    context_init_as(MutObject, MutObject, &ContextInfo) -> u32;
    context_flush(MutObject, u32) -> u32;
    context_save(MutObject, *mut c_void) -> u32;
    context_restore(MutObject, *const c_void) -> u32;
    context_apply_transform_op(MutObject, u32, &[f64; 6]) -> u32;
    context_set_hint(MutObject, u32, u32) -> u32;
    context_set_global_alpha(MutObject, f64) -> u32;
    context_set_comp_op(MutObject, u32) -> u32;
    context_set_fill_rule(MutObject, u32) -> u32;
    context_set_stroke_width(MutObject, f32) -> u32;
    context_set_stroke_miter_limit(MutObject, f32) -> u32;
    context_set_stroke_caps(MutObject, u32) -> u32;
    context_set_stroke_join(MutObject, u32) -> u32;
    context_set_stroke_dash_offset(MutObject, f32) -> u32;
    context_set_stroke_dash_array_data(MutObject, *const f32, usize) -> u32;
    context_reset_stroke_dash_array(MutObject) -> u32;
    context_clip_to_rect_d(MutObject, &[f64; 4]) -> u32;
    context_clear_all(MutObject) -> u32;
    context_clear_rect_d(MutObject, &[f64; 4]) -> u32;
    context_fill_rect_i_rgba32(MutObject, &[i32; 4], u32) -> u32;
    context_fill_rect_d_rgba32(MutObject, &[f64; 4], u32) -> u32;
    context_fill_rect_d_ext(MutObject, &[f64; 4], ConstObject) -> u32;
    context_fill_path_d_rgba32(MutObject, &[f64; 2], ConstObject, u32) -> u32;
    context_fill_path_d_ext(MutObject, &[f64; 2], ConstObject, ConstObject) -> u32;
    context_stroke_path_d_rgba32(MutObject, &[f64; 2], ConstObject, u32) -> u32;
    context_stroke_path_d_ext(MutObject, &[f64; 2], ConstObject, ConstObject) -> u32;
    context_blit_image_d(MutObject, &[f64; 2], ConstObject, *const i32) -> u32;
}
