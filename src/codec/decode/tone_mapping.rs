//! Converts HDR colors (PQ and HLG, from ITU-R BT.2100) to a standard dynamic range, with the tone curve that Chromium applies.
//!
//! Linear values are relative to the HDR reference white. One gain, computed from the largest BT.2020 component,
//! scales all three components, which preserves hue.

use moxcms::{ColorProfile, Matrix3f};

/// Luminances in cd/m².
const REFERENCE_WHITE_LUMINANCE: f32 = 203.0;
const DEFAULT_PEAK_LUMINANCE: f32 = 1000.0;
const PQ_PEAK_LUMINANCE: f32 = 10_000.0;
const HLG_PEAK_LUMINANCE: f32 = 1000.0;

/// The system gamma of HLG at [`HLG_PEAK_LUMINANCE`].
const HLG_SYSTEM_GAMMA: f32 = 1.2;
const BT2020_LUMINANCE_WEIGHTS: [f32; 3] = [0.2627, 0.6780, 0.0593];
/// The precision of the transfer function's lookup table. BT.2100 defines at most 12 bits.
const TABLE_BITS: u32 = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum HdrTransfer {
    Pq,
    Hlg,
}

impl HdrTransfer {
    /// Interprets a transfer characteristics code point of ITU-T H.273.
    pub fn from_code_point(code_point: u8) -> Option<Self> {
        match code_point {
            16 => Some(Self::Pq),
            18 => Some(Self::Hlg),
            _ => None,
        }
    }

    /// The PQ EOTF or the inverse HLG OETF. `signal` and the result are between 0 and 1.
    fn to_linear(self, signal: f64) -> f64 {
        match self {
            Self::Pq => {
                let power = signal.powf(1.0 / 78.843_75);
                ((power - 0.835_937_5).max(0.0) / (18.851_562_5 - 18.6875 * power)).powf(16_384.0 / 2610.0)
            }
            Self::Hlg if signal <= 0.5 => signal * signal / 3.0,
            Self::Hlg => (((signal - 0.559_910_73) / 0.178_832_77).exp() + 0.284_668_92) / 12.0,
        }
    }
}

pub(super) struct ToneMapper {
    transfer: HdrTransfer,
    linear_table: Vec<f32>,
    source_to_bt2020: Matrix3f,
    bt2020_to_target: Matrix3f,
    curve: ToneCurve,
}

impl ToneMapper {
    /// `profile` and `target` supply the primaries. `target` has the transfer function of sRGB. `peak_luminance` is in cd/m².
    pub fn new(
        profile: &ColorProfile,
        target: &ColorProfile,
        transfer: HdrTransfer,
        peak_luminance: Option<f32>,
    ) -> Self {
        let bt2020 = ColorProfile::new_bt2020();
        let max_index = (1 << TABLE_BITS) - 1;
        Self {
            transfer,
            linear_table: (0..=max_index)
                .map(|index| transfer.to_linear(f64::from(index) / f64::from(max_index)) as f32)
                .collect(),
            source_to_bt2020: profile.transform_matrix(&bt2020).to_f32(),
            bt2020_to_target: bt2020.transform_matrix(target).to_f32(),
            curve: ToneCurve::new(peak_luminance.unwrap_or(DEFAULT_PEAK_LUMINANCE) / REFERENCE_WHITE_LUMINANCE),
        }
    }

    pub fn map_color(&self, samples: [u16; 3]) -> [u8; 3] {
        let linear = samples.map(|sample| self.linear_table[usize::from(sample >> (u16::BITS - TABLE_BITS))]);
        let color = transform_color(&self.source_to_bt2020, linear);
        let luminance_scale = match self.transfer {
            HdrTransfer::Pq => PQ_PEAK_LUMINANCE,
            // The HLG OOTF.
            HdrTransfer::Hlg => {
                let scene_luminance = compute_dot_product(BT2020_LUMINANCE_WEIGHTS, color).max(0.0);
                HLG_PEAK_LUMINANCE * scene_luminance.powf(HLG_SYSTEM_GAMMA - 1.0)
            }
        };
        let color @ [r, g, b] = color.map(|component| component * luminance_scale / REFERENCE_WHITE_LUMINANCE);
        let gain = self.curve.compute_gain(r.max(g).max(b));
        transform_color(&self.bt2020_to_target, color).map(|component| encode_srgb(component * gain))
    }
}

/// Linear up to the reference white, then a quadratic Bézier curve that reaches 1 at the content's peak.
struct ToneCurve {
    /// The output at the reference white, and the gain below it.
    white_output: f32,
    peak_input: f32,
    control_input: f32,
    control_output: f32,
}

impl ToneCurve {
    /// The position of the control point between the reference white and where the linear segment would reach 1.
    const CONTROL_FRACTION: f32 = 0.65;

    fn new(peak_input: f32) -> Self {
        let peak_input = peak_input.max(1.0);
        // Highlights take up to half of the output range, in proportion to the content's headroom in stops.
        let headroom_fraction = peak_input.log(DEFAULT_PEAK_LUMINANCE / REFERENCE_WHITE_LUMINANCE).min(1.0);
        let white_output = 1.0 - 0.5 * headroom_fraction;
        let control_input = 1.0 + Self::CONTROL_FRACTION * (1.0 / white_output - 1.0);
        Self { white_output, peak_input, control_input, control_output: control_input * white_output }
    }

    fn compute_gain(&self, input: f32) -> f32 {
        if input <= 1.0 {
            return self.white_output;
        }
        if input >= self.peak_input {
            return 1.0 / input;
        }
        // Solves `a t² + 2 b t + 1 = input`, in the form that is stable when `a` is near 0.
        let a = 1.0 - 2.0 * self.control_input + self.peak_input;
        let b = self.control_input - 1.0;
        let t = (input - 1.0) / (b + (b * b + a * (input - 1.0)).sqrt());
        ((1.0 - t) * ((1.0 - t) * self.white_output + 2.0 * t * self.control_output) + t * t) / input
    }
}

fn compute_dot_product(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn transform_color(matrix: &Matrix3f, color: [f32; 3]) -> [f32; 3] {
    matrix.v.map(|row| compute_dot_product(row, color))
}

/// The cast saturates, which clips colors outside the gamut.
fn encode_srgb(linear: f32) -> u8 {
    let signal = if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (signal * 255.0 + 0.5) as u8
}
