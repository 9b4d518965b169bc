//! Level streaming for a chain of spheres.
//!
//! It keeps the interiors of the player's sphere and its two neighbours, and the hulls of many more. A
//! neighbour is ready long before anyone can reach it. Each such chunk goes through these steps:
//!
//! 1. It waits until its zone has been generated.
//! 2. It is meshed on another thread.
//! 3. Its entities are spawned a few hundred a frame.
//! 4. While it is wanted, it is kept at its zone's offset, and is hidden unless the camera could see it.
//! 5. It is then hidden, and its entities are despawned a few hundred a frame.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy_anydown::{Scenery, ToBevy};
use hullfall_sim::Arena;

use super::visibility_of;
use crate::base::FramePhase;
use crate::camera::View;
use crate::session::Session;

/// The number of interiors that are kept in each direction along the chain.
const INTERIOR_RANGE: usize = 1;
/// The number of hulls that are kept in each direction along the chain.
const HULL_RANGE: usize = 24;
/// The most entities that are spawned or despawned for one chunk in one frame.
const ENTITIES_PER_FRAME: usize = 200;
/// The distance from a bridge's axis within which the next sphere can be seen through it, in metres.
const BRIDGE_VIEW_RADIUS: f32 = 30.0;
/// The distance beyond a sphere's radius at which the camera counts as outside it, in metres.
const OUTSIDE_MARGIN: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Streaming>().add_systems(
        Update,
        (stream_chunks, place_chunks, despawn_unloaded)
            .chain()
            .in_set(FramePhase::DrawWorld),
    );
}

/// One streamed part of the zone with this index.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Chunk {
    Interior(usize),
    Hull(usize),
}

/// The marker of a hidden chunk that is being despawned.
#[derive(Component)]
struct Unloading;

enum ChunkState {
    WaitingForZone,
    Meshing(Task<Scenery>),
    Spawned(Entity),
}

#[derive(Resource, Default)]
pub(crate) struct Streaming {
    /// The game that the chunks belong to.
    run_id: u64,
    chunks: BTreeMap<Chunk, ChunkState>,
}

impl Streaming {
    /// Returns whether every wanted chunk has been meshed.
    pub(crate) fn is_idle(&self) -> bool {
        self.chunks
            .values()
            .all(|state| matches!(state, ChunkState::Spawned(_)))
    }
}

fn wanted_chunks(arena: &Arena) -> Vec<Chunk> {
    let zone_count = arena.chain().map_or(0, |chain| chain.count());
    let zones_within = |range: usize| {
        arena.zone().saturating_sub(range)..(arena.zone() + range + 1).min(zone_count)
    };
    let interiors = zones_within(INTERIOR_RANGE).map(Chunk::Interior);
    let hulls = zones_within(HULL_RANGE).map(Chunk::Hull);
    interiors.chain(hulls).collect()
}

/// Returns a chunk's next state, if it is ready to move on.
fn advance(
    chunk: Chunk,
    state: &mut ChunkState,
    arena: &Arena,
    commands: &mut Commands,
) -> Option<ChunkState> {
    let pool = AsyncComputeTaskPool::get();
    Some(match (state, chunk) {
        // The player's own sphere is meshed at once, since there would be nothing to show meanwhile.
        (ChunkState::WaitingForZone, Chunk::Interior(zone)) if zone == arena.zone() => {
            let scenery = Scenery::new(&arena.level().scene);
            ChunkState::Spawned(commands.spawn((chunk, scenery)).id())
        }
        (ChunkState::WaitingForZone, Chunk::Interior(zone)) => {
            let level = arena.level_if_ready(zone)?;
            ChunkState::Meshing(pool.spawn(async move { Scenery::new(&level.scene) }))
        }
        (ChunkState::WaitingForZone, Chunk::Hull(zone)) => {
            let chain = arena.chain().cloned()?;
            ChunkState::Meshing(
                pool.spawn(async move { Scenery::new(&chain.hull(zone).unwrap_or_default()) }),
            )
        }
        (ChunkState::Meshing(task), _) => {
            let scenery = check_ready(task)?.paced(ENTITIES_PER_FRAME);
            ChunkState::Spawned(commands.spawn((chunk, scenery)).id())
        }
        (ChunkState::Spawned(_), _) => return None,
    })
}

fn stream_chunks(session: Res<Session>, mut streaming: ResMut<Streaming>, mut commands: Commands) {
    let wanted = wanted_chunks(session.arena());
    let is_new_game = streaming.run_id != session.run_id();
    streaming.run_id = session.run_id();
    let unwanted = streaming
        .chunks
        .extract_if(.., |chunk, _| is_new_game || !wanted.contains(chunk));
    for (_, state) in unwanted {
        if let ChunkState::Spawned(root) = state {
            commands
                .entity(root)
                .remove::<(Chunk, Scenery)>()
                .insert((Unloading, Visibility::Hidden));
        }
    }
    for chunk in wanted {
        let state = streaming
            .chunks
            .entry(chunk)
            .or_insert(ChunkState::WaitingForZone);
        if let Some(next) = advance(chunk, state, session.arena(), &mut commands) {
            *state = next;
        }
    }
}

/// Puts each chunk at its zone's offset, and culls those that the camera cannot see.
fn place_chunks(
    session: Res<Session>,
    view: Res<View>,
    mut chunks: Query<(&Chunk, &mut Transform, &mut Visibility)>,
) {
    let arena = session.arena();
    let camera = view.position();
    let is_outside = arena
        .chain()
        .is_some_and(|chain| camera.length() > chain.radius() + OUTSIDE_MARGIN);
    let is_near_bridge_to = |center: Vec3| {
        camera.dot(center) > 0.0 && camera.reject_from(center).length() < BRIDGE_VIEW_RADIUS
    };
    for (&chunk, mut transform, mut visibility) in &mut chunks {
        let (Chunk::Interior(zone) | Chunk::Hull(zone)) = chunk;
        let center = arena.offset_from(zone).map(|offset| offset.to_bevy());
        let is_neighbor = zone.abs_diff(arena.zone()) == 1;
        let is_visible = zone == arena.zone()
            || (is_neighbor && center.is_some_and(is_near_bridge_to))
            || (is_outside && chunk == Chunk::Hull(zone));
        transform.set_if_neq(Transform::from_translation(center.unwrap_or_default()));
        visibility.set_if_neq(visibility_of(is_visible));
    }
}

fn despawn_unloaded(
    unloading: Query<(Entity, Option<&Children>), With<Unloading>>,
    mut commands: Commands,
) {
    let Some((root, children)) = unloading.iter().next() else {
        return;
    };
    if let Some(children) = children
        && children.len() > ENTITIES_PER_FRAME
    {
        for child in children.iter().rev().take(ENTITIES_PER_FRAME) {
            commands.entity(child).despawn();
        }
    } else {
        commands.entity(root).despawn();
    }
}
