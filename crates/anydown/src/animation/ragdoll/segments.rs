//! Divides a body into rigid segments, and gives each its role.
//!
//! The trunk is what lies on the plane of symmetry, and a limb is a branch that leaves it. Going
//! outward from the pelvis, a joint starts a new segment if enough of the body lies beyond it, and
//! if either it starts a limb or the current segment is long enough.
//!
//! The lengths here are fractions of the body's size.

use glam::Vec3;

use super::anatomy::Anatomy;
use super::names::NameHint;
use super::{Leg, PartRole};

/// A joint of a limb has no body unless the limb reaches this far beyond it.
const MIN_LIMB_REACH: f32 = 0.16;
/// A joint of the trunk has no body unless the trunk reaches this far beyond it.
const MIN_TRUNK_REACH: f32 = 0.1;
/// The least length of a segment.
const MIN_LENGTH: f32 = 0.095;
/// The least length of an upper arm, a thigh or a shin, which may be stubby.
const MIN_LIMB_LENGTH: f32 = 0.045;
/// A branch is on the plane of symmetry if its joints are on average this close to it.
const MAX_TRUNK_OFFSET: f32 = 0.03;
/// The first bone of a limb is a collarbone, and stays with the trunk, if it is shorter than this
/// fraction of the next bone and shorter than [`MIN_LENGTH`].
const MAX_COLLARBONE_RATIO: f32 = 0.7;
/// A limb is a leg if it comes this close to the floor.
const MAX_FOOT_HEIGHT: f32 = 0.1;
/// The factor by which the least lengths grow each time that there are too many segments.
const COARSENING: f32 = 1.15;
/// The greatest of those factors in all. By then, only overrides start segments.
const MAX_COARSENESS: f32 = 1000.0;

/// The joints that move as one rigid body.
pub(super) struct Segment {
    /// The first joint, at which the segment is attached to its parent.
    pub(super) joint: usize,
    pub(super) parent: Option<usize>,
    pub(super) role: PartRole,
    /// The far end of the segment's bone, at rest.
    pub(super) end: Vec3,
}

pub(super) struct Segments {
    /// The segments, each after its parent.
    pub(super) list: Vec<Segment>,
    /// The segment that each joint moves with.
    pub(super) owners: Vec<usize>,
}

/// Where a joint is within the body.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Trunk,
    /// In a limb whose first segment has not yet started.
    LimbStart,
    Limb,
}

impl Segments {
    pub(super) fn new(anatomy: &Anatomy<'_>, max_count: usize) -> Self {
        let mut coarseness = 1.0;
        let mut segments = Self::divide(anatomy, anatomy.size);
        while segments.list.len() > max_count && coarseness < MAX_COARSENESS {
            coarseness *= COARSENING;
            segments = Self::divide(anatomy, anatomy.size * coarseness);
        }
        for index in 0..segments.list.len() {
            segments.list[index].end = segments.find_end(anatomy, index);
        }
        segments
    }

    /// Divides the body, with least lengths that are fractions of `unit` metres.
    fn divide(anatomy: &Anatomy<'_>, unit: f32) -> Self {
        let mut list = vec![Segment {
            joint: anatomy.pelvis,
            parent: None,
            role: PartRole::Pelvis,
            end: Vec3::ZERO,
        }];
        let mut owners = vec![0; anatomy.is_body.len()];
        let mut places = vec![Place::Trunk; owners.len()];
        for &joint in anatomy.links.order() {
            let Some(parent) = anatomy.links.parent(joint) else {
                continue;
            };
            owners[joint] = owners[parent];
            if !anatomy.is_body[joint] {
                continue;
            }
            let is_branch = leaves_trunk(anatomy, joint, parent);
            places[joint] = match places[parent] {
                Place::Trunk if is_branch => Place::LimbStart,
                place => place,
            };
            let current = &list[owners[parent]];
            if starts_segment(anatomy, joint, places[joint], current, unit) {
                let role = role(anatomy, joint, places[joint], current.role);
                if places[joint] == Place::LimbStart {
                    places[joint] = Place::Limb;
                }
                owners[joint] = list.len();
                list.push(Segment {
                    joint,
                    parent: Some(owners[parent]),
                    role,
                    end: Vec3::ZERO,
                });
            }
        }
        Self { list, owners }
    }

    pub(super) fn children(&self, index: usize) -> impl Iterator<Item = &Segment> {
        self.list
            .iter()
            .filter(move |segment| segment.parent == Some(index))
    }

    /// Returns the joints of the body that belong to a segment.
    pub(super) fn joints(&self, anatomy: &Anatomy<'_>, index: usize) -> Vec<usize> {
        anatomy
            .body_within(self.list[index].joint)
            .filter(|&joint| self.owners[joint] == index)
            .collect()
    }

    /// Returns each thigh and shin that ends in an ankle.
    pub(super) fn legs(&self, anatomy: &Anatomy<'_>) -> Vec<Leg> {
        let shins = self.list.iter().filter(|s| s.role == PartRole::Shin);
        let leg = |shin: &Segment| {
            let leg = Leg {
                hip: self.list[shin.parent?].joint,
                knee: shin.joint,
                ankle: next_major_joint(anatomy, shin.joint)?,
            };
            leg.is_chain_of(anatomy.skeleton).then_some(leg)
        };
        shins.filter_map(leg).collect()
    }

    /// Returns where the next segment of the same chain starts, or else the segment's farthest tip.
    fn find_end(&self, anatomy: &Anatomy<'_>, index: usize) -> Vec3 {
        let segment = &self.list[index];
        let start = anatomy.position(segment.joint);
        let farther = |a: &Vec3, b: &Vec3| a.distance(start).total_cmp(&b.distance(start));
        let continues = |child: &&Segment| match child.role {
            PartRole::Thigh | PartRole::UpperArm => false,
            PartRole::Tail => segment.role == PartRole::Tail,
            _ => true,
        };
        let next = self.children(index).filter(continues);
        let next = next.map(|child| anatomy.position(child.joint));
        let tips = self.joints(anatomy, index).into_iter();
        let tips = tips.map(|joint| anatomy.tips[joint]);
        next.max_by(farther)
            .or(tips.max_by(farther))
            .unwrap_or(start)
    }
}

/// Returns whether `joint` starts a branch, beside others, that is off the plane of symmetry.
fn leaves_trunk(anatomy: &Anatomy<'_>, joint: usize, parent: usize) -> bool {
    let mut total_offset = 0.0;
    let mut count = 0.0;
    for below in anatomy.body_within(joint) {
        total_offset += anatomy.position(below).x - anatomy.position(parent).x;
        count += 1.0;
    }
    let is_aside = (total_offset / count).abs() > MAX_TRUNK_OFFSET * anatomy.size;
    is_aside && anatomy.children(parent).count() > 1
}

/// Returns whether a joint has a name like a twist joint's, or like that of the second half of a
/// bone that Blender's Rigify has split.
fn is_minor(anatomy: &Anatomy<'_>, joint: usize) -> bool {
    let names = anatomy.skeleton.names();
    let first_half = anatomy.links.parent(joint).map(|parent| &*names[parent]);
    let is_sided = names[joint].contains(".L.") || names[joint].contains(".R.");
    matches!(anatomy.hints[joint], NameHint::Minor | NameHint::End)
        || is_sided && names[joint].strip_suffix(".001") == first_half
}

/// Returns the next joint along a limb that is not a minor one, nor very close to `joint`.
pub(super) fn next_major_joint(anatomy: &Anatomy<'_>, joint: usize) -> Option<usize> {
    let is_major = |&next: &usize| {
        let distance = anatomy.position(next).distance(anatomy.position(joint));
        distance > MIN_LIMB_LENGTH * anatomy.size && !is_minor(anatomy, next)
    };
    std::iter::successors(Some(joint), |&joint| anatomy.main_child(joint)).find(is_major)
}

fn starts_segment(
    anatomy: &Anatomy<'_>,
    joint: usize,
    place: Place,
    current: &Segment,
    unit: f32,
) -> bool {
    if let Some(entry) = anatomy.overrides[joint] {
        return entry.has_body;
    }
    if is_minor(anatomy, joint) {
        return false;
    }
    let reach = anatomy.reaches[joint] / unit;
    let start = anatomy.position(current.joint);
    let length = anatomy.position(joint).distance(start) / unit;
    match (place, current.role) {
        (Place::Trunk, _) => reach >= MIN_TRUNK_REACH && length >= MIN_LENGTH,
        (Place::LimbStart, _) => reach >= MIN_LIMB_REACH && !is_collarbone(anatomy, joint),
        (Place::Limb, PartRole::Thigh | PartRole::UpperArm) => {
            reach >= MIN_TRUNK_REACH && length >= MIN_LIMB_LENGTH
        }
        (Place::Limb, _) => reach >= MIN_LIMB_REACH && length >= MIN_LENGTH,
    }
}

fn is_collarbone(anatomy: &Anatomy<'_>, joint: usize) -> bool {
    let Some(second) = anatomy.main_child(joint) else {
        return false;
    };
    let length = anatomy.bone_length(second);
    let next_length = next_major_joint(anatomy, second).map_or(0.0, |third| {
        anatomy.position(third).distance(anatomy.position(second))
    });
    length < MIN_LENGTH * anatomy.size && length < MAX_COLLARBONE_RATIO * next_length
}

fn role(anatomy: &Anatomy<'_>, joint: usize, place: Place, parent: PartRole) -> PartRole {
    let is_on_floor = |joint: usize| anatomy.tips[joint].y < MAX_FOOT_HEIGHT * anatomy.size;
    match (place, parent) {
        (Place::Trunk, _) => trunk_role(anatomy, joint, parent),
        (Place::LimbStart, _) if anatomy.body_within(joint).any(is_on_floor) => PartRole::Thigh,
        (Place::LimbStart, _) => PartRole::UpperArm,
        (Place::Limb, PartRole::Thigh) => PartRole::Shin,
        (Place::Limb, PartRole::UpperArm) => PartRole::Forearm,
        (Place::Limb, _) => PartRole::Extremity,
    }
}

fn trunk_role(anatomy: &Anatomy<'_>, joint: usize, parent: PartRole) -> PartRole {
    let starts_limb = |below: usize| {
        let parent = anatomy.links.parent(below).unwrap_or(below);
        anatomy.reaches[below] >= MIN_LIMB_REACH * anatomy.size
            && leaves_trunk(anatomy, below, parent)
    };
    if anatomy.hints[joint] == NameHint::Head {
        PartRole::Head
    } else if anatomy.body_within(joint).any(starts_limb) {
        PartRole::Spine
    } else if matches!(parent, PartRole::Spine | PartRole::Head) {
        PartRole::Head
    } else {
        PartRole::Tail
    }
}
