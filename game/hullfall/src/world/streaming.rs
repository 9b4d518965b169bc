//! Draws a chain: the sphere that the player is in, the two beside it, and the hulls of those round about.
//!
//! Meshes are made on other threads, entities are spawned and despawned a few hundred a frame, and
//! a neighbour is there long before anyone can reach it.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy_anydown::{Scenery, ToBevy};

use crate::Phase;
use crate::session::Session;
use crate::view::View;

/// Hulls that are drawn each way along the chain.
const HULLS: usize = 24;
/// Entities that are spawned in a frame, or despawned.
const PACE: usize = 200;
/// Within this many metres of a bridge's line, what is beyond it can be seen.
const THROUGH: f32 = 30.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Streaming>()
        .add_systems(Update, (stream, place, retire).chain().in_set(Phase::Draw));
}

/// A part of the zone with this number.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Inside(usize),
    Hull(usize),
}

/// It is out of sight, and is being taken apart.
#[derive(Component)]
struct Retired;

enum Progress {
    /// For the zone to be made.
    Waiting,
    Meshing(Task<Scenery>),
    Spawned(Entity),
}

#[derive(Resource, Default)]
pub(crate) struct Streaming {
    /// The game that they are parts of.
    run: u64,
    parts: BTreeMap<Part, Progress>,
}

impl Streaming {
    pub(crate) fn is_idle(&self) -> bool {
        self.parts
            .values()
            .all(|progress| matches!(progress, Progress::Spawned(_)))
    }
}

fn stream(session: Res<Session>, mut streaming: ResMut<Streaming>, mut commands: Commands) {
    let (arena, here) = (session.arena(), session.arena().zone());
    let within = |reach: usize| {
        here.saturating_sub(reach)
            ..(here + reach + 1).min(arena.chain().map_or(0, |chain| chain.count()))
    };
    let wanted = Vec::from_iter(
        within(1)
            .map(Part::Inside)
            .chain(within(HULLS).map(Part::Hull)),
    );
    let is_new = std::mem::replace(&mut streaming.run, session.run()) != session.run();
    for (_, progress) in streaming
        .parts
        .extract_if(.., |part, _| is_new || !wanted.contains(part))
    {
        if let Progress::Spawned(root) = progress {
            commands
                .entity(root)
                .remove::<(Part, Scenery)>()
                .insert((Retired, Visibility::Hidden));
        }
    }
    for part in wanted {
        let (progress, pool) = (
            streaming.parts.entry(part).or_insert(Progress::Waiting),
            AsyncComputeTaskPool::get(),
        );
        let next = match (&mut *progress, part) {
            // There is nothing else to show meanwhile.
            (Progress::Waiting, Part::Inside(zone)) if zone == here => Some(Progress::Spawned(
                commands
                    .spawn((part, Scenery::new(&arena.level().scene)))
                    .id(),
            )),
            (Progress::Waiting, Part::Inside(zone)) => arena.ready(zone).map(|level| {
                Progress::Meshing(pool.spawn(async move { Scenery::new(&level.scene) }))
            }),
            (Progress::Waiting, Part::Hull(zone)) => arena.chain().cloned().map(|chain| {
                Progress::Meshing(
                    pool.spawn(async move { Scenery::new(&chain.hull(zone).unwrap_or_default()) }),
                )
            }),
            (Progress::Meshing(task), _) => check_ready(task)
                .map(|scenery| Progress::Spawned(commands.spawn((part, scenery.paced(PACE))).id())),
            (Progress::Spawned(_), _) => None,
        };
        next.into_iter().for_each(|next| *progress = next);
    }
}

fn place(
    session: Res<Session>,
    view: Res<View>,
    mut parts: Query<(&Part, &mut Transform, &mut Visibility)>,
) {
    let (arena, eye) = (session.arena(), view.eye.translation);
    let origin = |zone: usize| arena.offset_from(zone).map(|offset| offset.to_bevy());
    let is_outside = arena
        .chain()
        .is_some_and(|chain| eye.length() > chain.radius() + 10.0);
    let sees_into = |zone: usize| {
        origin(zone).is_some_and(|center| {
            eye.dot(center) > 0.0 && eye.reject_from(center).length() < THROUGH
        })
    };
    for (&part, mut transform, mut visibility) in &mut parts {
        let (Part::Inside(zone) | Part::Hull(zone)) = part;
        let is_through = zone.abs_diff(arena.zone()) == 1 && sees_into(zone);
        let is_seen =
            zone == arena.zone() || is_through || (is_outside && part == Part::Hull(zone));
        transform.set_if_neq(Transform::from_translation(
            origin(zone).unwrap_or_default(),
        ));
        visibility.set_if_neq(if is_seen {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}

fn retire(retired: Query<(Entity, Option<&Children>), With<Retired>>, mut commands: Commands) {
    let Some((root, children)) = retired.iter().next() else {
        return;
    };
    match children.filter(|children| children.len() > PACE) {
        Some(children) => children
            .iter()
            .rev()
            .take(PACE)
            .for_each(|child| commands.entity(child).despawn()),
        None => commands.entity(root).despawn(),
    }
}
