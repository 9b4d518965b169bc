//! Runs the stages of a mesh's build on the tiles that need them. Each stage is shared among threads,
//! and reads only what earlier stages wrote, so the result is the same on any number of them.

use rayon::prelude::*;

use super::build::{Rebuilt, build_polygons, build_portals, portal_reach};
use super::{MeshTile, NavMesh};
use crate::nav::Agent;
use crate::nav::air::{Air, update_landings};
use crate::nav::links::Origin;
use crate::nav::probe::Probe;
use crate::nav::survey::{Change, WORLD};
use crate::nav::zones::Zones;
use crate::space::Aabb;

/// What a mesh is brought up to date with.
pub(in crate::nav) struct Update<'a> {
    pub(in crate::nav) probe: Probe<'a>,
    pub(in crate::nav) zones: &'a Zones<'a>,
    pub(in crate::nav) agent: &'a Agent,
    /// The air, if the agent steers through it.
    pub(in crate::nav) air: Option<&'a Air>,
    pub(in crate::nav) changes: &'a [Change],
    /// The voxels that those changes have touched.
    pub(in crate::nav) voxels: &'a [u32],
}

/// A set of tiles.
pub(super) struct TileSet(pub(super) Vec<bool>);

impl TileSet {
    fn indices(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&index| self.0[index]).collect()
    }

    pub(super) fn has(&self, tile: u16) -> bool {
        self.0[usize::from(tile)]
    }
}

impl NavMesh {
    /// Rebuilds every tile that a change can reach, and returns their indices.
    pub(in crate::nav) fn update(&mut self, update: &Update<'_>) -> Vec<usize> {
        let probe = &update.probe;
        let tiles = &probe.survey.tiles;
        let new_tiles = tiles[self.tiles.len()..].iter().map(|tile| MeshTile {
            frame: tile.frame,
            ..MeshTile::default()
        });
        self.tiles.extend(new_tiles);
        let stale = self.stale_tiles(update);
        let rebuilt = stale.indices();
        let had_rides = self.tiles.iter().flat_map(|tile| &tile.links).any(|link| {
            link.origin == Origin::Ride
                && (stale.has(link.from.polygon.tile) || stale.has(link.to.polygon.tile))
        });

        let dimensions = self.dimensions;
        let mut voxels = update.voxels.to_vec();
        for &index in &rebuilt {
            voxels.extend(
                self.tiles[index]
                    .takeoffs
                    .iter()
                    .map(|takeoff| takeoff.voxel),
            );
        }
        let rejoined = self.update_polygons(update, &rebuilt);
        let mut has_new_exits = self.update_portals(probe, &rejoined, &stale);
        self.update_found_links(update, &stale, &mut has_new_exits);
        self.update_other_links(update, had_rides, &mut has_new_exits);
        if let Some(air) = update.air {
            if rebuilt.len() == self.tiles.len() {
                voxels = (0..air.voxels.len() as u32).collect();
            } else {
                let in_world = rebuilt
                    .iter()
                    .map(|&index| &self.tiles[index])
                    .filter(|tile| tile.frame == WORLD);
                voxels.extend(
                    in_world
                        .flat_map(|tile| air.leaves_landing_in(&tile.portal_reach(&dimensions))),
                );
            }
            for tile in update_landings(probe, update.zones, air, self, voxels) {
                has_new_exits.0[tile] = true;
            }
        }
        for index in has_new_exits.indices() {
            self.update_exits(index, update.air);
        }
        self.islands.take();
        rebuilt
    }

    /// Returns the region of its frame in which a change can alter polygons.
    fn reach_of(&self, change: &Change) -> Aabb {
        // The second radius is for the ledges that come and go with the ground beyond them.
        change
            .region
            .grown(self.dimensions.standing_height + self.dimensions.radius * 2.0)
    }

    /// Builds the polygons of these tiles. Returns, for each tile that may have a portal into one of
    /// them, the region in which its portals must be found again.
    fn update_polygons(&mut self, update: &Update<'_>, indices: &[usize]) -> Vec<Option<Aabb>> {
        let dimensions = self.dimensions;
        let build = |&index: &usize| {
            let old = &self.tiles[index];
            let cell = update.probe.survey.tiles[index].cell();
            let in_frame = update
                .changes
                .iter()
                .filter(|change| change.frame == old.frame);
            let changed = Vec::from_iter(
                in_frame
                    .map(|change| self.reach_of(change))
                    .filter(|region| region.overlaps(&cell)),
            );
            build_polygons(
                &update.probe,
                update.zones,
                &dimensions,
                index,
                old,
                &changed,
            )
        };
        let built: Vec<Rebuilt> = indices.par_iter().map(build).collect();

        let mut replaced = Vec::new();
        for (
            &index,
            Rebuilt {
                tile,
                new_indices,
                changed,
            },
        ) in indices.iter().zip(built)
        {
            let old = std::mem::replace(&mut self.tiles[index], tile);
            let border = old
                .portal_reach(&dimensions)
                .join(&self.tiles[index].portal_reach(&dimensions));
            self.tiles[index].links = old.links;
            replaced.push((
                index,
                new_indices,
                border,
                changed.grown(portal_reach(&dimensions)),
            ));
        }
        let mut rejoined = vec![None; self.tiles.len()];
        for (index, new_indices, border, changed) in replaced {
            let frame = update.probe.survey.frame(self.tiles[index].frame);
            rejoined[index].get_or_insert(Aabb::EMPTY);
            frame.visit_tiles(&border.grown(dimensions.standing_height * 2.0), |other| {
                let tile = &mut self.tiles[other];
                if tile.bounds().overlaps(&border) {
                    tile.renumber_portals(index as u16, &new_indices);
                    let region = rejoined[other].get_or_insert(Aabb::EMPTY);
                    if tile.bounds().overlaps(&changed) {
                        *region = region.join(&changed);
                    }
                }
            });
        }
        rejoined
    }

    /// Finds the portals in each tile's region again, and returns the tiles whose exits may have changed.
    fn update_portals(
        &mut self,
        probe: &Probe<'_>,
        regions: &[Option<Aabb>],
        stale: &TileSet,
    ) -> TileSet {
        let mut has_new_exits = TileSet(regions.iter().map(Option::is_some).collect());
        let build = |(index, region): (usize, &Option<Aabb>)| {
            let region = region.filter(|region| region.is_finite() || stale.0[index])?;
            Some((index, build_portals(probe, self, index, &region)))
        };
        let portals: Vec<_> = regions.par_iter().enumerate().filter_map(build).collect();
        for (index, portals) in portals {
            // The exits of any tile may name a region that has been renumbered.
            if self.tiles[index].set_portals(index, &self.dimensions, portals) && !stale.0[index] {
                has_new_exits.0.fill(true);
            }
        }
        has_new_exits
    }

    fn stale_tiles(&self, update: &Update<'_>) -> TileSet {
        let survey = update.probe.survey;
        let mut stale = TileSet(vec![false; self.tiles.len()]);
        for change in update.changes {
            let region = self.reach_of(change);
            survey.frame(change.frame).visit_tiles(&region, |index| {
                stale.0[index] = stale.0[index]
                    || !region.is_finite()
                    || self.tiles[index].bounds().overlaps(&region)
                    || survey.tiles[index]
                        .faces
                        .iter()
                        .any(|(face, _)| face.bounds.overlaps(&region));
            });
        }
        stale
    }
}
