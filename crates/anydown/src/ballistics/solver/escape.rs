//! Recognises a throw that is too fast to come down, so that no time is spent looking for its lob.

use glam::Vec3;

use super::shooter::Shooter;
use super::shot::Shot;

/// A probe is thrown at this fraction of the speed, which allows for the error of its long steps.
const PROBE_SPEED_FRACTION: f32 = 0.97;
/// A probe's step is this fraction of the time in which the gravity at the start would stop it.
const FIRST_STEP_FRACTION: f32 = 0.1;
/// Later, a step is this fraction of the time that the probe has flown.
const LATER_STEP_FRACTION: f32 = 0.25;

impl Shooter<'_> {
    /// Returns whether the throws at `speed` that are steeper than `slower` escape from gravity.
    /// The flattest and the steepest of them are flown.
    pub(super) fn do_lobs_escape(&self, slower: &Shot, speed: f32, max_time: f32) -> bool {
        let flattest = slower.velocity.normalize_or_zero();
        let steepest = (-self.gravity).normalize_or(flattest);
        [steepest, flattest]
            .into_iter()
            .all(|direction| self.escapes(direction * speed * PROBE_SPEED_FRACTION, max_time))
    }

    /// Returns whether a throw never falls toward the source that it starts at, and after `max_time`
    /// is beyond the target and too fast for the gravity there to turn it.
    fn escapes(&self, velocity: Vec3, max_time: f32) -> bool {
        let mut probe = self.in_hand;
        probe.velocity += velocity;
        let first_step = velocity.length() / self.gravity.length() * FIRST_STEP_FRACTION;
        let first_step = first_step.max(self.surroundings.dt as f32);
        let mut home = None;
        let mut elapsed = 0.0;
        loop {
            let dt = first_step.max(elapsed * LATER_STEP_FRACTION).min(max_time);
            let time = self.surroundings.time + f64::from(elapsed);
            let stride = probe.fly_freely(&self.surroundings.during(time, f64::from(dt)));
            let is_home = *home.get_or_insert(stride.source) == stride.source;
            if is_home && stride.mean_velocity.dot(stride.gravity) > 0.0 {
                return false;
            }
            elapsed += dt;
            if elapsed >= max_time {
                let coasted = self.in_hand.position + self.in_hand.velocity * elapsed;
                let target = self.target.position(time + f64::from(dt));
                return probe.position.distance(coasted) > target.distance(coasted)
                    && stride.gravity.length() * max_time < stride.mean_velocity.length();
            }
        }
    }
}
