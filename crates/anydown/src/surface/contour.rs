//! Meshes any distance function by dual contouring on an octree.
//!
//! A cell is split until the surface in it is flat, so open ground gets large triangles. Each cell
//! that the surface crosses holds one vertex; in the smallest cells it goes where the tangent planes
//! meet, which keeps cut edges sharp. Each cell edge that crosses the surface joins the vertices of
//! the cells round it, so cells of different sizes leave no cracks.
//!
//! A wall thinner than a cell can pass between the corners unseen. A shape that has one is inflated
//! by a cell's width, contoured, and then its vertices are moved back onto the true surface.

use glam::{IVec3, Mat3, Vec3};

use super::{SAG, SurfaceMesh};
use crate::shape::Distance;
use crate::shape::triangle::centroid;
use crate::space::Aabb;

/// With more cells than this, the mesh is made again, coarser.
const MAX_CELLS: usize = 2_000_000;
/// The smallest cell is at most this many metres wide, if that many cells allow.
const FINEST: f32 = 0.16;
/// A surface that goes on beyond the bounds is followed for this fraction of their width, so that
/// its ragged edge lies outside them.
const OVERHANG: f32 = 0.1;
/// Material that is fewer cells thick than this is thin.
const THIN_CELLS: f32 = 2.0;
/// Normals with a smaller cosine than this (20°) are on different faces.
const SAME_FACE: f32 = 0.94;

type Function<'a> = &'a dyn Fn(Vec3) -> Distance;

#[derive(Clone, Copy)]
struct Cell {
    corner: IVec3,
    size: i32,
    /// The first of eight, or zero for a leaf.
    children: u32,
    content: Content,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Empty,
    Flat,
    Sharp,
    /// The surface here is one side of a wall that the cells could miss.
    Thin,
}

/// Why an octree was abandoned.
enum Abandoned {
    TooManyCells,
    Thin,
}

struct Octree<'a> {
    function: Function<'a>,
    details: &'a [Aabb],
    /// Cells outside this box are left empty.
    region: Aabb,
    origin: Vec3,
    /// The width of the smallest cell.
    unit: f32,
    flatness: f32,
    is_inflated: bool,
    cells: Vec<Cell>,
}

/// The surface within the finite `bounds`. `details` are the boxes of parts that a large cell might
/// otherwise step over.
pub(crate) fn contour(function: Function<'_>, bounds: Aabb, details: &[Aabb]) -> SurfaceMesh {
    contour_unless_thin(function, bounds, details)
        .or_else(|| contour_with(function, bounds, details, true))
        .unwrap_or_default()
}

/// As [`contour`], or none if the shape would have to be inflated.
pub(super) fn contour_unless_thin(
    function: Function<'_>,
    bounds: Aabb,
    details: &[Aabb],
) -> Option<SurfaceMesh> {
    contour_with(function, bounds, details, false)
}

fn contour_with(
    function: Function<'_>,
    bounds: Aabb,
    details: &[Aabb],
    is_inflated: bool,
) -> Option<SurfaceMesh> {
    let region = bounds.grown(bounds.size().max_element().max(1e-3) * OVERHANG);
    let width = region.size().max_element();
    // The odd fractions keep cell corners off the round coordinates at which faces tend to lie.
    let origin = region.center() - Vec3::new(0.5037, 0.4971, 0.5013) * width;
    let mut span = ((width / FINEST) as u32)
        .clamp(128, 1 << 14)
        .next_power_of_two() as i32;
    let mut flatness = (SAG * 3.0).min(width * 1e-3);
    loop {
        let unit = width / span as f32;
        let inflation = if is_inflated { unit } else { 0.0 };
        let root = Cell {
            corner: IVec3::ZERO,
            size: span,
            children: 0,
            content: Content::Empty,
        };
        let mut tree = Octree {
            function: &|point| function(point).less(inflation),
            details,
            region,
            origin,
            unit,
            flatness,
            is_inflated,
            cells: vec![root],
        };
        match tree.grow() {
            Ok(()) if is_inflated => {
                return Some(deflated(tree.mesh(), &Octree { function, ..tree }));
            }
            Ok(()) => return Some(tree.mesh()),
            Err(Abandoned::Thin) => return None,
            Err(Abandoned::TooManyCells) => {
                span /= 2;
                flatness *= 4.0;
            }
        }
    }
}

/// Moves the vertices of an inflated mesh onto the surface of `tree`'s function.
fn deflated(mut mesh: SurfaceMesh, tree: &Octree<'_>) -> SurfaceMesh {
    for position in &mut mesh.positions {
        *position = tree.project(*position).0;
    }
    mesh
}

fn octant(index: usize) -> IVec3 {
    IVec3::new(index as i32 & 1, index as i32 >> 1 & 1, index as i32 >> 2)
}

/// The twelve edges of a cube, as the corner that each starts from and its axis.
fn edges() -> impl Iterator<Item = (usize, usize)> {
    (0..8)
        .flat_map(|corner| (0..3).map(move |axis| (corner, axis)))
        .filter(|(corner, axis)| corner >> axis & 1 == 0)
}

impl Octree<'_> {
    fn place(&self, point: IVec3) -> Vec3 {
        self.origin + point.as_vec3() * self.unit
    }

    fn bounds(&self, cell: &Cell) -> Aabb {
        Aabb {
            min: self.place(cell.corner),
            max: self.place(cell.corner + cell.size),
        }
    }

    fn corners(&self, cell: &Cell) -> [Vec3; 8] {
        std::array::from_fn(|i| self.place(cell.corner + octant(i) * cell.size))
    }

    /// The surface point under `p`, and its normal.
    fn project(&self, mut p: Vec3) -> (Vec3, Vec3) {
        let mut found = (self.function)(p);
        for _ in 0..6 {
            p -= found.normal * found.distance;
            found = (self.function)(p);
            if found.distance.abs() < self.flatness * 0.05 {
                break;
            }
        }
        (p, found.normal)
    }

    fn grow(&mut self) -> Result<(), Abandoned> {
        let mut next = 0;
        while let Some(&cell) = self.cells.get(next) {
            self.cells[next].content = self.classify(&cell);
            if self.cells[next].content == Content::Thin {
                return Err(Abandoned::Thin);
            }
            if self.cells[next].content == Content::Sharp && cell.size > 1 {
                self.cells[next].children = self.cells.len() as u32;
                let size = cell.size / 2;
                self.cells.extend((0..8).map(|i| Cell {
                    corner: cell.corner + octant(i) * size,
                    size,
                    ..cell
                }));
            }
            if self.cells.len() > MAX_CELLS {
                return Err(Abandoned::TooManyCells);
            }
            next += 1;
        }
        Ok(())
    }

    fn classify(&self, cell: &Cell) -> Content {
        let bounds = self.bounds(cell);
        let (center, width) = (bounds.center(), bounds.size().x);
        if !bounds.overlaps(&self.region) || (self.function)(center).distance.abs() > width * 0.88 {
            return Content::Empty;
        }
        let hides =
            |part: &Aabb| part.distance(center) < width && part.size().min_element() < width * 2.0;
        if cell.size * 16 > self.cells[0].size || (cell.size > 2 && self.details.iter().any(hides))
        {
            return Content::Sharp;
        }
        let (anchor, normal) = self.project(center);
        if self.is_thin_at(anchor, normal) {
            return Content::Thin;
        }
        let in_plane = |corner: &Vec3| {
            let (point, other) = self.project(*corner);
            bounds.distance(point) > width * 0.3
                || (other.dot(normal) > SAME_FACE
                    && (point - anchor).dot(normal).abs() < self.flatness)
        };
        if self.corners(cell).iter().all(in_plane) {
            Content::Flat
        } else {
            Content::Sharp
        }
    }

    /// Whether there is a face that looks the other way just behind the surface at `point`.
    fn is_thin_at(&self, point: Vec3, normal: Vec3) -> bool {
        if self.is_inflated {
            return false;
        }
        let behind = (self.function)(point - normal * (self.unit * THIN_CELLS));
        behind.distance > 0.0 && behind.normal.dot(normal) < -SAME_FACE
    }

    fn leaf_at(&self, point: IVec3) -> usize {
        let mut index = 0;
        while self.cells[index].children != 0 {
            let cell = &self.cells[index];
            let upper = (point - cell.corner).cmpge(IVec3::splat(cell.size / 2));
            index = (cell.children + upper.bitmask()) as usize;
        }
        index
    }

    fn vertex(&self, cell: &Cell) -> Vec3 {
        let bounds = self.bounds(cell);
        let crossings = if cell.content == Content::Sharp {
            self.crossings(cell)
        } else {
            Vec::new()
        };
        if crossings.is_empty() {
            return self.project(bounds.center()).0;
        }
        let middle =
            crossings.iter().map(|(point, _)| *point).sum::<Vec3>() / crossings.len() as f32;
        // Least squares over the tangent planes, with a weak spring to the middle to hold it on an edge.
        let (mut stiffness, mut force) = (Mat3::IDENTITY * 0.02, Vec3::ZERO);
        for (point, normal) in crossings {
            stiffness += Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
            force += normal * (point - middle).dot(normal);
        }
        middle + (stiffness.inverse() * force).clamp_length_max(self.unit * 1.5)
    }

    /// Where the cell's edges cross the surface, and the normals there.
    fn crossings(&self, cell: &Cell) -> Vec<(Vec3, Vec3)> {
        let corners = self.corners(cell);
        let inside = corners.map(|corner| (self.function)(corner).distance < 0.0);
        let crossing = |(start, axis): (usize, usize)| {
            let (mut near, mut far) = (corners[start], corners[start | 1 << axis]);
            for _ in 0..7 {
                let middle = near.midpoint(far);
                *if ((self.function)(middle).distance < 0.0) == inside[start] {
                    &mut near
                } else {
                    &mut far
                } = middle;
            }
            (
                near.midpoint(far),
                (self.function)(near.midpoint(far)).normal,
            )
        };
        edges()
            .filter(|&(start, axis)| inside[start] != inside[start | 1 << axis])
            .map(crossing)
            .collect()
    }

    fn mesh(&self) -> SurfaceMesh {
        let mut mesh = SurfaceMesh::default();
        let mut vertex_of: Vec<Option<u32>> = vec![None; self.cells.len()];
        for (index, cell) in self.cells.iter().enumerate() {
            if cell.children != 0 || cell.content == Content::Empty {
                continue;
            }
            let inside = self
                .corners(cell)
                .map(|corner| (self.function)(corner).distance < 0.0);
            for (start, axis) in
                edges().filter(|&(start, axis)| inside[start] != inside[start | 1 << axis])
            {
                let from = cell.corner + octant(start) * cell.size;
                let (u, v) = (IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
                let mut round =
                    [from - u - v, from - v, from, from - u].map(|point| self.leaf_at(point));
                // An edge is the business of the smallest cell that touches it.
                if round
                    .iter()
                    .any(|&other| (self.cells[other].size, other) < (cell.size, index))
                {
                    continue;
                }
                if !inside[start] {
                    round.reverse();
                }
                let quad = round.map(|leaf| {
                    *vertex_of[leaf].get_or_insert_with(|| {
                        self.add_vertex(&mut mesh, self.vertex(&self.cells[leaf]))
                    })
                });
                self.add_quad(&mut mesh, quad);
            }
        }
        mesh
    }

    fn add_vertex(&self, mesh: &mut SurfaceMesh, position: Vec3) -> u32 {
        mesh.add_vertex(position, (self.function)(position).normal)
    }

    /// How far the middle of an edge is from the surface.
    fn stray(&self, mesh: &SurfaceMesh, from: u32, to: u32) -> f32 {
        (self.function)(mesh.positions[from as usize].midpoint(mesh.positions[to as usize]))
            .distance
            .abs()
    }

    /// Splits along the diagonal that stays closer to the surface.
    fn add_quad(&self, mesh: &mut SurfaceMesh, [a, b, c, d]: [u32; 4]) {
        let across_ac = self.stray(mesh, a, c) <= self.stray(mesh, b, d);
        let halves = if across_ac {
            [[a, b, c], [a, c, d]]
        } else {
            [[a, b, d], [b, c, d]]
        };
        for face in halves
            .into_iter()
            .filter(|[a, b, c]| a != b && b != c && c != a)
        {
            self.add_triangle(mesh, face, 8);
        }
    }

    /// An edge that cuts across a sharp crease is split, at a point that depends on its ends alone,
    /// so that the triangle on its other side splits it in the same place.
    fn add_triangle(&self, mesh: &mut SurfaceMesh, mut face: [u32; 3], splits_left: u32) {
        for side in (0..3).filter(|_| splits_left > 0) {
            let [a, b, c] = [0, 1, 2].map(|corner| face[(side + corner) % 3]);
            if self.stray(mesh, a, b) > self.flatness.max(SAG * 2.5) {
                let middle = mesh.positions[a as usize].midpoint(mesh.positions[b as usize]);
                let middle = self.add_vertex(mesh, self.project(middle).0);
                self.add_triangle(mesh, [a, middle, c], splits_left - 1);
                return self.add_triangle(mesh, [middle, b, c], splits_left - 1);
            }
        }
        let normal = (self.function)(centroid(&face.map(|i| mesh.positions[i as usize]))).normal;
        for corner in &mut face {
            if mesh.normals[*corner as usize].dot(normal) < SAME_FACE {
                *corner = mesh.add_vertex(mesh.positions[*corner as usize], normal);
            }
        }
        mesh.triangles.push(face);
    }
}
