//! A fixed timestep, with a queue of timestamped input.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use super::Input;

/// Turns frames of any length into fixed ticks.
///
/// Each input has a timestamp, and goes to the tick that contains that time. The same timed inputs
/// therefore give the same ticks at any frame rate, and a tap between two ticks is not lost.
/// Every tick that is due is run, so after a long pause, hold your own clock back.
///
/// ```
/// use anydown::motion::{Button, Input, Ticker};
///
/// let mut ticker = Ticker::new(60.try_into()?);
/// ticker.input(0.020, Input::default().press(Button::Jump));
/// ticker.input(0.025, Input::default());
/// let mut jumps = Vec::new();
/// while let Some((_tick, input)) = ticker.next_due(0.055) {
///     jumps.push(input.pressed.contains(Button::Jump));
/// }
/// assert_eq!(jumps, [false, true, false]);
/// # Ok::<(), std::num::TryFromIntError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ticker {
    ticks_per_second: f64,
    next_tick: u64,
    /// The inputs that no tick has consumed yet, each with its time in seconds.
    queue: VecDeque<(f64, Input)>,
    /// The input of the latest tick.
    current: Input,
}

impl Ticker {
    /// Creates a ticker whose tick zero begins at time zero.
    pub fn new(ticks_per_second: NonZeroU32) -> Self {
        Self {
            ticks_per_second: ticks_per_second.get().into(),
            next_tick: 0,
            queue: VecDeque::new(),
            current: Input::default(),
        }
    }

    /// Queues the player's input from `time` seconds onward. Queue inputs in order of time.
    pub fn input(&mut self, time: f64, input: Input) {
        let time = if time.is_nan() { 0.0 } else { time };
        self.queue.push_back((time, input));
    }

    /// Returns the number and the input of the next tick, if that tick has ended by `now`.
    pub fn next_due(&mut self, now: f64) -> Option<(u64, Input)> {
        let tick = self.next_tick;
        let end_time = (tick + 1) as f64 / self.ticks_per_second;
        if !now.is_finite() || now < end_time {
            return None;
        }
        self.current = self.current.continued();
        while let Some((_, input)) = self.queue.pop_front_if(|(time, _)| *time < end_time) {
            self.current = Input {
                pressed: self.current.pressed.union(input.pressed),
                ..input
            };
        }
        self.next_tick += 1;
        Some((tick, self.current))
    }

    /// Returns the fraction of a tick, from 0 to 1, by which `now` is past the last one. Use it to
    /// interpolate between the last two states.
    pub fn blend(&self, now: f64) -> f32 {
        (now * self.ticks_per_second - self.next_tick as f64).clamp(0.0, 1.0) as f32
    }
}
