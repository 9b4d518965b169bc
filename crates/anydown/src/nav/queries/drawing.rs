//! The mesh, its links and the air as plain data, for drawing and for export.

use glam::Vec3;

use crate::Level;
use crate::collision::SurfaceId;
use crate::nav::mesh::{Gait, PolygonId};
use crate::nav::probe::Probe;
use crate::nav::zones::area_types;
use crate::nav::{AgentId, Move, Navigation};
use crate::space::Aabb;

/// A polygon of an agent's mesh, in the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshPolygon {
    /// The corners, anticlockwise about `up`. Over uneven ground they are not quite in one plane.
    pub corners: Vec<Vec3>,
    /// The direction in which the agent stands.
    pub up: Vec3,
    /// Whether the field holds the agent there.
    pub is_floor: bool,
    /// How a floor is crossed: [`Move::Walk`], [`Move::Crouch`] or [`Move::Swim`]. For any other
    /// surface it is [`Move::SurfaceRun`].
    pub kind: Move,
    /// The names of the navigation areas that it is in.
    pub areas: Vec<String>,
    /// A number that is the same for polygons that are connected, in either direction.
    pub island: u32,
    /// The parts of its edges beyond which the mesh does not go on.
    pub borders: Vec<[Vec3; 2]>,
    /// The moving solid that it goes with, if any.
    pub mover: Option<SurfaceId>,
}

/// A link between two polygons, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshLink {
    /// The point at which it starts.
    pub from: Vec3,
    /// The point at which it ends.
    pub to: Vec3,
    /// The move by which it is travelled.
    pub kind: Move,
    /// The moving solid that its start goes with, if any.
    pub from_mover: Option<SurfaceId>,
    /// The moving solid that its end goes with, if any.
    pub to_mover: Option<SurfaceId>,
}

impl Navigation {
    /// Calls `visit` with the index of each tile that may reach into a region of the world, and that region in its frame.
    fn visit_tiles_in(
        &self,
        level: &Level,
        region: Aabb,
        time: f64,
        mut visit: impl FnMut(usize, &Aabb),
    ) {
        for frame in &self.survey.frames {
            let local = if region.is_finite() {
                region.placed(&frame.pose(level, time).inverse())
            } else {
                Aabb::EVERYWHERE
            };
            frame.visit_tiles(&local, |tile| visit(tile, &local));
        }
    }

    /// Returns the polygons of an agent's mesh that may reach into `region` at `time`.
    pub fn polygons(
        &self,
        level: &Level,
        agent: AgentId,
        region: Aabb,
        time: f64,
    ) -> Vec<MeshPolygon> {
        let mut polygons = Vec::new();
        let Some((agent, mesh)) = self.agent_and_mesh(agent) else {
            return polygons;
        };
        let islands = mesh.islands(self.air.as_ref().filter(|_| agent.steers()));
        let names = area_types(level);
        self.visit_tiles_in(level, region, time, |tile, local| {
            let pose = self.survey.frame(mesh.tiles[tile].frame).pose(level, time);
            mesh.tiles[tile].visit_near(local, |index| {
                let id = PolygonId {
                    tile: tile as u16,
                    index,
                };
                let polygon = mesh.polygon(id);
                let own_names = (0..)
                    .zip(&names)
                    .filter(|(bit, _): &(u32, _)| polygon.terrain.areas >> bit & 1 == 1);
                let borders = polygon.borders(mesh.dimensions.epsilon() * 2.0, |_| true);
                polygons.push(MeshPolygon {
                    corners: polygon
                        .corners
                        .iter()
                        .map(|&corner| pose.to_world(corner))
                        .collect(),
                    up: pose.rotation * polygon.axis,
                    is_floor: polygon.is_floor(),
                    kind: match polygon.terrain.gait {
                        Gait::Walk => Move::Walk,
                        Gait::Crouch => Move::Crouch,
                        Gait::Swim => Move::Swim,
                        Gait::Cling | Gait::Closed => Move::SurfaceRun,
                    },
                    areas: own_names.map(|(_, &name)| name.to_owned()).collect(),
                    island: islands.of_polygon(mesh, id),
                    mover: self.survey.frame(mesh.tiles[tile].frame).reference,
                    borders: borders
                        .map(|ends| ends.map(|end| pose.to_world(end)))
                        .collect(),
                });
            });
        });
        polygons
    }

    /// Returns the links of an agent that start in `region` at `time`. Some may yet fail when the
    /// controller tries them.
    pub fn links(&self, level: &Level, agent: AgentId, region: Aabb, time: f64) -> Vec<MeshLink> {
        let mut links = Vec::new();
        let Some((_, mesh)) = self.agent_and_mesh(agent) else {
            return links;
        };
        let probe = Probe::new(level, &self.survey, time, mesh.dimensions.blockers);
        self.visit_tiles_in(level, region, time, |tile, local| {
            for link in mesh.tiles[tile]
                .links
                .iter()
                .filter(|link| local.distance(link.from.point) == 0.0)
            {
                links.push(MeshLink {
                    from: mesh.to_world(&probe, &link.from),
                    to: mesh.to_world(&probe, &link.to),
                    kind: link.kind,
                    from_mover: self.survey.frame(mesh.frame_of(&link.from)).reference,
                    to_mover: self.survey.frame(mesh.frame_of(&link.to)).reference,
                });
            }
        });
        links
    }

    /// Returns the box of each voxel of the air that overlaps `region`. There are none until an agent
    /// that steers through the air has been added.
    pub fn voxels(&self, region: Aabb) -> Vec<Aabb> {
        let mut voxels = Vec::new();
        if let Some(air) = &self.air {
            air.visit_open(&region, |_, voxel| voxels.push(voxel.bounds()));
        }
        voxels
    }
}
