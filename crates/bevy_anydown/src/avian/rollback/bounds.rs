//! Bounding boxes that depend only on the present poses and velocities.

use avian3d::collider_tree::{ColliderTreeProxyKey, ColliderTreeType, ColliderTrees, MovedProxies};
use avian3d::collision::collider::EnlargedAabb;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use crate::GravityWorld;

/// The margin round each box, in avian's length units. It is the one that avian itself adds.
const MARGIN: f32 = 0.05;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct ColliderData {
    entity: Entity,
    shape: &'static Collider,
    position: &'static Position,
    rotation: &'static Rotation,
    attachment: Option<(&'static ColliderOf, &'static ColliderTransform)>,
    margin: Option<&'static CollisionMargin>,
    proxy: &'static ColliderTreeProxyKey,
    bounds: &'static mut ColliderAabb,
    enlarged_bounds: &'static mut EnlargedAabb,
}

#[derive(QueryData)]
pub(super) struct BodyData {
    position: &'static Position,
    rotation: &'static Rotation,
    local_center: &'static ComputedCenterOfMass,
    velocity: &'static LinearVelocity,
    angular_velocity: &'static AngularVelocity,
}

/// Returns the box that `collider` sweeps in the next `dt` seconds.
fn swept_bounds(collider: &ColliderDataItem, bodies: &Query<BodyData>, dt: f32) -> ColliderAabb {
    let Some((attachment, offset)) = collider.attachment else {
        return collider.shape.aabb(collider.position.0, *collider.rotation);
    };
    let Ok(body) = bodies.get(attachment.body) else {
        return *collider.bounds;
    };
    let mut position = body.position.0;
    let mut rotation = body.rotation.0;
    if attachment.body != collider.entity {
        position += rotation * offset.translation;
        rotation *= offset.rotation.0;
    }
    let center = body.position.0 + body.rotation.0 * body.local_center.0;
    let turn = Quat::from_scaled_axis(body.angular_velocity.0 * dt);
    let end_position = center + body.velocity.0 * dt + turn * (position - center);
    collider
        .shape
        .swept_aabb(position, rotation, end_position, turn * rotation)
}

/// Replaces the boxes of every collider, which avian keeps for as long as it stays inside them.
pub(super) fn recompute(
    world: Res<GravityWorld>,
    length_unit: Res<PhysicsLengthUnit>,
    mut colliders: Query<ColliderData, Without<ColliderDisabled>>,
    bodies: Query<BodyData>,
    mut trees: ResMut<ColliderTrees>,
) {
    let mut is_tree_stale = [false; ColliderTreeType::ALL.len()];
    for mut collider in &mut colliders {
        if *collider.proxy == ColliderTreeProxyKey::PLACEHOLDER {
            continue;
        }
        let margin = MARGIN * length_unit.0 + collider.margin.map_or(0.0, |margin| margin.0);
        let bounds = swept_bounds(&collider, &bodies, world.dt as f32).grow(Vec3::splat(margin));
        collider.bounds.set_if_neq(bounds);
        if collider
            .enlarged_bounds
            .set_if_neq(EnlargedAabb::new(bounds))
        {
            let tree = trees.tree_for_type_mut(collider.proxy.tree_type());
            tree.bvh.init_primitives_to_nodes_if_uninit();
            tree.set_proxy_aabb(collider.proxy.id(), bounds.into());
            is_tree_stale[collider.proxy.tree_type() as usize] = true;
        }
    }
    for kind in ColliderTreeType::ALL {
        if is_tree_stale[kind as usize] {
            trees.tree_for_type_mut(kind).refit_all();
        }
    }
}

/// Makes the broad phase search round every collider that can move, and lets avian optimise their trees.
pub(super) fn find_all_pairs(
    proxies: Query<&ColliderTreeProxyKey, Without<ColliderDisabled>>,
    mut moved: ResMut<MovedProxies>,
    mut trees: ResMut<ColliderTrees>,
) {
    for &proxy in &proxies {
        if proxy != ColliderTreeProxyKey::PLACEHOLDER
            && matches!(
                proxy.tree_type(),
                ColliderTreeType::Dynamic | ColliderTreeType::Kinematic
            )
            && moved.insert(proxy)
        {
            let tree = trees.tree_for_type_mut(proxy.tree_type());
            tree.moved_proxies.push(proxy.id());
        }
    }
}
