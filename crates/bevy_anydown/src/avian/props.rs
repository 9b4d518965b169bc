//! Dynamic bodies for props.

use std::collections::HashMap;

use anydown::{Scene, Solid};
use anydown_bodies::shared_address;
use avian3d::prelude::*;
use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;

use super::GravityChannel;
use super::shapes::{self, BodyShape};
use super::trace::Traced;
use crate::frame::Frames;
use crate::gather::report;
use crate::scale::{Refusal, Scale};
use crate::{GravityWorld, Prop, ToBevy};

/// What a prop's body was made from.
#[derive(Component)]
pub(super) struct Furnished {
    prop_changed: Tick,
    scale: Result<Scale, Refusal>,
    /// Its centre of mass and inertia were set here, and not by the game.
    has_mass_properties: bool,
}

type Props<'a> = (
    Entity,
    Ref<'a, Prop>,
    &'a Transform,
    Option<&'a ChildOf>,
    Option<&'a Furnished>,
);

/// Gives a body to each prop that is new, changed or scaled anew.
pub(super) fn furnish(
    props: Query<Props>,
    frames: Frames,
    mut world: ResMut<GravityWorld>,
    mut commands: Commands,
) {
    world
        .refused_props
        .retain(|&entity, _| props.contains(entity));
    // Shapes that unscaled props share, by their address.
    let mut known: HashMap<usize, Option<BodyShape>> = HashMap::new();
    for (entity, prop, transform, child_of, old) in &props {
        let scale = rigid_scale(entity, transform, child_of, &frames);
        let has_same_scale = |old: &Furnished| match (&old.scale, &scale) {
            (Ok(old), Ok(new)) => old.is_same_as(new),
            (old, new) => old.as_ref().err() == new.as_ref().err(),
        };
        if old.is_some_and(|old| old.prop_changed == prop.last_changed() && has_same_scale(old)) {
            continue;
        }
        let mut body = commands.entity(entity);
        if old.is_some_and(|old| old.has_mass_properties) {
            body.remove::<(CenterOfMass, AngularInertia)>();
        }
        let mut furnished = Furnished {
            prop_changed: prop.last_changed(),
            scale: scale.clone(),
            has_mass_properties: false,
        };
        world.refused_props.remove(&entity);
        match scale.and_then(|scale| scaled_shape(&prop, &scale, &mut known)) {
            Ok((solid, Some(shape))) => {
                furnished.has_mass_properties = shape.mass_properties.is_some();
                insert_body(&mut body, &prop, solid, shape);
                if old.is_none() {
                    let parent = child_of.and_then(|child_of| frames.of(child_of.parent()));
                    let turn = parent
                        .map(|parent| parent.pose.rotation)
                        .unwrap_or_default();
                    launch(
                        &mut body,
                        (turn * prop.velocity).to_bevy(),
                        (turn * prop.spin).to_bevy(),
                    );
                }
            }
            Ok((_, None)) => _ = body.remove::<(RigidBody, Collider)>(),
            Err(refusal) => {
                report(entity, &refusal);
                world.refused_props.insert(entity, refusal);
                body.remove::<(RigidBody, Collider)>();
            }
        }
        body.insert(furnished);
    }
}

/// Adds a prop's starting motion, in world axes, to any that the game has given its entity.
fn launch(body: &mut EntityCommands, velocity: Vec3, spin: Vec3) {
    body.entry::<LinearVelocity>()
        .and_modify(move |mut linear| linear.0 += velocity);
    body.entry::<AngularVelocity>()
        .and_modify(move |mut angular| angular.0 += spin);
}

/// The prop's scale, if it stays the same however the prop tumbles.
fn rigid_scale(
    entity: Entity,
    own: &Transform,
    child_of: Option<&ChildOf>,
    frames: &Frames,
) -> Result<Scale, Refusal> {
    let scale = frames.of(entity).ok_or(Refusal::BadTransform)?.scale;
    scale.check()?;
    let parent = child_of.and_then(|child_of| frames.of(child_of.parent()));
    let parent_is_even =
        parent.is_none_or(|parent| parent.scale.factor().is_some_and(|factor| factor > 0.0));
    if parent_is_even && own.scale.min_element() > 0.0 {
        Ok(scale)
    } else {
        Err(Refusal::UnevenProp)
    }
}

/// The prop at its full size, as actors meet it and as avian does.
fn scaled_shape(
    prop: &Prop,
    scale: &Scale,
    known: &mut HashMap<usize, Option<BodyShape>>,
) -> Result<(Solid, Option<BodyShape>), Refusal> {
    Scene::default().body(prop.0.clone()).field()?;
    let shape = scale.shape(&prop.shape)?;
    let address = shared_address(&prop.shape).filter(|_| scale.is_same_as(&Scale::ONE));
    let body_shape = match address.and_then(|address| known.get(&address)) {
        Some(made) => made.clone(),
        None => shapes::of_body(&shape, scale)?,
    };
    known.extend(address.map(|address| (address, body_shape.clone())));
    Ok((Solid::new(shape), body_shape))
}

fn insert_body(body: &mut EntityCommands, prop: &Prop, solid: Solid, shape: BodyShape) {
    if let Some(unit) = shape.mass_properties {
        let inertia = unit.principal_angular_inertia * (prop.mass / unit.mass);
        body.insert((
            CenterOfMass(unit.center_of_mass),
            AngularInertia::new_with_local_frame(inertia, unit.local_inertial_frame),
        ));
    }
    body.insert((
        RigidBody::Dynamic,
        Traced::original(solid, Some(&shape.collider)),
        shape.collider,
        ColliderDensity(prop.mass / shape.volume.max(f32::EPSILON.powi(2))),
        GravityScale(prop.gravity_scale),
        TransformInterpolation,
    ));
    if let Some(margin) = shape.margin {
        body.insert_if_new(CollisionMargin(margin));
    }
    if let Some(channel) = &prop.channel {
        body.insert(GravityChannel(channel.clone()));
    }
}
