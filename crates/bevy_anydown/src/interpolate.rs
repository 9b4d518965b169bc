//! Fixed-timestep transform interpolation for moving platforms.
//!
//! Actors are drawn between their last two ticks. Moving ground must be too, or its rider would
//! jitter on it.
//!
//! 1. After each tick, record the `Transform` of every platform and of its ancestors.
//! 2. Just before Bevy propagates transforms, swap in the interpolated `Transform`.
//! 3. Just after that, restore the game's own.
//!
//! The interpolated value therefore reaches `GlobalTransform` and the screen, children included,
//! while the game always reads back the `Transform` that it wrote.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use crate::{Actor, AnydownSystems, Ground};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<TransformHistory>()
        .add_systems(
            FixedPostUpdate,
            record_transforms.in_set(AnydownSystems::Finish),
        )
        .add_systems(
            PostUpdate,
            (
                interpolate_platforms.before(TransformSystems::Propagate),
                restore_transforms.after(TransformSystems::Propagate),
            ),
        );
}

/// Marks an entity other than [`Ground`] that can carry an actor.
#[derive(Component, Default)]
pub(crate) struct Platform;

/// Excludes actors, which are interpolated already, and the bodies that avian interpolates, because
/// avian would treat a changed `Transform` as a teleport.
#[cfg(feature = "avian")]
type NeedsInterpolation = (Without<Actor>, crate::avian::NotInterpolatedByAvian);
#[cfg(not(feature = "avian"))]
type NeedsInterpolation = Without<Actor>;

/// An entity's `Transform` at the start and at the end of the last tick.
struct TickTransforms {
    start: Transform,
    end: Transform,
    parent: Option<Entity>,
    /// The game's own `Transform`, saved while the interpolated one is swapped in.
    original: Option<Transform>,
}

/// The last tick's transforms of every platform and of each of its ancestors.
#[derive(Resource, Default)]
pub(crate) struct TransformHistory(EntityHashMap<TickTransforms>);

impl TransformHistory {
    /// Replaces the last tick's transforms of an entity that has been teleported.
    pub(crate) fn replace(&mut self, entity: Entity, start: Transform, end: Transform) {
        if let Some(tick) = self.0.get_mut(&entity) {
            tick.start = start;
            tick.end = end;
        }
    }
}

type IsPlatform = Or<(With<Ground>, With<Platform>)>;

fn record_transforms(
    platforms: Query<Entity, IsPlatform>,
    parents: Query<&ChildOf>,
    transforms: Query<&Transform, NeedsInterpolation>,
    mut history: ResMut<TransformHistory>,
) {
    let previous = std::mem::take(&mut history.0);
    for platform in &platforms {
        for entity in std::iter::once(platform).chain(parents.iter_ancestors(platform)) {
            if history.0.contains_key(&entity) {
                break;
            }
            let Ok(&end) = transforms.get(entity) else {
                continue;
            };
            let parent = parents.get(entity).ok().map(ChildOf::parent);
            let start = previous
                .get(&entity)
                .filter(|tick| tick.parent == parent)
                .map_or(end, |tick| tick.end);
            history.0.insert(
                entity,
                TickTransforms {
                    start,
                    end,
                    parent,
                    original: None,
                },
            );
        }
    }
}

pub(crate) fn interpolate_platforms(
    fixed_time: Res<Time<Fixed>>,
    virtual_time: Res<Time<Virtual>>,
    mut transforms: Query<(&mut Transform, Option<&ChildOf>), NeedsInterpolation>,
    mut history: ResMut<TransformHistory>,
) {
    let fraction = fixed_time.overstep_fraction();
    for (&entity, tick) in &mut history.0 {
        let Ok((mut transform, child_of)) = transforms.get_mut(entity) else {
            continue;
        };
        let has_moved_since_tick = *transform != tick.end;
        let is_still = tick.start == tick.end && !has_moved_since_tick;
        // While the clock is stopped no tick will record the move, so it is drawn as it is.
        let was_moved_while_paused = has_moved_since_tick && virtual_time.delta().is_zero();
        let was_reparented = child_of.map(ChildOf::parent) != tick.parent;
        if is_still || was_moved_while_paused || was_reparented {
            continue;
        }
        tick.original = Some(*transform);
        *transform = Transform {
            translation: tick.start.translation.lerp(tick.end.translation, fraction),
            rotation: tick.start.rotation.slerp(tick.end.rotation, fraction),
            scale: transform.scale,
        };
    }
}

fn restore_transforms(
    mut transforms: Query<&mut Transform>,
    mut history: ResMut<TransformHistory>,
) {
    for (&entity, tick) in &mut history.0 {
        if let Some(original) = tick.original.take()
            && let Ok(mut transform) = transforms.get_mut(entity)
        {
            *transform = original;
        }
    }
}
