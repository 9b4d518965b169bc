//! Places the graph's nodes, on surfaces and in the air.
//!
//! A surface node is moved along its surface away from walls, much as a navmesh is eroded by the
//! agent's radius, and is centred in any doorway.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Survey;
use crate::collision::world::patch::Patch;

/// Metres over a surface at which its room is measured, and at which flight from it begins.
/// A step passes under a ball there.
pub(in crate::nav) const KNEE: f32 = 0.65;
/// Nothing with less room than this many metres round it is kept.
pub(super) const MIN_ROOM: f32 = 0.2;
/// Gravity weaker than this, in metres a second squared, holds nobody on the ground.
const WEAK: f32 = 0.5;
/// Ground under more than this many metres of water is not walked on, because a character would swim.
const MAX_WADING_DEPTH: f32 = 1.0;

/// A place to be: on a surface, or in the air.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::nav) struct Node {
    pub(in crate::nav) point: Vec3,
    /// Zero in the air.
    pub(in crate::nav) normal: Vec3,
    /// Against the field's gravity; zero where there is too little, and in the air.
    pub(in crate::nav) up: Vec3,
    /// Metres of room round [`Self::aloft`].
    pub(in crate::nav) room: f32,
    pub(in crate::nav) is_warded: bool,
}

impl Node {
    #[inline]
    pub(in crate::nav) fn is_surface(&self) -> bool {
        self.normal != Vec3::ZERO
    }

    /// Where the middle of something that flies through it is.
    #[inline]
    pub(in crate::nav) fn aloft(&self) -> Vec3 {
        self.point + self.normal * KNEE
    }
}

impl Survey<'_> {
    pub(in crate::nav) fn in_air(&self, point: Vec3, room: f32) -> Node {
        Node {
            point,
            normal: Vec3::ZERO,
            up: Vec3::ZERO,
            room,
            is_warded: self.is_warded(point, point),
        }
    }

    /// The place on this surface, moved along it until it stands clear of walls, or midway between them.
    pub(in crate::nav) fn on_surface(
        &self,
        patch: &Patch<'_>,
        point: Vec3,
        normal: Vec3,
    ) -> Option<Node> {
        let (mut best, mut here, mut stride) = (None::<(f32, Vec3, Vec3)>, (point, normal), 1.0);
        for _ in 0..6 {
            let knee = here.0 + here.1 * KNEE;
            let Some((ground, normal)) = patch
                .ray(knee, -here.1, KNEE + 0.25)
                .filter(|(ground, _)| ground.distance(knee) > KNEE * 0.6)
            else {
                break;
            };
            let (knee, near) = (
                ground + normal * KNEE,
                patch.nearest(ground + normal * KNEE, KNEE - 0.02),
            );
            let room = near.map_or(KNEE, |near| near.distance);
            if best.is_none_or(|(most, ..)| room > most) {
                best = Some((room, ground, normal));
            } else {
                stride *= 0.5;
            }
            let Some(away) =
                near.and_then(|near| near.normal.reject_from_normalized(normal).try_normalize())
            else {
                break;
            };
            here = (knee + away * (KNEE - room) * stride - normal * KNEE, normal);
        }
        let (room, point, normal) = best.filter(|&(room, ..)| room >= MIN_ROOM)?;
        if self.is_under_water(point + normal * MAX_WADING_DEPTH) {
            return None;
        }
        let (low, knee) = (point + normal * 0.3, point + normal * KNEE);
        Some(Node {
            point,
            normal,
            up: self.up(low),
            room,
            is_warded: self.is_warded(low, knee),
        })
    }

    fn is_under_water(&self, point: Vec3) -> bool {
        let mut waters = self.level.scene.waters.iter();
        waters.any(|water| water.distance(point, self.time).distance < 0.0)
    }

    /// `node`, moved toward the middle of any doorway that it is in or before, for the sake of wide bodies.
    pub(super) fn centered(&self, patch: &Patch<'_>, node: Node) -> Node {
        let middle = || {
            let chest = node.aloft() + node.normal * 0.5;
            let near = patch
                .nearest(chest, 1.0)
                .filter(|near| near.normal.dot(node.normal).abs() < 0.2)?;
            let (jamb, probe) = (
                chest - near.normal * near.distance,
                chest + near.normal * 0.8,
            );
            // The other jamb is the nearest thing that is not this one.
            let others = patch
                .facets
                .iter()
                .map(|facet| facet.nearest(probe))
                .filter(|far| far.distance < 2.0);
            let far = others
                .filter(|far| {
                    far.normal.dot(near.normal) < 0.3 && far.normal.dot(node.normal).abs() < 0.2
                })
                .min_by(|a, b| a.distance.total_cmp(&b.distance))?;
            let (across, width) = (probe - far.normal * far.distance - jamb).normalize_and_length();
            let shift = across * (width * 0.5 - (chest - jamb).dot(across)).clamp(-0.4, 0.4);
            self.on_surface(patch, node.point + shift, node.normal)
                .filter(|moved| moved.room >= node.room - 0.01)
        };
        middle().unwrap_or(node)
    }

    pub(in crate::nav) fn up(&self, point: Vec3) -> Vec3 {
        Some(self.gravity(point))
            .filter(|gravity| gravity.length() >= WEAK)
            .map_or(Vec3::ZERO, |gravity| -gravity.normalize())
    }
}
