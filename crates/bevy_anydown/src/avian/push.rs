//! Lets actors push avian's dynamic bodies and be hit by them, by the rules of [`BodyContacts`].

use anydown::actor::{BodyContacts, LooseBodies, LooseBody};
use anydown::collision::SurfaceId;
use anydown::glam;
use anydown_bodies::Passenger;
use avian3d::dynamics::integrator::VelocityIntegrationData;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::ActorBody;
use super::gravity::BodyState;
use crate::actor::Driver;
use crate::snapshot::EntityKey;
use crate::surface::decode_entity;
use crate::{Actor, ActorSurroundings, GravityWorld, RollbackId, ToBevy, to_anydown};

#[derive(QueryData)]
#[query_data(mutable)]
struct BodyData {
    kind: &'static RigidBody,
    mass: &'static ComputedMass,
    inertia: &'static ComputedAngularInertia,
    local_center: &'static ComputedCenterOfMass,
    position: &'static Position,
    rotation: &'static Rotation,
    velocity: &'static mut LinearVelocity,
    angular_velocity: &'static mut AngularVelocity,
    integration: Option<&'static mut VelocityIntegrationData>,
    locked_axes: Option<&'static LockedAxes>,
    state: &'static BodyState,
    is_sleeping: Has<Sleeping>,
}

/// Avian's dynamic bodies, found by the surfaces of their colliders.
#[derive(SystemParam)]
pub(super) struct DynamicBodies<'w, 's> {
    attachments: Query<'w, 's, &'static ColliderOf>,
    bodies: Query<'w, 's, BodyData, Without<ActorBody>>,
    world: Res<'w, GravityWorld>,
    commands: Commands<'w, 's>,
}

impl DynamicBodies<'_, '_> {
    fn entity(&self, surface: SurfaceId) -> Option<Entity> {
        Some(self.attachments.get(decode_entity(surface)?).ok()?.body)
    }
}

/// Returns zero for each axis that is locked, and one for the others.
fn free_axes(is_locked: [bool; 3]) -> Vec3 {
    Vec3::select(is_locked.into(), Vec3::ZERO, Vec3::ONE)
}

impl LooseBodies for DynamicBodies<'_, '_> {
    fn body(&self, surface: SurfaceId) -> Option<LooseBody> {
        let body = self.bodies.get(self.entity(surface)?).ok()?;
        if !body.kind.is_dynamic() || !body.mass.is_finite() {
            return None;
        }
        let locked = body.locked_axes.copied().unwrap_or_default();
        let free_rotation = Mat3::from_diagonal(free_axes([
            locked.is_rotation_x_locked(),
            locked.is_rotation_y_locked(),
            locked.is_rotation_z_locked(),
        ]));
        let inverse_inertia = body.inertia.rotated(body.rotation.0).inverse().to_mat3();
        let inverse_inertia = free_rotation * inverse_inertia * free_rotation;
        Some(LooseBody {
            mass: body.mass.value(),
            inverse_inertia: glam::Mat3::from_cols_array(&inverse_inertia.to_cols_array()),
            center: to_anydown(body.position.0 + body.rotation.0 * body.local_center.0),
            velocity: to_anydown(body.velocity.0),
            spin: to_anydown(body.angular_velocity.0),
        })
    }

    fn apply_impulse(
        &mut self,
        surface: SurfaceId,
        impulse: glam::Vec3,
        point: glam::Vec3,
        wakes: bool,
    ) {
        let Some((entity, state)) = self.entity(surface).zip(self.body(surface)) else {
            return;
        };
        let Ok(mut body) = self.bodies.get_mut(entity) else {
            return;
        };
        let rests_in_frame = (body.state.passenger.as_ref()).is_some_and(Passenger::is_asleep);
        if ((body.is_sleeping || rests_in_frame) && !wakes) || !impulse.is_finite() {
            return;
        }
        if body.is_sleeping {
            self.commands.queue_silenced(WakeBody(entity));
        }
        let locked = body.locked_axes.copied().unwrap_or_default();
        let free_translation = free_axes([
            locked.is_translation_x_locked(),
            locked.is_translation_y_locked(),
            locked.is_translation_z_locked(),
        ]);
        let angular_impulse = (point - state.center).cross(impulse);
        body.velocity.0 += impulse.to_bevy() / state.mass * free_translation;
        body.angular_velocity.0 += (state.inverse_inertia * angular_impulse).to_bevy();
    }

    fn apply_load(&mut self, surface: SurfaceId, impulse: glam::Vec3, point: glam::Vec3) {
        let Some((entity, state)) = self.entity(surface).zip(self.body(surface)) else {
            return;
        };
        let force = impulse / self.world.dt as f32;
        if let Ok(body) = self.bodies.get_mut(entity)
            && let Some(mut integration) = body.integration
            && !body.is_sleeping
            && !(body.state.passenger.as_ref()).is_some_and(Passenger::is_asleep)
            && force.is_finite()
        {
            let torque = (point - state.center).cross(force);
            integration.apply_linear_acceleration((force / state.mass).to_bevy());
            integration.apply_angular_acceleration((state.inverse_inertia * torque).to_bevy());
        }
    }
}

#[derive(SystemParam)]
pub(super) struct ContactFinder<'w, 's> {
    surroundings: ActorSurroundings<'w, 's>,
    actors: Query<'w, 's, (Entity, &'static Actor, Option<&'static RollbackId>)>,
    kinds: Query<'w, 's, &'static RigidBody, Without<ActorBody>>,
}

impl ContactFinder<'_, '_> {
    /// Returns the contacts of each actor, in an order that a rollback keeps.
    fn find(&self) -> Vec<(EntityKey, Entity, BodyContacts)> {
        let mut found = Vec::new();
        if self.actors.is_empty() || !self.kinds.iter().any(RigidBody::is_dynamic) {
            return found;
        }
        self.surroundings.scope(|scope| {
            for (entity, actor, id) in &self.actors {
                let find = match actor.driver {
                    _ if actor.authority.is_shown() => continue,
                    Driver::Controller => BodyContacts::find,
                    Driver::Hull => BodyContacts::find_fast,
                    Driver::Ragdoll => continue,
                };
                let contacts = scope.with(entity, |surroundings| {
                    find(&actor.character, actor.settings(), surroundings)
                });
                found.push((EntityKey::new(entity, id), entity, contacts));
            }
        });
        found.sort_unstable_by_key(|&(key, ..)| key);
        found
    }
}

/// Exchanges momentum and weight between the actors and the bodies near them, before avian's step.
pub(super) fn exchange_momentum(
    mut params: ParamSet<(ContactFinder, (Query<&mut Actor>, DynamicBodies))>,
) {
    let found = params.p0().find();
    let (mut actors, mut bodies) = params.p1();
    for (_, entity, contacts) in found {
        if let Ok(mut actor) = actors.get_mut(entity) {
            let settings = *actor.settings();
            let actor = &mut *actor;
            let event =
                contacts.exchange(&mut bodies, &mut actor.character, &settings, &actor.input);
            actor.events.extend(&event);
        }
    }
}
