//! Runs the stages of a mesh's build on the tiles that need them. Each stage is shared among threads,
//! and reads only what earlier stages wrote, so the result is the same on any number of them.

use rayon::prelude::*;

use super::build::{build_polygons, build_portals};
use super::{MeshTile, NavMesh};
use crate::nav::Agent;
use crate::nav::air::{Air, update_landings};
use crate::nav::links::{Link, Origin, find_links, link_reach, placed_links, ride_links};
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
struct TileSet(Vec<bool>);

impl TileSet {
    fn indices(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&index| self.0[index]).collect()
    }

    fn has(&self, tile: u16) -> bool {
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
        let built: Vec<MeshTile> = rebuilt
            .par_iter()
            .map(|&index| build_polygons(probe, update.zones, &dimensions, index))
            .collect();
        let mut rejoined = Vec::from_iter(
            stale
                .0
                .iter()
                .map(|&is_stale| is_stale.then_some(Aabb::EVERYWHERE)),
        );
        let mut voxels = update.voxels.to_vec();
        for (&index, tile) in rebuilt.iter().zip(built) {
            let region = self.tiles[index]
                .portal_reach(&dimensions)
                .join(&tile.portal_reach(&dimensions));
            let old = std::mem::replace(&mut self.tiles[index], tile);
            voxels.extend(old.takeoffs.iter().map(|takeoff| takeoff.voxel));
            probe.survey.frame(old.frame).visit_tiles(
                &region.grown(dimensions.standing_height),
                |other| {
                    if self.tiles[other].bounds().overlaps(&region) {
                        rejoined[other] =
                            Some(rejoined[other].map_or(region, |earlier| earlier.join(&region)));
                    }
                },
            );
        }

        let mut has_new_exits = TileSet(rejoined.iter().map(Option::is_some).collect());
        let indices = has_new_exits.indices();
        let portals: Vec<_> = indices
            .par_iter()
            .map(|&index| {
                build_portals(probe, self, index, &rejoined[index].unwrap_or(Aabb::EMPTY))
            })
            .collect();
        for (index, portals) in indices.into_iter().zip(portals) {
            // The exits of any tile may name a region that has been renumbered.
            if self.tiles[index].set_portals(index, &dimensions, portals) && !stale.0[index] {
                has_new_exits.0.fill(true);
            }
        }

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

    fn stale_tiles(&self, update: &Update<'_>) -> TileSet {
        let survey = update.probe.survey;
        let mut stale = TileSet(vec![false; self.tiles.len()]);
        for change in update.changes {
            let region = change
                .region
                .grown(self.dimensions.standing_height + self.dimensions.radius);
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

    /// Finds the links of the stale tiles, and those of other tiles that start near a change.
    fn update_found_links(&mut self, update: &Update<'_>, stale: &TileSet, touched: &mut TileSet) {
        let reach = link_reach(update.agent);
        let region_of = |index: usize| {
            let tile = &self.tiles[index];
            let near = update
                .changes
                .iter()
                .filter(|change| change.frame == tile.frame)
                .map(|change| change.region.grown(reach));
            if stale.0[index] {
                return Some(Aabb::EVERYWHERE);
            }
            near.filter(|region| region.overlaps(&tile.bounds()))
                .reduce(|a, b| a.join(&b))
        };
        let regions = Vec::from_iter(
            (0..self.tiles.len()).filter_map(|index| Some((index, region_of(index)?))),
        );
        let found: Vec<Vec<Link>> = regions
            .par_iter()
            .map(|(index, region)| {
                find_links(
                    &update.probe,
                    update.zones,
                    self,
                    update.agent,
                    *index,
                    region,
                )
            })
            .collect();

        for index in (0..self.tiles.len()).filter(|&index| !stale.0[index]) {
            let mut links = std::mem::take(&mut self.tiles[index].links);
            let frame = self.tiles[index].frame;
            links.retain_mut(|link| {
                if link.origin != Origin::Found {
                    return true;
                }
                let path = Aabb::around([link.from.point, link.to.point]).grown(reach);
                if update
                    .changes
                    .iter()
                    .any(|change| change.frame == frame && change.region.overlaps(&path))
                {
                    link.doubt();
                }
                if !stale.has(link.to.polygon.tile) {
                    return true;
                }
                touched.0[index] = true;
                let landing = self.nearest(
                    update.probe.survey,
                    frame,
                    link.to.point,
                    self.dimensions.radius,
                    |_, _| true,
                );
                landing
                    .map(|(landing, _)| link.to.polygon = landing.polygon)
                    .is_some()
            });
            self.tiles[index].links = links;
        }
        for ((index, region), found) in regions.into_iter().zip(found) {
            let links = &mut self.tiles[index].links;
            links.retain(|link| {
                link.origin != Origin::Found || region.distance_squared(link.from.point) > 0.0
            });
            links.extend(found);
            links.sort_by_key(|link| link.from.polygon);
            links.shrink_to_fit();
            touched.0[index] = true;
        }
    }

    /// Finds the scene's own links again, and the rides if a change may have touched any.
    fn update_other_links(&mut self, update: &Update<'_>, had_rides: bool, touched: &mut TileSet) {
        let probe = &update.probe;
        let passes = |change: &Change| {
            probe.survey.frames.iter().any(|frame| {
                let sweep = frame
                    .placement(probe.level)
                    .zip(frame.bounds)
                    .map(|(placement, bounds)| placement.sweep(&bounds));
                sweep.is_some_and(|sweep| {
                    change.frame != WORLD
                        || sweep
                            .grown(self.dimensions.standing_height)
                            .overlaps(&change.region)
                })
            })
        };
        let finds_rides = had_rides || update.changes.iter().any(passes);
        let mut links = placed_links(probe, self, update.agent);
        if finds_rides {
            links.extend(ride_links(probe, self, update.agent));
        }
        let stays = |link: &Link| {
            link.origin == Origin::Found || (link.origin == Origin::Ride && !finds_rides)
        };
        for (index, tile) in self.tiles.iter_mut().enumerate() {
            let count = tile.links.len();
            tile.links.retain(stays);
            touched.0[index] |= tile.links.len() != count;
        }
        for link in links {
            let index = usize::from(link.from.polygon.tile);
            let own = &mut self.tiles[index].links;
            own.insert(
                own.partition_point(|other| other.from.polygon <= link.from.polygon),
                link,
            );
            touched.0[index] = true;
        }
    }
}
