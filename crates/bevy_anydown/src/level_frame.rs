//! Entities that other parts ride on, as on a scene's `[[frame]]`.

use anydown::Placement;
use anydown::space::FrameId;
use bevy::prelude::*;

use crate::interpolate::Platform;
use crate::{GravityWorld, ToBevy};

/// Names an entity as a frame. The parts on it and under it ride on that frame, so
/// `Query::outside` and `Level::outside` can leave them out.
///
/// A [`LevelRoot`](crate::LevelRoot) spawns one for each `[[frame]]`. Move it by its `Transform`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Transform, Platform)]
pub struct LevelFrame(pub FrameId);

impl LevelFrame {
    /// Returns the component of the frame with this name.
    pub fn named(name: &str) -> Self {
        Self(FrameId::named(name))
    }
}

/// The velocity that an entity has at the `Transform` that you have given it, relative to its parent.
///
/// Without this, its velocity is taken to be the mean over the tick, which lags half a tick behind.
/// With it, an entity can also be spawned in motion.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameVelocity {
    /// The linear velocity, in m/s.
    pub linear: Vec3,
    /// The angular velocity, in rad/s.
    pub angular: Vec3,
}

/// The motion that a scene gives a frame, which it follows until the game changes its `Transform`.
#[derive(Component)]
pub(crate) struct ScriptedMotion {
    /// The frame's placement relative to its parent entity.
    pub(crate) placement: Placement,
    /// The `Transform` that the frame was last given.
    written: Transform,
    /// Whether the game has taken the frame over.
    has_ended: bool,
}

impl ScriptedMotion {
    /// Creates the motion of a frame whose `Transform` is its pose at time zero.
    pub(crate) fn new(placement: Placement) -> Self {
        Self {
            written: placement.at_time(0.0).pose.to_bevy(),
            placement,
            has_ended: false,
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        !self.has_ended
    }
}

/// Puts each frame that follows its scene's motion where it is at the end of this tick.
pub(crate) fn follow_scripts(
    world: Res<GravityWorld>,
    mut frames: Query<(&mut ScriptedMotion, &mut Transform)>,
) {
    for (mut script, mut transform) in &mut frames {
        script.has_ended |= transform.with_scale(Vec3::ONE) != script.written;
        if script.is_running() {
            let end = script.placement.at_time(world.time + world.dt);
            script.written = end.pose.to_bevy();
            *transform = script.written.with_scale(transform.scale);
        }
    }
}
