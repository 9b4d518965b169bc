//! Chooses the spawn points for loot, enemies and objectives in a place.
//!
//! 1. Every floor and roof gets three candidates along the lane through its middle.
//! 2. Those that a part would touch are removed, and the rest are shuffled.
//! 3. Each socket rule takes a random number of candidates from its zone.

use glam::{Vec3, Vec3Swizzles};

use super::Socket;
use super::floor_plan::{Cell, neighbor};
use super::kind::{HEART, Zone};
use super::parts::PartInstance;
use super::rooms::RoomMesher;
use crate::space::Pose;
use crate::worldgen::math::Y_AXIS;
use crate::worldgen::rng::Rng;

/// The offsets of a floor's candidates from its centre, as fractions of the room's length.
const LANE_OFFSETS: [f32; 3] = [0.0, -0.28, 0.28];
/// The height of a socket above its floor, in metres.
const FLOOR_GAP: f32 = 0.02;
/// The heights above a socket at which its clearance is tested, in metres.
const CLEARANCE_HEIGHTS: [f32; 2] = [0.5, 1.4];
/// The minimum distance from those points to any part, in metres.
const PART_CLEARANCE: f32 = 0.9;
/// Distances are compared in whole centimetres, so that the shuffle decides between equal ones.
const CENTIMETRES_PER_METRE: f32 = 100.0;

struct Candidate {
    zone: Zone,
    position: Vec3,
}

/// Returns the sockets of a place, in its own frame.
pub(super) fn choose_sockets(
    rooms: &RoomMesher<'_>,
    parts: &[PartInstance<'_>],
    rng: &mut Rng,
) -> Vec<Socket> {
    let mut candidates = all_candidates(rooms);
    candidates.retain(|candidate| !is_obstructed(candidate.position, parts));
    rng.shuffle(&mut candidates);
    let mut sockets = Vec::new();
    for rule in &rooms.kind.sockets {
        let [min, max] = rule.count.unwrap_or([1, 1]).map(usize::from);
        let count = min + rng.index(max - min + 1);
        for _ in 0..count {
            let Some(index) = next_candidate(&candidates, rule.within) else {
                break;
            };
            sockets.push(Socket {
                tag: rule.tag.clone(),
                text: rule.text.clone(),
                pose: Pose {
                    position: candidates.remove(index).position,
                    rotation: rng.rotation_with_up(Vec3::Y),
                },
            });
        }
    }
    sockets
}

fn all_candidates(rooms: &RoomMesher<'_>) -> Vec<Candidate> {
    let plan = rooms.plan;
    let mut candidates = Vec::new();
    let mut add_floor = |cell: Cell, zone: Zone| {
        for fraction in LANE_OFFSETS {
            let offset = Vec3::new(fraction * rooms.kind.room_size.x, FLOOR_GAP, 0.0);
            let position = rooms.floor_center(cell) + offset;
            candidates.push(Candidate { zone, position });
        }
    };
    for (&cell, &symbol) in &plan.rooms {
        if plan.has_floor(cell) {
            let zone = if symbol == HEART {
                Zone::Heart
            } else {
                Zone::Rooms
            };
            add_floor(cell, zone);
        }
        let above = neighbor(cell, Y_AXIS, 1);
        if plan.has_floor(above) && !plan.has_room(above) {
            add_floor(above, Zone::Roof);
        }
    }
    candidates
}

fn is_obstructed(position: Vec3, parts: &[PartInstance<'_>]) -> bool {
    CLEARANCE_HEIGHTS.into_iter().any(|height| {
        let point = position + Vec3::Y * height;
        parts.iter().any(|part| part.is_near(point, PART_CLEARANCE))
    })
}

/// Returns the index of the candidate to use next in `zone`. A heart is filled from its centre outward.
fn next_candidate(candidates: &[Candidate], zone: Zone) -> Option<usize> {
    let mut in_zone = (0..candidates.len()).filter(|&index| candidates[index].zone == zone);
    if zone != Zone::Heart {
        return in_zone.next();
    }
    in_zone.min_by_key(|&index| {
        (candidates[index].position.xz().length() * CENTIMETRES_PER_METRE) as u32
    })
}
