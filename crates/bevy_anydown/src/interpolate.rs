//! Draws moving ground between its last two ticks, as actors are, so that a rider stands still on it.
//!
//! The interpolated `Transform` is in place only while Bevy propagates transforms. So it reaches `GlobalTransform`
//! and the picture, children included, while the game always reads back the `Transform` that it wrote.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use crate::{Actor, AnydownSystems, Ground};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Spans>()
        .add_systems(FixedPostUpdate, record.in_set(AnydownSystems::Finish))
        .add_systems(
            PostUpdate,
            (
                interpolate.before(TransformSystems::Propagate),
                restore.after(TransformSystems::Propagate),
            ),
        );
}

/// On something other than [`Ground`] that can carry an actor.
#[derive(Component)]
pub(crate) struct Platform;

/// Actors are interpolated already. So is whatever avian eases, which takes a changed `Transform` for a teleport.
#[cfg(feature = "avian")]
type NotInterpolated = (Without<Actor>, crate::avian::NotEased);
#[cfg(not(feature = "avian"))]
type NotInterpolated = Without<Actor>;

/// An entity's `Transform` at each end of the last tick.
struct Span {
    start: Transform,
    end: Transform,
    parent: Option<Entity>,
    /// The game's own value, while an interpolated one is in its place.
    own: Option<Transform>,
}

/// For each entity that can carry an actor, and each of its ancestors.
#[derive(Resource, Default)]
pub(crate) struct Spans(EntityHashMap<Span>);

type Carries = Or<(With<Ground>, With<Platform>)>;

fn record(
    carriers: Query<Entity, Carries>,
    parents: Query<&ChildOf>,
    transforms: Query<&Transform, NotInterpolated>,
    mut spans: ResMut<Spans>,
) {
    let old = std::mem::take(&mut spans.0);
    for carrier in &carriers {
        for entity in std::iter::once(carrier).chain(parents.iter_ancestors(carrier)) {
            if spans.0.contains_key(&entity) {
                break;
            }
            let Ok(&end) = transforms.get(entity) else {
                continue;
            };
            let parent = parents.get(entity).ok().map(ChildOf::parent);
            let start = old
                .get(&entity)
                .filter(|span| span.parent == parent)
                .map_or(end, |span| span.end);
            spans.0.insert(
                entity,
                Span {
                    start,
                    end,
                    parent,
                    own: None,
                },
            );
        }
    }
}

pub(crate) fn interpolate(
    fixed: Res<Time<Fixed>>,
    clock: Res<Time<Virtual>>,
    mut transforms: Query<(&mut Transform, Option<&ChildOf>), NotInterpolated>,
    mut spans: ResMut<Spans>,
) {
    let part = fixed.overstep_fraction();
    for (&entity, span) in &mut spans.0 {
        let Ok((mut transform, child_of)) = transforms.get_mut(entity) else {
            continue;
        };
        let has_moved_since = *transform != span.end;
        let is_still = span.start == span.end && !has_moved_since;
        // With the clock stopped, no tick will come to take in a move.
        let is_stranded = has_moved_since && clock.delta().is_zero();
        if is_still || is_stranded || child_of.map(ChildOf::parent) != span.parent {
            continue;
        }
        span.own = Some(*transform);
        *transform = Transform {
            translation: span.start.translation.lerp(span.end.translation, part),
            rotation: span.start.rotation.slerp(span.end.rotation, part),
            scale: transform.scale,
        };
    }
}

fn restore(mut transforms: Query<&mut Transform>, mut spans: ResMut<Spans>) {
    for (&entity, span) in &mut spans.0 {
        if let Some(own) = span.own.take()
            && let Ok(mut transform) = transforms.get_mut(entity)
        {
            *transform = own;
        }
    }
}
