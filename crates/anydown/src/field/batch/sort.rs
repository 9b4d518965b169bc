//! Sorts points into packets of neighbours, by a counting sort on Morton codes.
//!
//! 1. Estimate the bounds of the points, and divide them into a coarse grid of cells.
//! 2. Give each point the Morton code of its cell. Any range of these codes is compact in space.
//! 3. Count the points with each code, and take a prefix sum for the index at which each code starts.
//! 4. Scatter the points to their sorted indices.

use glam::Vec3;

use super::MAX_COORDINATE;
use super::lanes::LANES;
use crate::space::Aabb;

/// The number of cells along each side of the grid.
const CELLS: usize = 16;
/// The bounds are estimated from one point in this many. Points outside them go in the edge cells.
const BOUNDS_SAMPLE_STRIDE: usize = 7;
/// The floor under the side of the grid, in metres. It avoids a division by zero.
const MIN_GRID_SIZE: f32 = 1e-3;

/// For each cell coordinate, its bits with two zeros between each and the next.
const MORTON_BITS: [u32; CELLS] = {
    let mut table = [0; CELLS];
    let mut coordinate = 1;
    while coordinate < CELLS {
        table[coordinate] = table[coordinate >> 1] << 3 | coordinate as u32 & 1;
        coordinate += 1;
    }
    table
};

/// Vectors in packets, with the permutation that sorted them.
#[derive(Default)]
pub(super) struct SortedPoints {
    /// Each packet holds its X, Y and Z lanes. Evaluation replaces the points with their gravity.
    pub(super) packets: Vec<[[f32; LANES]; 3]>,
    /// The sorted index of each point. During the sort, it holds the point's Morton code.
    indices: Vec<u32>,
}

impl SortedPoints {
    /// Replaces the contents with `points`, reusing the buffers.
    pub(super) fn sort(&mut self, points: impl ExactSizeIterator<Item = Vec3> + Clone) {
        let sample = points
            .clone()
            .step_by(BOUNDS_SAMPLE_STRIDE)
            .filter(|point| point.abs().cmplt(Vec3::splat(MAX_COORDINATE)).all());
        let bounds = Aabb::around(sample);
        let cells_per_metre = CELLS as f32 / bounds.size().max_element().max(MIN_GRID_SIZE);
        let morton_code = |point: Vec3| {
            let [x, y, z] = ((point - bounds.min) * cells_per_metre)
                .to_array()
                .map(|coordinate| MORTON_BITS[usize::from(coordinate as u8).min(CELLS - 1)]);
            x | y << 1 | z << 2
        };
        self.indices.clear();
        self.indices.extend(points.clone().map(morton_code));

        let mut next_index = [0_u32; CELLS * CELLS * CELLS];
        for &code in &self.indices {
            next_index[code as usize] += 1;
        }
        let mut total = 0;
        for entry in &mut next_index {
            let count = *entry;
            *entry = total;
            total += count;
        }

        let packet_count = points.len().div_ceil(LANES);
        self.packets.resize(packet_count, [[0.0; LANES]; 3]);
        for (point, entry) in points.zip(&mut self.indices) {
            let code = *entry as usize;
            let index = next_index[code];
            next_index[code] += 1;
            *entry = index;

            let [x, y, z] = &mut self.packets[index as usize / LANES];
            let lane = index as usize % LANES;
            x[lane] = point.x;
            y[lane] = point.y;
            z[lane] = point.z;
        }
        self.pad_last_packet();
    }

    /// Repeats a point in the lanes that are left over, so that they do not widen the packet's bounds.
    fn pad_last_packet(&mut self) {
        let Some(packet) = self.packets.last_mut() else {
            return;
        };
        let used_lanes = (self.indices.len() - 1) % LANES + 1;
        for lanes in packet {
            let first = lanes[0];
            lanes[used_lanes..].fill(first);
        }
    }

    /// Returns the vectors in the packets, in the order in which the points were given.
    #[inline]
    pub(super) fn in_original_order(&self) -> impl Iterator<Item = Vec3> {
        self.indices.iter().map(|&index| {
            let [x, y, z] = &self.packets[index as usize / LANES];
            let lane = index as usize % LANES;
            Vec3::new(x[lane], y[lane], z[lane])
        })
    }
}
