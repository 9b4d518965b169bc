//! Measures each frame by the link's time, and stops play after a set duration for `--screenshot`.

use std::time::Duration;

/// The longest that a frame counts as, in seconds, so that a hitch does not make effects jump.
const MAX_DT: f32 = 0.25;

pub(crate) struct Clock {
    /// The seconds of play in this frame.
    pub(super) dt: f32,
    /// The link's time at the latest frame. There is none before the first frame.
    now: Option<Duration>,
    /// How long to play for, from the first frame.
    duration: Duration,
    /// The link's time at which play stops. The first frame sets it.
    stop_time: Duration,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            dt: 0.0,
            now: None,
            duration: Duration::MAX,
            stop_time: Duration::MAX,
        }
    }
}

impl Clock {
    /// Freezes the game this many seconds after the first frame.
    pub(crate) fn stop_after(&mut self, seconds: f64) {
        self.duration = Duration::from_secs_f64(seconds);
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.now.is_some_and(|now| now >= self.stop_time)
    }

    /// Starts a frame at the link's time `now`.
    pub(super) fn advance_to(&mut self, now: Duration) {
        match self.now.replace(now) {
            Some(previous) => self.dt = (now - previous).as_secs_f32().min(MAX_DT),
            None => self.stop_time = now.saturating_add(self.duration),
        }
    }

    /// Returns the link's time up to which a solo game may run.
    pub(super) fn run_limit(&self, is_paused: bool) -> Duration {
        if is_paused {
            Duration::ZERO
        } else {
            self.stop_time
        }
    }
}
