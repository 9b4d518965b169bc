//! Gravity for soft bodies, which is sampled at each particle.
//!
//! A soft body's state is stored under the handle of its root body.

use anydown::glam::Vec3;
use anydown_bodies::{BodyMotion, SleepTracker};
use rapier3d::prelude::{RigidBodyHandle, RigidBodySet, SoftBody, SoftBodyHandle, SoftBodySet};

use super::state::{BodyStates, Step};

/// The game's forces on a soft body, saved during a step in which gravity is added to them.
pub(super) struct SavedForces {
    soft_body: SoftBodyHandle,
    root_body: RigidBodyHandle,
    particle_forces: Vec<Vec3>,
}

/// Adds the field's force to the particles of each soft body that is awake or whose gravity has
/// changed. Returns the forces that [`after_step`] must restore.
pub(super) fn before_step(
    states: &mut BodyStates,
    soft_bodies: &mut SoftBodySet,
    step: &Step<'_>,
) -> Vec<SavedForces> {
    let mut saved_forces = Vec::new();
    for (handle, body) in soft_bodies.iter_mut() {
        if !body.is_enabled() {
            continue;
        }
        let state = states.get_or_insert(body.root_body());
        let gravity_scale = body.particle_settings().gravity_scale;
        let velocity = center_of_mass_velocity(body);
        let at_center = state.sample_field(body.center_of_mass(), velocity, gravity_scale, step);
        if body.is_sleeping() {
            if !state.sleep.has_gravity_changed(at_center.gravity) {
                continue;
            }
            body.wake_up();
        }
        state
            .sleep
            .before_step(at_center.gravity, velocity, Vec3::ZERO);
        let particles = body.particles();
        saved_forces.push(SavedForces {
            soft_body: handle,
            root_body: body.root_body(),
            particle_forces: particles.iter().map(|particle| particle.force()).collect(),
        });
        for index in 0..body.num_particles() {
            let particle = body.particles()[index];
            let acceleration = state.sample_field(
                particle.position(),
                particle.velocity(),
                gravity_scale,
                step,
            );
            let mut total = acceleration.total();
            if let Some(frame) = state.rest_frame(particle.position(), step) {
                total += frame.carry().acceleration(particle.velocity());
            }
            body.add_particle_force(index, total * particle.mass(), false);
        }
    }
    saved_forces
}

/// Restores the game's forces, and keeps falling soft bodies awake.
pub(super) fn after_step(
    states: &mut BodyStates,
    saved_forces: Vec<SavedForces>,
    soft_bodies: &mut SoftBodySet,
    bodies: &mut RigidBodySet,
    dt: f32,
) {
    reset_forces_of_torn_pieces(states, &saved_forces, soft_bodies);
    for saved in saved_forces {
        let Some(body) = soft_bodies.get_mut(saved.soft_body) else {
            continue;
        };
        body.reset_forces(false);
        // A body that has torn has fewer particles than before.
        let forces = saved.particle_forces.into_iter().take(body.num_particles());
        for (index, force) in forces.enumerate() {
            body.add_particle_force(index, force, false);
        }
        if body.is_sleeping() {
            continue;
        }
        let rest = &mut states.get_or_insert(saved.root_body).sleep;
        let stays_awake = update_sleep(rest, body, dt);
        if stays_awake && let Some(root_body) = bodies.get_mut(saved.root_body) {
            root_body.wake_up(true);
        }
    }
}

/// Clears the forces of the pieces that tore off in this step. Their particles still carry the
/// gravity that was added before it.
fn reset_forces_of_torn_pieces(
    states: &BodyStates,
    saved_forces: &[SavedForces],
    soft_bodies: &mut SoftBodySet,
) {
    let had_gravity = |body| saved_forces.iter().any(|saved| saved.soft_body == body);
    for (_, piece) in soft_bodies.iter_mut() {
        let is_new = !states.contains(piece.root_body());
        if is_new && piece.origin().is_some_and(had_gravity) {
            piece.reset_forces(false);
        }
    }
}

/// Records the body's state after a step, and returns whether it must stay awake.
fn update_sleep(sleep: &mut SleepTracker, body: &SoftBody, dt: f32) -> bool {
    let after_step = BodyMotion {
        position: body.center_of_mass(),
        velocity: center_of_mass_velocity(body),
        spin: Vec3::ZERO,
        gyration_radius: 0.0,
        // A soft body has many contacts, so it does not rock and is never held.
        is_driven: true,
    };
    sleep.after_step(&after_step, dt).stays_awake
}

fn center_of_mass_velocity(body: &SoftBody) -> Vec3 {
    let momentum: Vec3 = body
        .particles()
        .iter()
        .map(|particle| particle.velocity() * particle.mass())
        .sum();
    momentum / body.mass().max(f32::MIN_POSITIVE)
}
