//! Which way each power pulls.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Reason;
use crate::collision::{Hit, SurfaceId};
use crate::motion::body::Body;
use crate::motion::tick::Tick;
use crate::space::Pose;

/// Metres round the feet that a surface run feels in the air, unless it has a range.
pub(super) const PROBE_REACH: f32 = 3.0;
/// Metres from a wall at which a surface run begins to lean into it.
const LEAN_REACH: f32 = 0.8;
/// Between these distances from its anchor, in body radii, a tether's pull turns into the surface.
/// Aimed at the anchor all the way in, it would swing half a turn each time the feet passed over.
const SETTLE: [f32; 2] = [3.0, 7.0];

/// What a power holds on to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Hold {
    /// A unit direction in the world.
    Fixed(Vec3),
    /// A unit direction in a surface's frame.
    Axis {
        surface: SurfaceId,
        down: Vec3,
    },
    /// A point and the normal there, in a surface's frame.
    Anchor {
        surface: SurfaceId,
        point: Vec3,
        normal: Vec3,
    },
    Probes {
        reach: f32,
    },
}

fn pose_of(surface: SurfaceId, body: &Body<'_>) -> Result<Pose, Reason> {
    body.world
        .frame(surface, body.time)
        .map(|frame| frame.pose)
        .ok_or(Reason::NoSurface)
}

impl Hold {
    pub(super) fn plane(hit: &Hit, exact: bool, body: &Body<'_>) -> Result<Self, Reason> {
        let rotation = pose_of(hit.surface, body)?.rotation;
        let mut down = rotation.conjugate() * -hit.normal;
        if !exact && !hit.curved {
            let axis = down.abs().max_position();
            down = Vec3::AXES[axis] * down[axis].signum();
        }
        // Gravity that followed a tumbling crate would tumble too.
        Ok(if hit.loose {
            Self::Fixed(rotation * down)
        } else {
            Self::Axis {
                surface: hit.surface,
                down,
            }
        })
    }

    pub(super) fn anchor(hit: &Hit, body: &Body<'_>) -> Result<Self, Reason> {
        let pose = pose_of(hit.surface, body)?;
        let (point, normal) = (
            pose.to_local(hit.point),
            pose.rotation.conjugate() * hit.normal,
        );
        Ok(Self::Anchor {
            surface: hit.surface,
            point,
            normal,
        })
    }

    pub(super) fn has_lost_its_surface(&self, body: &Body<'_>) -> bool {
        matches!(*self, Self::Axis { surface, .. } | Self::Anchor { surface, .. } if pose_of(surface, body).is_err())
    }
}

impl Tick<'_> {
    /// The active power's gravity where the body is now.
    pub(in crate::motion) fn power_pull(&self) -> Option<Vec3> {
        let down = match self.character.powers.active?.1 {
            Hold::Fixed(down) => down,
            Hold::Axis { surface, down } => pose_of(surface, &self.body).ok()?.rotation * down,
            Hold::Anchor {
                surface,
                point,
                normal,
            } => {
                let pose = pose_of(surface, &self.body).ok()?;
                tether(
                    pose.to_world(point) - self.body.center,
                    pose.rotation * normal,
                    self.body.radius,
                )
            }
            Hold::Probes { reach } => -self.surface_up(reach),
        };
        Some(down.normalize_or(-self.slopes.up) * self.settings.power_strength)
    }

    /// The normal underfoot, blended with that of each surface near it as much as the character is
    /// heading into it or straight away from it. So a wall that is run along does not pull, and up
    /// turns as smoothly out of a corner as into it.
    fn surface_up(&self, reach: f32) -> Vec3 {
        let ground = self.character.ground;
        let probe = self.body.foot_probe(if ground.is_some() {
            LEAN_REACH.min(reach)
        } else {
            reach
        });
        // Where two surfaces are as near, the one stood on stays in charge.
        let favoured =
            ground.map_or(self.slopes.up, |ground| ground.normal) * (self.body.radius * 0.2);
        let nearness = |hit: &Hit| hit.distance.max(0.0) - hit.normal.dot(favoured);
        let Some(base) = probe
            .contacts
            .iter()
            .min_by(|a, b| nearness(a).total_cmp(&nearness(b)))
        else {
            return self.slopes.up;
        };
        let heading = (self.character.velocity - base.velocity).clamp_length_max(2.0) * 0.5;
        let weighted = |hit: &Hit| {
            let closeness =
                (1.0 - (hit.distance - base.distance.max(0.0)) / LEAN_REACH).clamp(0.0, 1.0);
            let along_base = heading.reject_from_normalized(base.normal);
            hit.normal * (closeness * closeness * along_base.dot(hit.normal).abs())
        };
        // However many faces a wall is cut into, it counts no more than the ground does.
        let lean: Vec3 = probe
            .contacts
            .iter()
            .filter(|hit| !hit.loose)
            .map(weighted)
            .sum();
        base.normal + lean.clamp_length_max(1.0)
    }
}

fn tether(to_anchor: Vec3, normal: Vec3, radius: f32) -> Vec3 {
    let near =
        ((SETTLE[1] - to_anchor.length() / radius) / (SETTLE[1] - SETTLE[0])).clamp(0.0, 1.0);
    // Signed, for a character on the far side of a thin wall.
    let side = (to_anchor.dot(normal) / (radius * 0.5)).clamp(-1.0, 1.0);
    to_anchor.normalize_or_zero().lerp(
        normal * side.signum(),
        near * near * (3.0 - 2.0 * near) * side.abs(),
    )
}
