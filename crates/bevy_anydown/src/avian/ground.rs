//! Bodies for ground and for props.

use anydown::collision::World;
use avian3d::prelude::*;
use bevy::prelude::*;

use super::collision::{Original, Traced};
use super::{GravityChannel, Vert, shapes};
use crate::{GravityWorld, Ground, Prop, ToBevy};

/// The body of the solid with this index in the world, whose entity this is. It has no parent, so that only its solid moves it.
#[derive(Component)]
pub(super) struct BodyOf(usize, Entity);

pub(super) fn build(
    world: Res<GravityWorld>,
    changed: Query<(), Changed<Ground>>,
    mut bodies: Query<(Entity, &mut BodyOf)>,
    mut revision: Local<u64>,
    mut commands: Commands,
) {
    if std::mem::replace(&mut *revision, world.revision()) == world.revision() {
        return;
    }
    let mut lacking = std::collections::BTreeMap::from_iter(world.solids.iter().copied().zip(0..));
    for (body, mut of) in &mut bodies {
        match (!changed.contains(of.1)).then(|| lacking.remove(&of.1)).flatten() {
            Some(index) => of.0 = index,
            None => commands.entity(body).despawn(),
        }
    }
    for (entity, index) in lacking {
        let solid = &world.level().scene.solids[index];
        let at = solid.placement.at_time(world.time()).pose.to_bevy();
        let body = commands
            .spawn((
                BodyOf(index, entity),
                RigidBody::Static,
                at,
                Position(at.translation),
                Rotation(at.rotation),
            ))
            .id();
        for (pose, collider, piece) in shapes::of_solid(solid).into_iter().filter(|_| solid.collides) {
            let traced = Traced(World::new(&[piece]).unwrap_or_default());
            commands
                .spawn((ChildOf(body), pose.to_bevy(), collider, Original, traced))
                .insert_if(Vert, || solid.vert);
        }
    }
}

pub(super) fn furnish(props: Query<(Entity, &Prop), Changed<Prop>>, mut commands: Commands) {
    for (entity, Prop(body)) in &props {
        let Some(collider) = shapes::of_body(&body.shape) else { continue };
        let density = ColliderDensity(body.mass / collider.mass(1.0).max(1e-9));
        let mut prop = commands.entity(entity);
        prop.insert((
            RigidBody::Dynamic,
            collider,
            density,
            GravityScale(body.gravity_scale),
            TransformInterpolation,
        ));
        body.channel.clone().into_iter().for_each(|channel| _ = prop.insert(GravityChannel(channel)));
    }
}

type Driven<'a> = (
    Entity,
    &'a BodyOf,
    &'a RigidBody,
    &'a mut Position,
    &'a mut Rotation,
    &'a mut LinearVelocity,
    &'a mut AngularVelocity,
);

/// Ground that has once moved is kinematic from then on. It is given the velocity that brings it to where the tick ends.
pub(super) fn drive(world: Res<GravityWorld>, mut bodies: Query<Driven>, mut commands: Commands) {
    let (time, dt) = (world.time(), world.surroundings().dt);
    for (entity, &BodyOf(index, _), kind, mut position, mut rotation, mut velocity, mut spin) in &mut bodies {
        let placement = &world.level().scene.solids[index].placement;
        if placement.is_still() && velocity.0 == Vec3::ZERO && spin.0 == Vec3::ZERO {
            continue;
        }
        if kind.is_static() {
            commands.entity(entity).insert((
                RigidBody::Kinematic,
                SleepingDisabled,
                CenterOfMass::ZERO,
                NoAutoCenterOfMass,
            ));
        }
        let [from, to] = [time, time + dt].map(|time| placement.at_time(time).pose.to_bevy());
        (position.0, rotation.0, velocity.0) =
            (from.translation, from.rotation, (to.translation - from.translation) / dt as f32);
        spin.0 = placement.at_time(time + dt * 0.5).spin.to_bevy();
    }
}
