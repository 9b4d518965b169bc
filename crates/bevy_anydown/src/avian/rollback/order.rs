//! Sorts contacts and joints by their keys. The solver is iterative, so its result depends on their order.

use avian3d::dynamics::solver::constraint_graph::ConstraintGraph;
use avian3d::dynamics::solver::joint_graph::{JointComponentId, JointGraph};
use avian3d::prelude::*;
use bevy::prelude::*;

use super::key::Keys;

/// Puts first the collider with the lower key in each pair. Only a pair that the broad phase has
/// just found can be the other way round, and it has no contacts yet.
pub(super) fn orient_new_pairs(keys: Keys, mut graph: ResMut<ContactGraph>) {
    let reversed = graph
        .iter_active()
        .filter(|pair| !pair.is_touching() && keys.get(pair.collider1) > keys.get(pair.collider2));
    for id in Vec::from_iter(reversed.map(|pair| pair.contact_id)) {
        if let Some((edge, pair)) = graph.get_mut_by_id(id) {
            std::mem::swap(&mut edge.collider1, &mut edge.collider2);
            std::mem::swap(&mut edge.body1, &mut edge.body2);
            std::mem::swap(&mut pair.collider1, &mut pair.collider2);
            std::mem::swap(&mut pair.body1, &mut pair.body2);
        }
    }
}

/// Colours the constraint graph again, taking the pairs in the order of their keys.
pub(super) fn sort_contacts(
    keys: Keys,
    mut graph: ResMut<ContactGraph>,
    mut constraints: ResMut<ConstraintGraph>,
) {
    let mut pairs = Vec::new();
    for pair in graph.iter_active_touching() {
        pairs.push((keys.pair(pair.collider1, pair.collider2), pair.contact_id));
    }
    pairs.sort_unstable();
    constraints.clear();
    for (_, id) in pairs {
        let Some((edge, pair)) = graph.get_mut_by_id(id) else {
            continue;
        };
        let count = edge.constraint_handles.len();
        edge.constraint_handles.clear();
        for _ in 0..count {
            constraints.push_manifold(edge, pair);
        }
    }
}

/// Moves a joint to another table, for as long as it takes to sort the rows of its own.
#[derive(Component)]
struct Unsorted;

/// Sorts the joints within each of Bevy's tables, because avian solves them in the order of a query.
pub(super) fn sort_joints(
    keys: Keys,
    joints: Query<Entity, With<JointComponentId>>,
    locations: &bevy::ecs::entity::Entities,
    graph: Res<JointGraph>,
    mut commands: Commands,
) {
    let mut rows = Vec::new();
    for joint in &joints {
        if let Some([first, second]) = graph.bodies_of(joint)
            && let Ok(location) = locations.get_spawned(joint)
        {
            rows.push((location.table_id.as_u32(), keys.pair(first, second), joint));
        }
    }
    if rows.chunk_by(|a, b| a.0 == b.0).all(<[_]>::is_sorted) {
        return;
    }
    rows.sort_unstable();
    for &(.., joint) in &rows {
        commands.entity(joint).try_insert(Unsorted);
    }
    for &(.., joint) in &rows {
        commands.entity(joint).try_remove::<Unsorted>();
    }
}
