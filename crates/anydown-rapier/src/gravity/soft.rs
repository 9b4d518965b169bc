//! Gravity for soft bodies. Each particle feels the field where it is.

use anydown::glam::Vec3;
use anydown_bodies::{AfterStep, Rest};
use rapier3d::prelude::{RigidBodyHandle, RigidBodySet, SoftBody, SoftBodyHandle, SoftBodySet};

use super::{BodyGravity, Step};

/// A soft body that has been given gravity for one step.
pub(super) struct Loaded {
    handle: SoftBodyHandle,
    root: RigidBodyHandle,
    /// The game's own force on each particle.
    own_forces: Vec<Vec3>,
}

impl BodyGravity {
    /// A soft body's channel, fixed gravity and rest are kept under the handle of its root body.
    pub(super) fn apply_to_soft_bodies(
        &mut self,
        soft_bodies: &mut SoftBodySet,
        step: &Step<'_>,
    ) -> Vec<Loaded> {
        let mut loaded = Vec::new();
        for (handle, body) in soft_bodies.iter_mut().filter(|(_, body)| body.is_enabled()) {
            let entry = self.entry(body.root_body());
            let scale = body.particle_settings().gravity_scale;
            let velocity = mean_velocity(body);
            let gravity = entry
                .pull(body.center_of_mass(), velocity, scale, step)
                .gravity;
            if body.is_sleeping() {
                if !entry.rest.is_changed_by(gravity) {
                    continue;
                }
                body.wake_up();
            }
            entry.rest.before_step(gravity, velocity, Vec3::ZERO);
            let own_forces = body
                .particles()
                .iter()
                .map(|particle| particle.force())
                .collect();
            for index in 0..body.num_particles() {
                let particle = body.particles()[index];
                let pull = entry.pull(particle.position(), particle.velocity(), scale, step);
                body.add_particle_force(index, (pull.gravity + pull.drag) * particle.mass(), false);
            }
            loaded.push(Loaded {
                handle,
                root: body.root_body(),
                own_forces,
            });
        }
        loaded
    }

    pub(super) fn withdraw_from_soft_bodies(
        &mut self,
        loaded: Vec<Loaded>,
        soft_bodies: &mut SoftBodySet,
        bodies: &mut RigidBodySet,
        dt: f32,
    ) {
        // A body that tore in this step has handed particles, and their forces, to new pieces.
        let was_loaded = |origin| loaded.iter().any(|old| old.handle == origin);
        let is_new = |root| self.known_entry(root).is_none();
        for (_, piece) in soft_bodies.iter_mut() {
            if piece.origin().is_some_and(was_loaded) && is_new(piece.root_body()) {
                piece.reset_forces(false);
            }
        }
        for Loaded {
            handle,
            root,
            own_forces,
        } in loaded
        {
            let Some(body) = soft_bodies.get_mut(handle) else {
                continue;
            };
            body.reset_forces(false);
            for (index, force) in own_forces
                .into_iter()
                .enumerate()
                .take(body.num_particles())
            {
                body.add_particle_force(index, force, false);
            }
            if !body.is_sleeping()
                && stays_awake(&mut self.entry(root).rest, body, dt)
                && let Some(root) = bodies.get_mut(root)
            {
                root.wake_up(true);
            }
        }
    }
}

fn stays_awake(rest: &mut Rest, body: &SoftBody, dt: f32) -> bool {
    let position = body.center_of_mass();
    // A soft body has many contacts, so it does not rock.
    let state = AfterStep {
        position,
        velocity: mean_velocity(body),
        spin: Vec3::ZERO,
        gyration_radius: 0.0,
        is_driven: true,
    };
    rest.after_step(&state, dt).stays_awake
}

/// The velocity of the centre of mass.
fn mean_velocity(body: &SoftBody) -> Vec3 {
    let momentum: Vec3 = body
        .particles()
        .iter()
        .map(|particle| particle.velocity() * particle.mass())
        .sum();
    momentum / body.mass().max(f32::MIN_POSITIVE)
}
