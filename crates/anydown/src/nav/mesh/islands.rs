//! Which polygons lead to which, so that a goal that cannot be reached needs no search.
//!
//! A *region* is a connected part of one tile. An *island* is a set of regions that are joined by
//! portals, links or the air, in either direction. Regions are few, so islands are cheap to find
//! again after a change.

use super::{MeshTile, NavMesh, PolygonId};
use crate::nav::air::Air;
use crate::nav::geometry::UnionFind;

/// A way from a region of a tile to another region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Exit {
    from: u16,
    to: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Region {
        tile: u16,
        region: u16,
    },
    /// A part of the air, by one of its voxels.
    Air(u32),
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct Islands {
    /// The index of each tile's first region, and then that of the first part of the air.
    first_regions: Vec<u32>,
    labels: Vec<u32>,
}

/// The regions that can be reached from somewhere.
pub(in crate::nav) struct Reach<'a> {
    mesh: &'a NavMesh,
    islands: &'a Islands,
    is_reached: Vec<bool>,
}

impl MeshTile {
    /// Numbers the regions, and returns whether any polygon's number has changed.
    pub(super) fn find_regions(&mut self, own_index: u16) -> bool {
        let mut sets = UnionFind::new(self.polygons.len());
        for (index, polygon) in self.iter() {
            for portal in polygon
                .portals
                .iter()
                .filter(|portal| portal.to.tile == own_index)
            {
                sets.join(usize::from(index), usize::from(portal.to.index));
            }
        }
        self.region_count = 0;
        let mut has_changed = false;
        for (polygon, label) in self.polygons.iter_mut().zip(sets.labels()) {
            has_changed |= std::mem::replace(&mut polygon.region, label as u16) != label as u16;
            self.region_count = self.region_count.max(polygon.region + 1);
        }
        has_changed
    }
}

impl NavMesh {
    /// Lists the exits of a tile again, after it or anything that it leads to has changed.
    pub(in crate::nav) fn update_exits(&mut self, index: usize, air: Option<&Air>) {
        let tile = &self.tiles[index];
        let region_of = |id: PolygonId| Target::Region {
            tile: id.tile,
            region: self.polygon(id).region,
        };
        let mut exits = Vec::new();
        for (_, polygon) in tile.iter() {
            let outward = polygon
                .portals
                .iter()
                .filter(|portal| usize::from(portal.to.tile) != index);
            exits.extend(outward.map(|portal| Exit {
                from: polygon.region,
                to: region_of(portal.to),
            }));
        }
        for link in &tile.links {
            exits.push(Exit {
                from: self.polygon(link.from.polygon).region,
                to: region_of(link.to.polygon),
            });
        }
        if let Some(air) = air {
            for takeoff in &tile.takeoffs {
                let from = tile.polygon(takeoff.polygon).region;
                exits.push(Exit {
                    from,
                    to: Target::Air(air.part_of(takeoff.voxel)),
                });
            }
        }
        exits.sort_unstable();
        exits.dedup();
        exits.shrink_to_fit();
        self.tiles[index].exits = exits;
    }

    pub(in crate::nav) fn islands(&self, air: Option<&Air>) -> &Islands {
        self.islands.get_or_init(|| Islands::new(self, air))
    }
}

impl Islands {
    fn new(mesh: &NavMesh, air: Option<&Air>) -> Self {
        let mut first_regions = vec![0];
        for tile in &mesh.tiles {
            first_regions
                .push(first_regions[first_regions.len() - 1] + u32::from(tile.region_count));
        }
        let mut islands = Self {
            first_regions,
            labels: Vec::new(),
        };
        let first_air = islands.index(Target::Air(0));
        let mut sets = UnionFind::new(first_air + air.map_or(0, Air::part_count));
        for (tile, &first) in mesh.tiles.iter().zip(&islands.first_regions) {
            for exit in &tile.exits {
                sets.join(
                    first as usize + usize::from(exit.from),
                    islands.index(exit.to),
                );
            }
        }
        for &[a, b] in air.into_iter().flat_map(Air::joined_parts) {
            sets.join(first_air + a as usize, first_air + b as usize);
        }
        islands.labels = sets.labels();
        islands
    }

    fn index(&self, target: Target) -> usize {
        match target {
            Target::Region { tile, region } => {
                self.first_regions[usize::from(tile)] as usize + usize::from(region)
            }
            Target::Air(part) => (self.first_regions[self.first_regions.len() - 1] + part) as usize,
        }
    }

    fn polygon_index(&self, mesh: &NavMesh, id: PolygonId) -> usize {
        self.index(Target::Region {
            tile: id.tile,
            region: mesh.polygon(id).region,
        })
    }

    pub(in crate::nav) fn of_polygon(&self, mesh: &NavMesh, id: PolygonId) -> u32 {
        self.labels[self.polygon_index(mesh, id)]
    }

    pub(in crate::nav) fn of_air(&self, part: u32) -> u32 {
        self.labels[self.index(Target::Air(part))]
    }

    /// Returns the regions that can be reached from `start` by portals and links, in their own directions.
    pub(in crate::nav) fn flood<'a>(&'a self, mesh: &'a NavMesh, start: PolygonId) -> Reach<'a> {
        let mut is_reached = vec![false; self.labels.len()];
        let mut open = vec![Target::Region {
            tile: start.tile,
            region: mesh.polygon(start).region,
        }];
        while let Some(target) = open.pop() {
            if let Target::Region { tile, region } = target
                && !std::mem::replace(&mut is_reached[self.index(target)], true)
            {
                let exits = &mesh.tiles[usize::from(tile)].exits;
                let first = exits.partition_point(|exit| exit.from < region);
                open.extend(
                    exits[first..]
                        .iter()
                        .take_while(|exit| exit.from == region)
                        .map(|exit| exit.to),
                );
            }
        }
        Reach {
            mesh,
            islands: self,
            is_reached,
        }
    }

    /// Returns every region of these islands.
    pub(in crate::nav) fn whole<'a>(&'a self, mesh: &'a NavMesh, islands: &[u32]) -> Reach<'a> {
        let is_reached = self
            .labels
            .iter()
            .map(|label| islands.contains(label))
            .collect();
        Reach {
            mesh,
            islands: self,
            is_reached,
        }
    }
}

impl Reach<'_> {
    pub(in crate::nav) fn contains(&self, id: PolygonId) -> bool {
        self.is_reached[self.islands.polygon_index(self.mesh, id)]
    }
}
