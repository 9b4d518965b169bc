//! The contact impulses of the last step, from which the solver starts. Without them a stack sags.

use std::collections::BTreeMap;

use avian3d::collision::contact_types::{ContactPoint, PackedFeatureId};
use avian3d::prelude::*;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::key::{Key, Keys};

/// A contact with unknown features continues one within this distance, in avian's length units.
const MATCH_DISTANCE: f32 = 0.1;
/// Avian does not warm start a pair that has more manifolds than this.
const MAX_MATCHED_MANIFOLDS: usize = 4;

/// What `ContactManifold::match_contacts` reads of a contact point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct SavedPoint {
    anchors: [[f32; 3]; 2],
    features: [u32; 2],
    normal_impulse: f32,
    tangent_impulse: [f32; 2],
}

impl SavedPoint {
    fn new(point: &ContactPoint) -> Self {
        Self {
            anchors: [point.anchor1.into(), point.anchor2.into()],
            features: [point.feature_id1.0, point.feature_id2.0],
            normal_impulse: point.warm_start_normal_impulse,
            tangent_impulse: point.warm_start_tangent_impulse.into(),
        }
    }

    fn to_avian(self) -> ContactPoint {
        let [anchor1, anchor2] = self.anchors.map(Vec3::from);
        let [feature1, feature2] = self.features.map(PackedFeatureId);
        ContactPoint {
            warm_start_normal_impulse: self.normal_impulse,
            warm_start_tangent_impulse: self.tangent_impulse.into(),
            ..ContactPoint::new(anchor1, anchor2, Vec3::ZERO, 0.0)
                .with_feature_ids(feature1, feature2)
        }
    }
}

/// The points of each manifold of each pair of colliders that pushed on each other in the last step.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Impulses(BTreeMap<[Key; 2], Vec<Vec<SavedPoint>>>);

impl Impulses {
    pub(super) fn is_valid(&self) -> bool {
        let is_finite = |point: &SavedPoint| {
            point.normal_impulse.is_finite() && Vec2::from(point.tangent_impulse).is_finite()
        };
        self.0.values().flatten().flatten().all(is_finite)
    }
}

/// Replaces the impulses that avian's narrow phase has carried over with the saved ones.
pub(super) fn load(
    keys: Keys,
    impulses: Res<Impulses>,
    length_unit: Res<PhysicsLengthUnit>,
    mut graph: ResMut<ContactGraph>,
) {
    let mut previous = Vec::new();
    for pair in graph.iter_active_touching_mut() {
        let saved = impulses
            .0
            .get(&keys.pair(pair.collider1, pair.collider2))
            .filter(|_| pair.manifolds.len() <= MAX_MATCHED_MANIFOLDS);
        for manifold in &mut pair.manifolds {
            for point in &mut manifold.points {
                point.warm_start_normal_impulse = 0.0;
                point.warm_start_tangent_impulse = Vec2::ZERO;
            }
            for points in saved.into_iter().flatten() {
                previous.clear();
                previous.extend(points.iter().copied().map(SavedPoint::to_avian));
                manifold.match_contacts(&previous, MATCH_DISTANCE * length_unit.0);
            }
        }
    }
}

/// Records the impulses after the solver has run.
pub(super) fn store(keys: Keys, graph: Res<ContactGraph>, mut impulses: ResMut<Impulses>) {
    impulses.0.clear();
    for pair in graph.iter_active_touching() {
        let mut points = pair.manifolds.iter().flat_map(|manifold| &manifold.points);
        if points.any(|point| point.warm_start_normal_impulse != 0.0) {
            let save = |manifold: &ContactManifold| {
                Vec::from_iter(manifold.points.iter().map(SavedPoint::new))
            };
            let manifolds = pair.manifolds.iter().map(save).collect();
            impulses
                .0
                .insert(keys.pair(pair.collider1, pair.collider2), manifolds);
        }
    }
}
