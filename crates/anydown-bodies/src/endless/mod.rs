//! Streams collision tiles of unbounded ground around the dynamic bodies.
//!
//! Space is divided into a grid of cubic tiles. On each step:
//!
//! 1. Unload the tiles that no body is near.
//! 2. For each body that can reach the surface, [mesh](mesher) the missing tiles around it.

mod mesher;

use std::collections::BTreeMap;

use anydown::glam::{IVec3, Vec3};
use anydown::{Shape, Solid};
use serde::{Deserialize, Serialize};

use self::mesher::TileMesher;
use crate::triangles::Triangles;

/// The side length of a tile, in metres.
const TILE_SIZE: f32 = 32.0;
/// The offset of the grid, as a fraction of a tile. It keeps tile borders off the round coordinates
/// at which faces tend to lie.
const GRID_OFFSET: f32 = 0.4871;
/// A tile is loaded when a body can come within this distance of it, in metres.
const LOAD_MARGIN: f32 = 2.0;
/// A tile is unloaded when no body can come within this distance of it, in metres.
const UNLOAD_MARGIN: f32 = TILE_SIZE;
/// The greatest radius in which a body gets tiles, however large or fast it is, in metres.
const MAX_BODY_RADIUS: f32 = TILE_SIZE * 4.0;

/// The grid coordinates of one cubic tile of an [`EndlessGround`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tile([i32; 3]);

impl Tile {
    fn center(self) -> Vec3 {
        (IVec3::from(self.0).as_vec3() + 0.5 - GRID_OFFSET) * TILE_SIZE
    }

    /// Returns each tile that is within `distance` metres of `point` on every axis.
    fn all_near(point: Vec3, distance: f32) -> impl Iterator<Item = Self> {
        let min = grid_coordinates(point - distance);
        let max = grid_coordinates(point + distance);
        (min.x..=max.x).flat_map(move |x| {
            (min.y..=max.y).flat_map(move |y| (min.z..=max.z).map(move |z| Self([x, y, z])))
        })
    }

    /// Returns whether the tile is within `distance` metres of `point` on every axis.
    fn is_near(self, point: Vec3, distance: f32) -> bool {
        (point - self.center()).abs().max_element() <= distance + TILE_SIZE * 0.5
    }
}

fn grid_coordinates(point: Vec3) -> IVec3 {
    (point / TILE_SIZE + GRID_OFFSET).floor().as_ivec3()
}

/// The colliders to add and to remove after [`EndlessGround::follow`].
#[derive(Debug, Default)]
pub struct TileChanges {
    /// Each new tile, the origin of its triangles in the ground's frame, and its triangles.
    pub added: Vec<(Tile, Vec3, Triangles)>,
    /// The tiles that no body is near any more.
    pub removed: Vec<Tile>,
}

/// An unbounded cut, blend or shell. It is drawn only to a limited distance, but bodies can rest on
/// it anywhere.
#[derive(Clone, Debug)]
pub struct EndlessGround {
    mesher: TileMesher,
    tiles: LoadedTiles,
}

/// The state of an [`EndlessGround`]: each loaded tile, and whether it has any triangles.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LoadedTiles(BTreeMap<Tile, bool>);

impl EndlessGround {
    /// Creates the ground of `piece`, in the piece's frame.
    ///
    /// Returns `None` if the piece needs no tiles, because it is bounded or is a simple plane.
    pub fn new(piece: &Solid) -> Option<Self> {
        let is_plane = matches!(piece.shape, Shape::Plane) && piece.shell.is_none();
        if is_plane || piece.shape.bounds().is_finite() {
            return None;
        }
        Some(Self {
            mesher: TileMesher::new(piece),
            tiles: LoadedTiles::default(),
        })
    }

    /// Loads the tiles that bodies need, and unloads the tiles that they have left.
    ///
    /// Each of `bounding_spheres` is the centre, in the ground's frame, and the radius of the space
    /// that a body can reach in this step. Spheres that are not finite are ignored.
    pub fn follow(&mut self, bounding_spheres: &[(Vec3, f32)]) -> TileChanges {
        let mut tiles = std::mem::take(&mut self.tiles);
        let changes = self.follow_with(&mut tiles, bounding_spheres);
        self.tiles = tiles;
        changes
    }

    /// Does what [`Self::follow`] does, for a caller that keeps the state itself, so as to save it.
    pub fn follow_with(
        &self,
        tiles: &mut LoadedTiles,
        bounding_spheres: &[(Vec3, f32)],
    ) -> TileChanges {
        let spheres = bounding_spheres
            .iter()
            .filter(|(center, radius)| center.is_finite() && radius.is_finite())
            .map(|&(center, radius)| (center, radius.min(MAX_BODY_RADIUS)));
        let mut changes = TileChanges::default();
        tiles.0.retain(|&tile, &mut has_triangles| {
            let is_needed = spheres
                .clone()
                .any(|(center, radius)| tile.is_near(center, radius + UNLOAD_MARGIN));
            if has_triangles && !is_needed {
                changes.removed.push(tile);
            }
            is_needed
        });
        for (center, radius) in spheres {
            self.load_tiles_near(tiles, center, radius + LOAD_MARGIN, &mut changes);
        }
        changes
    }

    fn load_tiles_near(
        &self,
        tiles: &mut LoadedTiles,
        point: Vec3,
        distance: f32,
        changes: &mut TileChanges,
    ) {
        if self.mesher.distance_to_surface(point) > distance {
            return;
        }
        for tile in Tile::all_near(point, distance) {
            if tiles.0.contains_key(&tile) {
                continue;
            }
            let triangles = self.mesher.mesh_tile(tile.center());
            let has_triangles = !triangles.indices.is_empty();
            tiles.0.insert(tile, has_triangles);
            if has_triangles {
                changes.added.push((tile, tile.center(), triangles));
            }
        }
    }
}
