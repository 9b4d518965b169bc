//! An eight-wide BVH that finds the closest face of a mesh, from any distance.
//!
//! The search is a depth-first branch and bound:
//!
//! 1. At a branch, compute a lower bound on the distance to each of its eight children at once.
//! 2. Descend into the children in the order of those bounds, while they are below the best distance.
//! 3. At a leaf, compute the distances to its eight faces at once, and keep the best.
//!
//! Squared distances are never negative, so their bits sort as they do, and are compared as integers.

mod nodes;

use std::hint::select_unpredictable as select;

use glam::Vec3;

use self::nodes::{Branch, Leaf, WIDTH};
use super::Face;
use crate::shape::triangle::centroid;
use crate::space::bvh::split_on_longest_axis;

/// A node is an index into the leaves if this bit is set, and otherwise into the branches.
const LEAF_FLAG: u32 = 1 << 31;
/// No tree over a `u32` of faces has more levels than this.
const MAX_DEPTH: usize = 11;

pub(super) struct WideBvh {
    branches: Vec<Branch>,
    leaves: Vec<Leaf>,
    root: u32,
    #[cfg(feature = "batch")]
    simd_level: fearless_simd::Level,
}

/// A branch on the path from the root to the current node.
#[derive(Clone, Copy, Default)]
struct StackEntry {
    /// The [`sort_keys`] of the branch's children.
    keys: [u32; WIDTH],
    branch: u32,
    /// The children whose keys are below this have been visited.
    min_key: u32,
}

impl StackEntry {
    /// Returns the lowest key that has not been visited, or `u32::MAX` if there is none.
    #[inline(always)]
    fn next_key(&self) -> u32 {
        // The keys that have been visited wrap round to the top of the range.
        let gap = self
            .keys
            .iter()
            .map(|key| key.wrapping_sub(self.min_key))
            .fold(u32::MAX, u32::min);
        gap.saturating_add(self.min_key)
    }
}

/// A face and the bits of its squared distance, packed so that they sort by distance and then by index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    #[inline(always)]
    fn new(distance_bits: u32, face: u32) -> Self {
        Self(u64::from(distance_bits) << u32::BITS | u64::from(face))
    }

    #[inline(always)]
    fn distance_bits(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }

    #[inline(always)]
    fn face(self) -> u32 {
        self.0 as u32
    }
}

/// Returns a unique key for each child, which is its lower bound with its lane in the lowest bits.
#[inline(always)]
fn sort_keys(branch: &Branch, point: Vec3) -> [u32; WIDTH] {
    const LANE_BITS: u32 = WIDTH as u32 - 1;

    let mut keys = [0; WIDTH];
    for (lane, key) in keys.iter_mut().enumerate() {
        *key = branch.lower_bound(lane, point).to_bits() & !LANE_BITS | lane as u32;
    }
    keys
}

#[inline(always)]
fn closest_in_leaf(leaf: &Leaf, point: Vec3) -> Candidate {
    let mut distance_bits = [0; WIDTH];
    for (lane, bits) in distance_bits.iter_mut().enumerate() {
        *bits = leaf.distance_squared(lane, point).to_bits();
    }
    let min_bits = distance_bits.into_iter().fold(u32::MAX, u32::min);

    let face_if_closest = |lane: usize| {
        if distance_bits[lane] == min_bits {
            leaf.faces[lane]
        } else {
            u32::MAX
        }
    };
    let face = (0..WIDTH).map(face_if_closest).fold(u32::MAX, u32::min);
    Candidate::new(min_bits, face)
}

impl WideBvh {
    pub(super) fn new(faces: &[Face]) -> Self {
        let mut bvh = Self {
            branches: Vec::new(),
            leaves: Vec::new(),
            root: 0,
            #[cfg(feature = "batch")]
            simd_level: fearless_simd::Level::new(),
        };
        let centroids: Vec<Vec3> = faces.iter().map(|face| centroid(&face.corners)).collect();
        let mut items: Vec<u32> = (0..faces.len() as u32).collect();
        bvh.root = bvh.build(faces, &centroids, &mut items);
        bvh
    }

    /// Builds a subtree over the faces that `items` index, and returns its root.
    fn build(&mut self, faces: &[Face], centroids: &[Vec3], items: &mut [u32]) -> u32 {
        if items.len() <= WIDTH {
            self.leaves.push(Leaf::new(faces, items));
            return (self.leaves.len() as u32 - 1) | LEAF_FLAG;
        }

        // Every child but the last is a full tree.
        let faces_per_child = WIDTH.pow((items.len() - 1).ilog(WIDTH));
        partition(centroids, items, faces_per_child);
        let mut branch = Branch::empty();
        for (lane, items) in items.chunks_mut(faces_per_child).enumerate() {
            let child = self.build(faces, centroids, items);
            branch.set_child(lane, child, faces, items);
        }
        self.branches.push(branch);
        self.branches.len() as u32 - 1
    }

    /// Returns the index of the face that is closest to `point`. A tie goes to the lowest index.
    pub(super) fn closest_face(&self, point: Vec3) -> usize {
        #[cfg(feature = "batch")]
        return fearless_simd::dispatch!(self.simd_level, _simd => self.search(point));
        #[cfg(not(feature = "batch"))]
        self.search(point)
    }

    #[inline(always)]
    fn search(&self, point: Vec3) -> usize {
        let mut best = Candidate::new(f32::INFINITY.to_bits(), 0);
        let mut stack = [StackEntry::default(); MAX_DEPTH];
        let mut depth = 0;
        let mut node = self.root;
        loop {
            if node & LEAF_FLAG == 0 {
                stack[depth] = StackEntry {
                    keys: sort_keys(&self.branches[node as usize], point),
                    branch: node,
                    min_key: 0,
                };
                depth += 1;
            } else {
                let candidate = closest_in_leaf(&self.leaves[(node ^ LEAF_FLAG) as usize], point);
                best = select(candidate < best, candidate, best);
            }

            // Backtrack to the deepest branch with an unvisited child that may be closer.
            node = loop {
                let Some(entry) = stack[..depth].last_mut() else {
                    return best.face() as usize;
                };
                let key = entry.next_key();
                if key < best.distance_bits() {
                    entry.min_key = key + 1;
                    break self.branches[entry.branch as usize].children[key as usize % WIDTH];
                }
                depth -= 1;
            };
        }
    }

    /// Returns the closest face to each of a packet of neighbouring points, which share one traversal.
    #[cfg(feature = "batch")]
    #[inline(always)]
    pub(super) fn closest_faces<const N: usize>(&self, [xs, ys, zs]: &[[f32; N]; 3]) -> [u32; N] {
        /// A node to visit, with a lower bound on its squared distance from each point.
        #[derive(Clone, Copy)]
        struct Pending<const N: usize> {
            lower_bounds: [f32; N],
            node: u32,
        }

        let mut min_squared = [f32::INFINITY; N];
        let mut closest = [0; N];
        let root = Pending {
            lower_bounds: [0.0; N],
            node: self.root,
        };
        let mut stack = [root; MAX_DEPTH * WIDTH];
        let mut len = 1;
        while len > 0 {
            len -= 1;
            let Pending { lower_bounds, node } = stack[len];
            let mut may_be_closer = false;
            for i in 0..N {
                may_be_closer |= lower_bounds[i] < min_squared[i];
            }
            if !may_be_closer {
                continue;
            }

            if node & LEAF_FLAG == 0 {
                // Push the children so that the one closest to the middle point is on top.
                let branch = &self.branches[node as usize];
                let keys = sort_keys(branch, Vec3::new(xs[N / 2], ys[N / 2], zs[N / 2]));
                for (lane, &key) in keys.iter().enumerate() {
                    let farther: usize = keys.iter().map(|&other| usize::from(other > key)).sum();
                    let pending = &mut stack[len + farther];
                    pending.node = branch.children[lane];
                    for i in 0..N {
                        let point = Vec3::new(xs[i], ys[i], zs[i]);
                        pending.lower_bounds[i] = branch.lower_bound(lane, point);
                    }
                }
                len += WIDTH;
            } else {
                let leaf = &self.leaves[(node ^ LEAF_FLAG) as usize];
                for (lane, &face) in leaf.faces.iter().enumerate() {
                    for i in 0..N {
                        let squared = leaf.distance_squared(lane, Vec3::new(xs[i], ys[i], zs[i]));
                        let is_closer = squared < min_squared[i];
                        let wins_tie = (squared == min_squared[i]) & (face < closest[i]);
                        closest[i] = select(is_closer | wins_tie, face, closest[i]);
                        min_squared[i] = select(is_closer, squared, min_squared[i]);
                    }
                }
            }
        }
        closest
    }
}

/// Reorders `items` by recursive median splits, so that each chunk of `chunk_size` is compact in space.
fn partition(centroids: &[Vec3], items: &mut [u32], chunk_size: usize) {
    if items.len() <= chunk_size {
        return;
    }
    let first_count = items.len().div_ceil(chunk_size) / 2 * chunk_size;
    split_on_longest_axis(items, first_count, |item| centroids[item as usize]);
    let (first, second) = items.split_at_mut(first_count);
    partition(centroids, first, chunk_size);
    partition(centroids, second, chunk_size);
}
