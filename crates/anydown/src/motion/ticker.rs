use std::collections::VecDeque;
use std::num::NonZeroU32;

use super::Input;

/// Turns frames of any length into fixed ticks.
///
/// Each input carries the time at which it happened, and reaches the tick that holds that time.
/// So the same timed inputs give the same ticks at any frame rate, and a tap between two ticks is
/// not lost. Every tick that is due is run: after a long pause, hold your own clock back.
///
/// ```
/// use anydown::motion::{Button, Input, Ticker};
///
/// let mut ticker = Ticker::new(60.try_into()?);
/// ticker.input(0.020, Input::default().press(Button::Jump));
/// ticker.input(0.025, Input::default());
/// let ticks: Vec<_> = std::iter::from_fn(|| ticker.next_due(0.055)).collect();
/// let jumps: Vec<_> = ticks.iter().map(|(_, input)| input.pressed.contains(Button::Jump)).collect();
/// assert_eq!(jumps, [false, true, false]);
/// # Ok::<(), std::num::TryFromIntError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ticker {
    rate: f64,
    next: u64,
    waiting: VecDeque<(f64, Input)>,
    current: Input,
}

impl Ticker {
    /// A ticker whose tick zero begins at time zero.
    pub fn new(ticks_per_second: NonZeroU32) -> Self {
        Self {
            rate: ticks_per_second.get().into(),
            next: 0,
            waiting: VecDeque::new(),
            current: Input::default(),
        }
    }

    /// The player's input from `time` seconds on. Give inputs in order of time.
    pub fn input(&mut self, time: f64, input: Input) {
        self.waiting
            .push_back((if time.is_nan() { 0.0 } else { time }, input));
    }

    /// The number and the input of the next tick, if it has ended by `now`.
    pub fn next_due(&mut self, now: f64) -> Option<(u64, Input)> {
        let end = (self.next + 1) as f64 / self.rate;
        (end <= now && now.is_finite()).then_some(())?;
        self.current = self.current.continued();
        while let Some((_, input)) = self.waiting.pop_front_if(|(time, _)| *time < end) {
            self.current = Input {
                pressed: self.current.pressed.union(input.pressed),
                ..input
            };
        }
        self.next += 1;
        Some((self.next - 1, self.current))
    }

    /// How far `now` is past the last tick, from 0 to 1: what to draw between the last two states.
    pub fn blend(&self, now: f64) -> f32 {
        (now * self.rate - self.next as f64).clamp(0.0, 1.0) as f32
    }
}
