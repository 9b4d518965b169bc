//! The navigation graph: chunks of voxels, their nodes, and the edges between nodes in adjacent
//! voxels.
//!
//! A chunk is the unit of incremental rebuilding, like a tile of a navmesh. To rebuild a region:
//!
//! 1. Voxelize the chunks that overlap it, in parallel.
//! 2. Split the result into new chunks of bounded size.
//! 3. Measure the links from each new voxel to its neighbours, skipping redundant ones.

use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::octree::{Cube, Octree, Slot};
use super::survey::{Draft, Link, Node, Survey, Voxel, WIDEST};
use crate::collision::world::patch::Patch;
use crate::space::Aabb;

/// A chunk holds at most this many nodes, and unless it is one voxel, is at most this many metres across.
const MAX_NODES: usize = 150;
const LARGEST_CHUNK: f32 = 64.0;
/// The voxels are not square to the world's axes' round numbers, where walls and floors tend to be.
const OFF_CENTER: Vec3 = Vec3::new(0.140_625, 0.203_125, 0.171_875);

/// A node, or a region, of a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Id(u32);

impl Id {
    pub(super) const MAX_CHUNKS: usize = (1 << 24) - 1;

    #[inline]
    pub(super) const fn new(chunk: usize, index: usize) -> Self {
        Self((chunk << 8 | index) as u32)
    }

    #[inline]
    pub(super) fn chunk(self) -> usize {
        (self.0 >> 8) as usize
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        (self.0 & 255) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Edge {
    pub(super) to: Id,
    pub(super) from: u8,
    pub(super) link: Link,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Chunk {
    pub(super) voxels: Octree<Voxel>,
    pub(super) nodes: Vec<Node>,
    /// In order of `from`. Each is also held by the node that it leads to.
    pub(super) edges: Vec<Edge>,
    /// Where each node's edges begin, and where the last one's end.
    #[serde(skip)]
    starts: Vec<u32>,
}

impl Chunk {
    fn new(cube: Cube, draft: Draft) -> Self {
        let mut chunk = Self {
            voxels: Octree::new(cube),
            nodes: Vec::with_capacity(draft.count()),
            edges: Vec::new(),
            starts: Vec::new(),
        };
        chunk.take(0, draft);
        chunk
    }

    fn take(&mut self, slot: usize, draft: Draft) {
        match draft {
            _ if draft.count() == 0 => {}
            Draft::Leaf(nodes) => {
                self.voxels.slots[slot] = Slot::Leaf(Voxel {
                    first: self.nodes.len() as u16,
                    count: nodes.len() as u8,
                });
                self.nodes.extend(nodes);
            }
            Draft::Branch(children, _) => {
                let first = self.voxels.split(slot);
                children
                    .into_iter()
                    .enumerate()
                    .for_each(|(index, child)| self.take(first + index, child));
            }
        }
    }

    pub(super) fn index_edges(&mut self) {
        self.edges.sort_by_key(|edge| edge.from);
        self.edges.shrink_to_fit();
        self.starts = (0..=self.nodes.len())
            .map(|node| {
                self.edges
                    .partition_point(|edge| usize::from(edge.from) < node) as u32
            })
            .collect();
    }

    #[inline]
    pub(super) fn edges_of(&self, node: usize) -> &[Edge] {
        &self.edges[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// Gives `visit` each node in a voxel that touches `region`, with that voxel.
    #[inline]
    pub(super) fn nodes_in(&self, region: &Aabb, mut visit: impl FnMut(usize, Cube)) {
        self.voxels
            .leaves_in(region, |cube, Voxel { first, count }| {
                (usize::from(first)..usize::from(first) + usize::from(count))
                    .for_each(|node| visit(node, cube));
            });
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Graph {
    bounds: [Vec3; 2],
    pub(super) tree: Octree<u32>,
    /// Those that are not in the tree are empty, and will be used again.
    pub(super) chunks: Vec<Chunk>,
}

/// The chunks that a rebuild has made anew or emptied, in order, and the others whose edges it has changed.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) made: Vec<usize>,
    pub(super) beside: Vec<usize>,
}

impl Graph {
    /// With nothing in it until it is rebuilt.
    pub(super) fn new(bounds: Aabb) -> Self {
        let size = ((bounds.size().max_element() + 2.0) as u32).next_power_of_two() as f32;
        let tree = Octree::new(Cube {
            center: bounds.center().round() + OFF_CENTER,
            size,
        });
        Self {
            bounds: [bounds.min, bounds.max],
            tree,
            chunks: Vec::new(),
        }
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb {
            min: self.bounds[0],
            max: self.bounds[1],
        }
    }

    #[inline]
    pub(super) fn node(&self, id: Id) -> &Node {
        &self.chunks[id.chunk()].nodes[id.index()]
    }

    #[inline]
    pub(super) fn edges(&self, id: Id) -> &[Edge] {
        self.chunks[id.chunk()].edges_of(id.index())
    }

    /// Gives `visit` each node in a voxel that touches `region`, with that voxel.
    pub(super) fn nodes_in(&self, region: &Aabb, mut visit: impl FnMut(Id, Cube)) {
        self.tree.leaves_in(region, |_, chunk| {
            self.chunks[chunk as usize].nodes_in(region, |node, cube| {
                visit(Id::new(chunk as usize, node), cube)
            });
        });
    }

    /// Surveys afresh each chunk that touches `region`.
    pub(super) fn rebuild(&mut self, survey: &Survey<'_>, region: &Aabb) -> Changes {
        let (mut stale, mut changes, bounds) = (Vec::new(), Changes::default(), self.bounds());
        self.tree.slots_in(region, |slot, cube, chunk| {
            stale.push((slot, cube));
            changes.made.extend(chunk.map(|chunk| chunk as usize));
        });
        let drafts: Vec<Draft> = stale
            .par_iter()
            .map(|&(_, cube)| survey.draft(cube, &bounds, &mut Patch::default()))
            .collect();
        for &old in &changes.made {
            let chunk = &mut self.chunks[old];
            changes
                .beside
                .extend(chunk.edges.iter().map(|edge| edge.to.chunk()));
            *chunk = Chunk::new(chunk.voxels.cube, Draft::Leaf(Vec::new()));
        }
        let mut spare = Vec::from_iter(
            (0..self.chunks.len())
                .rev()
                .filter(|&chunk| self.chunks[chunk].nodes.is_empty()),
        );
        stale
            .into_iter()
            .zip(drafts)
            .for_each(|((slot, cube), draft)| {
                self.settle(slot, cube, draft, &mut spare, &mut changes.made)
            });
        changes.made.sort_unstable();
        changes.made.dedup();
        self.link(survey, &mut changes);
        changes
    }

    fn settle(
        &mut self,
        slot: usize,
        cube: Cube,
        draft: Draft,
        spare: &mut Vec<usize>,
        made: &mut Vec<usize>,
    ) {
        match draft {
            _ if draft.count() == 0 => self.tree.slots[slot] = Slot::Void,
            Draft::Branch(children, count) if count > MAX_NODES || cube.size > LARGEST_CHUNK => {
                let first = self.tree.split(slot);
                children.into_iter().enumerate().for_each(|(index, child)| {
                    self.settle(first + index, cube.child(index), child, spare, made)
                });
            }
            _ => {
                let (index, chunk) = (
                    spare.pop().unwrap_or(self.chunks.len()),
                    Chunk::new(cube, draft),
                );
                match self.chunks.get_mut(index) {
                    Some(old) => *old = chunk,
                    None => self.chunks.push(chunk),
                }
                self.tree.slots[slot] = Slot::Leaf(index as u32);
                made.push(index);
            }
        }
    }

    /// Each pair of nodes is measured once, and the edge is given to both.
    fn link(&mut self, survey: &Survey<'_>, Changes { made, beside }: &mut Changes) {
        let mut is_new = vec![false; self.chunks.len()];
        made.iter().for_each(|&chunk| is_new[chunk] = true);
        beside.sort_unstable();
        beside.dedup();
        beside.iter().for_each(|&chunk| {
            self.chunks[chunk]
                .edges
                .retain(|edge| !is_new[edge.to.chunk()])
        });
        // A batch at a time, so that few edges are ever held twice over.
        for batch in made.chunks(512) {
            let mut voxels = Vec::new();
            for &chunk in batch {
                self.chunks[chunk]
                    .voxels
                    .leaves_in(&Aabb::EVERYWHERE, |cube, voxel| {
                        voxels.push((chunk, cube, voxel))
                    });
            }
            let links = |scratch: &mut _, &(chunk, cube, voxel): &_| {
                self.links_from(survey, (chunk, cube, voxel), &is_new, scratch)
            };
            let found: Vec<Vec<(Id, Id, Link)>> =
                voxels.par_iter().map_init(Patch::default, links).collect();
            for (a, b, link) in found.into_iter().flatten() {
                self.chunks[a.chunk()].edges.push(Edge {
                    to: b,
                    from: a.index() as u8,
                    link,
                });
                self.chunks[b.chunk()].edges.push(Edge {
                    to: a,
                    from: b.index() as u8,
                    link,
                });
                beside.extend(
                    (!is_new[b.chunk()] && beside.last() != Some(&b.chunk())).then_some(b.chunk()),
                );
            }
            batch
                .iter()
                .for_each(|&chunk| self.chunks[chunk].edges.shrink_to_fit());
        }
        beside.retain(|&chunk| !is_new[chunk]);
        beside.sort_unstable();
        beside.dedup();
        beside.iter().for_each(|&chunk| is_new[chunk] = true);
        let changed = Vec::from_iter(
            self.chunks
                .iter_mut()
                .zip(is_new)
                .filter(|(_, is_changed)| *is_changed),
        );
        changed
            .into_par_iter()
            .for_each(|(chunk, _)| chunk.index_edges());
    }

    fn links_from<'a>(
        &self,
        survey: &Survey<'a>,
        (chunk, cube, voxel): (usize, Cube, Voxel),
        is_new: &[bool],
        patch: &mut Patch<'a>,
    ) -> Vec<(Id, Id, Link)> {
        let own = (0..voxel.count)
            .map(|node| Id::new(chunk, usize::from(voxel.first) + usize::from(node)));
        let mut pairs = Vec::new();
        self.nodes_in(&cube.bounds().grown(0.01), |other, other_cube| {
            let is_ours = |id: &Id| *id < other || !is_new[other.chunk()];
            let is_worth = |id: &Id| {
                is_worth_measuring((self.node(*id), cube), (self.node(other), other_cube))
            };
            pairs.extend(
                own.clone()
                    .filter(is_ours)
                    .filter(is_worth)
                    .map(|id| (id, other, cube.size.min(other_cube.size))),
            );
        });
        let span =
            |&(a, b, _): &(Id, Id, f32)| self.node(a).point.distance_squared(self.node(b).point);
        pairs.sort_by(|a, b| a.0.cmp(&b.0).then(span(a).total_cmp(&span(b))));
        thin(&mut pairs, |id| self.node(id));
        let ends = pairs.iter().map(|&(a, b, _)| [self.node(a), self.node(b)]);
        let unsure = ends
            .filter(|[a, b]| a.is_surface() || b.is_surface() || Link::sure_width(a, b).is_none());
        let region = Aabb::around(
            unsure
                .flatten()
                .flat_map(|node| [node.aloft(), node.aloft() + node.normal * 0.8]),
        );
        if region.is_finite() {
            survey.gather(&region.grown(WIDEST), patch);
        }
        let link = |(a, b, size): (Id, Id, f32)| {
            Some((
                a,
                b,
                survey.link(
                    patch,
                    self.node(a),
                    self.node(b),
                    (size * 0.55).clamp(0.7, 5.0),
                )?,
            ))
        };
        pairs.into_iter().filter_map(link).collect()
    }
}

/// Leaves out pairs with a surface plainly between them, and slanting links that two straight ones would replace.
#[inline]
fn is_worth_measuring((a, a_cube): (&Node, Cube), (b, b_cube): (&Node, Cube)) -> bool {
    let (span, size) = (b.point - a.point, a_cube.size.midpoint(b_cube.size));
    let share_a_face = || {
        (a_cube.center - b_cube.center)
            .abs()
            .cmpgt(Vec3::splat(size - 0.01))
            .bitmask()
            .count_ones()
            <= 1
    };
    match (a.is_surface(), b.is_surface()) {
        (true, true) => {
            let facing = a.normal.dot(b.normal);
            (facing > -0.35 || span.dot(a.normal - b.normal) > 0.0)
                && span.length() < size * if facing > 0.6 { 1.5 } else { 1.0 } + 0.2
        }
        (false, false) => share_a_face() || Link::sure_width(a, b).is_some(),
        _ => span.dot(a.normal - b.normal) > 0.0 && share_a_face(),
    }
}

/// Where voxels are not fine, leaves out each pair for which a shorter one of the same kind goes
/// much the same way. `pairs` are in order of their first nodes, and then of length.
fn thin<'a>(pairs: &mut Vec<(Id, Id, f32)>, node: impl Fn(Id) -> &'a Node) {
    let mut kept: Vec<(Id, Vec3, Vec3)> = Vec::with_capacity(pairs.len());
    pairs.retain(|&(a, b, size)| {
        let (from, to) = (node(a), node(b));
        let way = (to.aloft() - from.aloft()).normalize_or_zero();
        let least = if from.normal.dot(to.normal) > 0.6 || !(from.is_surface() || to.is_surface()) {
            0.8
        } else {
            0.3
        };
        let covers = |&(first, other_way, normal): &(Id, Vec3, Vec3)| {
            first == a && way.dot(other_way) > least && normal.distance_squared(to.normal) < 0.3
        };
        let is_needed = size <= 1.0 || !kept.iter().any(covers);
        kept.extend(is_needed.then_some((a, way, to.normal)));
        is_needed
    });
}
