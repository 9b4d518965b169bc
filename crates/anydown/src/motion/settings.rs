use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, between, not_negative, positive};

/// The tuning of a character. In a file, any key may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Metres from feet to crown; at least twice `radius`.
    pub height: f32,
    /// Metres. A tick is cut into strides of half this, so a thin character costs more.
    pub radius: f32,
    /// Metres a second along the ground.
    pub walk_speed: f32,
    /// Times `walk_speed`, while sprint is held.
    pub sprint_factor: f32,
    /// Metres a second squared on the ground. Low values feel like ice.
    pub acceleration: f32,
    /// Metres a second squared on the ground, with no move asked for.
    pub braking: f32,
    /// Metres a second squared of steering in the air. It adds no speed beyond a run's.
    pub air_acceleration: f32,
    /// Slows flight relative to the last ground, per second.
    pub air_drag: f32,
    /// Metres a second along gravity, relative to the last ground.
    pub max_fall_speed: f32,
    /// Metres a second at take-off. The apex is its square over twice gravity.
    pub jump_speed: f32,
    /// The part of the rising speed that is kept when jump is let go; one gives every jump full height.
    pub jump_cut: f32,
    /// Seconds after walking off an edge in which a jump still works.
    pub coyote_time: f32,
    /// Seconds before landing in which a press of jump is remembered.
    pub jump_buffer: f32,
    /// Degrees of the steepest ground that can be stood on.
    pub max_slope: f32,
    /// Metres of the highest step that is walked up, or down without falling.
    pub step_height: f32,
    /// Degrees a second at which the body turns toward a new up. Motion follows gravity at once.
    pub righting_speed: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            height: 1.8,
            radius: 0.3,
            walk_speed: 5.0,
            sprint_factor: 1.6,
            acceleration: 45.0,
            braking: 55.0,
            air_acceleration: 12.0,
            air_drag: 0.0,
            max_fall_speed: 60.0,
            jump_speed: 5.0,
            jump_cut: 0.5,
            coyote_time: 0.12,
            jump_buffer: 0.12,
            max_slope: 45.0,
            step_height: 0.3,
            righting_speed: 600.0,
        }
    }
}

impl Settings {
    /// Metres from the feet to the eyes, where aim begins: the centre of the capsule's top.
    pub fn eye_height(&self) -> f32 {
        self.height - self.radius
    }

    /// Refuses settings that have no meaning. Controllers do this when they are made.
    ///
    /// # Errors
    /// Names the first such setting.
    pub fn check(&self) -> Result<(), Invalid> {
        between("radius", self.radius, 0.01, 100.0)?;
        between("height", self.height, self.radius * 2.0, 1000.0)?;
        between("max_slope", self.max_slope, 0.0, 89.0)?;
        between("jump_cut", self.jump_cut, 0.0, 1.0)?;
        between("step_height", self.step_height, 0.0, self.height)?;
        positive("max_fall_speed", self.max_fall_speed)?;
        positive("righting_speed", self.righting_speed)?;
        let at_least_zero = [
            ("walk_speed", self.walk_speed),
            ("sprint_factor", self.sprint_factor),
            ("acceleration", self.acceleration),
            ("braking", self.braking),
            ("air_acceleration", self.air_acceleration),
            ("air_drag", self.air_drag),
            ("jump_speed", self.jump_speed),
            ("coyote_time", self.coyote_time),
            ("jump_buffer", self.jump_buffer),
        ];
        at_least_zero.into_iter().try_for_each(|(key, value)| not_negative(key, value))
    }
}
