//! Brings the links of a mesh up to date after some of its tiles have been rebuilt.

use rayon::prelude::*;

use super::update::{TileSet, Update};
use super::{NavMesh, PolygonId, PolygonRef};
use crate::nav::links::{Link, Origin, find_links, link_reach, placed_links, ride_links};
use crate::nav::survey::{Change, WORLD};
use crate::space::Aabb;

impl NavMesh {
    /// Finds the links that start near a change again, and attaches the rest to the new polygons.
    pub(super) fn update_found_links(
        &mut self,
        update: &Update<'_>,
        stale: &TileSet,
        touched: &mut TileSet,
    ) {
        let reach = link_reach(update.agent);
        let region_of = |index: usize| {
            let tile = &self.tiles[index];
            let near = update
                .changes
                .iter()
                .filter(|change| change.frame == tile.frame)
                .map(|change| change.region.grown(reach));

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

        for index in 0..self.tiles.len() {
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
                [&mut link.from, &mut link.to].into_iter().all(|end| {
                    if !stale.has(end.polygon.tile) {
                        return true;
                    }
                    touched.0[index] = true;
                    let in_tile = |id: PolygonId, _: &PolygonRef<'_>| id.tile == end.polygon.tile;
                    let nearest = self.nearest(
                        update.probe.survey,
                        frame,
                        end.point,
                        self.dimensions.radius,
                        in_tile,
                    );
                    nearest
                        .map(|(nearest, _)| end.polygon = nearest.polygon)
                        .is_some()
                })
            });
            if stale.0[index] {
                links.sort_by_key(|link| link.from.polygon);
            }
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
    pub(super) fn update_other_links(
        &mut self,
        update: &Update<'_>,
        had_rides: bool,
        touched: &mut TileSet,
    ) {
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
