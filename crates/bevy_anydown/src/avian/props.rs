//! Dynamic rigid bodies for [`Prop`]s.

use std::collections::HashMap;

use anydown::{Scene, Solid};
use anydown_bodies::shape_cache_key;
use avian3d::prelude::*;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::exact_shape::ExactShape;
use super::shapes::{self, BodyShape};
use super::{GravityChannel, LockedPlane, SurfaceGroups, SurfaceMaterial};
use crate::frame::{Frame, Frames};
use crate::scale::Scale;
use crate::{GravityWorld, Prop, Refusal, ToBevy};

/// The least volume that a density is computed from, in cubic metres, so that it stays finite.
const MIN_VOLUME: f32 = f32::EPSILON * f32::EPSILON;

/// Records what a prop's body was built from, so that it is rebuilt only when that changes.
#[derive(Component)]
pub(super) struct PropBody {
    prop_changed: Tick,
    scale: Result<Scale, Refusal>,
    /// Whether the body's centre of mass and inertia were set by the plugin, and not by the game.
    has_mass_properties: bool,
    /// Whether the plugin has set the body's material and groups.
    has_surface: bool,
}

impl PropBody {
    fn is_up_to_date(&self, prop: &Ref<Prop>, scale: &Result<Scale, Refusal>) -> bool {
        let has_same_scale = match (&self.scale, scale) {
            (Ok(old), Ok(new)) => old.approx_eq(new),
            (old, new) => old.as_ref().err() == new.as_ref().err(),
        };
        self.prop_changed == prop.last_changed() && has_same_scale
    }
}

#[derive(QueryData)]
pub(super) struct PropData {
    entity: Entity,
    prop: Ref<'static, Prop>,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    built: Option<&'static PropBody>,
}

impl PropDataItem<'_, '_> {
    fn parent_frame(&self, frames: &Frames) -> Option<Frame> {
        frames.get(self.child_of?.parent())
    }

    /// Returns the prop's world scale. It is refused unless it stays the same as the prop rotates.
    fn rigid_scale(&self, frames: &Frames) -> Result<Scale, Refusal> {
        let scale = frames.get(self.entity).ok_or(Refusal::BadTransform)?.scale;
        scale.check_nonzero()?;
        let is_parent_uniform = self.parent_frame(frames).is_none_or(|parent| {
            let factor = parent.scale.uniform_factor();
            factor.is_some_and(|factor| factor > 0.0)
        });
        if is_parent_uniform && self.transform.scale.min_element() > 0.0 {
            Ok(scale)
        } else {
            Err(Refusal::UnevenProp)
        }
    }
}

/// The colliders of the shapes that unscaled props share, keyed by the shape's address.
type ShapeCache = HashMap<usize, Option<BodyShape>>;

/// Builds a body for each prop that is new, changed or rescaled.
pub(super) fn sync_bodies(
    props: Query<PropData>,
    frames: Frames,
    mut world: ResMut<GravityWorld>,
    mut commands: Commands,
) {
    world
        .refused_props
        .retain(|&entity, _| props.contains(entity));
    let mut shape_cache = ShapeCache::new();
    for data in &props {
        let prop = &data.prop;
        let scale = data.rigid_scale(&frames);
        if data
            .built
            .is_some_and(|old| old.is_up_to_date(prop, &scale))
        {
            continue;
        }
        let mut body = commands.entity(data.entity);
        if data.built.is_some_and(|old| old.has_mass_properties) {
            body.remove::<(CenterOfMass, AngularInertia)>();
        }
        let mut built = PropBody {
            prop_changed: prop.last_changed(),
            scale: scale.clone(),
            has_mass_properties: false,
            has_surface: prop.material != default()
                || prop.groups != default()
                || data.built.is_some_and(|old| old.has_surface),
        };
        world.refused_props.remove(&data.entity);
        match scale.and_then(|scale| scaled_shape(prop, &scale, &mut shape_cache)) {
            Ok((solid, Some(shape))) => {
                built.has_mass_properties = shape.mass_properties.is_some();
                if data.built.is_none() {
                    start(&mut body, &data, data.parent_frame(&frames), world.time());
                }
                insert_body(&mut body, &built, prop, solid, shape);
            }
            Ok((_, None)) => {
                body.remove::<(RigidBody, Collider)>();
            }
            Err(refusal) => {
                refusal.log(data.entity);
                world.refused_props.insert(data.entity, refusal);
                body.remove::<(RigidBody, Collider)>();
            }
        }
        body.insert(built);
    }
}

/// Starts a prop at `time`: on its body's parent if that has one, and in its plane. Its initial
/// velocities are added to any that the game has given its entity.
fn start(body: &mut EntityCommands, data: &PropDataItem, outer: Option<Frame>, time: f64) {
    let prop = &data.prop;
    let outer = outer.unwrap_or(Frame::WORLD);
    let mut start = prop.start(time);
    if let Some(parent) = &prop.parent {
        body.insert(start.pose.to_bevy().with_scale(data.transform.scale));
        // A scale changes the speed of the parent, but not the body's own.
        let carried = parent.at_time(time).velocity_at(start.pose.position);
        start.velocity += outer.scale.point(carried) - carried;
    }
    if let Some(normal) = prop.plane_lock {
        body.insert_if_new(LockedPlane((outer.pose.rotation * normal).to_bevy()));
    }
    let linear = (outer.pose.rotation * start.velocity).to_bevy();
    let angular = (outer.pose.rotation * start.spin).to_bevy();
    body.entry::<LinearVelocity>()
        .or_default()
        .and_modify(move |mut velocity| velocity.0 += linear);
    body.entry::<AngularVelocity>()
        .or_default()
        .and_modify(move |mut velocity| velocity.0 += angular);
}

/// Validates and scales the prop. Returns the solid that actors collide with, and avian's collider.
fn scaled_shape(
    prop: &Prop,
    scale: &Scale,
    cache: &mut ShapeCache,
) -> Result<(Solid, Option<BodyShape>), Refusal> {
    Scene::default().body(prop.0.clone()).field()?;
    let shape = scale.shape(&prop.shape)?;
    let address = shape_cache_key(&prop.shape).filter(|_| scale.approx_eq(&Scale::ONE));
    let body_shape = match address.and_then(|address| cache.get(&address)) {
        Some(cached) => cached.clone(),
        None => shapes::body_shape(&shape, scale)?,
    };
    if let Some(address) = address {
        cache.insert(address, body_shape.clone());
    }
    Ok((Solid::new(shape), body_shape))
}

fn insert_body(
    body: &mut EntityCommands,
    built: &PropBody,
    prop: &Prop,
    solid: Solid,
    shape: BodyShape,
) {
    if let Some(properties) = shape.mass_properties {
        let inertia = properties.principal_angular_inertia * (prop.mass / properties.mass);
        body.insert((
            CenterOfMass(properties.center_of_mass),
            AngularInertia::new_with_local_frame(inertia, properties.local_inertial_frame),
        ));
    }
    body.insert((
        RigidBody::Dynamic,
        ExactShape::from_solid(solid, &shape.collider),
        shape.collider,
        ColliderDensity(prop.mass / shape.volume.max(MIN_VOLUME)),
        GravityScale(prop.gravity_scale),
        TransformInterpolation,
    ));
    if built.has_surface {
        body.insert((SurfaceMaterial(prop.material), SurfaceGroups(prop.groups)));
    }
    if let Some(margin) = shape.margin {
        body.insert_if_new(CollisionMargin(margin));
    }
    if let Some(channel) = &prop.channel {
        body.insert(GravityChannel(channel.clone()));
    }
}
