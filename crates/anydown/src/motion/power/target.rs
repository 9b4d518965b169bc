//! What each power targets, and the direction in which it then pulls.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Power;
use crate::collision::{Hit, Ray, SurfaceId};
use crate::motion::body::Body;
use crate::motion::tick::Tick;
use crate::space::Pose;

/// The length of the raycast for a power that has no range, in metres.
pub(in crate::motion) const UNLIMITED_RANGE: f32 = 1e5;

/// The distance around the feet within which an airborne surface run finds surfaces, in metres,
/// unless it has a range.
const SURFACE_RUN_DEFAULT_RANGE: f32 = 3.0;
/// The distance from a wall at which a surface run begins to lean into it, in metres.
const LEAN_DISTANCE: f32 = 0.8;
/// The speed toward a wall at which a surface run leans into it fully, in m/s.
const FULL_LEAN_SPEED: f32 = 2.0;
/// The bias toward the current ground when two surfaces are about equally near, in body radii.
const CURRENT_GROUND_BIAS_RADII: f32 = 0.2;

/// Within this many body radii of its anchor, a tether's pull begins to turn into the surface. If
/// it pointed at the anchor all the way, it would reverse each time the feet passed over it.
const TETHER_BLEND_START_RADII: f32 = 7.0;
/// Within this many body radii of its anchor, a tether pulls straight into the surface.
const TETHER_BLEND_END_RADII: f32 = 3.0;
/// Within this many body radii of the anchor's tangent plane, that blend fades out.
const TETHER_PLANE_FADE_RADII: f32 = 0.5;

/// What an active power pulls toward. The serde names are part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Hold")]
pub(super) enum Target {
    /// A unit direction in world space.
    Fixed(Vec3),
    /// A unit direction in a surface's frame.
    Axis { surface: SurfaceId, down: Vec3 },
    /// A point and its normal, in a surface's frame.
    Anchor {
        surface: SurfaceId,
        point: Vec3,
        normal: Vec3,
    },
    /// The surfaces within `range` metres of the feet.
    #[serde(rename = "Probes")]
    NearbySurfaces {
        #[serde(rename = "reach")]
        range: f32,
    },
}

/// Returns the pose of `surface` at the body's time, unless the surface no longer exists.
fn surface_pose(surface: SurfaceId, body: &Body<'_>) -> Option<Pose> {
    Some(body.collision.frame(surface, body.time)?.pose)
}

impl Target {
    /// Returns the plane power's target for `hit`.
    fn plane(hit: &Hit, use_exact_normal: bool, body: &Body<'_>) -> Option<Self> {
        let rotation = surface_pose(hit.surface, body)?.rotation;
        let mut down = rotation.conjugate() * -hit.normal;
        if !use_exact_normal && !hit.curved {
            let axis = down.abs().max_position();
            down = Vec3::AXES[axis] * down[axis].signum();
        }
        if hit.loose {
            // Gravity that followed a tumbling crate would tumble too.
            return Some(Self::Fixed(rotation * down));
        }
        Some(Self::Axis {
            surface: hit.surface,
            down,
        })
    }

    /// Returns the tether's target for `hit`.
    fn anchor(hit: &Hit, body: &Body<'_>) -> Option<Self> {
        let pose = surface_pose(hit.surface, body)?;
        Some(Self::Anchor {
            surface: hit.surface,
            point: pose.to_local(hit.point),
            normal: pose.rotation.conjugate() * hit.normal,
        })
    }

    /// Returns whether the target is attached to a surface that no longer exists.
    pub(super) fn has_lost_surface(&self, body: &Body<'_>) -> bool {
        match *self {
            Self::Axis { surface, .. } | Self::Anchor { surface, .. } => {
                surface_pose(surface, body).is_none()
            }
            Self::Fixed(_) | Self::NearbySurfaces { .. } => false,
        }
    }
}

impl Tick<'_> {
    /// Returns the target that `power` would have now, or `None` if it needs a surface and there is
    /// none in range.
    pub(super) fn find_power_target(&self, power: Power) -> Option<Target> {
        let range = self.settings.limits(power).range;
        let aim = self.input.aim.unwrap_or(self.character.facing);
        let up = self.gravity_up();
        let raycast_from_eyes = |direction: Vec3| {
            let eyes = self.body.center + self.body.up * self.body.segment_length;
            let ray = Ray::new(eyes, direction, range.unwrap_or(UNLIMITED_RANGE));
            self.body.cast(ray)
        };
        match power {
            Power::Directional if range.is_none() => Some(Target::Fixed(aim)),
            Power::Directional => raycast_from_eyes(aim).map(|_| Target::Fixed(aim)),
            Power::Plane => Target::plane(
                &raycast_from_eyes(aim)?,
                self.settings.exact_plane,
                &self.body,
            ),
            Power::Tether => Target::anchor(&raycast_from_eyes(aim)?, &self.body),
            Power::Flip => raycast_from_eyes(up).map(|_| Target::Fixed(up)),
            Power::SurfaceRun => match range {
                None => Some(Target::NearbySurfaces {
                    range: SURFACE_RUN_DEFAULT_RANGE,
                }),
                Some(range) if self.body.foot_probe(range).contacts.is_empty() => None,
                Some(range) => Some(Target::NearbySurfaces { range }),
            },
        }
    }

    /// Returns the active power's gravity at the body's current position and time.
    pub(in crate::motion) fn power_gravity(&self) -> Option<Vec3> {
        let (_, target) = self.character.powers.active?;
        let down = match target {
            Target::Fixed(down) => down,
            Target::Axis { surface, down } => surface_pose(surface, &self.body)?.rotation * down,
            Target::Anchor {
                surface,
                point,
                normal,
            } => {
                let pose = surface_pose(surface, &self.body)?;
                let to_anchor = pose.to_world(point) - self.body.center;
                tether_direction(to_anchor, pose.rotation * normal, self.body.radius)
            }
            Target::NearbySurfaces { range } => -self.surface_run_up(range),
        };
        Some(down.normalize_or(-self.gravity_up()) * self.settings.power_strength)
    }

    /// Returns the up direction of a surface run, which is not normalized.
    ///
    /// It is the normal of the nearest surface, blended with that of each other one as much as the
    /// character moves toward it or away from it. A wall that the character runs along therefore
    /// does not pull, and up turns as smoothly out of a corner as into it.
    fn surface_run_up(&self, range: f32) -> Vec3 {
        let ground = self.character.ground;
        let probe_distance = if ground.is_some() {
            LEAN_DISTANCE.min(range)
        } else {
            range
        };
        let contacts = self.body.foot_probe(probe_distance).contacts;

        let current_normal = ground.map_or(self.gravity_up(), |ground| ground.normal);
        let bias = current_normal * (self.body.radius * CURRENT_GROUND_BIAS_RADII);
        let biased_distance = |hit: &Hit| hit.distance.max(0.0) - hit.normal.dot(bias);
        let Some(floor) = contacts
            .iter()
            .min_by(|a, b| biased_distance(a).total_cmp(&biased_distance(b)))
        else {
            return self.gravity_up();
        };

        let relative_velocity = self.character.velocity - floor.velocity;
        let heading = relative_velocity.clamp_length_max(FULL_LEAN_SPEED) / FULL_LEAN_SPEED;
        let heading_on_floor = heading.reject_from_normalized(floor.normal);
        let weighted_normal = |hit: &Hit| {
            let extra_distance = hit.distance - floor.distance.max(0.0);
            let closeness = (1.0 - extra_distance / LEAN_DISTANCE).clamp(0.0, 1.0);
            hit.normal * (closeness * closeness * heading_on_floor.dot(hit.normal).abs())
        };
        let lean: Vec3 = contacts
            .iter()
            .filter(|hit| !hit.loose)
            .map(weighted_normal)
            .sum();
        // However many faces a wall has, it counts no more than the floor does.
        floor.normal + lean.clamp_length_max(1.0)
    }
}

/// Returns the direction of a tether's pull: toward the anchor from afar, and into its surface
/// nearby. The result is not normalized.
fn tether_direction(to_anchor: Vec3, normal: Vec3, body_radius: f32) -> Vec3 {
    let distance_in_radii = to_anchor.length() / body_radius;
    let blend_width = TETHER_BLEND_START_RADII - TETHER_BLEND_END_RADII;
    let closeness = ((TETHER_BLEND_START_RADII - distance_in_radii) / blend_width).clamp(0.0, 1.0);
    let smoothstep = closeness * closeness * (3.0 - 2.0 * closeness);
    // The side is signed, for a character on the far side of a thin wall.
    let side = (to_anchor.dot(normal) / (body_radius * TETHER_PLANE_FADE_RADII)).clamp(-1.0, 1.0);
    to_anchor
        .normalize_or_zero()
        .lerp(normal * side.signum(), smoothstep * side.abs())
}
