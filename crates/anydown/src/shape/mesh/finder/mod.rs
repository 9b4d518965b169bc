//! Finds a mesh's nearest face from any distance, in a tree with eight branches at each fork.

mod lanes;

use std::hint::select_unpredictable as select;

use glam::Vec3;

use self::lanes::{Cans, Leaf, WIDE};
use super::Face;
use crate::shape::triangle::centroid;
use crate::space::Aabb;

/// Set on a child that is a leaf.
const LEAF: u32 = 1 << 31;
/// Enough for a `u32` of faces.
const LEVELS: usize = 11;

pub(super) struct Finder {
    forks: Vec<Cans>,
    leaves: Vec<Leaf>,
    root: u32,
    #[cfg(feature = "batch")]
    level: fearless_simd::Level,
}

/// A square with its lane in its lowest bits. Keys are in the order of their squares.
#[inline(always)]
fn key(square: f32, lane: usize) -> u32 {
    square.to_bits() & !(WIDE as u32 - 1) | lane as u32
}

impl Finder {
    pub(super) fn new(faces: &[Face]) -> Self {
        let mut finder = Self {
            forks: Vec::new(),
            leaves: Vec::new(),
            root: 0,
            #[cfg(feature = "batch")]
            level: fearless_simd::Level::new(),
        };
        let centroids = Vec::from_iter(faces.iter().map(|face| centroid(&face.corners)));
        finder.root = finder.grow(
            faces,
            &centroids,
            &mut Vec::from_iter(0..faces.len() as u32),
        );
        finder
    }

    /// Adds a child that holds `items`, and returns it.
    fn grow(&mut self, faces: &[Face], centroids: &[Vec3], items: &mut [u32]) -> u32 {
        if items.len() <= WIDE {
            self.leaves.push(Leaf::new(faces, items));
            return (self.leaves.len() as u32 - 1) | LEAF;
        }
        let (mut fork, each) = (Cans::empty(), WIDE.pow((items.len() - 1).ilog(WIDE)));
        group(centroids, items, each);
        for (lane, items) in items.chunks_mut(each).enumerate() {
            let child = self.grow(faces, centroids, items);
            fork.hold(lane, faces, items, child);
        }
        self.forks.push(fork);
        self.forks.len() as u32 - 1
    }

    /// The index of the face that is nearest to `p`. Of several, it is the first.
    pub(super) fn nearest(&self, p: Vec3) -> usize {
        #[cfg(feature = "batch")]
        return fearless_simd::dispatch!(self.level, _simd => self.search(p));
        #[cfg(not(feature = "batch"))]
        self.search(p)
    }

    #[inline(always)]
    fn search(&self, p: Vec3) -> usize {
        let (mut least, mut best, mut child) = (f32::INFINITY.to_bits(), 0, self.root);
        // For each fork on the way down: its keys, its index, and the least key that has not been tried.
        let (mut path, mut depth) = ([([0; WIDE], 0, 0); LEVELS], 0);
        loop {
            if child & LEAF == 0 {
                let (fork, mut keys) = (&self.forks[child as usize], [0; WIDE]);
                for (lane, slot) in keys.iter_mut().enumerate() {
                    let floor = fork.floor(lane, p);
                    *slot = key(
                        if fork.children[lane] == Cans::NOTHING {
                            f32::INFINITY
                        } else {
                            floor
                        },
                        lane,
                    );
                }
                (path[depth], depth) = ((keys, child, 0_u32), depth + 1);
            } else {
                let (leaf, mut squares) = (&self.leaves[(child ^ LEAF) as usize], [0; WIDE]);
                for (lane, slot) in squares.iter_mut().enumerate() {
                    *slot = leaf.square(lane, p).to_bits();
                }
                let nearest = squares.into_iter().fold(u32::MAX, u32::min);
                let face = (0..WIDE).map(|lane| {
                    if squares[lane] == nearest {
                        leaf.faces[lane]
                    } else {
                        u32::MAX
                    }
                });
                let face = face.fold(u32::MAX, u32::min);
                let found = u64::from(nearest) << 32 | u64::from(face);
                (least, best) = select(
                    found < u64::from(least) << 32 | u64::from(best),
                    (nearest, face),
                    (least, best),
                );
            }
            child = loop {
                let Some((keys, fork, first)) = path[..depth].last_mut() else {
                    return best as usize;
                };
                // Keys that have been tried wrap round to the end.
                let gap = keys
                    .iter()
                    .map(|key| key.wrapping_sub(*first))
                    .fold(u32::MAX, u32::min);
                let next = gap.saturating_add(*first);
                if next < least {
                    *first = next + 1;
                    break self.forks[*fork as usize].children[next as usize % WIDE];
                }
                depth -= 1;
            };
        }
    }

    /// The same for points that are close together, which then share one walk of the tree.
    #[cfg(feature = "batch")]
    #[inline(always)]
    pub(super) fn nearest_to_each<const N: usize>(&self, [xs, ys, zs]: &[[f32; N]; 3]) -> [u32; N] {
        let (mut least, mut best) = ([f32::INFINITY; N], [0; N]);
        let (mut waiting, mut len) = ([([0.0; N], self.root); LEVELS * WIDE], 1);
        while len > 0 {
            len -= 1;
            let (floors, child) = waiting[len];
            if !(0..N).fold(false, |may_win, i| may_win | (floors[i] < least[i])) {
                continue;
            }
            if child & LEAF == 0 {
                let (fork, mut keys) = (&self.forks[child as usize], [0; WIDE]);
                for (lane, slot) in keys.iter_mut().enumerate() {
                    *slot = key(
                        fork.floor(lane, Vec3::new(xs[N / 2], ys[N / 2], zs[N / 2])),
                        lane,
                    );
                }
                // Each goes as far down the stack as there are others that are nearer.
                for (lane, &own) in keys.iter().enumerate() {
                    let farther: usize = keys.iter().map(|&other| usize::from(other > own)).sum();
                    let (floors, child) = &mut waiting[len + farther];
                    *child = fork.children[lane];
                    for i in 0..N {
                        let floor = fork.floor(lane, Vec3::new(xs[i], ys[i], zs[i]));
                        floors[i] = if *child == Cans::NOTHING {
                            f32::INFINITY
                        } else {
                            floor
                        };
                    }
                }
                len += WIDE;
            } else {
                let leaf = &self.leaves[(child ^ LEAF) as usize];
                for (lane, &face) in leaf.faces.iter().enumerate() {
                    for i in 0..N {
                        let square = leaf.square(lane, Vec3::new(xs[i], ys[i], zs[i]));
                        let is_better =
                            (square < least[i]) | ((square == least[i]) & (face < best[i]));
                        best[i] = select(is_better, face, best[i]);
                        least[i] = select(square < least[i], square, least[i]);
                    }
                }
            }
        }
        best
    }
}

/// Orders `items` so that each run of `each` is compact.
fn group(centroids: &[Vec3], items: &mut [u32], each: usize) {
    if items.len() > each {
        let axis = Aabb::around(items.iter().map(|&item| centroids[item as usize]))
            .size()
            .max_position();
        let (half, along) = (items.len().div_ceil(each) / 2 * each, |item: u32| {
            centroids[item as usize][axis]
        });
        items.select_nth_unstable_by(half, |&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
        let (first, second) = items.split_at_mut(half);
        group(centroids, first, each);
        group(centroids, second, each);
    }
}
