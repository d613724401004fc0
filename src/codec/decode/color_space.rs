//! Converts from the color space that a file declares to that of an image.

use super::frame::Channels;
use super::tone_mapping::{HdrTransfer, ToneMapper};
use crate::style::ColorSpace;
use moxcms::{
    CicpProfile, ColorProfile, DataColorSpace, Layout, MatrixCoefficients, ToneReprCurve, Transform8BitExecutor,
    TransformOptions,
};
use std::sync::Arc;

/// How far below zero an sRGB component of a profile's primary must be for the profile to count as wider than sRGB.
const GAMUT_TOLERANCE: f64 = 0.005;

pub(super) struct ColorTransform {
    kind: TransformKind,
    /// Whether the source may have colors outside sRGB.
    pub is_wide_gamut: bool,
}

enum TransformKind {
    Rgb(Arc<Transform8BitExecutor>),
    Cmyk(Arc<Transform8BitExecutor>),
    Hdr(ToneMapper),
    Identity,
}

impl ColorTransform {
    /// Returns `None` if the profile is corrupt or does not apply to `channels`.
    pub fn from_icc(icc_profile: &[u8], channels: Channels, target: ColorSpace) -> Option<Self> {
        Self::from_profile(parse_icc_profile(icc_profile)?, channels, target, None)
    }

    /// Returns `None` if `profile` does not apply to `channels`. `peak_luminance` is that of HDR content, in cd/m².
    pub fn from_profile(
        profile: ColorProfile,
        channels: Channels,
        target: ColorSpace,
        peak_luminance: Option<f32>,
    ) -> Option<Self> {
        let profile = match (profile.color_space, channels) {
            (DataColorSpace::Cmyk, Channels::Cmyk) => profile,
            (_, Channels::Cmyk) => return None,
            (DataColorSpace::Rgb, _) => profile,
            (DataColorSpace::Gray, Channels::Gray | Channels::GrayAlpha) => {
                replace_transfer_curve(ColorProfile::new_srgb(), profile.gray_trc?)
            }
            _ => return None,
        };
        let target = match target {
            ColorSpace::Srgb => ColorProfile::new_srgb(),
            ColorSpace::DisplayP3 => ColorProfile::new_display_p3(),
        };
        let create_executor =
            || profile.create_transform_8bit(Layout::Rgba, &target, Layout::Rgba, TransformOptions::default()).ok();
        let kind = match profile.cicp.and_then(|cicp| HdrTransfer::from_code_point(cicp.transfer_characteristics as u8))
        {
            _ if channels == Channels::Cmyk => TransformKind::Cmyk(create_executor()?),
            Some(transfer) => TransformKind::Hdr(ToneMapper::new(&profile, &target, transfer, peak_luminance)),
            None if is_equivalent(&profile, &target) => TransformKind::Identity,
            None => TransformKind::Rgb(create_executor()?),
        };
        Some(Self { kind, is_wide_gamut: may_exceed_srgb(&profile) })
    }

    /// The tone mapper of an HDR transform, which then leaves pixels unchanged.
    pub fn take_tone_mapper(&mut self) -> Option<ToneMapper> {
        match std::mem::replace(&mut self.kind, TransformKind::Identity) {
            TransformKind::Hdr(tone_mapper) => return Some(tone_mapper),
            kind => self.kind = kind,
        }
        None
    }

    /// Whether it leaves every pixel unchanged.
    pub fn is_identity(&self) -> bool {
        matches!(self.kind, TransformKind::Identity)
    }

    /// Converts RGBA or CMYK pixels to as many unpremultiplied pixels.
    pub fn convert_row(&self, source: &[u8], destination: &mut [u8]) {
        match &self.kind {
            TransformKind::Rgb(executor) | TransformKind::Cmyk(executor) => {
                if executor.transform(source, destination).is_err() {
                    destination.copy_from_slice(source);
                }
                if matches!(self.kind, TransformKind::Cmyk(_)) {
                    destination.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel[3] = 255);
                }
            }
            TransformKind::Identity => destination.copy_from_slice(source),
            TransformKind::Hdr(tone_mapper) => {
                for (&[r, g, b, alpha], pixel) in source.as_chunks().0.iter().zip(destination.as_chunks_mut().0) {
                    let [r, g, b] = tone_mapper.map_color([r, g, b].map(|sample| u16::from(sample) * 257));
                    *pixel = [r, g, b, alpha];
                }
            }
        }
    }
}

/// Whether `profile` describes `target`, as that of most photos does, to within the precision of a profile's numbers.
fn is_equivalent(profile: &ColorProfile, target: &ColorProfile) -> bool {
    const MATRIX_TOLERANCE: f64 = 5e-4;
    const CURVE_TOLERANCE: f32 = 1e-4;
    let is_equal_curve = |curve: &Option<ToneReprCurve>| match (curve, &target.red_trc) {
        (Some(ToneReprCurve::Parametric(actual)), Some(ToneReprCurve::Parametric(expected))) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= CURVE_TOLERANCE)
        }
        _ => false,
    };
    let matrix = profile.transform_matrix(target).v;
    let is_identity_entry =
        |(index, entry): (usize, &f64)| (entry - f64::from(index % 4 == 0)).abs() <= MATRIX_TOLERANCE;
    profile.lut_a_to_b_perceptual.is_none()
        && [&profile.red_trc, &profile.green_trc, &profile.blue_trc].into_iter().all(is_equal_curve)
        && matrix.as_flattened().iter().enumerate().all(is_identity_entry)
}

/// The gamut of a profile that consists of lookup tables is not computed.
fn may_exceed_srgb(profile: &ColorProfile) -> bool {
    !profile.is_matrix_shaper()
        || profile
            .transform_matrix(&ColorProfile::new_srgb())
            .v
            .as_flattened()
            .iter()
            .any(|&entry| entry < -GAMUT_TOLERANCE)
}

/// The `cicp` tag of an RGB profile overrides its other tags.
pub(super) fn parse_icc_profile(icc_profile: &[u8]) -> Option<ColorProfile> {
    let profile = ColorProfile::new_from_slice(icc_profile).ok()?;
    let cicp = profile.cicp.filter(|_| profile.color_space == DataColorSpace::Rgb);
    let cicp_profile = cicp.and_then(|cicp| {
        let transfer = cicp.transfer_characteristics as u8;
        create_cicp_profile(
            cicp.color_primaries as u8,
            if is_video_transfer(transfer) { SRGB_TRANSFER } else { transfer },
        )
    });
    cicp_profile.or(Some(profile))
}

/// The ITU-T H.273 code point of sRGB's transfer function.
const SRGB_TRANSFER: u8 = 13;

/// Whether an H.273 code point is the camera curve of BT.709, which displays do not invert.
pub(super) fn is_video_transfer(transfer: u8) -> bool {
    matches!(transfer, 1 | 6 | 11 | 12 | 14 | 15)
}

/// Returns `None` if either H.273 code point is reserved or unspecified.
pub(super) fn create_cicp_profile(primaries: u8, transfer: u8) -> Option<ColorProfile> {
    let profile = ColorProfile::new_from_cicp(CicpProfile {
        color_primaries: primaries.try_into().ok()?,
        transfer_characteristics: transfer.try_into().ok()?,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: true,
    });
    profile.red_trc.is_some().then_some(profile)
}

pub(super) fn replace_transfer_curve(mut profile: ColorProfile, curve: ToneReprCurve) -> ColorProfile {
    // The code points would override the curve.
    profile.cicp = None;
    profile.red_trc = Some(curve.clone());
    profile.green_trc = Some(curve.clone());
    profile.blue_trc = Some(curve);
    profile
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::icc::create_icc_profile;

    #[test]
    fn a_profile_is_skipped_only_for_its_own_color_space() {
        let exported = create_icc_profile(ColorSpace::DisplayP3).unwrap();
        let srgb = ColorProfile::new_srgb().encode().unwrap();
        for (icc_profile, color_space) in [(exported, ColorSpace::DisplayP3), (srgb, ColorSpace::Srgb)] {
            for &target in ColorSpace::ALL {
                let transform = ColorTransform::from_icc(&icc_profile, Channels::Rgb, target).unwrap();
                assert_eq!(transform.is_identity(), target == color_space, "{color_space} to {target}");
                assert_eq!(transform.is_wide_gamut, color_space == ColorSpace::DisplayP3);
            }
        }
    }
}
