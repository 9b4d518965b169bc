//! Navigation data as bytes: a magic word, a format version, a digest of the level, a digest of the
//! rest, and then the graph in postcard's encoding.

use super::Navigation;
use super::graph::{Graph, Id};
use crate::Level;
use crate::invalid::Invalid;
use crate::stored::{self, digest};

const MAGIC: &[u8; 8] = b"ANYDNAV\0";
const FORMAT: u32 = 1;

/// Of where each solid is and how large, to the centimetre.
fn of_level(level: &Level) -> [u8; 8] {
    let solids = level.scene.solids.iter().filter(|solid| solid.collides);
    let points = solids.flat_map(|solid| {
        let (bounds, pose) = (solid.shape.bounds(), solid.placement.at_time(0.0).pose);
        [bounds.min, bounds.max, pose.position, pose.rotation * glam::Vec3::ONE]
    });
    digest(points.flat_map(|point| (point * 100.0).round().as_ivec3().to_array()).flat_map(i32::to_le_bytes))
}

fn is_sound(graph: &Graph) -> bool {
    let has = |id: Id| graph.chunks.get(id.chunk()).is_some_and(|chunk| id.index() < chunk.nodes.len());
    graph.bounds().is_finite()
        && graph.tree.is_sound(|chunk| (chunk as usize) < graph.chunks.len())
        && graph.chunks.iter().all(|chunk| {
            chunk.nodes.len() < 255
                && chunk.nodes.iter().all(|node| (node.point + node.normal + node.up + node.room).is_finite())
                && chunk.voxels.is_sound(|voxel| {
                    usize::from(voxel.first) + usize::from(voxel.count) <= chunk.nodes.len()
                })
                && chunk.edges.iter().all(|edge| usize::from(edge.from) < chunk.nodes.len() && has(edge.to))
        })
}

impl Navigation {
    /// What has been measured of `level`, to be stored. Agents are left out: add them again.
    pub fn to_bytes(&self, level: &Level) -> Vec<u8> {
        stored::write(MAGIC, FORMAT, &of_level(level), &self.graph)
    }

    /// Whether `bytes` begin as navigation data does, of whatever format and for whatever level.
    pub fn is_stored_in(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// If the bytes are damaged, are in a later format, or were made for a level whose solids differ from `level`'s.
    pub fn from_bytes(bytes: &[u8], level: &Level) -> Result<Self, Invalid> {
        let (made_for, mut graph) = stored::read(("navigation", MAGIC, FORMAT), bytes, is_sound)?;
        if made_for != of_level(level) {
            return Err(Invalid::new(
                "navigation",
                "the data was made for a level with other solids",
                "build it again",
            ));
        }
        graph.chunks.iter_mut().for_each(|chunk| chunk.index_edges());
        Ok(Self { graph, atlases: Vec::new(), revision: 0 })
    }
}
