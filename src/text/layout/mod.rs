//! Strings to lines: bidi reordering, the word cache, baselines and metrics.

mod baselines;
mod line;
mod metrics;
mod text_cache;
mod text_shaper;

pub(crate) use line::TextLine;
pub use metrics::TextMetrics;
pub(crate) use text_shaper::TextShaper;
