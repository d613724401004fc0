//! Parsing a color allocates nothing, since programs parse one for each draw.

use crate::{HEAP, measure_peak_usage, run_isolated};
use scumble::Color;

#[test]
fn parsing_a_color_does_not_allocate() {
    run_isolated(|| {
        for text in [
            "#FF8000",
            "LightGrey",
            "RGBA(255, 128, 0, 0.5)",
            "hsl(calc(1turn / 3) 50% 50%)",
            "color-mix(in oklch, red 30%, oklch(from teal l c h))",
        ] {
            // The test harness's threads can allocate during one attempt, but the parser would during all of them.
            let measure_allocated_bytes = |_| {
                let baseline = HEAP.current_usage();
                let (color, peak) = measure_peak_usage(|| text.parse::<Color>());
                assert!(color.is_ok(), "{text}");
                peak.saturating_sub(baseline)
            };
            assert_eq!((0..100).map(measure_allocated_bytes).min(), Some(0), "{text}");
        }
        Ok(())
    });
}
