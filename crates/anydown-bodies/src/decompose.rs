//! Approximate convex decomposition, by binary space partitioning.
//!
//! 1. A cell is a convex region with the surface that lies in it. The first holds the whole shape.
//! 2. Its hull is taken round that surface and round those of its own corners that are in the solid.
//! 3. Its concavity is the farthest that the hull reaches into the air, by the shape's distance function.
//! 4. The most concave cell is split by a plane, until all are within the tolerance or there are too many.
//!
//! Parry's V-HACD works on voxels and stops by a ratio of volumes, so it cannot promise that a hole stays open.

use anydown::glam::{Mat3, Vec3};
use anydown::{Shape, Solid};

use crate::hull::{Hull, farthest};
use crate::polygon::{Plane, Polygon, Triangles, mean};

/// No shape is cut into more hulls than this.
const MAX_HULLS: usize = 512;
/// A cut may leave only one cell, so their number has a limit of its own.
const MAX_CUTS: usize = MAX_HULLS * 2;
/// This many polygons are tried first, since they usually show that a large cell is concave.
const FIRST_SAMPLES: f32 = 256.0;
/// Polygons whose normals have at least this cosine (1°) may be one flat face.
const FLAT_COSINE: f32 = 0.99985;
/// A flat face with this part of a cell's concave area is cut along.
const DOMINANT_SHARE: f32 = 0.15;
/// Of the concave polygons, this many are tried as that face.
const FACE_CANDIDATES: usize = 16;
/// Rounds that find the direction in which a hollow curves most.
const POWER_ITERATIONS: usize = 12;
/// Three cuts whose normals span less volume than this have no common corner nearby.
const MIN_CORNER_DETERMINANT: f32 = 1e-3;

struct Cell {
    /// The region is behind each of these. Those that do not touch the hull are left out.
    cuts: Vec<Plane>,
    surface: Vec<Polygon>,
    hull: Hull,
    /// Metres; zero once the cell is finished.
    concavity: f32,
    /// Pieces of surface that the hull covers by more than the tolerance.
    covered: Vec<Patch>,
}

#[derive(Clone, Copy)]
struct Patch {
    center: Vec3,
    normal: Vec3,
    area: f32,
}

impl Patch {
    fn of(polygon: &Polygon, area: f32) -> Self {
        Self {
            center: polygon.center(),
            normal: polygon.normal,
            area,
        }
    }
}

struct Decomposer<'a> {
    shape: &'a Shape,
    /// Metres by which a hull may stray from the solid.
    tolerance: f32,
}

/// Convex hulls that fill `shape`, and stray from it by about `tolerance` metres at most.
pub(crate) fn decompose(shape: &Shape, tolerance: f32) -> Vec<Hull> {
    let decomposer = Decomposer { shape, tolerance };
    let surface = Triangles::of(&Solid::new(shape.clone()))
        .polygons()
        .collect();
    let mut cells = Vec::from_iter(decomposer.cell(Vec::new(), surface, Vec::new()));
    for _ in 0..MAX_CUTS {
        let worst =
            (0..cells.len()).max_by(|&a, &b| cells[a].concavity.total_cmp(&cells[b].concavity));
        let Some(worst) =
            worst.filter(|&worst| cells[worst].concavity > tolerance && cells.len() < MAX_HULLS)
        else {
            break;
        };
        match decomposer.choose_cut(&cells[worst]) {
            Some(cut) => {
                let cell = cells.swap_remove(worst);
                cells.extend(
                    [cut, cut.flipped()]
                        .iter()
                        .filter_map(|cut| decomposer.behind(&cell, cut)),
                );
            }
            None => cells[worst].concavity = 0.0,
        }
    }
    cells.into_iter().map(|cell| cell.hull).collect()
}

impl Decomposer<'_> {
    /// Metres within which a polygon counts as lying in a cut. Meshed faces are not perfectly flat.
    fn cut_thickness(&self) -> f32 {
        self.tolerance * 0.5
    }

    /// None if there is nothing solid in the region.
    fn cell(
        &self,
        mut cuts: Vec<Plane>,
        surface: Vec<Polygon>,
        solid_corners: Vec<Vec3>,
    ) -> Option<Cell> {
        let mut points = solid_corners;
        points.extend(surface.iter().flat_map(|polygon| &polygon.corners));
        let hull = Hull::around(&points, self.tolerance * 0.25)?;
        cuts.retain(|cut| {
            hull.mesh
                .vertices
                .iter()
                .any(|&vertex| cut.height(vertex) > -self.tolerance)
        });
        let mut cell = Cell {
            cuts,
            surface,
            hull,
            concavity: 0.0,
            covered: Vec::new(),
        };
        let samples = sample_by_area(&cell.surface);
        self.find_covered(&mut cell, samples);
        if cell.covered.is_empty() {
            let all = cell
                .surface
                .iter()
                .map(|polygon| Patch::of(polygon, polygon.area()))
                .collect();
            self.find_covered(&mut cell, all);
        }
        // No normal points at a hole in a flat sheet, but the hull's own faces span it.
        for face in &cell.hull.triangles {
            cell.concavity = cell
                .concavity
                .max(self.shape.distance(face.center()).distance);
        }
        Some(cell)
    }

    /// The points where three cuts meet that are corners of the region, and have solid next to them in it.
    fn solid_corners(&self, cuts: &[Plane]) -> Vec<Vec3> {
        let mut corners = Vec::new();
        for (i, a) in cuts.iter().enumerate() {
            for (j, b) in cuts[..i].iter().enumerate() {
                for c in &cuts[..j] {
                    corners.extend(self.solid_corner([a, b, c], cuts));
                }
            }
        }
        corners
    }

    fn solid_corner(&self, [a, b, c]: [&Plane; 3], cuts: &[Plane]) -> Option<Vec3> {
        let normals = Mat3::from_cols(a.normal, b.normal, c.normal).transpose();
        if normals.determinant().abs() < MIN_CORNER_DETERMINANT {
            return None;
        }
        let solve = normals.inverse();
        let corner = solve * Vec3::new(a.offset, b.offset, c.offset);
        // A cut may run along the surface, so the corner itself does not tell on which side the solid is.
        let inward =
            (solve * Vec3::splat(-self.cut_thickness())).clamp_length_max(self.tolerance * 4.0);
        let is_in_region = cuts
            .iter()
            .all(|cut| cut.height(corner) < self.cut_thickness());
        (is_in_region && self.shape.distance(corner + inward).distance < 0.0).then_some(corner)
    }

    /// Casts a ray along the normal of each of `patches`, and measures the air that it crosses inside the hull.
    fn find_covered(&self, cell: &mut Cell, patches: Vec<Patch>) {
        // A mesh may be a sheet, with air on both sides.
        let sides: &[f32] = if matches!(self.shape, Shape::Mesh(_)) {
            &[1.0, -1.0]
        } else {
            &[1.0]
        };
        for Patch {
            center,
            normal,
            area,
        } in patches
        {
            for normal in sides.iter().map(|&side| normal * side) {
                let depth = cell.hull.exit_distance(center, normal);
                if depth <= self.tolerance {
                    continue;
                }
                // A ray may cross a hole and enter the solid again, so it is sampled near its start too.
                let samples = [depth.min(self.tolerance * 1.5), depth * 0.5, depth];
                let air =
                    samples.map(|along| self.shape.distance(center + normal * along).distance);
                let air = air.into_iter().fold(0.0, f32::max);
                if air > self.tolerance {
                    cell.concavity = cell.concavity.max(air);
                    cell.covered.push(Patch {
                        center,
                        normal,
                        area,
                    });
                }
            }
        }
    }

    /// The best plane that leaves some of the hull on each side.
    fn choose_cut(&self, cell: &Cell) -> Option<Plane> {
        let divides = |cut: &Plane| {
            let reaches = |cut: Plane| {
                cell.hull
                    .mesh
                    .vertices
                    .iter()
                    .any(|&vertex| cut.height(vertex) > self.tolerance * 0.5)
            };
            reaches(*cut) && reaches(cut.flipped())
        };
        let face = self.dominant_face(&cell.covered);
        // A sheet on the outside of the hull has nothing behind it, so the cut must pass just in front of it.
        let before_sheet = face.map(|face| Plane {
            offset: face.offset + self.tolerance * 0.75,
            ..face
        });
        face.filter(divides)
            .or(before_sheet.filter(divides))
            .or_else(|| across_curve(&cell.covered).filter(divides))
            .or_else(|| across_length(&cell.hull).filter(divides))
    }

    /// The plane of a flat face that makes up much of what is covered. One cut there removes a whole crease.
    fn dominant_face(&self, covered: &[Patch]) -> Option<Plane> {
        let mut largest = covered.to_vec();
        largest.sort_by(|a, b| b.area.total_cmp(&a.area));
        let coplanar_area = |face: &Patch| {
            let plane = Plane::through(face.center, face.normal);
            let coplanar = covered.iter().filter(|patch| {
                patch.normal.dot(plane.normal) > FLAT_COSINE
                    && plane.height(patch.center).abs() < self.cut_thickness()
            });
            (coplanar.map(|patch| patch.area).sum::<f32>(), plane)
        };
        let (area, plane) = largest
            .iter()
            .take(FACE_CANDIDATES)
            .map(coplanar_area)
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let total: f32 = covered.iter().map(|patch| patch.area).sum();
        (area >= total * DOMINANT_SHARE).then_some(plane)
    }

    /// The way out of the solid at `polygon`. Meshing folds some slivers over, so their own normals are not trusted.
    fn outward(&self, polygon: &Polygon) -> Vec3 {
        match self.shape {
            Shape::Mesh(_) => polygon.normal,
            shape => shape.distance(polygon.center()).normal,
        }
    }

    /// The part of `cell` that is behind `cut`.
    fn behind(&self, cell: &Cell, cut: &Plane) -> Option<Cell> {
        let clip = |polygon: &Polygon| {
            let reaches = |cut: Plane| {
                polygon
                    .corners
                    .iter()
                    .any(|&corner| cut.height(corner) > self.cut_thickness())
            };
            match (reaches(cut.flipped()), reaches(*cut)) {
                (true, true) => polygon.behind(cut),
                (true, false) => Some(polygon.clone()),
                (false, true) => None,
                // A polygon in the cut belongs with the solid that it bounds.
                (false, false) => {
                    (self.outward(polygon).dot(cut.normal) > 0.5).then(|| polygon.clone())
                }
            }
        };
        let cuts = Vec::from_iter(cell.cuts.iter().copied().chain([*cut]));
        let mut corners = self.solid_corners(&cuts);
        corners.retain(|&corner| cell.hull.height(corner) < self.tolerance);
        self.cell(
            cuts,
            cell.surface.iter().filter_map(clip).collect(),
            corners,
        )
    }
}

/// About [`FIRST_SAMPLES`] polygons, spread evenly by area, each with the area that it stands for.
/// Most of a meshed shape's polygons are slivers along its edges, so counting them would miss its faces.
fn sample_by_area(surface: &[Polygon]) -> Vec<Patch> {
    let share = surface.iter().map(Polygon::area).sum::<f32>() / FIRST_SAMPLES;
    let mut samples = Vec::new();
    let mut unsampled = 0.0;
    for polygon in surface {
        unsampled += polygon.area();
        if unsampled >= share {
            let area = (unsampled / share).floor() * share;
            samples.push(Patch::of(polygon, area));
            unsampled -= area;
        }
    }
    samples
}

/// The plane through the middle of a curved hollow, across the direction in which its normals vary most.
fn across_curve(covered: &[Patch]) -> Option<Plane> {
    let area: f32 = covered.iter().map(|patch| patch.area).sum();
    let average = |of: &dyn Fn(&Patch) -> Vec3| {
        covered
            .iter()
            .map(|patch| of(patch) * patch.area)
            .sum::<Vec3>()
            / area
    };
    let mean_normal = average(&|patch| patch.normal);
    let deviations = Vec::from_iter(covered.iter().map(|patch| patch.normal - mean_normal));
    let mut direction = farthest(&deviations, Vec3::length_squared)?;
    // Power iteration on the covariance of the normals.
    for _ in 0..POWER_ITERATIONS {
        let stretched = average(&|patch| {
            (patch.normal - mean_normal) * (patch.normal - mean_normal).dot(direction)
        });
        direction = stretched.try_normalize()?;
    }
    Some(Plane::through(average(&|patch| patch.center), direction))
}

/// The plane that halves the hull's longest dimension.
fn across_length(hull: &Hull) -> Option<Plane> {
    let middle = mean(&hull.mesh.vertices);
    let first = farthest(&hull.mesh.vertices, |vertex| {
        vertex.distance_squared(middle)
    })?;
    let second = farthest(&hull.mesh.vertices, |vertex| vertex.distance_squared(first))?;
    Some(Plane::through(
        first.midpoint(second),
        (first - second).try_normalize()?,
    ))
}
