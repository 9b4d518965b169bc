//! Navigation data as bytes: a magic word, a format version, a digest of the level, a digest of the
//! rest, and then the graph in postcard's encoding.

use super::Navigation;
use super::graph::{Graph, Id};
use crate::Level;
use crate::invalid::Invalid;

const MAGIC: &[u8; 8] = b"ANYDNAV\0";
const FORMAT: u32 = 1;

/// FNV-1a.
fn digest(bytes: impl IntoIterator<Item = u8>) -> [u8; 8] {
    let hash = bytes
        .into_iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    hash.to_le_bytes()
}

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
        let graph = postcard::to_allocvec(&self.graph).expect("every list in the graph has a known length");
        [&MAGIC[..], &FORMAT.to_le_bytes(), &of_level(level), &digest(graph.iter().copied()), &graph].concat()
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
        let fault = |cause: &str, fix: &str| Invalid::new("navigation", cause, fix);
        let damaged = || fault("the data is damaged or cut short", "build it again");
        let rest = bytes
            .strip_prefix(MAGIC)
            .ok_or_else(|| fault("this is not navigation data", "build it again"))?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        if u32::from_le_bytes(*format) != FORMAT {
            return Err(fault(
                &format!("the data is in format {}", u32::from_le_bytes(*format)),
                "use a newer anydown, or build it again",
            ));
        }
        let ((made_for, sum), rest) = rest
            .split_first_chunk::<16>()
            .map(|(head, rest)| (head.split_at(8), rest))
            .ok_or_else(damaged)?;
        let graph = Some(rest)
            .filter(|rest| digest(rest.iter().copied()) == sum)
            .and_then(|rest| postcard::from_bytes(rest).ok());
        let mut graph: Graph = graph.filter(is_sound).ok_or_else(damaged)?;
        if made_for != of_level(level) {
            return Err(fault("the data was made for a level with other solids", "build it again"));
        }
        graph.chunks.iter_mut().for_each(|chunk| chunk.index_edges());
        Ok(Self { graph, atlases: Vec::new(), revision: 0 })
    }
}
