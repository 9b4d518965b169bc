//! Ground that has no end and no primitive, as tiles of triangles that are made where bodies are.

use std::collections::BTreeMap;
use std::sync::Arc;

use anydown::glam::{IVec3, Vec3};
use anydown::shape::{Combined, Operation, Part};
use anydown::space::Aabb;
use anydown::{Pose, Shape, Solid};

use crate::polygon::{Plane, Polygon, Triangles};

/// Metres along each side of a tile.
const TILE_SIZE: f32 = 32.0;
/// Tile corners are shifted by this part of a tile, off the round coordinates at which faces tend to lie.
const GRID_SHIFT: f32 = 0.4871;
/// A tile is made when a body comes within this many metres of it,
const MAKE_MARGIN: f32 = 2.0;
/// and dropped when none is within this many.
const KEEP_MARGIN: f32 = TILE_SIZE;
/// A body gets tiles no farther than this many metres from its centre, however large or fast it is.
const MAX_REACH: f32 = TILE_SIZE * 4.0;
/// Samples along each side of a tile that decide whether the ground in it is flat.
const FLATNESS_SAMPLES: i32 = 5;
/// Metres by which they may differ from a plane.
const FLATNESS: f32 = 0.005;
/// A tile is meshed in a box this many metres larger all round, whose own walls are then clipped away.
const MESHING_MARGIN: f32 = 1.0;

/// Names a cube of an [`EndlessGround`], by its place in the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile([i32; 3]);

impl Tile {
    fn center(self) -> Vec3 {
        (IVec3::from(self.0).as_vec3() + 0.5 - GRID_SHIFT) * TILE_SIZE
    }

    /// Each tile within `reach` metres of `point` on every axis.
    fn near(point: Vec3, reach: f32) -> impl Iterator<Item = Self> {
        let [low, high] = [-reach, reach]
            .map(|side| ((point + side) / TILE_SIZE + GRID_SHIFT).floor().as_ivec3());
        (low.x..=high.x).flat_map(move |x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| Self([x, y, z])))
        })
    }

    fn is_near(self, point: Vec3, reach: f32) -> bool {
        (point - self.center()).abs().max_element() <= reach + TILE_SIZE * 0.5
    }
}

/// What to do to an engine's colliders after [`EndlessGround::follow`].
#[derive(Debug, Default)]
pub struct TileChanges {
    /// Each new tile, with the position of its triangles' origin in the ground's frame.
    pub added: Vec<(Tile, Vec3, Triangles)>,
    /// The tiles that no body is near any more.
    pub removed: Vec<Tile>,
}

/// An endless cut, blend or shell. It is drawn only so far, but bodies rest on it anywhere.
#[derive(Clone, Debug)]
pub struct EndlessGround {
    shape: Shape,
    /// A box round each part that has an end, with that part's pose. The drawn triangles cover these.
    details: Vec<(Pose, Aabb)>,
    drawn: Arc<Triangles>,
    /// Whether each tile that has been looked at holds any surface.
    tiles: BTreeMap<Tile, bool>,
}

impl EndlessGround {
    /// The ground of `piece` in its own frame; none if it has an end, or is a plain plane, which an engine has itself.
    pub fn new(piece: &Solid) -> Option<Self> {
        let is_plane = matches!(piece.shape, Shape::Plane) && piece.shell.is_none();
        if is_plane || piece.shape.bounds().is_finite() {
            return None;
        }
        let mut details = Vec::new();
        list_details(
            &piece.shape,
            Pose::IDENTITY,
            piece.shell.unwrap_or(0.0),
            &mut details,
        );
        let shape = piece.shell.map_or_else(
            || piece.shape.clone(),
            |thickness| shell(piece.shape.clone(), thickness),
        );
        Some(Self {
            shape,
            details,
            drawn: Arc::new(Triangles::of(piece)),
            tiles: BTreeMap::new(),
        })
    }

    /// Makes the tiles that `bodies` need, and drops those that they have left.
    /// Each body is a point in the ground's frame, and the metres from it that the body may reach in this step.
    pub fn follow(&mut self, bodies: &[(Vec3, f32)]) -> TileChanges {
        let mut changes = TileChanges::default();
        let bodies = bodies
            .iter()
            .filter(|(point, reach)| point.is_finite() && reach.is_finite());
        self.tiles.retain(|&tile, &mut has_surface| {
            let is_kept = bodies
                .clone()
                .any(|&(point, reach)| tile.is_near(point, reach.min(MAX_REACH) + KEEP_MARGIN));
            if has_surface && !is_kept {
                changes.removed.push(tile);
            }
            is_kept
        });
        for &(point, reach) in bodies {
            let reach = reach.min(MAX_REACH) + MAKE_MARGIN;
            if self.shape.distance(point).distance.abs() > reach {
                continue;
            }
            for tile in Tile::near(point, reach) {
                if self.tiles.contains_key(&tile) {
                    continue;
                }
                let triangles = self.mesh(tile.center());
                self.tiles.insert(tile, !triangles.indices.is_empty());
                if !triangles.indices.is_empty() {
                    changes.added.push((tile, tile.center(), triangles));
                }
            }
        }
        changes
    }

    /// The surface in the tile round `center`, measured from there.
    fn mesh(&self, center: Vec3) -> Triangles {
        let tile_radius = Vec3::splat(TILE_SIZE * 0.5).length();
        let has_detail = self
            .details
            .iter()
            .any(|(pose, bounds)| bounds.distance(pose.to_local(center)) < tile_radius);
        let surface: Vec<Polygon> = if self.shape.distance(center).distance.abs() > tile_radius {
            Vec::new()
        } else if has_detail {
            let from_center = |mut polygon: Polygon| {
                polygon
                    .corners
                    .iter_mut()
                    .for_each(|corner| *corner -= center);
                polygon
            };
            self.drawn.polygons().map(from_center).collect()
        } else {
            self.flat_surface(center)
                .map_or_else(|| self.contour(center), |square| vec![square])
        };
        let walls = Vec3::AXES.map(|axis| {
            [axis, -axis].map(|normal| Plane {
                normal,
                offset: TILE_SIZE * 0.5,
            })
        });
        let mut triangles = Triangles::default();
        for polygon in surface {
            if let Some(inside) = walls
                .as_flattened()
                .iter()
                .try_fold(polygon, |polygon, wall| polygon.behind(wall))
            {
                triangles.add(&inside);
            }
        }
        triangles
    }

    /// A square that spans the tile, if the distance function there is that of one plane.
    fn flat_surface(&self, center: Vec3) -> Option<Polygon> {
        let middle = self.shape.distance(center);
        let plane = Plane {
            normal: middle.normal,
            offset: -middle.distance,
        };
        let allowed = FLATNESS + center.abs().max_element() * f32::EPSILON * 8.0;
        for index in 0..FLATNESS_SAMPLES.pow(3) {
            let steps = IVec3::new(
                index,
                index / FLATNESS_SAMPLES,
                index / FLATNESS_SAMPLES.pow(2),
            ) % FLATNESS_SAMPLES;
            let offset = (steps.as_vec3() / (FLATNESS_SAMPLES - 1) as f32 - 0.5) * TILE_SIZE;
            if (self.shape.distance(center + offset).distance - plane.height(offset)).abs()
                > allowed
            {
                return None;
            }
        }
        let u = plane.normal.any_orthonormal_vector() * TILE_SIZE;
        let v = plane.normal.cross(u);
        let corners =
            [u + v, v - u, -u - v, u - v].map(|corner| plane.normal * plane.offset + corner);
        Some(Polygon {
            corners: corners.to_vec(),
            normal: plane.normal,
        })
    }

    /// Meshes the part of the shape that is in a box round `center`.
    fn contour(&self, center: Vec3) -> Vec<Polygon> {
        let window = Part::new(
            Shape::cuboid([TILE_SIZE + MESHING_MARGIN * 2.0; 3]),
            Pose::IDENTITY,
        );
        let ground = Part::new(self.shape.clone(), Pose::at(-center));
        let Ok(part) = Combined::new(Operation::Intersect, [window, ground], 0.0) else {
            return Vec::new();
        };
        Triangles::of(&Solid::new(part)).polygons().collect()
    }
}

/// The wall of `thickness` metres that lies round `shape`.
fn shell(shape: Shape, thickness: f32) -> Shape {
    if matches!(shape, Shape::Plane) {
        let faces = [
            Part::new(Shape::Plane, Pose::at(Vec3::Y * thickness)),
            Part::new(shape.clone(), Pose::IDENTITY),
        ];
        if let Ok(slab) = Combined::new(Operation::Subtract, faces, 0.0) {
            return slab.into();
        }
    }
    let everywhere = Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY);
    Shape::from_fn(everywhere, move |point| {
        (shape.distance(point).distance - thickness * 0.5).abs() - thickness * 0.5
    })
}

/// Adds a box round each part of `shape` that has an end, `margin` metres larger.
fn list_details(shape: &Shape, pose: Pose, margin: f32, details: &mut Vec<(Pose, Aabb)>) {
    let bounds = shape.bounds();
    if bounds.is_finite() {
        details.push((pose, Aabb::new(bounds.min - margin, bounds.max + margin)));
    } else if let Shape::Combined(whole) = shape {
        for part in whole.parts() {
            list_details(
                &part.shape,
                pose.then(&part.pose),
                margin + whole.smooth(),
                details,
            );
        }
    }
}
