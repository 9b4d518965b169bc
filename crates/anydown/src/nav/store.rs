//! Serialization of navigation data.
//!
//! The bytes are a magic word, a format version, a hash of the level, a checksum of the rest, and
//! then the graph in postcard's encoding.

use super::Navigation;
use super::fingerprint::fingerprint;
use super::graph::{Graph, Id};
use crate::Level;
use crate::invalid::Invalid;
use crate::stored::{Digest, Kind};

const KIND: Kind<8> = Kind {
    name: "navigation",
    magic: b"ANYDNAV\0",
    format: 2,
};

/// Format 1's digest of a level. It covers only where each solid is and how large, to the centimetre.
fn format_1_digest(level: &Level) -> [u8; 8] {
    let mut digest = Digest::new();
    for solid in level.scene.solids.iter().filter(|solid| solid.collides) {
        let bounds = solid.shape.bounds();
        let pose = solid.placement.at_time(0.0).pose;
        for point in [
            bounds.min,
            bounds.max,
            pose.position,
            pose.rotation * glam::Vec3::ONE,
        ] {
            let centimetres = (point * 100.0).round().as_ivec3();
            digest.write(centimetres.to_array().map(i32::to_le_bytes).as_flattened());
        }
    }
    digest.finish()
}

fn is_sound(graph: &Graph) -> bool {
    let has = |id: Id| {
        graph
            .chunks
            .get(id.chunk())
            .is_some_and(|chunk| id.index() < chunk.nodes.len())
    };
    graph.bounds().is_finite()
        && graph
            .tree
            .is_sound(|chunk| (chunk as usize) < graph.chunks.len())
        && graph.chunks.iter().all(|chunk| {
            chunk.nodes.len() < 255
                && chunk
                    .nodes
                    .iter()
                    .all(|node| (node.point + node.normal + node.up + node.room).is_finite())
                && chunk.voxels.is_sound(|voxel| {
                    usize::from(voxel.first) + usize::from(voxel.count) <= chunk.nodes.len()
                })
                && chunk
                    .edges
                    .iter()
                    .all(|edge| usize::from(edge.from) < chunk.nodes.len() && has(edge.to))
        })
}

impl Navigation {
    /// Serializes the graph, with a hash of `level`. Agents are not stored, so add them again after
    /// loading.
    pub fn to_bytes(&self, level: &Level) -> Vec<u8> {
        KIND.write(fingerprint(level), &self.graph)
    }

    /// Returns whether `bytes` begin as navigation data does, in any format and for any level.
    pub fn is_stored_in(bytes: &[u8]) -> bool {
        bytes.starts_with(KIND.magic)
    }

    /// Returns whether `bytes` are navigation data in the format that [`Self::to_bytes`] writes,
    /// which loads without being rebuilt.
    pub fn is_in_current_format(bytes: &[u8]) -> bool {
        KIND.open(bytes)
            .is_ok_and(|stored| stored.format == KIND.format)
    }

    /// Deserializes what [`Self::to_bytes`] wrote.
    ///
    /// Format 1 does not record enough to show that the level is unchanged, so the graph is rebuilt
    /// for the same bounds, at time zero. Store the result to skip that next time.
    ///
    /// # Errors
    /// Fails if the bytes are damaged, are in a later format, or were made for a level with other
    /// solids or other gravity.
    pub fn from_bytes(bytes: &[u8], level: &Level) -> Result<Self, Invalid> {
        let stored = KIND.open(bytes)?;
        let mut graph = stored.decode(is_sound)?;
        let expected = if stored.format == 1 {
            format_1_digest(level)
        } else {
            fingerprint(level)
        };
        if stored.head != expected {
            let cause = "the data was made for a level with other solids or other gravity";
            return Err(Invalid::new(KIND.name, cause, "build it again"));
        }
        if stored.format == 1 {
            return Self::within(level, graph.bounds(), 0.0);
        }
        graph
            .chunks
            .iter_mut()
            .for_each(|chunk| chunk.index_edges());
        Ok(Self {
            graph,
            atlases: Vec::new(),
            revision: 0,
        })
    }
}
