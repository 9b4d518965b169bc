//! Finds the body within a skeleton.
//!
//! 1. Leave out accessories, controls, and joints that move no skin.
//! 2. Descend from the root, past the nodes that only place the model, to the pelvis.
//! 3. Hang every other branch from the nearest joint of the body, so that the pelvis is the root.
//! 4. Measure how far the body reaches beyond each joint.

use glam::Vec3;

use super::JointOverride;
use super::names::NameHint;
use crate::animation::Skeleton;
use crate::animation::hierarchy::Hierarchy;
use crate::invalid::Invalid;

/// A joint is at a point if it is within this fraction of the body's size.
const COINCIDENT: f32 = 0.02;
/// A joint at the origin only places the model if the body is this fraction of its size higher.
const MIN_PELVIS_HEIGHT: f32 = 0.1;
/// With no skin, a separate branch is a limb if it starts within this fraction of the body's size
/// from the pelvis.
const MAX_LIMB_OFFSET: f32 = 0.15;
/// The assumed length of a head that has no skin and no child, as a fraction of the body's size.
const HEAD_LENGTH: f32 = 0.14;
/// The assumed length of another such bone, as a fraction of its parent's.
const LEAF_LENGTH: f32 = 0.4;

pub(super) struct Anatomy<'a> {
    pub(super) skeleton: &'a Skeleton,
    pub(super) overrides: &'a [Option<&'a JointOverride>],
    pub(super) hints: Vec<NameHint>,
    /// Whether each joint is part of the body.
    pub(super) is_body: Vec<bool>,
    pub(super) pelvis: usize,
    /// The skeleton's hierarchy, rearranged so that the pelvis is its only root.
    pub(super) links: Hierarchy,
    /// The longest side of the body's bounding box, in metres.
    pub(super) size: f32,
    /// The far end of each joint's own skin or, for a leaf with none, of its assumed bone.
    pub(super) tips: Vec<Vec3>,
    /// The length of the longest path from each joint to a tip in its subtree, in metres.
    pub(super) reaches: Vec<f32>,
}

impl<'a> Anatomy<'a> {
    pub(super) fn new(
        skeleton: &'a Skeleton,
        overrides: &'a [Option<&'a JointOverride>],
    ) -> Result<Self, Invalid> {
        let count = skeleton.joint_count();
        let mut anatomy = Self {
            skeleton,
            overrides,
            hints: skeleton.names().iter().map(|n| NameHint::of(n)).collect(),
            is_body: Vec::new(),
            pelvis: 0,
            links: skeleton.hierarchy.clone(),
            size: 0.0,
            tips: vec![Vec3::ZERO; count],
            reaches: vec![0.0; count],
        };
        anatomy.find_body();
        anatomy.size = anatomy.measure_size();
        if anatomy.size < f32::EPSILON {
            let cause = "the skeleton has no size: its joints are all at one point, with no skin";
            let fix = "give the joints their rest transforms, and scales that are not zero";
            return Err(Invalid::new("joints", cause, fix));
        }
        anatomy.pelvis = anatomy.find_pelvis();
        anatomy.link_to_pelvis()?;
        anatomy.measure_reaches();
        Ok(anatomy)
    }

    pub(super) fn position(&self, joint: usize) -> Vec3 {
        self.skeleton.rest()[joint].position
    }

    pub(super) fn is_forced(&self, joint: usize) -> bool {
        self.overrides[joint].is_some_and(|entry| entry.has_body)
    }

    /// Returns the children of a joint that are part of the body.
    pub(super) fn children(&self, joint: usize) -> impl Iterator<Item = usize> {
        let children = self.links.children(joint).iter().copied();
        children.filter(|&child| self.is_body[child])
    }

    /// Returns the child through which the body reaches farthest.
    pub(super) fn main_child(&self, joint: usize) -> Option<usize> {
        let reach = |&child: &usize| self.bone_length(child) + self.reaches[child];
        self.children(joint)
            .max_by(|a, b| reach(a).total_cmp(&reach(b)))
    }

    /// Returns the distance from a joint to its parent, in metres.
    pub(super) fn bone_length(&self, joint: usize) -> f32 {
        let parent = self.links.parent(joint).unwrap_or(joint);
        self.position(joint).distance(self.position(parent))
    }

    /// Returns the joints of the body in a subtree.
    pub(super) fn body_within(&self, joint: usize) -> impl Iterator<Item = usize> {
        let subtree = self.links.subtree(joint).iter().copied();
        subtree.filter(|&joint| self.is_body[joint])
    }

    fn has_skin(&self, joint: usize) -> bool {
        !self.skeleton.skin(joint).is_empty()
    }

    fn is_skinned(&self) -> bool {
        (0..self.hints.len()).any(|joint| self.has_skin(joint))
    }

    fn find_body(&mut self) {
        let is_skinned = self.is_skinned();
        let mut is_accessory = vec![false; self.hints.len()];
        let mut is_body = is_accessory.clone();
        for &joint in self.links.order() {
            let parent = self.links.parent(joint);
            // A node above most of the skeleton is no accessory, whatever the model is called.
            let is_small = 2 * self.links.subtree(joint).len() < self.hints.len();
            is_accessory[joint] = self.hints[joint] == NameHint::Accessory && is_small
                || parent.is_some_and(|parent| is_accessory[parent]);
            let is_used = match self.hints[joint] {
                _ if is_skinned => self.has_skin(joint),
                NameHint::Control => false,
                NameHint::End => parent.is_some_and(|parent| is_body[parent]),
                _ => true,
            };
            is_body[joint] = is_used && !is_accessory[joint] || self.is_forced(joint);
        }
        for &joint in self.links.order().iter().rev() {
            if let Some(parent) = self.links.parent(joint) {
                is_body[parent] |= is_body[joint];
            }
        }
        if !is_body.contains(&true) {
            is_body.fill(true);
        }
        self.is_body = is_body;
    }

    fn measure_size(&self) -> f32 {
        let mut min = Vec3::MAX;
        let mut max = Vec3::MIN;
        for joint in (0..self.hints.len()).filter(|&joint| self.is_body[joint]) {
            for &point in self
                .skeleton
                .skin(joint)
                .iter()
                .chain([&self.position(joint)])
            {
                min = min.min(point);
                max = max.max(point);
            }
        }
        (max - min).max_element()
    }

    /// Returns the one of `joints` that has the most body below it.
    fn largest(&self, joints: impl Iterator<Item = usize>) -> Option<usize> {
        let bulk = |&top: &usize| -> f32 {
            let bones = self.body_within(top).skip(1);
            bones.map(|joint| self.bone_length(joint)).sum()
        };
        joints.max_by(|a, b| bulk(a).total_cmp(&bulk(b)))
    }

    fn find_pelvis(&self) -> usize {
        let is_skinned = self.is_skinned();
        let roots = (0..self.hints.len())
            .filter(|&joint| self.is_body[joint] && self.links.parent(joint).is_none());
        let mut joint = self.largest(roots).unwrap_or(0);
        while let Some(child) = self.largest(self.children(joint)) {
            let position = self.position(joint);
            let is_at_origin = position.length() < COINCIDENT * self.size;
            let is_below_body = self.position(child).y > MIN_PELVIS_HEIGHT * self.size;
            let is_at_child = self.bone_length(child) < COINCIDENT * self.size;
            let has_one_child = self.children(joint).count() == 1;
            let is_bare = is_skinned && !self.has_skin(joint);
            let only_places_model = is_at_origin && (is_below_body || is_at_child)
                || has_one_child && (is_at_child || is_bare);
            if !only_places_model || self.is_forced(joint) {
                break;
            }
            joint = child;
        }
        joint
    }

    fn link_to_pelvis(&mut self) -> Result<(), Invalid> {
        let tree = &self.skeleton.hierarchy;
        let is_skinned = self.is_skinned();
        let core: Vec<usize> = self.body_within(self.pelvis).collect();
        let is_above_pelvis = |joint: usize| tree.is_within(self.pelvis, joint);
        let mut parents: Vec<Option<usize>> = tree.clone().into();
        for (joint, parent) in parents.iter_mut().enumerate() {
            if joint == self.pelvis {
                *parent = None;
            } else if is_above_pelvis(joint) {
                *parent = Some(self.pelvis);
                self.is_body[joint] = false;
            } else if !tree.is_within(joint, self.pelvis) && parent.is_none_or(is_above_pelvis) {
                let distance = |&to: &usize| self.position(joint).distance(self.position(to));
                let nearest = core
                    .iter()
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)));
                *parent = nearest.copied();
                let is_limb = is_skinned
                    || distance(&self.pelvis) < MAX_LIMB_OFFSET * self.size
                    || tree.subtree(joint).iter().any(|&j| self.is_forced(j));
                for &below in tree.subtree(joint) {
                    self.is_body[below] &= is_limb;
                }
            }
        }
        self.links = Hierarchy::new(parents)?;
        Ok(())
    }

    fn measure_reaches(&mut self) {
        for index in (0..self.hints.len()).rev() {
            let joint = self.links.order()[index];
            self.tips[joint] = self.tip(joint);
            self.reaches[joint] = self
                .children(joint)
                .map(|child| self.bone_length(child) + self.reaches[child])
                .fold(self.tips[joint].distance(self.position(joint)), f32::max);
        }
    }

    fn tip(&self, joint: usize) -> Vec3 {
        let position = self.position(joint);
        let distance = |vertex: &Vec3| vertex.distance_squared(position);
        let skin = self.skeleton.skin(joint).iter().copied();
        if let Some(farthest) = skin.max_by(|a, b| distance(a).total_cmp(&distance(b))) {
            return farthest;
        }
        if self.children(joint).next().is_some() {
            return position;
        }
        let bone = position - self.position(self.links.parent(joint).unwrap_or(joint));
        position
            + match self.hints[joint] {
                NameHint::End => Vec3::ZERO,
                NameHint::Head => bone.normalize_or(Vec3::Y) * HEAD_LENGTH * self.size,
                NameHint::LowerLimb => bone,
                _ => bone * LEAF_LENGTH,
            }
    }
}
