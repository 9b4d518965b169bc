//! What a throw is aimed at.

use glam::Vec3;

use crate::space::Placement;

/// A point that a throw should reach, which may move.
///
/// A vector is a still target, and a [`Placement`] follows its motion and its parents. For any
/// other motion, use a closure from scene time to position.
pub trait Target {
    /// Returns the position in the world at `time` seconds of scene time.
    fn position(&self, time: f64) -> Vec3;
}

impl Target for Vec3 {
    fn position(&self, _time: f64) -> Vec3 {
        *self
    }
}

impl Target for [f32; 3] {
    fn position(&self, _time: f64) -> Vec3 {
        Vec3::from_array(*self)
    }
}

impl Target for Placement {
    fn position(&self, time: f64) -> Vec3 {
        self.at_time(time).pose.position
    }
}

impl<F: Fn(f64) -> P, P: Into<[f32; 3]>> Target for F {
    fn position(&self, time: f64) -> Vec3 {
        Vec3::from_array(self(time).into())
    }
}
