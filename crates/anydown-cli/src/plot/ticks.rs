//! Chooses the tick marks of an axis, at "nice numbers": multiples of 1, 2 or 5 times a power of ten.

use std::ops::Range;

/// The maximum number of ticks on one axis.
const MAX_TICKS: u32 = 40;
/// The smallest step that is aimed for, so that an empty range still has a logarithm.
const MIN_STEP: f64 = 1e-9;
/// The smallest acceptable step, as a fraction of the step that would give the requested count.
const MIN_STEP_RATIO: f64 = 0.8;
/// How far outside the range a tick may be through rounding, as a fraction of a step.
const END_TOLERANCE: f64 = 1e-4;

/// A mark on an axis.
pub(super) struct Tick {
    pub(super) value: f32,
    /// The value as text, with as many decimals as the step between ticks needs.
    pub(super) label: String,
}

/// Returns about `count` ticks within `range`, in increasing order. The range may run backwards.
pub(super) fn ticks(range: &Range<f32>, count: f32) -> Vec<Tick> {
    let low = f64::from(range.start.min(range.end));
    let high = f64::from(range.start.max(range.end));
    let step = nice_step(((high - low) / f64::from(count)).max(MIN_STEP));
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let first_multiple = (low / step - END_TOLERANCE).ceil();
    (0..MAX_TICKS)
        // Adding zero turns -0.0 into 0.0.
        .map(|index| (first_multiple + f64::from(index)) * step + 0.0)
        .take_while(|&value| value <= high + step * END_TOLERANCE)
        .map(|value| Tick {
            value: value as f32,
            label: format!("{value:.decimals$}"),
        })
        .collect()
}

/// Returns the smallest nice number that is not much below `ideal_step`.
fn nice_step(ideal_step: f64) -> f64 {
    let power_of_ten = 10_f64.powf(ideal_step.log10().floor());
    for multiple in [1.0, 2.0, 5.0] {
        let step = multiple * power_of_ten;
        if step >= ideal_step * MIN_STEP_RATIO {
            return step;
        }
    }
    power_of_ten * 10.0
}
