//! Timing that tolerates other load on the machine.

use scene::Result;
use std::time::Instant;

/// How long a candidate is repeated in one round, so that a short one runs with warm caches.
const TIME_SLICE_MS: f64 = 10.0;
/// After `MIN_ROUND_COUNT` rounds, a candidate is skipped once it has used this multiple of all its time slices.
const MAX_OVERRUN_FACTOR: f64 = 3.0;
const MIN_ROUND_COUNT: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    Wall,
    /// The CPU time of the calling thread, which excludes preemption. Wall time outside Unix.
    Thread,
}

impl Clock {
    pub fn for_thread_count(thread_count: usize) -> Self {
        if thread_count == 1 { Self::Thread } else { Self::Wall }
    }

    pub fn measure_ms(self, operation: impl FnOnce() -> Result<()>) -> Result<f64> {
        #[cfg(unix)]
        if self == Self::Thread {
            let read_clock = || rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
            let start = read_clock();
            operation()?;
            return Ok(std::time::Duration::try_from(read_clock() - start)?.as_secs_f64() * 1e3);
        }
        let start = Instant::now();
        operation()?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }
}

/// Repeats `measure_ms` for one time slice, and returns the minimum and the sum of its results.
pub fn measure_time_slice(mut measure_ms: impl FnMut() -> Result<f64>) -> Result<(f64, f64)> {
    let mut min_ms = f64::INFINITY;
    let mut total_ms = 0.0;
    while total_ms < TIME_SLICE_MS {
        let ms = measure_ms()?;
        min_ms = min_ms.min(ms);
        total_ms += ms;
    }
    Ok((min_ms, total_ms))
}

/// Returns the minimum of `measure_ms(index)` for each candidate. Round-robin order spreads noise evenly among them.
pub fn measure_interleaved(
    candidate_count: usize,
    round_count: usize,
    mut measure_ms: impl FnMut(usize) -> Result<f64>,
) -> Result<Vec<f64>> {
    let budget_ms = MAX_OVERRUN_FACTOR * TIME_SLICE_MS * round_count as f64;
    let mut min_ms = vec![f64::INFINITY; candidate_count];
    let mut total_ms = vec![0.0; candidate_count];
    for round in 0..round_count {
        for index in 0..candidate_count {
            if round < MIN_ROUND_COUNT || total_ms[index] <= budget_ms {
                let (slice_min_ms, slice_total_ms) = measure_time_slice(|| measure_ms(index))?;
                min_ms[index] = min_ms[index].min(slice_min_ms);
                total_ms[index] += slice_total_ms;
            }
        }
    }
    Ok(min_ms)
}

/// Returns `None` if `values` is empty.
pub fn compute_geomean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    (count > 0).then(|| (values.map(f64::ln).sum::<f64>() / count as f64).exp())
}

#[test]
fn geomean_is_the_root_of_the_product() {
    assert!((compute_geomean([0.5, 8.0].into_iter()).unwrap() - 2.0).abs() < 1e-12);
    assert_eq!(compute_geomean([].into_iter()), None);
}
