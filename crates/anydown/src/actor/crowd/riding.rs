//! Keeps a character that stands on another in its place.
//!
//! The rider's controller has taken its carrier to keep its velocity. The rider is now moved by the
//! difference between that and what the carrier has really done.

use glam::Vec3;

use super::pair::{closest_fraction, tolerance};
use super::{Crowd, Member, Role};
use crate::space::turn::Turn;

/// The most characters in a tower. A longer chain of carriers is taken to be a loop.
const MAX_TOWER_HEIGHT: u32 = 64;

/// A character that stands on another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rider {
    /// The rider's place in the crowd's order.
    pub(super) rank: usize,
    /// The index of the member that carries it.
    pub(super) carrier: usize,
    /// The number of characters under it.
    height: u32,
    /// The fraction of the way along the carrier's axis that the rider is attached to.
    fraction: f32,
    /// The offset from that point to the centre of the rider's lower sphere.
    pub(super) offset: Vec3,
    /// Whether its controller had left it sunk into the carrier.
    pub(super) was_lifted: bool,
}

impl Rider {
    /// Returns the move that takes `member`, which is the rider, to its place on `carrier`.
    pub(super) fn error(&self, member: &Member, carrier: &Member, dt: f32) -> Vec3 {
        let shape = carrier.path(dt).end;
        (shape.a.lerp(shape.b, self.fraction) - member.path(dt).end.a) + self.offset
    }
}

/// Replaces `riders` with those of `crowd`. Each comes after any that carries it.
pub(super) fn find_riders(crowd: &Crowd, riders: &mut Vec<Rider>) {
    riders.clear();
    riders.extend((0..crowd.order.len()).filter_map(|rank| as_rider(crowd, rank)));
    riders.sort_unstable_by_key(|rider| (rider.height, rider.rank));
}

fn carrier_of(crowd: &Crowd, index: usize) -> Option<usize> {
    crowd.index_of(crowd.members[index].character.ground?.surface)
}

fn as_rider(crowd: &Crowd, rank: usize) -> Option<Rider> {
    let index = crowd.order[rank];
    let member = &crowd.members[index];
    let carrier = carrier_of(crowd, index)?;
    let carriers = std::iter::successors(Some(carrier), |&below| carrier_of(crowd, below));
    let height = carriers.take(MAX_TOWER_HEIGHT as usize).count() as u32;
    let is_carried = member.role == Role::Free
        && height < MAX_TOWER_HEIGHT
        && crowd.members[carrier].is_continuous();
    if !is_carried {
        return None;
    }

    let dt = crowd.dt as f32;
    let predicted = crowd.members[carrier].predicted_path(dt).end;
    let shape = member.path(dt).end;
    let foot = shape.a;
    let fraction = closest_fraction(&predicted, foot);
    let mut offset = foot - predicted.a.lerp(predicted.b, fraction);
    // Under a ceiling, the controller has seen the carrier rise less than was predicted.
    let min_distance = shape.radius + predicted.radius;
    let was_lifted = offset.length() < min_distance - tolerance(&shape, &predicted);
    if was_lifted {
        let up = member.character.up;
        let aside = offset.reject_from_normalized(up);
        offset = aside + up * (min_distance * min_distance - aside.length_squared()).sqrt();
    }
    // The offset turns with gravity, or the rider would slip off on the way round a planet.
    if member.start.ground.is_some() {
        let character = &member.character;
        offset =
            Turn::between(member.carried_up(dt), character.up, character.facing).whole() * offset;
    }
    Some(Rider {
        rank,
        carrier,
        height,
        fraction,
        offset,
        was_lifted,
    })
}
