//! Notices a character's jumps, impacts and shifts by comparing frames.
//!
//! Only the local player's movement has events. This works for teammates and enemies too.

use anydown::motion::{Character, Stance};
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use crate::session::has_gravity_swung;

/// The upward speed above which leaving the ground counts as a jump, in metres a second.
const MIN_JUMP_SPEED: f32 = 3.0;
/// The speed below which touching down is no impact, in metres a second.
const MIN_IMPACT_SPEED: f32 = 2.0;
/// The loss of speed that counts as an impact even with no landing, in metres a second.
const MIN_CRASH_SPEED: f32 = 12.0;
/// The rate at which the remembered speed fades, in m/s². Interpolation spreads an impact over several frames.
const FORGETTING: f32 = 45.0;
/// The least time between two shifts that are shown, in seconds.
const SHIFT_COOLDOWN: f32 = 0.3;

/// What a character did in one frame.
#[derive(Default)]
pub(crate) struct Moments {
    pub(crate) has_jumped: bool,
    /// The velocity with which the character hit something.
    pub(crate) impact: Option<Vec3>,
    /// Whether a power has started or turned.
    pub(crate) has_shifted: bool,
    /// Whether a power has ended.
    pub(crate) has_released: bool,
}

struct LastFrame {
    stance: Stance,
    gravity: anydown::glam::Vec3,
    is_shifted: bool,
}

#[derive(Default)]
pub(crate) struct MotionTracker {
    last: Option<LastFrame>,
    /// The fastest recent velocity in the air, relative to the character's ground.
    peak_velocity: Vec3,
    shift_cooldown: f32,
}

impl MotionTracker {
    pub(crate) fn update(&mut self, character: &Character, is_shifted: bool, dt: f32) -> Moments {
        let now = LastFrame {
            stance: character.stance,
            gravity: character.gravity,
            is_shifted,
        };
        let Some(last) = self.last.replace(now) else {
            return Moments::default();
        };
        let velocity = (character.velocity - character.ground_velocity).to_bevy();
        let is_loose = |stance| matches!(stance, Stance::Airborne | Stance::Ragdoll | Stance::Vert);
        let peak_speed = self.peak_velocity.length();
        let has_landed = character.stance == Stance::Grounded && peak_speed > MIN_IMPACT_SPEED;
        let has_crashed = peak_speed - velocity.length() > MIN_CRASH_SPEED;
        let impact =
            (is_loose(last.stance) && (has_landed || has_crashed)).then_some(self.peak_velocity);
        let remembered = peak_speed - FORGETTING * dt;
        self.peak_velocity = if impact.is_some() || !is_loose(character.stance) {
            Vec3::ZERO
        } else if velocity.length() >= remembered {
            velocity
        } else {
            self.peak_velocity.clamp_length_max(remembered)
        };

        self.shift_cooldown -= dt;
        let has_shifted = is_shifted
            && self.shift_cooldown <= 0.0
            && (!last.is_shifted || has_gravity_swung(last.gravity, character.gravity));
        if has_shifted {
            self.shift_cooldown = SHIFT_COOLDOWN;
        }
        Moments {
            has_jumped: last.stance == Stance::Grounded
                && character.stance == Stance::Airborne
                && velocity.dot(character.up.to_bevy()) > MIN_JUMP_SPEED,
            impact,
            has_shifted,
            has_released: last.is_shifted && !is_shifted,
        }
    }
}

#[cfg(test)]
mod tests {
    use anydown::Level;
    use anydown::formats::{self, Syntax};
    use anydown::motion::{Input, Walker};
    use hullfall_sim::tuning::{self, DT};

    use super::*;

    #[test]
    fn a_fall_makes_one_impact_at_the_speed_that_its_height_gives_whether_or_not_it_knocks_down() {
        let text = "ambient = [0, -10, 0]\nsolid = [{ shape = { type = 'plane' } }]";
        let level = Level::new(formats::parse(text, Syntax::Toml).unwrap().scene).unwrap();
        let walker = Walker::new(tuning::player()).unwrap();
        for height in [3.0_f32, 60.0] {
            let mut character = Character::new([0.0, height, 0.0], [0.0, 0.0, -1.0]);
            let mut tracker = MotionTracker::default();
            let mut impacts = Vec::new();
            for _ in 0..600 {
                walker.step(
                    &mut character,
                    &Input::default(),
                    &level.surroundings(0.0, DT),
                );
                impacts.extend(tracker.update(&character, false, DT as f32).impact);
            }
            let expected = Vec3::NEG_Y * (2.0 * 10.0 * height).sqrt();
            assert_eq!(impacts.len(), 1, "{impacts:?}");
            assert!(impacts[0].distance(expected) < 0.4, "{impacts:?}");
        }
    }
}
