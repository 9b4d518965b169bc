//! Hover characters that fall onto other characters.
//!
//! A hull passes through other characters, and the hover controller finds its ground only at the
//! start of a step. The solver would stop the fall before that, and the landing would have no speed.
//! So the character is put back where it met the other, with its velocity, and lands on the next step.

use glam::Vec3;

use super::pair::{self, translated};
use super::{Crowd, Member, Role};
use crate::motion::{ControllerKind, Stance};

/// The maximum number of steps toward the time of impact.
const MAX_ADVANCEMENTS: u32 = 16;

/// Returns the move that takes `member` back to where it has fallen onto another in this tick, or
/// zero if it has not.
pub(super) fn overshoot_correction(crowd: &Crowd, member: &Member) -> Vec3 {
    let is_falling = member.controller.kind() == ControllerKind::Hover
        && member.character.stance == Stance::Airborne
        && member.role == Role::Free;
    let mut correction = Vec3::ZERO;
    if !is_falling {
        return correction;
    }
    let dt = crowd.dt as f32;
    crowd.tree.query(&member.path(dt).bounds(), &mut |rank| {
        let other = &crowd.members[crowd.order[rank]];
        if let Some(overshoot) = overshoot(member, other, dt)
            && overshoot.length_squared() > correction.length_squared()
        {
            correction = -overshoot;
        }
    });
    correction
}

/// Returns how far `member` has moved relative to `other` since it came down on it.
fn overshoot(member: &Member, other: &Member, dt: f32) -> Option<Vec3> {
    if !member.can_be_carried_by(other) {
        return None;
    }
    let path = member.path(dt);
    let other_path = other.path(dt);
    let motion = path.displacement() - other_path.displacement();
    let tolerance = pair::tolerance(&path.end, &other_path.end);
    let mut fraction_left = 1.0;
    for _ in 0..MAX_ADVANCEMENTS {
        let capsule = translated(&path.end, -motion * fraction_left);
        let contact = pair::closest(&capsule, &other_path.end);
        let normal = contact.normal?;
        let approach = -motion.dot(normal);
        if approach <= 0.0 || contact.gap > approach * fraction_left {
            return None;
        }
        if contact.gap <= tolerance {
            // One that began the tick in contact has had its chance to land.
            let lands = fraction_left < 1.0 && member.can_stand_on(other, normal);
            return lands.then_some(motion * fraction_left);
        }
        fraction_left -= contact.gap / approach;
    }
    None
}
