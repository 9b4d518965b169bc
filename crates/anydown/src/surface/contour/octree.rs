//! The adaptive octree that dual contouring works on.

use glam::{IVec3, Vec3};

use super::{DistanceFn, SAME_FACE_COSINE};
use crate::shape::Distance;
use crate::space::Aabb;

/// With more cells than this, the octree is abandoned and made again, coarser.
const MAX_CELLS: usize = 2_000_000;
/// Material that is fewer of the smallest cells thick than this is thin.
const THIN_CELLS: f32 = 2.0;
/// A cube's corners are within this many widths of its centre: √3 / 2, rounded up.
const CORNER_DISTANCE: f32 = 0.88;
/// A cell that the surface crosses is always split until the root is this many cells wide.
const MIN_CELLS_ACROSS: i32 = 16;
/// A corner that projects more than this many widths outside its cell says nothing about the cell.
const MAX_PROJECTION_OUTSIDE: f32 = 0.3;
const MAX_PROJECTION_STEPS: u32 = 6;
/// A projection ends within this fraction of the flatness from the surface.
const PROJECTION_TOLERANCE: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// The minimum corner, in smallest cells from the origin.
    pub(super) corner: IVec3,
    /// The width, in smallest cells.
    pub(super) size: i32,
    /// The index of the first of eight children, or zero for a leaf.
    first_child: u32,
    pub(super) content: Content,
}

impl Cell {
    pub(super) fn is_leaf(&self) -> bool {
        self.first_child == 0
    }
}

/// What the surface is like in a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Empty,
    Flat,
    /// It curves or has an edge, or the cell is too large to tell.
    Detailed,
    /// It is one side of a wall that the cells could miss.
    Thin,
}

/// Why an octree was abandoned.
pub(super) enum Abandoned {
    TooManyCells,
    Thin,
}

#[derive(Clone, Copy)]
pub(super) struct SurfacePoint {
    pub(super) position: Vec3,
    pub(super) normal: Vec3,
}

pub(super) struct Octree<'a> {
    pub(super) function: DistanceFn<'a>,
    /// The boxes of parts that a large cell might step over.
    pub(super) details: &'a [Aabb],
    /// Cells outside this box are left empty.
    pub(super) region: Aabb,
    /// The minimum corner of the root.
    pub(super) origin: Vec3,
    /// The width of the smallest cell in metres.
    pub(super) min_cell_width: f32,
    /// The surface in a flat cell is within this many metres of a plane.
    pub(super) flatness: f32,
    pub(super) is_inflated: bool,
    /// The cells in breadth-first order.
    pub(super) cells: Vec<Cell>,
}

/// The corner of the unit cube with this index, whose bits are X, Y and Z.
pub(super) fn octant(index: usize) -> IVec3 {
    IVec3::new(index as i32 & 1, index as i32 >> 1 & 1, index as i32 >> 2)
}

impl Octree<'_> {
    pub(super) fn sample(&self, point: Vec3) -> Distance {
        (self.function)(point)
    }

    fn position_of(&self, lattice_point: IVec3) -> Vec3 {
        self.origin + lattice_point.as_vec3() * self.min_cell_width
    }

    pub(super) fn bounds(&self, cell: &Cell) -> Aabb {
        Aabb {
            min: self.position_of(cell.corner),
            max: self.position_of(cell.corner + cell.size),
        }
    }

    pub(super) fn corners(&self, cell: &Cell) -> [Vec3; 8] {
        std::array::from_fn(|index| self.position_of(cell.corner + octant(index) * cell.size))
    }

    /// Projects a point onto the surface by Newton's method.
    pub(super) fn project(&self, mut position: Vec3) -> SurfacePoint {
        let mut sample = self.sample(position);
        for _ in 0..MAX_PROJECTION_STEPS {
            position -= sample.normal * sample.distance;
            sample = self.sample(position);
            if sample.distance.abs() < self.flatness * PROJECTION_TOLERANCE {
                break;
            }
        }
        SurfacePoint {
            position,
            normal: sample.normal,
        }
    }

    /// Builds the cells under a root that is `resolution` of the smallest cells wide.
    pub(super) fn subdivide(&mut self, resolution: i32) -> Result<(), Abandoned> {
        let leaf = |corner: IVec3, size: i32| Cell {
            corner,
            size,
            first_child: 0,
            content: Content::Empty,
        };
        self.cells = vec![leaf(IVec3::ZERO, resolution)];
        let mut index = 0;
        while let Some(&cell) = self.cells.get(index) {
            let content = self.classify(&cell);
            if content == Content::Thin {
                return Err(Abandoned::Thin);
            }
            self.cells[index].content = content;
            if content == Content::Detailed && cell.size > 1 {
                self.cells[index].first_child = self.cells.len() as u32;
                let size = cell.size / 2;
                let children = (0..8).map(|child| leaf(cell.corner + octant(child) * size, size));
                self.cells.extend(children);
            }
            if self.cells.len() > MAX_CELLS {
                return Err(Abandoned::TooManyCells);
            }
            index += 1;
        }
        Ok(())
    }

    fn classify(&self, cell: &Cell) -> Content {
        let bounds = self.bounds(cell);
        let center = bounds.center();
        let width = bounds.size().x;
        if !bounds.overlaps(&self.region)
            || self.sample(center).distance.abs() > width * CORNER_DISTANCE
        {
            return Content::Empty;
        }

        let is_too_large = cell.size * MIN_CELLS_ACROSS > self.cells[0].size;
        let could_miss =
            |part: &Aabb| part.distance(center) < width && part.size().min_element() < width * 2.0;
        if is_too_large || (cell.size > 2 && self.details.iter().any(could_miss)) {
            return Content::Detailed;
        }

        let anchor = self.project(center);
        if self.is_thin_at(anchor) {
            return Content::Thin;
        }
        let projects_onto_plane = |corner: &Vec3| {
            let projected = self.project(*corner);
            let height = (projected.position - anchor.position).dot(anchor.normal);
            bounds.distance(projected.position) > width * MAX_PROJECTION_OUTSIDE
                || (projected.normal.dot(anchor.normal) > SAME_FACE_COSINE
                    && height.abs() < self.flatness)
        };
        if self.corners(cell).iter().all(projects_onto_plane) {
            Content::Flat
        } else {
            Content::Detailed
        }
    }

    /// Whether a face that points the other way lies just behind the surface at `point`.
    fn is_thin_at(&self, point: SurfacePoint) -> bool {
        if self.is_inflated {
            return false;
        }
        let behind =
            self.sample(point.position - point.normal * (self.min_cell_width * THIN_CELLS));
        behind.distance > 0.0 && behind.normal.dot(point.normal) < -SAME_FACE_COSINE
    }

    /// The index of the leaf that holds the smallest cell whose minimum corner is `lattice_point`.
    pub(super) fn leaf_at(&self, lattice_point: IVec3) -> usize {
        let mut index = 0;
        while !self.cells[index].is_leaf() {
            let cell = &self.cells[index];
            let is_upper = (lattice_point - cell.corner).cmpge(IVec3::splat(cell.size / 2));
            index = (cell.first_child + is_upper.bitmask()) as usize;
        }
        index
    }
}
