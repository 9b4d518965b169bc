//! The weight of idle characters, as forces that last for one step.

use anydown::glam::Vec3;
use rapier3d::prelude::{RigidBodyHandle, RigidBodySet};

/// The loads of the coming step. It is empty between steps.
#[derive(Clone, Default)]
pub(crate) struct Loads(Vec<Load>);

#[derive(Clone)]
struct Load {
    body: RigidBodyHandle,
    impulse: Vec3,
    point: Vec3,
    /// The body's force before this load was added.
    original_force: Vec3,
    /// The body's torque before this load was added.
    original_torque: Vec3,
}

impl Loads {
    pub(super) fn add(&mut self, body: RigidBodyHandle, impulse: Vec3, point: Vec3) {
        self.0.push(Load {
            body,
            impulse,
            point,
            original_force: Vec3::ZERO,
            original_torque: Vec3::ZERO,
        });
    }

    pub(super) fn before_step(&mut self, bodies: &mut RigidBodySet, dt: f32) {
        for load in &mut self.0 {
            let body = &mut bodies[load.body];
            load.original_force = body.user_force();
            load.original_torque = body.user_torque();
            body.add_force_at_point(load.impulse / dt, load.point, false);
        }
    }

    pub(super) fn after_step(&mut self, bodies: &mut RigidBodySet) {
        for load in self.0.drain(..).rev() {
            let body = &mut bodies[load.body];
            body.reset_forces(false);
            body.reset_torques(false);
            body.add_force(load.original_force, false);
            body.add_torque(load.original_torque, false);
        }
    }
}
