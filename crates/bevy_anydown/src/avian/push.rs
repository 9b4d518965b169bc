//! The forces that actors apply to the dynamic bodies that they walk into or hover over.

use anydown::collision::{Capsule, Collision, SurfaceId};
use anydown::glam;
use avian3d::prelude::*;
use bevy::prelude::*;

use super::AvianCollision;
use crate::{Actor, GravityWorld, ToBevy};

/// The most that an actor accelerates a body that it pushes or stands on, in m/s².
const MAX_BODY_ACCELERATION: f32 = 60.0;
/// An actor pushes the bodies that are within this distance of its capsule, in metres.
const PUSH_DISTANCE: f32 = 0.03;
/// An actor pushes with the force that would give its own mass this acceleration, in m/s².
const PUSH_ACCELERATION: f32 = 6.0;
/// A walking actor's push is ignored unless it is stronger than this, in newtons.
const MIN_PUSH_FORCE: f32 = 1.0;

struct Push {
    collider: Entity,
    /// Where the force is applied, in world space.
    point: Vec3,
    /// The force, in newtons.
    force: Vec3,
}

/// The pushes that have been queued in this tick.
#[derive(Resource, Default)]
pub(super) struct Pushes(Vec<Push>);

impl Pushes {
    /// Queues a force, in newtons, at a point on one of avian's colliders.
    pub(super) fn add(&mut self, surface: SurfaceId, point: glam::Vec3, force: glam::Vec3) {
        if let Some(collider) = AvianCollision::collider(surface) {
            self.0.push(Push {
                collider,
                point: point.to_bevy(),
                force: force.to_bevy(),
            });
        }
    }

    /// Queues a push on each dynamic body that `actor` touches and is trying to walk into.
    pub(super) fn add_from_walking(
        &mut self,
        actor: &Actor,
        collision: &AvianCollision,
        time: f64,
    ) {
        let character = &actor.character;
        let settings = actor.settings();
        let movement = actor.input.movement;
        let right = character.facing.cross(character.up);
        let wish_direction =
            (character.facing * movement.y + right * movement.x).clamp_length_max(1.0);
        let capsule = Capsule {
            a: character.position + character.up * settings.radius,
            b: character.position + character.up * (settings.height - settings.radius),
            radius: settings.radius,
        };
        collision.contacts(&capsule, PUSH_DISTANCE, time, &mut |hit| {
            let effort = (-hit.normal.dot(wish_direction)).max(0.0);
            let force = -hit.normal * effort * settings.mass * PUSH_ACCELERATION;
            if hit.loose && force.length() > MIN_PUSH_FORCE {
                self.add(hit.surface, hit.point, force);
            }
        });
    }
}

/// Applies the queued pushes as impulses. Of consecutive pushes on one collider, the first counts.
pub(super) fn apply_pushes(
    world: Res<GravityWorld>,
    mut pushes: ResMut<Pushes>,
    attachments: Query<&ColliderOf>,
    mut bodies: Query<(&RigidBody, &ComputedMass, Forces)>,
) {
    pushes.0.dedup_by_key(|push| push.collider);
    for push in pushes.0.drain(..) {
        if let Ok(attachment) = attachments.get(push.collider)
            && let Ok((kind, mass, mut forces)) = bodies.get_mut(attachment.body)
            && kind.is_dynamic()
        {
            let max_force = mass.value() * MAX_BODY_ACCELERATION;
            let impulse = push.force.clamp_length_max(max_force) * world.dt as f32;
            forces.apply_linear_impulse_at_point(impulse, push.point);
        }
    }
}
