//! Teleporting a frame or a vehicle, with the actors and the loose bodies that are aboard it.

use anydown::space::{FrameId, Moving};
use anydown::{Invalid, Level, Warp};

use crate::{ActorId, Physics};

impl Physics {
    /// Teleports a frame or a vehicle at `time`, to a pose and velocities in world space. The actors,
    /// ragdolls, loose bodies and vehicles that are aboard keep their state relative to it. Call this
    /// between ticks.
    ///
    /// `carry` gets the [`Warp`] for your projectiles, and the actors that have gone along, so that you
    /// can [transfer](anydown::motion::CameraRig::transfer) their cameras.
    ///
    /// # Errors
    /// Fails if there is no such frame, or `to` is invalid or out of range. Nothing is then moved.
    pub fn warp_frame(
        &mut self,
        level: &mut Level,
        frame: FrameId,
        to: Moving,
        time: f64,
        carry: impl FnOnce(&Warp<'_>, &[ActorId]),
    ) -> Result<(), Invalid> {
        if time.is_finite() {
            self.engine.begin_tick(level, time);
        }
        let engine = &mut self.engine;
        self.fleet.warp_frame(level, frame, to, time, |warp| {
            for body in engine.loose_bodies.handles() {
                (engine.gravity).carry_body(warp, &mut engine.world.bodies, body);
            }
            let mut aboard = Vec::new();
            for (&id, actor) in &mut self.actors {
                if actor.warp(engine, warp) {
                    aboard.push(id);
                }
            }
            carry(warp, &aboard);
        })?;
        engine.follow_warp(level);
        Ok(())
    }
}
