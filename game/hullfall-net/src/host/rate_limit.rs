//! Rate limiting by the generic cell rate algorithm, which is a leaky bucket kept as a single time.

use std::time::Duration;

/// Allows events at a steady rate, and in bursts.
#[derive(Debug)]
pub(super) struct RateLimiter {
    /// The time that each event adds to the bucket.
    interval: Duration,
    burst: u32,
    /// The time at which the bucket will have drained.
    empty_at: Duration,
}

impl RateLimiter {
    pub(super) fn new(per_second: u32, burst: u32) -> Self {
        Self {
            interval: Duration::from_secs(1) / per_second,
            burst,
            empty_at: Duration::ZERO,
        }
    }

    /// Returns whether an event is allowed at `now`, and counts it if it is.
    pub(super) fn try_acquire(&mut self, now: Duration) -> bool {
        let has_room = self.empty_at < now + self.interval * self.burst;
        if has_room {
            self.empty_at = self.empty_at.max(now) + self.interval;
        }
        has_room
    }
}
