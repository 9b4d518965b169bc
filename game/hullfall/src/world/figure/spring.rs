//! An underdamped spring in three dimensions, which is solved in closed form and so is the same at any frame rate.

use anydown::glam::Vec3;

/// The frequency at which the spring swings, in radians a second.
const FREQUENCY: f32 = 17.0;
/// The rate at which its swings die away, per second.
const DECAY: f32 = 8.0;

#[derive(Default)]
pub(crate) struct Spring {
    pub(crate) displacement: Vec3,
    velocity: Vec3,
}

impl Spring {
    /// Knocks the spring, so that it would swing out to `amplitude` if it had no damping.
    pub(crate) fn kick(&mut self, amplitude: Vec3) {
        self.velocity += amplitude * FREQUENCY;
    }

    pub(crate) fn step(&mut self, dt: f32) {
        let (sin, cos) = (FREQUENCY * dt).sin_cos();
        let fade = (-DECAY * dt).exp();
        let start = self.displacement;
        let swing = (self.velocity + start * DECAY) / FREQUENCY;
        self.displacement = (start * cos + swing * sin) * fade;
        self.velocity = (swing * cos - start * sin) * FREQUENCY * fade - self.displacement * DECAY;
    }
}
