//! Tiles: the boxes into which a frame's space is divided, each with the faces that lie in it.
//!
//! A k-d tree is split until each leaf has few enough faces to rebuild quickly. Faces are clipped
//! to their tile. Only the leaves are kept, and later edits never divide them again.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Back, Facet, Owner};
use crate::nav::geometry::convex;
use crate::space::Aabb;

/// A tile with more faces than this is split.
const MAX_FACES: usize = 256;
/// A tile whose faces span less than this many metres is not split.
const MIN_SIZE: f32 = 2.0;
const MAX_DEPTH: u32 = 28;
/// A cut leaves at least this fraction of the faces' extent on each side.
const MIN_CUT_FRACTION: f32 = 0.25;
/// A cut is moved by this fraction of that extent, off the round numbers where walls tend to be.
const CUT_NUDGE: f32 = 0.013_7;
/// Fewer faces than this are split on one thread.
const MIN_PARALLEL_FACES: usize = 4096;

/// A convex polygon of a solid's surface, in the frame of its tile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::nav) struct Face {
    #[serde(skip, default = "empty")]
    pub(in crate::nav) bounds: Aabb,
    pub(in crate::nav) normal: Vec3,
    pub(in crate::nav) owner: Owner,
    pub(in crate::nav) back: Back,
    corner_count: u8,
    first_corner: u32,
}

fn empty() -> Aabb {
    Aabb::EMPTY
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::nav) struct Faces {
    faces: Vec<Face>,
    corners: Vec<Vec3>,
}

impl Faces {
    /// Creates a list with just enough room for `faces`. Lists are large, so slack would raise the peak memory.
    pub(super) fn with_room_for<'a>(faces: impl Iterator<Item = &'a [Vec3]>) -> Self {
        let mut face_count = 0;
        let mut corner_count = 0;
        for corners in faces {
            face_count += 1;
            corner_count += corners.len();
        }
        Self {
            faces: Vec::with_capacity(face_count),
            corners: Vec::with_capacity(corner_count),
        }
    }

    pub(super) fn push(&mut self, corners: &[Vec3], normal: Vec3, owner: Owner, back: Back) {
        if corners.len() < 3 {
            return;
        }
        self.faces.push(Face {
            bounds: Aabb::around(corners.iter().copied()),
            normal,
            owner,
            back,
            corner_count: corners.len() as u8,
            first_corner: self.corners.len() as u32,
        });
        self.corners.extend_from_slice(corners);
    }

    /// Returns the polygons of a shape, in its own frame. Their owner is yet to be set.
    pub(super) fn of_shape(facets: &[Facet]) -> Self {
        let mut faces = Self::with_room_for(facets.iter().map(|facet| &facet.corners[..]));
        for facet in facets {
            faces.push(&facet.corners, facet.normal, Owner::Solid(0), facet.back);
        }
        faces
    }

    pub(super) fn reserve(&mut self, more: &Self) {
        self.faces.reserve(more.faces.len());
        self.corners.reserve(more.corners.len());
    }

    /// Adds a part of another list's face.
    pub(super) fn push_part(&mut self, face: &Face, corners: &[Vec3]) {
        self.push(corners, face.normal, face.owner, face.back);
    }

    pub(super) fn append(&mut self, other: &Self) {
        for (face, corners) in other.iter() {
            self.push_part(face, corners);
        }
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&Face) -> bool) {
        let old = std::mem::take(self);
        for (face, corners) in old.iter().filter(|(face, _)| keeps(face)) {
            self.push_part(face, corners);
        }
    }

    pub(in crate::nav) fn len(&self) -> usize {
        self.faces.len()
    }

    pub(in crate::nav) fn iter(&self) -> impl Iterator<Item = (&Face, &[Vec3])> {
        self.faces.iter().map(|face| {
            let first = face.first_corner as usize;
            (
                face,
                &self.corners[first..first + usize::from(face.corner_count)],
            )
        })
    }

    pub(in crate::nav) fn bounds(&self) -> Aabb {
        self.faces
            .iter()
            .fold(Aabb::EMPTY, |bounds, face| bounds.join(&face.bounds))
    }

    /// Checks faces that were loaded, and restores what is not stored.
    pub(super) fn restore(&mut self) -> Option<()> {
        for face in &mut self.faces {
            let first = face.first_corner as usize;
            let corners = self
                .corners
                .get(first..first + usize::from(face.corner_count))?;
            face.bounds = Aabb::around(corners.iter().copied());
            if corners.len() < 3
                || !face.normal.is_normalized()
                || !corners.iter().all(|corner| corner.is_finite())
            {
                return None;
            }
        }
        Some(())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::nav) struct Tile {
    /// The least and the greatest corner of the space that belongs to this tile.
    cell: [Vec3; 2],
    pub(in crate::nav) frame: u16,
    pub(in crate::nav) faces: Faces,
}

impl Tile {
    pub(in crate::nav) fn cell(&self) -> Aabb {
        Aabb {
            min: self.cell[0],
            max: self.cell[1],
        }
    }
}

/// Divides `cell`, which holds all of `faces`, into tiles.
pub(super) fn split(mut faces: Faces, cell: Aabb, frame: u16, depth: u32) -> Vec<Tile> {
    let content = faces.bounds();
    let axis = content.size().max_position();
    let extent = content.size()[axis];
    if faces.len() <= MAX_FACES || extent < MIN_SIZE || depth == MAX_DEPTH {
        faces.faces.shrink_to_fit();
        faces.corners.shrink_to_fit();
        return vec![Tile {
            cell: [cell.min, cell.max],
            frame,
            faces,
        }];
    }
    let mut centers = Vec::from_iter(faces.faces.iter().map(|face| face.bounds.center()[axis]));
    let median = *centers
        .select_nth_unstable_by(faces.len() / 2, f32::total_cmp)
        .1;
    let margin = extent * MIN_CUT_FRACTION;
    let cut =
        median.clamp(content.min[axis] + margin, content.max[axis] - margin) + extent * CUT_NUDGE;

    drop(centers);

    let room_where = |reaches: &dyn Fn(&Aabb) -> bool| {
        Faces::with_room_for(
            faces
                .iter()
                .filter(|(face, _)| reaches(&face.bounds))
                .map(|(_, corners)| corners),
        )
    };
    let mut low = room_where(&|bounds| bounds.min[axis] <= cut);
    let mut high = room_where(&|bounds| bounds.max[axis] > cut);
    for (face, corners) in faces.iter() {
        if face.bounds.max[axis] <= cut {
            low.push_part(face, corners);
        } else if face.bounds.min[axis] >= cut {
            high.push_part(face, corners);
        } else {
            low.push_part(face, &convex::clip(corners, |point| point[axis] - cut));
            high.push_part(face, &convex::clip(corners, |point| cut - point[axis]));
        }
    }
    let is_parallel = faces.len() >= MIN_PARALLEL_FACES;
    drop(faces);
    let mut low_cell = cell;
    low_cell.max[axis] = cut;
    let mut high_cell = cell;
    high_cell.min[axis] = cut;
    let split_low = || split(low, low_cell, frame, depth + 1);
    let split_high = || split(high, high_cell, frame, depth + 1);
    let (mut tiles, more) = if is_parallel {
        rayon::join(split_low, split_high)
    } else {
        (split_low(), split_high())
    };
    tiles.extend(more);
    tiles
}
