//! Finds the velocity that is closest to a wanted one within some half-spaces.
//!
//! This is incremental linear programming, as in ORCA. If the best velocity so far breaks the next
//! limit, the new best lies on that limit's boundary, which is a problem of one dimension fewer.
//! Limits come in order of importance, and one that cannot be kept with those before it is dropped.

use arrayvec::ArrayVec;
use glam::Vec3;

/// The most limits that are kept.
const MAX_LIMITS: usize = 24;
/// Two unit vectors are parallel, or at right angles, if the sine or the cosine is under this.
const MIN_SINE: f32 = 1e-4;

/// The velocities `v` for which `normal · v ≥ offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub(super) normal: Vec3,
    pub(super) offset: f32,
}

impl Limit {
    fn slack(&self, velocity: Vec3) -> f32 {
        self.normal.dot(velocity) - self.offset
    }

    pub(super) fn is_broken_by(&self, velocity: Vec3) -> bool {
        self.slack(velocity) < 0.0
    }
}

/// Returns the closest velocity to `wanted` within `limits`, and at right angles to `axis` if there
/// is one. A limit that would take more than `max_speed` to keep is dropped.
pub(super) fn closest_velocity<'a>(
    wanted: Vec3,
    axis: Option<Vec3>,
    max_speed: f32,
    limits: impl Iterator<Item = &'a Limit>,
) -> Vec3 {
    let mut kept = ArrayVec::<Limit, MAX_LIMITS>::new();
    let mut best = wanted;
    for limit in limits.take(MAX_LIMITS) {
        if limit.is_broken_by(best) {
            let on_boundary = match axis {
                Some(normal) => {
                    let ground = Limit {
                        normal,
                        offset: 0.0,
                    };
                    closest_on_line(wanted, &ground, limit, &kept)
                }
                None => closest_on_plane(wanted, limit, &kept),
            };
            match on_boundary {
                Some(velocity) if velocity.length_squared() <= max_speed * max_speed => {
                    best = velocity;
                }
                _ => continue,
            }
        }
        kept.push(*limit);
    }
    best
}

fn closest_on_plane(wanted: Vec3, plane: &Limit, limits: &[Limit]) -> Option<Vec3> {
    let mut best = wanted - plane.normal * plane.slack(wanted);
    for (index, limit) in limits.iter().enumerate() {
        if limit.is_broken_by(best) {
            best = closest_on_line(wanted, plane, limit, &limits[..index])?;
        }
    }
    Some(best)
}

/// Returns the closest velocity on the line in which the boundaries of `a` and `b` meet.
fn closest_on_line(wanted: Vec3, a: &Limit, b: &Limit, limits: &[Limit]) -> Option<Vec3> {
    let (along, sine) = a.normal.cross(b.normal).normalize_and_length();
    if sine < MIN_SINE {
        return None;
    }
    let origin = (b.normal.cross(along) * a.offset + along.cross(a.normal) * b.offset) / sine;
    let mut least = f32::MIN;
    let mut most = f32::MAX;
    for limit in limits {
        let rate = limit.normal.dot(along);
        let slack = limit.slack(origin);
        if rate > MIN_SINE {
            least = least.max(-slack / rate);
        } else if rate < -MIN_SINE {
            most = most.min(-slack / rate);
        } else if slack < 0.0 {
            return None;
        }
    }
    (least <= most).then(|| origin + along * wanted.dot(along).clamp(least, most))
}
