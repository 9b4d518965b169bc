//! How a walker or a skater meets loose bodies.
//!
//! The controller treats them as moving walls. Before each step, the character and each body that
//! it is about to meet share their momentum, which is all of pushing and of being hit. A kinematic
//! capsule keeps the bodies out of the character meanwhile.

use anydown::Pose;
use anydown::collision::{Capsule, Collision, Hit};
use anydown::glam::Vec3;
use anydown::motion::{Character, Event, Input, Settings};
use rapier3d::prelude::{ColliderBuilder, RigidBody, RigidBodyBuilder, RigidBodyHandle};

use crate::convert::to_rapier;
use crate::engine::{Engine, Role};

/// The capsule is this part thinner than the character, so that it never presses on what is touched.
const SLIMMER: f32 = 0.15;
/// The fastest that a body is expected to come, in metres a second.
const FASTEST: f32 = 100.0;
/// Metres a second squared, times its mass, with which a character leans on what is in its way.
const LEAN: f32 = 9.0;
/// Standing on a body accelerates it by no more than this many times gravity, or a light one would shoot out.
const MAX_LOAD: f32 = 4.0;
/// Parts of one body whose normals have at least this cosine (45°) are one contact.
const SAME_SIDE_COSINE: f32 = 0.7;

#[derive(Clone, Debug)]
pub(super) struct Shield {
    pub(super) body: RigidBodyHandle,
}

impl Shield {
    pub(super) fn new(engine: &mut Engine, settings: &Settings, pose: &Pose) -> Self {
        let (low, high) = (Vec3::Y * settings.radius, Vec3::Y * settings.eye_height());
        let capsule =
            ColliderBuilder::capsule_from_endpoints(low, high, settings.radius * (1.0 - SLIMMER));
        let body = RigidBodyBuilder::kinematic_velocity_based().pose(to_rapier(pose));
        Self {
            body: engine
                .world
                .insert(
                    body,
                    capsule
                        .friction(0.0)
                        .collision_groups(Role::Shield.groups()),
                )
                .0,
        }
    }

    pub(super) fn before_step(
        &self,
        engine: &mut Engine,
        character: &mut Character,
        settings: &Settings,
        input: &Input,
        dt: f32,
    ) -> Option<Event> {
        let met = bodies_near(engine, character, settings, dt)?;
        let ground = character.ground.map(|ground| ground.surface);
        let wish = wish(character, input);
        let (mut velocity, mut blow) = (character.velocity, Vec3::ZERO);
        // A body with holes is met at several places, and bears the character at only one of them.
        let underfoot = met.iter().filter(|(_, hit)| ground == Some(hit.surface));
        let support = character
            .ground
            .map_or(character.position, |ground| ground.point);
        let from_support = |hit: &Hit| hit.point.distance_squared(support);
        if let Some((handle, hit)) =
            underfoot.min_by(|a, b| from_support(&a.1).total_cmp(&from_support(&b.1)))
        {
            let body = &mut engine.world.bodies[*handle];
            let load = character.gravity * settings.mass.min(body.mass() * MAX_LOAD);
            body.apply_impulse_at_point(load * dt, hit.point, velocity != Vec3::ZERO);
        }
        for (handle, hit) in met
            .into_iter()
            .filter(|(_, hit)| ground != Some(hit.surface))
        {
            let body = &mut engine.world.bodies[handle];
            let coming = body.velocity_at_point(hit.point).dot(hit.normal);
            let closing = coming - velocity.dot(hit.normal);
            if closing * dt + 0.01 < hit.distance {
                continue;
            }
            let (yielding, own_share) = (inverse_mass(body, &hit), settings.mass.recip());
            let mut impulse = closing.max(0.0) / (yielding + own_share);
            // Landing on a body is the controller's business; it must still feel the fall.
            if hit.normal.dot(character.up) < 0.7 || coming > 0.5 {
                velocity += hit.normal * (impulse * own_share);
                blow += hit.normal
                    * (impulse * own_share * (coming / closing.max(1e-3)).clamp(0.0, 1.0));
            }
            if character.ground.is_some() {
                let wanted = -wish.dot(hit.normal) * settings.walk_speed;
                let leaving =
                    impulse * yielding - coming + character.ground_velocity.dot(hit.normal);
                impulse += ((wanted - leaving) / yielding)
                    .min(settings.mass * LEAN * dt * -wish.dot(hit.normal))
                    .max(0.0);
            }
            body.apply_impulse_at_point(-hit.normal * impulse, hit.point, impulse > 0.0);
        }
        // Only what the bodies brought counts as a blow; running into a crate knocks nobody down.
        character.velocity = velocity - blow;
        let struck = character.shove(blow, settings);
        let shield = &mut engine.world.bodies[self.body];
        shield.set_position(
            to_rapier(&Pose {
                position: character.position,
                rotation: character.rotation(),
            }),
            false,
        );
        shield.set_linvel(character.velocity, true);
        struck
    }
}

/// Each loose body that could reach the character in this step, at its nearest point from each direction.
fn bodies_near(
    engine: &Engine,
    character: &Character,
    settings: &Settings,
    dt: f32,
) -> Option<Vec<(RigidBodyHandle, Hit)>> {
    let loose = engine.loose_collision()?;
    let mut met: Vec<(RigidBodyHandle, Hit)> = Vec::new();
    let [a, b] = [settings.radius, settings.eye_height()]
        .map(|height| character.position + character.up * height);
    (a + b + character.velocity).is_finite().then_some(())?;
    loose.contacts(
        &Capsule {
            a,
            b,
            radius: settings.radius,
        },
        FASTEST * dt,
        engine.now,
        &mut |hit| {
            let Some(body) = loose.body_of(hit.surface) else {
                return;
            };
            let same_side = met.iter_mut().find(|(other, known)| {
                *other == body && known.normal.dot(hit.normal) > SAME_SIDE_COSINE
            });
            match same_side {
                Some((_, known)) if hit.distance < known.distance => *known = hit,
                Some(_) => {}
                None => met.push((body, hit)),
            }
        },
    );
    Some(met)
}

fn wish(character: &Character, input: &Input) -> Vec3 {
    let wish = character.facing * input.movement.y
        + character.facing.cross(character.up) * input.movement.x;
    if wish.is_finite() {
        wish.clamp_length_max(1.0)
    } else {
        Vec3::ZERO
    }
}

/// The speed that one newton second along the normal gives to the point that is hit.
fn inverse_mass(body: &RigidBody, hit: &Hit) -> f32 {
    let lever = (hit.point - body.center_of_mass()).cross(hit.normal);
    body.mass().recip() + lever.dot(body.mass_properties().effective_world_inv_inertia * lever)
}
