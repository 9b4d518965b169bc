//! A sparse octree, stored in a flat array.
//!
//! One octree indexes the chunks, and one within each chunk indexes its voxels.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::space::Aabb;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cube {
    pub(super) center: Vec3,
    pub(super) size: f32,
}

impl Cube {
    #[inline]
    pub(super) fn bounds(&self) -> Aabb {
        Aabb {
            min: self.center - self.size * 0.5,
            max: self.center + self.size * 0.5,
        }
    }

    #[inline]
    pub(super) fn child(&self, index: usize) -> Self {
        let side = Vec3::new(
            (index & 1) as f32,
            (index >> 1 & 1) as f32,
            (index >> 2) as f32,
        ) - 0.5;
        Self {
            center: self.center + side * self.size * 0.5,
            size: self.size * 0.5,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Slot<T> {
    Void,
    Leaf(T),
    /// The index of the first of eight children, which is always above the branch's own.
    Branch(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Octree<T> {
    pub(super) cube: Cube,
    pub(super) slots: Vec<Slot<T>>,
}

impl<T: Copy> Octree<T> {
    pub(super) fn new(cube: Cube) -> Self {
        Self {
            cube,
            slots: vec![Slot::Void],
        }
    }

    /// Makes a branch of `slot`, and returns the index of its first child.
    pub(super) fn split(&mut self, slot: usize) -> usize {
        let first = self.slots.len();
        self.slots[slot] = Slot::Branch(first as u32);
        self.slots.extend([Slot::Void; 8]);
        first
    }

    /// Gives `visit` each slot that is no branch and touches `region`, with its index and its cube.
    #[inline]
    pub(super) fn slots_in(&self, region: &Aabb, mut visit: impl FnMut(usize, Cube, Option<T>)) {
        if self.cube.bounds().overlaps(region) {
            self.descend(0, self.cube, region, &mut visit);
        }
    }

    #[inline]
    pub(super) fn leaves_in(&self, region: &Aabb, mut visit: impl FnMut(Cube, T)) {
        self.slots_in(region, |_, cube, leaf| {
            leaf.into_iter().for_each(|leaf| visit(cube, leaf))
        });
    }

    fn descend(
        &self,
        slot: usize,
        cube: Cube,
        region: &Aabb,
        visit: &mut impl FnMut(usize, Cube, Option<T>),
    ) {
        match self.slots[slot] {
            Slot::Void => visit(slot, cube, None),
            Slot::Leaf(leaf) => visit(slot, cube, Some(leaf)),
            Slot::Branch(first) => {
                let (low, high) = (
                    region.min.cmple(cube.center).bitmask() as usize,
                    region.max.cmpge(cube.center).bitmask() as usize,
                );
                for child in (0..8).filter(|child| child & !high == 0 && !child & 7 & !low == 0) {
                    self.descend(first as usize + child, cube.child(child), region, visit);
                }
            }
        }
    }

    /// Whether it is a tree, no deeper than any that is built, whose leaves all pass `check`.
    pub(super) fn is_sound(&self, check: impl Fn(T) -> bool) -> bool {
        let mut depths = vec![None; self.slots.len().max(1)];
        depths[0] = Some(0_u8);
        let is_sound = |(index, slot): (usize, &Slot<T>)| match *slot {
            Slot::Void => true,
            Slot::Leaf(leaf) => check(leaf),
            Slot::Branch(first) => {
                let depth = depths[index]
                    .filter(|&depth| depth < 32)
                    .map(|depth| depth + 1);
                let children = depths.get_mut(first as usize..first as usize + 8);
                depth.is_some()
                    && children.is_some_and(|children| {
                        children
                            .iter_mut()
                            .all(|child| std::mem::replace(child, depth).is_none())
                    })
            }
        };
        !self.slots.is_empty()
            && self.cube.size > 0.0
            && self.cube.bounds().is_finite()
            && self.slots.iter().enumerate().all(is_sound)
    }
}
