use std::sync::Arc;

use anydown::Level;
use anydown_rapier::Physics;

/// A level, with its physics as they are before anything has moved. Those are slow to make and
/// quick to clone, and a host and a client on one machine need three.
#[derive(Clone, Debug)]
pub struct Arena {
    level: Arc<Level>,
    physics: Arc<Physics>,
}

impl Arena {
    /// Readies `level`.
    pub fn new(level: Arc<Level>) -> Self {
        let mut physics = Physics::new(&level);
        physics.prepare(&level);
        Self { level, physics: physics.into() }
    }

    /// Its scene, gravity and ground.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Its loose bodies where the scene puts them, and nobody among them.
    pub fn fresh_physics(&self) -> Physics {
        (*self.physics).clone()
    }
}
