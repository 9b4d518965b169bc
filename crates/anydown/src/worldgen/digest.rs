//! A hash of a generated scene, for checking that two machines generated the same world.

use std::collections::HashMap;
use std::hash::Hasher;
use std::sync::Arc;

use fnv::FnvHasher;

use crate::scene::Scene;
use crate::shape::{Mesh, Shape};
use crate::space::Placement;

/// The times, in seconds, at which a placement is hashed. With two, its motion affects the hash.
const SAMPLE_TIMES: [f64; 2] = [0.0, 1.0];
/// The initial value of a mesh's own hash.
const MESH_SEED: u64 = 1;

/// Hashes the bits of a generated scene's triangles, poses, gravity and markers, continuing from `hash`.
///
/// The result is the same on any number of threads, and on any machine.
pub fn digest(mut hash: u64, scene: &Scene) -> u64 {
    // Many solids share a mesh, which is hashed only once.
    let mut mesh_hashes = HashMap::new();
    for solid in &scene.solids {
        if let Shape::Mesh(mesh) = &solid.shape {
            let mesh_hash = *mesh_hashes
                .entry(Arc::as_ptr(mesh))
                .or_insert_with(|| hash_mesh(mesh));
            hash = hash_words(hash, [mesh_hash as u32, (mesh_hash >> u32::BITS) as u32]);
        }
        hash = hash_placement(hash, &solid.placement);
    }
    for source in &scene.sources {
        hash = hash_placement(hash, &source.placement);
        hash = hash_words(hash, [source.strength.to_bits()]);
    }
    for marker in &scene.markers {
        hash = hash_placement(hash, &marker.placement);
        hash = hash_words(hash, marker.tag.chars().map(u32::from));
        hash = hash_words(hash, marker.text.chars().map(u32::from));
    }
    hash
}

/// Continues an FNV-1a hash with one round for each 32-bit word, rather than for each byte.
fn hash_words(mut hash: u64, words: impl IntoIterator<Item = u32>) -> u64 {
    for word in words {
        // The word is XORed into the state here, so a zero byte does only the round's multiplication.
        let mut hasher = FnvHasher::with_key(hash ^ u64::from(word));
        hasher.write_u8(0);
        hash = hasher.finish();
    }
    hash
}

fn hash_mesh(mesh: &Mesh) -> u64 {
    let mut hash = MESH_SEED;
    for vertex in mesh.vertices() {
        hash = hash_words(hash, vertex.to_array().map(f32::to_bits));
    }
    hash_words(hash, mesh.triangles().as_flattened().iter().copied())
}

fn hash_placement(mut hash: u64, placement: &Placement) -> u64 {
    for time in SAMPLE_TIMES {
        let pose = placement.at_time(time).pose;
        hash = hash_words(hash, pose.position.to_array().map(f32::to_bits));
        hash = hash_words(hash, pose.rotation.to_array().map(f32::to_bits));
    }
    hash
}
