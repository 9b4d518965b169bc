//! The room that characters have to rise in, when one lifts another.

use glam::Vec3;

use super::pair::{self, Path, translated};
use super::{Crowd, Member, Role};
use crate::collision::{Capsule, Collision, Filter, Sweep};

/// A rising character lifts another if their contact normal has more than this cosine (80°) with
/// the rise. Otherwise it pushes that one aside.
const MIN_LIFT_COSINE: f32 = 0.17;
/// The most characters that can be lifted at once.
const MAX_LIFTED: u32 = 64;
/// A surface is a ceiling if its normal has less than this cosine (120°) with a character's up.
const CEILING_COSINE: f32 = -0.5;
/// The gap that a rise leaves under a ceiling for rounding error, in radii.
const CLEARANCE_RADII: f32 = 0.005;

/// A test of whether the characters above a rising one can all make way.
pub(super) struct Lift<'a> {
    crowd: &'a Crowd,
    world: &'a dyn Collision,
    time: f64,
    lifted_count: u32,
}

impl<'a> Lift<'a> {
    pub(super) fn new(crowd: &'a Crowd, world: &'a dyn Collision, time: f64) -> Self {
        Self {
            crowd,
            world,
            time,
            lifted_count: 0,
        }
    }

    /// Returns whether there is room for everyone that `capsule`, which is part of `member`, would
    /// lift if it moved by `rise`.
    pub(super) fn has_room(&mut self, member: &Member, capsule: &Capsule, rise: Vec3) -> bool {
        let crowd = self.crowd;
        let path = Path {
            start: *capsule,
            end: translated(capsule, rise),
        };
        let mut has_room = true;
        crowd.tree.query(&path.bounds(), &mut |rank| {
            let other = &crowd.members[crowd.order[rank]];
            if has_room && other.id != member.id && member.collides_with(other) {
                has_room = self.can_make_way(other, &path);
            }
        });
        has_room
    }

    fn can_make_way(&mut self, other: &Member, lifter: &Path) -> bool {
        let elapsed = (self.time - self.crowd.time) as f32;
        let shape = other.predicted_path(elapsed).end;
        let at_rest = Path {
            start: shape,
            end: shape,
        };
        let rise = lifter.displacement();
        let separation = pair::separation(&at_rest, lifter, || rise);
        let approach = rise.dot(separation.normal);
        let is_lifted = separation.end_gap < -pair::tolerance(&shape, &lifter.end)
            && approach > rise.length() * MIN_LIFT_COSINE;
        if !is_lifted {
            return true;
        }
        self.lifted_count += 1;
        if other.role == Role::Obstacle || self.lifted_count > MAX_LIFTED {
            return false;
        }
        let lift = rise * (-separation.end_gap / approach).min(1.0);
        let sweep = Sweep::new(shape, lift, self.time..self.time)
            .filter(Filter::ignoring(other.start.ignores));
        self.world.sweep(&sweep).is_none() && self.has_room(other, &shape, lift)
    }
}

/// Returns the velocity of `carrier` in its frame, without the part of its rise that would carry
/// `member` into a ceiling in this tick.
pub(super) fn limit_rise(
    crowd: &Crowd,
    world: &dyn Collision,
    member: &Member,
    carrier: &Member,
) -> Vec3 {
    let velocity = carrier.relative_velocity();
    let up = member.start.up;
    if velocity.dot(up) <= 0.0 {
        return velocity;
    }
    let dt = crowd.dt as f32;
    let capsule = member.start_capsule();
    let clearance = capsule.radius * CLEARANCE_RADII;
    let reach = velocity.dot(up) * dt + clearance;
    let filter = Filter::ignoring(member.start.ignores);
    let mut excess_speed = 0.0_f32;
    world.contacts(&capsule, reach, crowd.time, &mut |hit| {
        let cosine = hit.normal.dot(up);
        if cosine < CEILING_COSINE && filter.includes(hit.surface, hit.groups) && hit.is_front() {
            let room = (hit.distance - clearance).max(0.0) / -cosine;
            let closing_speed = (carrier.start_velocity() - hit.velocity).dot(up);
            excess_speed = excess_speed.max(closing_speed - room / dt);
        }
    });
    velocity - up * excess_speed.min(velocity.dot(up))
}
