//! Clusters the failures at single points into findings, by a flood fill over a sparse grid.
//!
//! 1. Put each failure in a cell of its kind's grid, whose side is that kind's cluster distance.
//! 2. Each group of cells that touch, even at a corner, is one cluster.
//! 3. Report each cluster at its most severe failure.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use serde::Serialize;

use crate::scene::Fault;

/// A failure is about as bad as the worst of its cluster if it has this fraction of its severity.
const NEAR_WORST_FRACTION: f32 = 0.95;

/// A fault that was found at one or more neighbouring points.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of fault.
    pub kind: Fault,
    /// A description of the fault where it is worst.
    pub message: String,
    /// The position at which the fault is worst.
    pub position: Vec3,
    /// The distance from `position` to the farthest point of this finding, in metres.
    pub radius: f32,
    /// The number of points at which the fault was found.
    pub points: u32,
    /// The change that is most likely to fix the fault.
    pub fix: &'static str,
}

/// A test that failed at one point.
pub(super) struct Failure {
    pub(super) kind: Fault,
    pub(super) position: Vec3,
    /// How bad the failure is, in a unit that depends on its kind.
    pub(super) severity: f32,
    /// The distance within which it is clustered with others, in metres, or zero if it never is. All
    /// the failures of one kind have the same.
    pub(super) cluster_distance: f32,
    pub(super) message: String,
}

/// Returns one finding for each cluster of `failures`, sorted by kind and then with the largest first.
pub(super) fn cluster(failures: Vec<Failure>) -> Vec<Finding> {
    let mut clusters = Vec::new();
    let mut cells: BTreeMap<(Fault, [i32; 3]), Vec<Failure>> = BTreeMap::new();
    for failure in failures {
        if failure.cluster_distance > 0.0 {
            let cell = (failure.position / failure.cluster_distance).floor();
            let key = (failure.kind, cell.as_ivec3().to_array());
            cells.entry(key).or_default().push(failure);
        } else {
            clusters.push(vec![failure]);
        }
    }

    while let Some(((kind, first), mut cluster)) = cells.pop_first() {
        let mut pending = vec![IVec3::from(first)];
        while let Some(cell) = pending.pop() {
            for neighbour in neighbourhood(cell) {
                if let Some(failures) = cells.remove(&(kind, neighbour.to_array())) {
                    cluster.extend(failures);
                    pending.push(neighbour);
                }
            }
        }
        clusters.push(cluster);
    }

    let mut findings: Vec<Finding> = clusters
        .iter()
        .filter_map(|cluster| summarize(cluster))
        .collect();
    findings.sort_by_key(|finding| (finding.kind, Reverse(finding.points)));
    findings
}

/// Returns the three by three by three cells that are centred on `cell`.
fn neighbourhood(cell: IVec3) -> impl Iterator<Item = IVec3> {
    let row = |y: i32, z: i32| (-1..=1).map(move |x| IVec3::new(x, y, z));
    (-1..=1)
        .flat_map(move |z| (-1..=1).flat_map(move |y| row(y, z)))
        .map(move |offset| cell.saturating_add(offset))
}

/// Describes a cluster by the failure closest to its centroid, among those about as bad as the worst.
fn summarize(cluster: &[Failure]) -> Option<Finding> {
    let positions = || cluster.iter().map(|failure| failure.position);
    let centroid = positions().sum::<Vec3>() / cluster.len() as f32;
    let max_severity = cluster
        .iter()
        .map(|failure| failure.severity)
        .fold(0.0, f32::max);

    let to_centroid = |failure: &Failure| failure.position.distance(centroid);
    let worst = cluster
        .iter()
        .filter(|failure| failure.severity >= max_severity * NEAR_WORST_FRACTION)
        .min_by(|a, b| to_centroid(a).total_cmp(&to_centroid(b)))?;
    let radius = positions()
        .map(|position| position.distance(worst.position))
        .fold(0.0, f32::max);
    Some(Finding {
        kind: worst.kind,
        message: worst.message.clone(),
        position: worst.position,
        radius,
        points: cluster.len() as u32,
        fix: suggested_fix(worst.kind),
    })
}

fn suggested_fix(kind: Fault) -> &'static str {
    match kind {
        Fault::NoGravity => {
            "lengthen a source's layers or its `bounds` to reach here, or give the scene an `ambient`"
        }
        Fault::LostJump => {
            "raise the last `until` of the source's `above`, end it with a layer that has none, or raise its `strength`"
        }
        Fault::Trap => {
            "put something solid there, or turn the pulls that meet there so that they lead somewhere"
        }
        Fault::DirectionStep => {
            "give the tier a `blend`, the source some `smoothing`, or the area or `bounds` a `fade`"
        }
        Fault::StrengthStep => {
            "end the source's layers with a `linear` one, give the tier a `blend`, or the area or `bounds` a `fade`"
        }
        Fault::Stacked => {
            "put the sources in one `nearest` tier, or give the upper one a `merge` of `override` or `defer`"
        }
        Fault::Slanted => {
            "weaken or shorten whatever pulls sideways, or give this ground's source more `mass` or a tier that overrides"
        }
        Fault::NeverWins => "raise its `mass` or `tier`, list it in an area, move it, or remove it",
        Fault::BuriedSpawn => "move the spawn, whose position is the feet, onto the surface",
        Fault::Unreachable => {
            "add a way there, move it, or check with an agent that has more moves"
        }
    }
}
